from collections.abc import Iterator

from memdesk.core.formats import roles
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.problems import noticed
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import Survey

# Records of the past may quote a merge.
_PAST = (roles.SESSION, roles.ARCHIVE, roles.ARCHIVE_INDEX, roles.VAULT_LOG, roles.RETIRED)


def merge_markers(survey: Survey) -> Iterator[Hit]:
    return (hit._replace(memory=None) for hit in noticed(survey, "conflict-marker", _PAST))


RULE = Rule(
    code="conflict-marker",
    level=Level.ERROR,
    harm=Harm.DAMAGE,
    summary="A live file has merge markers.",
    explanation="A merge was left unfinished, so the agent reads both versions. memdesk does not write to "
    "the file until the merge is finished.",
    title=("file has merge markers", "files have merge markers"),
    in_folder=merge_markers,
)
