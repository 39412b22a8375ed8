from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.keep_history import ARCHIVE_NOTE, IS_HISTORY
from memdesk.core.health.mending import EDIT_PASSAGE, REMOVE_PASSAGE, REWRITE, TRIM
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import CodeSurvey


def gone_names(survey: CodeSurvey) -> Iterator[Hit]:
    from memdesk.core.health.check_code import gone_hits

    return gone_hits(survey, paths=False)


RULE = Rule(
    code="missing-name",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="A cited function, class, constant, variable, target or option was in the code, and is gone.",
    explanation="The agent is told of something that the code no longer has.",
    title=("cited name is gone", "cited names are gone"),
    fixes=(REWRITE, TRIM, EDIT_PASSAGE, REMOVE_PASSAGE, IS_HISTORY, ARCHIVE_NOTE),
    against_code=gone_names,
)
