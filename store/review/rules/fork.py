from collections.abc import Iterator
from functools import partial

from memdesk.core.health.findings import Cause, Harm, Level, quoted
from memdesk.core.health.fix import Fix, Repair
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.text import digest
from memdesk.core.timeline.forks import FORK_KEY
from memdesk.store.review.parts import ReviewParts


def _settle(side: int | None, repair: Repair[ReviewParts]) -> None:
    from memdesk.core.timeline.form import form_of

    forks = repair.store.forks
    for fork in (forks.get(finding.target.removeprefix(FORK_KEY)) for finding in repair.findings):
        kept = forks.merged(fork) if side is None else fork.heads[side]
        repair.timeline.extend(filter(None, [forks.plan_settle(fork, kept, form_of(kept.entry)).timeline]))


MERGE = Fix("merge-sides", "take both sides' changes", "merge {}", "fork", partial(_settle, None))
KEEP_FIRST, KEEP_SECOND = (
    Fix(
        f"keep-{nth}", f"keep the {nth} version", "settle {}", "fork", partial(_settle, side), on_request=True
    )
    for side, nth in enumerate(["first", "second"])
)


def forked_entries(store: ReviewParts) -> Iterator[Hit]:
    shared = store.project.shared_path.is_dir()
    forked = (store.ledger if shared else store.own_ledger).forked()
    for fork in store.forks.named(forked) if forked else ():  # most checks need not load the timeline
        entry, sides = fork.last.entry, " and by ".join(head.author or "someone" for head in fork.heads)
        message = f"the timeline entry {fork.entry}, {quoted(entry.title)}, was changed apart, by {sides}"
        fixes = (*[MERGE] * bool(fork.merged), *[KEEP_FIRST, KEEP_SECOND] * (len(fork.heads) == 2))
        identity = digest(" ".join(fork.last.heads), 16)
        cause = Cause(f"fork {identity}", f"Timeline entry {quoted(entry.title, 60)} was changed in two ways")
        place = store.disk.shown(store.project.shared_path) if shared else "."
        yield Hit(
            place, 1, message, fixes=fixes, target=FORK_KEY + fork.entry, identity=identity, cause=cause
        )


RULE = Rule(
    code="fork",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="Teammates changed one timeline entry in different ways.",
    explanation="The entry has two current versions, and cannot be edited until it has one. Keep either, or "
    "take both sides' changes if they are to different fields.",
    title=("timeline entry is forked", "timeline entries are forked"),
    fixes=(MERGE, KEEP_FIRST, KEEP_SECOND),
    in_project=forked_entries,
    person_only=True,
    pane="conflicts",
)
