from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.keep_history import KEEP_AS_HISTORY
from memdesk.core.health.mending import EDIT_PASSAGE, REMOVE_PASSAGE, TRIM
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import CodeSurvey


def check(survey: CodeSurvey) -> Iterator[Hit]:
    from memdesk.core.drift.libraries import unknown_libraries
    from memdesk.core.health.code_mistakes import mistakes

    return mistakes(survey, unknown_libraries)


RULE = Rule(
    code="unknown-library",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="A library that is said to be in use is in no manifest, lock file or import.",
    explanation="The agent will write code for a library that the project does not have.",
    title=("library is not in the project", "libraries are not in the project"),
    fixes=(TRIM, EDIT_PASSAGE, REMOVE_PASSAGE, KEEP_AS_HISTORY),
    against_code=check,
)
