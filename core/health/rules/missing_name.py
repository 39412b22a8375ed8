from collections.abc import Iterator

from memdesk.core.health.check_code import gone_citations
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.mending import EDIT_PASSAGE, REMOVE_PASSAGE
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import CodeSurvey


def gone_names(survey: CodeSurvey) -> Iterator[Hit]:
    return (hit for is_path, hit in survey.shared(gone_citations) if not is_path)


RULE = Rule(
    code="missing-name",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="A cited function, class, constant, variable or target was in the repository, and is gone.",
    explanation="The agent is told of something that the code no longer has.",
    title=("cited name is gone", "cited names are gone"),
    fixes=(EDIT_PASSAGE, REMOVE_PASSAGE),
    against_code=gone_names,
)
