from collections.abc import Iterator

from memdesk.core.formats.note_editor import mend_headers
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.fix import Fix, Repair
from memdesk.core.health.problems import noticed
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import Survey
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.header_faults import mended


def _mend(repair: Repair[object]) -> None:
    mend_headers(repair.draft, (file for file, _ in repair.by_file()))


MEND_HEADER = Fix("mend-header", "make the header valid YAML", "mend {}", "header", _mend)


def misread_header(survey: Survey) -> Iterator[Hit]:
    for hit in noticed(survey, "bad-header"):
        mendable = mended(Document(survey.surroundings.text(hit.path) or ""))
        yield hit._replace(fixes=(MEND_HEADER,) if mendable else ())


RULE = Rule(
    code="bad-header",
    level=Level.HINT,
    harm=Harm.TIDYING,
    summary="A header is rejected or cut short by a strict YAML parser, or is unclosed, doubled or blanked.",
    explanation="Other tools may read it differently, or not at all.",
    title=("header is malformed", "headers are malformed"),
    fixes=(MEND_HEADER,),
    in_folder=misread_header,
)
