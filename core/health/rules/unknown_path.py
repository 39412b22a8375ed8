from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.keep_history import KEEP_AS_HISTORY
from memdesk.core.health.mending import CORRECT, EDIT_PASSAGE, REMOVE_PASSAGE, TRIM
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import CodeSurvey


def check(survey: CodeSurvey) -> Iterator[Hit]:
    from memdesk.core.drift.unknown_paths import unknown_own_files, unknown_paths
    from memdesk.core.health.code_mistakes import mistakes

    yield from mistakes(survey, unknown_paths)
    yield from mistakes(survey, unknown_own_files)


RULE = Rule(
    code="unknown-path",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="A cited file never existed: a link to it, a near miss, or one of a list of such.",
    explanation="The agent is sent to a file that the repository has never had.",
    title=("cited path never existed", "cited paths never existed"),
    fixes=(CORRECT, TRIM, EDIT_PASSAGE, REMOVE_PASSAGE, KEEP_AS_HISTORY),
    against_code=check,
)
