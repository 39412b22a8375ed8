from collections.abc import Iterator

from memdesk.core.formats.base import join
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import Survey
from memdesk.core.patterns import compile_late

_TIMED = compile_late(r"\d{4}-\d\d-\d\d[-_T ]\d\d")


def log_without_time(survey: Survey) -> Iterator[Hit]:
    for name in survey.usage.logs:
        if not _TIMED.match(name):
            message = (
                "with no time in its name, its place among that day's logs is unknown; use YYYY-MM-DD-HHMMSS"
            )
            yield Hit(join(survey.home, f"sessions/{name}.md"), 1, message)


RULE = Rule(
    code="date-only-session",
    level=Level.WARNING,
    harm=Harm.TIDYING,
    summary="A session log's name has no time.",
    explanation="Its place among that day's logs is unknown, and idleness is counted in logs.",
    title=("log has no time in its name", "logs have no time in their names"),
    in_folder=log_without_time,
)
