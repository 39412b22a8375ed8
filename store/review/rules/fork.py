from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level, quoted
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.text import digest
from memdesk.store.review.parts import ReviewParts


def forked_entries(store: ReviewParts) -> Iterator[Hit]:
    if store.project.shared_path.is_dir():
        folder = store.disk.shown(store.project.shared_path)
        for fork in store.forks.named(store.forks.entries()):
            message = (
                f"the timeline entry {fork.entry}, {quoted(fork.last.entry.title)}, was changed in two ways"
            )
            yield Hit(folder, 1, message, target=fork.entry, identity=digest(" ".join(fork.last.heads), 16))


RULE = Rule(
    code="fork",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="Teammates changed one timeline entry in different ways.",
    explanation="The entry has two current versions. Keep either, or merge them.",
    title=("timeline entry is forked", "timeline entries are forked"),
    in_project=forked_entries,
    person_only=True,
)
