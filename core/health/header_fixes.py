"""The fixes for a header that its agent reads otherwise than was meant. A hit's `target` is that agent."""

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats.registry import check_writable
from memdesk.core.health.findings import Finding
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.rule import Hit
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.frontmatter import read_header


def _mend(repair: Repair[object]) -> None:
    from memdesk.core.agents.mending import with_working_header

    answer = repair.argument if len(repair.findings) == 1 else ""
    for finding in repair.findings:
        check_writable(repair.file(finding.path))
        text = repair.draft.text(finding.path) or ""
        if (new := with_working_header(finding.target, finding.suggestion, text, answer)) is None:
            raise Refused(f"{finding.place}: the header cannot be mended without a guess; edit it")
        repair.draft.replace(finding.path, new)


def _proposed(draft: Draft, finding: Finding) -> str:
    from memdesk.core.agents.mending import first_sentence

    return first_sentence(draft.text(finding.path) or "")


MEND_FOR_AGENT = Fix(
    "rewrite-header", "write the header as its agent reads it", "rewrite {}", "header", _mend, Stage.LINES
)
DESCRIBE = Fix(
    "describe",
    "give it a description",
    "describe {}",
    "file",
    _mend,
    Stage.LINES,
    asks="When should the agent use it?",
    proposed=_proposed,
)


def header_fixes(hit: Hit, found_at: str, text: str) -> Hit:
    """`found_at` is the path by which the agent finds the file, which may be a link's."""
    from memdesk.core.agents.mending import with_working_header

    if not found_at.endswith(".toml") and (new := with_working_header(hit.target, found_at, text)):
        had, has = (read_header(Document(each).lines).text("description") for each in (text, new))
        return hit._replace(fixes=(DESCRIBE if has and not had else MEND_FOR_AGENT,), suggestion=found_at)
    return hit
