from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule
from memdesk.store.review.parts import ReviewParts


def left_behind(store: ReviewParts) -> Iterator[Hit]:
    return store.moving.stranded()


RULE = Rule(
    code="stranded",
    level=Level.WARNING,
    harm=Harm.UNLOADED,
    summary="Memory or history lies under a project's former path.",
    explanation="The project seems to have moved, and the agent no longer finds its old memory. `memdesk "
    "move` brings it over.",
    title=("memory folder was left behind", "memory folders were left behind"),
    in_project=left_behind,
)
