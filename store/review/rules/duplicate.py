from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule
from memdesk.store.review.parts import ReviewParts


def repeats(store: ReviewParts) -> Iterator[Hit]:
    from memdesk.core.conflicts.model import Kind
    from memdesk.core.health.pair_hits import pair_hit

    for pair in (*store.conflicts.all(Kind.DUPLICATE), *store.conflicts.dismissed(RULE.code)):
        yield pair_hit(pair, "seems to repeat")


RULE = Rule(
    code="duplicate",
    level=Level.HINT,
    harm=Harm.UNSURE,
    summary="Two passages say the same.",
    explanation="One copy tends to go stale when the other is edited. Merge them, or keep both.",
    title=("pair says the same", "pairs say the same"),
    in_project=repeats,
    signature=lambda store: store.subject_causes.pairs_signature(),
    pane="conflicts",
)
