from collections.abc import Iterator

from memdesk.core.errors import Stale
from memdesk.core.formats.registry import traits
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import Survey
from memdesk.core.markdown.document import Edit
from memdesk.core.memory import MemoryFile
from memdesk.core.rewording import reword


def credentials(survey: Survey) -> Iterator[Hit]:
    for (path, line, message, code), role in survey.problems:
        if code == RULE.code:
            kind = traits(MemoryFile(path, role, survey.home))
            hit = Hit(path, line, message, survey.memory_at(path, line), detail=message)
            # A skill from elsewhere holds its author's examples, not the person's keys.
            yield hit._replace(
                fixes=(MASK,) * (not kind.read_only), level=Level.HINT if kind.installed else None
            )


def _mask(repair: Repair[object]) -> None:
    from memdesk.core.masking import masked

    for file, findings in repair.by_file():
        for row in sorted({finding.line - 1 for finding in findings}, reverse=True):
            lines = repair.draft.document(file.path).lines
            safe = masked("\n".join(lines)).split("\n")
            if lines[row : row + 1] == safe[row : row + 1]:
                raise Stale(f"{file.path}:{row + 1} no longer holds a credential")
            end = row + 1
            if "PRIVATE KEY" in lines[row]:  # its body goes with it
                end = next((at for at in range(end, len(lines)) if lines[at] == safe[at]), len(lines))
            reword(repair.draft, file, [Edit(row, end, list(filter(str.strip, safe[row:end])))])


# On request, since its diff shows the value.
MASK = Fix("mask", "take the value out", "mask {}", "credential", _mask, Stage.LINES, on_request=True)
RULE = Rule(
    code="secret-material",
    level=Level.WARNING,
    harm=Harm.DAMAGE,
    summary="Text is shaped like a credential. The value is never printed.",
    explanation="Whatever loads this file sees the value. Revoke it, then take it out of the file.",
    title=("line looks like a credential", "lines look like credentials"),
    fixes=(MASK,),
    in_folder=credentials,
)
