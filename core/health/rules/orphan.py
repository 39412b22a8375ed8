import re
from collections.abc import Iterator

from memdesk.core.formats import roles
from memdesk.core.formats.mentions import (
    file_links,
    names_of,
    wiki_names,
)
from memdesk.core.health import room
from memdesk.core.health.common_fixes import ARCHIVE
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import Survey
from memdesk.core.memory import beside
from memdesk.core.patterns import compile_late
from memdesk.core.text import has_control

# In a table or a plain line too, a name shows the way to a note. It is too loose to be called a dead link.
_OPENING_NAME = compile_late(r"^[ \t|*+_`-]*+(?:\d+[.)] +)?([\w./-]{1,200}\.md)\b", re.M | re.I)


def _add_lines(repair: Repair[object]) -> None:
    room.list_notes(repair.draft, repair.memories())


ADD_LINE = Fix("add-line", "add its index line", "add {}", "index line", _add_lines, Stage.LINES)


def unlisted_note(survey: Survey) -> Iterator[Hit]:
    """A listed note may hold index lines in turn, and an index may list by [[name]]."""
    indexes = survey.files(roles.INDEX)
    if any(outline.load is None for _, outline in indexes):
        return  # it could not be read, which is reported
    named = {name for file, _ in indexes for name in wiki_names(survey.surroundings.text(file.path))}
    waiting = [link.target for _, outline in indexes for link in outline.links]
    waiting += (path for path, note in survey.notes.items() if named and named & names_of(note))
    for file, _ in indexes:
        opening = _OPENING_NAME.findall(survey.surroundings.text(file.path) or "")
        waiting += (beside(file.path, name) for name in opening)
    # Windows and macOS follow a link that differs in case. Elsewhere it dangles, and one finding is enough.
    folded = {path.casefold(): note for path, note in survey.notes.items()}
    reached = set()
    while waiting:
        path = waiting.pop()
        if (note := survey.notes.get(path) or folded.get(path.casefold())) and note.path not in reached:
            reached.add(note.path)
            waiting += (path for _, path, leads in file_links(note) if leads)
    for note in survey.live:
        if note.file.role == roles.INDEXED_NOTE and note.path not in reached:
            if has_control(note.path):
                yield about(note, "no index line can hold the control character in its name; rename it")
            else:
                yield about(note, "no line of MEMORY.md leads to it", ADD_LINE, ARCHIVE)


RULE = Rule(
    code="orphan",
    level=Level.WARNING,
    harm=Harm.UNLOADED,
    summary="No index line leads to a live note.",
    explanation="An agent finds notes through MEMORY.md, so it never opens this one. Add its line, or "
    "archive it.",
    title=("note is in no index", "notes are in no index"),
    fixes=(ADD_LINE, ARCHIVE),
    in_folder=unlisted_note,
)
