from collections.abc import Iterator

from memdesk.core.formats.note_editor import mend_headers
from memdesk.core.health.findings import Cause, Harm, Level
from memdesk.core.health.fix import Fix, Repair
from memdesk.core.health.header_fixes import MEND_FOR_AGENT, header_fixes
from memdesk.core.health.problems import noticed
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import AgentSurvey, Survey
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.header_faults import mended
from memdesk.core.memory import is_outside


def _mend(repair: Repair[object]) -> None:
    mend_headers(repair.draft, (file for file, _ in repair.by_file()))


MEND_HEADER = Fix("mend-header", "make the header valid YAML", "mend {}", "header", _mend)


def misread_header(survey: Survey) -> Iterator[Hit]:
    for hit in noticed(survey, "bad-header"):
        mendable = mended(Document(survey.surroundings.text(hit.path) or ""))
        hides_status = "second header" in hit.message and "`status`" in hit.message
        hit = hit._replace(sure="needs quotes" in hit.message, level=Level.WARNING if hides_status else None)
        yield hit._replace(fixes=(MEND_HEADER,) if mendable else ())


def changes_scope(agents: AgentSurvey) -> Iterator[Hit]:
    seen = set()
    for context in agents.contexts:
        for part in (
            part for part in context.parts if part.misread and not (part.kind and is_outside(part.path))
        ):
            if (path := context.disk.real(part.path)) not in seen:
                seen.add(path)
                cause = Cause(
                    f"bad-header {context.agent}", f"Headers that {context.name} misreads: {{count}}"
                )
                hit = Hit(path, 1, f"for {context.name}, {part.misread}", target=context.agent, cause=cause)
                # A command's header gives it no scope, so it is only untidy.
                hit = hit._replace(level=Level.HINT if part.kind else Level.WARNING)
                yield header_fixes(hit, part.path, context.disk.text(part.path) or "")


RULE = Rule(
    code="bad-header",
    level=Level.HINT,
    harm=Harm.TIDYING,
    summary="A header is invalid YAML, unclosed, doubled or blanked. It is a warning where that changes when "
    "a rule loads, or hides a status.",
    explanation="An agent reads a header strictly. It may load a scoped rule in every session, or miss a "
    "key that you gave.",
    title=("header is malformed", "headers are malformed"),
    fixes=(MEND_HEADER, MEND_FOR_AGENT),
    in_folder=misread_header,
    for_agents=changes_scope,
)
