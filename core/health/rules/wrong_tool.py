from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.keep_history import KEEP_AS_HISTORY
from memdesk.core.health.mending import CORRECT, EDIT_PASSAGE, REMOVE_PASSAGE
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import CodeSurvey


def check(survey: CodeSurvey) -> Iterator[Hit]:
    from memdesk.core.health.code_mistakes import wrong_statements

    return wrong_statements(survey, "package manager")


RULE = Rule(
    code="wrong-tool",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="A package manager is named, and the repository has only another's lock file.",
    explanation="The agent will install with the wrong tool, and leave a second lock file.",
    title=("mention of the wrong package manager", "mentions of the wrong package manager"),
    fixes=(CORRECT, EDIT_PASSAGE, REMOVE_PASSAGE, KEEP_AS_HISTORY),
    against_code=check,
)
