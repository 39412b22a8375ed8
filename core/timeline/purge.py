"""What a purge removes, and what it leaves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memdesk.core.text import counted, slug
from memdesk.core.timeline.model import Entry, Source, Version
from memdesk.core.timeline.wire import Json

PURGED, BLANKED = "(purged)", "forgotten"


@dataclass(frozen=True, slots=True)
class Purge:
    """`entries` cite one of `sources` in some version. `dangling` pairs a survivor with its lost target.

    `telling` are the entries whose id spells out their title, so that links may not keep it.
    """

    sources: tuple[Source, ...] = ()
    entries: tuple[str, ...] = ()
    dangling: tuple[tuple[str, str], ...] = ()
    telling: tuple[str, ...] = ()
    shared_files: int = 0

    @property
    def summary(self) -> str:
        entries = counted(len(self.entries), "timeline entry", "timeline entries")
        return f"{counted(len(self.sources), 'source')} and {entries}"

    def counts(self) -> Json:
        return {"sources": len(self.sources), "timeline_entries": len(self.entries)}

    def describe(self) -> list[str]:
        """Ids only: the text may be a secret."""
        lines = [
            f"source {source.id}"
            + (f" (only the timeline's copy; {source.origin} keeps the text)" if source.from_file else "")
            for source in self.sources
        ]
        lines += [f"entry {entry}, with every version" for entry in self.entries]
        lines += [f"{entry} stays, with a broken link to {gone}" for entry, gone in self.dangling]
        return lines + [shared_removal(self.shared_files)] * bool(self.shared_files)


def shared_removal(files: int) -> str:
    return (
        f"{counted(files, 'file')} of .memdesk/, replaced by a marker with no text; "
        "git history keeps whatever was committed"
    )


def spells_title(versions: Sequence[Version]) -> bool:
    """Whether an entry's id is one that `form.named` makes from a title."""
    return any(
        re.fullmatch(rf"\d{{4}}-\d\d-{re.escape(slug(v.entry.title))}(?:-\d+)?", v.entry.id) for v in versions
    )


def is_blanked(entry: Entry) -> bool:
    """Whether `forget` or a purge took an id out of its links."""
    return BLANKED in (*entry.memories, *entry.revisions) or entry.supersedes == PURGED
