from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.keep_history import KEEP_AS_HISTORY
from memdesk.core.health.mending import CORRECT, EDIT_PASSAGE, REMOVE_PASSAGE, TRIM
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import CodeSurvey


def check(survey: CodeSurvey) -> Iterator[Hit]:
    from memdesk.core.drift.scripts import unknown_scripts
    from memdesk.core.health.code_mistakes import mistakes

    return mistakes(survey, unknown_scripts)


RULE = Rule(
    code="unknown-script",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="A command runs a script or target that no manifest has.",
    explanation="The agent is told to run a command that will fail.",
    title=("command runs no script", "commands run no script"),
    fixes=(CORRECT, TRIM, EDIT_PASSAGE, REMOVE_PASSAGE, KEEP_AS_HISTORY),
    against_code=check,
)
