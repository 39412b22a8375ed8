from collections.abc import Iterable

from memdesk.core.formats import roles
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule
from memdesk.store.review.parts import ReviewParts


def older_lines(store: ReviewParts) -> Iterable[Hit]:
    return store.index_lines.behind() if any(map(store.index.files, roles.INDEXES)) else ()


RULE = Rule(
    code="index-behind",
    level=Level.HINT,
    harm=Harm.UNSURE,
    summary="A note was rewritten after its index line was.",
    explanation="The line loads in every session, and may no longer say what the note does.",
    title=("index line is older than its note", "index lines are older than their notes"),
    in_project=older_lines,
    signature=lambda store: store.evidence.signature,
)
