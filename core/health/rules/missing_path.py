from collections.abc import Iterator

from memdesk.core.health.check_code import gone_citations
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.mending import EDIT_PASSAGE, REMOVE_PASSAGE, REWRITE
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import CodeSurvey


def gone_paths(survey: CodeSurvey) -> Iterator[Hit]:
    return (hit for is_path, hit in survey.shared(gone_citations) if is_path)


RULE = Rule(
    code="missing-path",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="A cited file or folder was in the repository, and is gone.",
    explanation="The agent is sent to a path that git has renamed or removed.",
    title=("cited path is gone", "cited paths are gone"),
    fixes=(REWRITE, EDIT_PASSAGE, REMOVE_PASSAGE),
    against_code=gone_paths,
)
