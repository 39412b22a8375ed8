from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.problems import noticed
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import Survey


def unreadable_time(survey: Survey) -> Iterator[Hit]:
    return noticed(survey, "bad-time")


RULE = Rule(
    code="bad-time",
    level=Level.HINT,
    harm=Harm.TIDYING,
    summary="A time cannot be read, such as `now`.",
    explanation="The memory counts as undated. Write the time as 2026-04-03.",
    title=("time cannot be read", "times cannot be read"),
    in_folder=unreadable_time,
    quotes_text=True,
)
