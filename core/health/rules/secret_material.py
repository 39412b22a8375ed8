from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.problems import noticed
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import Survey


def credentials(survey: Survey) -> Iterator[Hit]:
    return noticed(survey, "secret-material")


RULE = Rule(
    code="secret-material",
    level=Level.WARNING,
    harm=Harm.DAMAGE,
    summary="Text is shaped like a credential. The value is never printed.",
    explanation="Whatever loads this file sees the value. Revoke it, then take it out of the file.",
    title=("line looks like a credential", "lines look like credentials"),
    in_folder=credentials,
)
