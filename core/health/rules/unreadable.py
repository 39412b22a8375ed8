from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.problems import noticed
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import Survey


def unreadable(survey: Survey) -> Iterator[Hit]:
    return noticed(survey, "unreadable")


RULE = Rule(
    code="unreadable",
    level=Level.ERROR,
    harm=Harm.DAMAGE,
    summary="A file, footer or policy line could not be read.",
    explanation="What cannot be read is neither listed nor checked. Mend the line that the message names.",
    title=("line cannot be read", "lines cannot be read"),
    in_folder=unreadable,
    person_only=True,
)
