from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.keep_history import KEEP_AS_HISTORY
from memdesk.core.health.mending import CORRECT, EDIT_PASSAGE, REMOVE_PASSAGE
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import CodeSurvey


def check(survey: CodeSurvey) -> Iterator[Hit]:
    from memdesk.core.health.code_mistakes import wrong_statements

    return wrong_statements(survey, "version")


RULE = Rule(
    code="wrong-version",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="A stated version is not the one that the repository pins or requires.",
    explanation="The agent will write for a version that the project does not use.",
    title=("version is wrong", "versions are wrong"),
    fixes=(CORRECT, EDIT_PASSAGE, REMOVE_PASSAGE, KEEP_AS_HISTORY),
    against_code=check,
)
