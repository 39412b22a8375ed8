from collections.abc import Iterator

from memdesk.core.decay import moves
from memdesk.core.formats.continuity.footers import is_superseded
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import Survey


def _reactivate(repair: Repair[object]) -> None:
    moves.reactivate(repair.draft, repair.memories())


REACTIVATE = Fix("reactivate", "reactivate", "reactivate {}", "fact", _reactivate, Stage.MOVES)


def archived_too_soon(survey: Survey) -> Iterator[Hit]:
    window = survey.usage.policy.archive_window
    for fact in survey.archived:
        idle = survey.usage.idle(fact.bare_key)
        if idle is not None and idle <= window and not is_superseded(fact.fields):
            yield about(fact, f"archived, but still in use: idle {idle} ≤ {window}", REACTIVATE)


RULE = Rule(
    code="over-archived",
    level=Level.ERROR,
    harm=Harm.UNLOADED,
    summary="A fact is archived and not superseded, though it was used within `archive_window`.",
    explanation="Sessions still rely on it, but it no longer loads.",
    title=("fact was archived too soon", "facts were archived too soon"),
    fixes=(REACTIVATE,),
    in_folder=archived_too_soon,
)
