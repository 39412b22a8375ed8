from collections.abc import Iterator
from pathlib import Path

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.rule import Hit, Rule
from memdesk.store.review.parts import ReviewParts


def _move(repair: Repair[ReviewParts]) -> str:
    olds = dict.fromkeys(finding.target for finding in repair.findings)
    return ", ".join(repair.store.moving.bring(repair.draft, Path(old)) for old in olds)


MOVE = Fix("move", "bring it to this project", "move {}", "memory folder", _move, Stage.MOVES)


def left_behind(store: ReviewParts) -> Iterator[Hit]:
    return (hit._replace(fixes=(MOVE,) if hit.suggestion else ()) for hit in store.moving.stranded())


RULE = Rule(
    code="stranded",
    level=Level.WARNING,
    harm=Harm.UNLOADED,
    summary="Memory or history lies under a project's former path.",
    explanation="The project seems to have moved, and the agent no longer finds its old memory. `memdesk "
    "move` brings it over.",
    title=("memory folder was left behind", "memory folders were left behind"),
    fixes=(MOVE,),
    in_project=left_behind,
)
