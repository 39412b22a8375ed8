from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.keep_history import KEEP_AS_HISTORY
from memdesk.core.health.mending import EDIT_PASSAGE, REMOVE_PASSAGE
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import CodeSurvey


def check(survey: CodeSurvey) -> Iterator[Hit]:
    from memdesk.core.drift.counts import wrong_counts
    from memdesk.core.health.code_mistakes import mistakes

    return mistakes(survey, wrong_counts, absent=False)


RULE = Rule(
    code="wrong-count",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="A folder is said to hold so many packages or the like, and holds another number.",
    explanation="The agent may overlook those that the count leaves out.",
    title=("count is wrong", "counts are wrong"),
    fixes=(EDIT_PASSAGE, REMOVE_PASSAGE, KEEP_AS_HISTORY),
    against_code=check,
)
