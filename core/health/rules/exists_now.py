from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.keep_history import KEEP_AS_HISTORY
from memdesk.core.health.mending import EDIT_PASSAGE, REMOVE_PASSAGE
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import CodeSurvey


def check(survey: CodeSurvey) -> Iterator[Hit]:
    from memdesk.core.drift.absences import false_absences
    from memdesk.core.health.code_mistakes import mistakes

    return mistakes(survey, false_absences, absent=False)


RULE = Rule(
    code="exists-now",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="A file or function is said not to exist, and does.",
    explanation="The agent may make it a second time.",
    title=("thing is wrongly called absent", "things are wrongly called absent"),
    fixes=(EDIT_PASSAGE, REMOVE_PASSAGE, KEEP_AS_HISTORY),
    against_code=check,
)
