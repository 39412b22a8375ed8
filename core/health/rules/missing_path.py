from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.keep_history import ARCHIVE_NOTE, IS_HISTORY
from memdesk.core.health.mending import EDIT_PASSAGE, REMOVE_PASSAGE, REWRITE, TRIM
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import CodeSurvey


def gone_paths(survey: CodeSurvey) -> Iterator[Hit]:
    from memdesk.core.health.check_code import gone_hits

    return gone_hits(survey, paths=True)


RULE = Rule(
    code="missing-path",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="A cited file or folder was in the repository, and is gone.",
    explanation="The agent is sent to a path that git has renamed or removed.",
    title=("cited path is gone", "cited paths are gone"),
    fixes=(REWRITE, TRIM, EDIT_PASSAGE, REMOVE_PASSAGE, IS_HISTORY, ARCHIVE_NOTE),
    against_code=gone_paths,
)
