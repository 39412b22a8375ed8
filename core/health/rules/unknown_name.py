from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.keep_history import KEEP_AS_HISTORY
from memdesk.core.health.mending import CORRECT, EDIT_PASSAGE, REMOVE_PASSAGE, TRIM
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import CodeSurvey


def check(survey: CodeSurvey) -> Iterator[Hit]:
    from memdesk.core.drift.unknown_names import unknown_names
    from memdesk.core.health.code_mistakes import mistakes

    return mistakes(survey, unknown_names)


RULE = Rule(
    code="unknown-name",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="A name is imported from a file, or placed in one, that does not have it.",
    explanation="The agent will look for it in the wrong place, or write an import that fails.",
    title=("name is not in its file", "names are not in their files"),
    fixes=(CORRECT, TRIM, EDIT_PASSAGE, REMOVE_PASSAGE, KEEP_AS_HISTORY),
    against_code=check,
)
