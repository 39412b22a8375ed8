"""What a person should hear before text goes into the repository."""

from memdesk.core.memory import is_outside
from memdesk.core.secrets import redacted, secret_lines
from memdesk.core.timeline.model import TimelineChange


def disclosures(change: TimelineChange) -> list[str]:
    """Credentials, by place and kind alone, and then text copied from outside the project."""
    texts = [(f"entry {w.entry.id}", f"{w.entry.id}\n{w.entry.describe()}") for w in change.writes]
    texts += [(f"source {source.id}", f"{source.id}\n{source.describe()}") for source in change.captures]
    credentials = (
        f"{redacted(name)} looks like it holds a credential ({kind}); purge it before you commit"
        for name, text in texts
        for _, kind in secret_lines(text)
    )
    copied = (
        f"source {redacted(source.id)} is a copy of {source.origin}, which is outside the project"
        for source in change.captures
        if source.from_file and is_outside(source.origin)
    )
    return list(dict.fromkeys((*credentials, *copied)))
