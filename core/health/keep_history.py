"""Marks a note or a section as an account of the past, in the file, so that its citations are not checked."""

from collections.abc import Sequence
from dataclasses import replace

from memdesk.core.health.common_fixes import ARCHIVE
from memdesk.core.health.findings import Finding, quoted
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.markdown.document import Edit
from memdesk.core.markdown.frontmatter import read_header
from memdesk.core.markdown.passages import passages
from memdesk.core.markdown.prose import Form
from memdesk.core.markdown.sections import Section, section_at, sections
from memdesk.core.past import HISTORY_MARK
from memdesk.core.rewording import reword
from memdesk.core.text import counted

WHOLE_NOTE = "note:"
"""Opens the key of a cause that is about all of a note."""


def markable_section(outline: Sequence[Section], row: int) -> Section | None:
    """The section that holds a row, unless it is the title's, which covers the whole file."""
    section = section_at(outline, row)
    return None if section and _is_title(section, outline) else section


def _is_title(section: Section, outline: Sequence[Section]) -> bool:
    return section is outline[0] and section.end == outline[-1].end and section.level == 1


def _place(lines: Sequence[str], finding: Finding) -> int:
    """The row at which the mark goes."""
    outline, whole = sections(lines), finding.cause and finding.cause.key.startswith(WHOLE_NOTE)
    if not whole and (section := markable_section(outline, finding.line - 1)):
        return section.body
    return outline[0].body if outline and _is_title(outline[0], outline) else read_header(lines).end


def _what_it_covers(path: str, lines: Sequence[str], row: int) -> str:
    """For a text that does not read as an account, and so may hold rules that still stand."""
    section = section_at(sections(lines), row - 1)
    rows = range(section.start, section.end) if section else range(len(lines))
    own = [
        p
        for p in passages(lines)
        if p.span.start in rows and p.form is not Form.HEADING and p.text not in HISTORY_MARK
    ]
    where = f"under {quoted(section.title, 60)}" if section else "of the note"
    return f"{path}: this tells agents that all {where} is past: {counted(len(own), 'passage')}"


def _mark(repair: Repair[object]) -> str:
    marks = 0
    for file, own in repair.by_file():
        for row in sorted({_place(repair.draft.document(file.path).lines, f) for f in own}, reverse=True):
            lines = repair.draft.document(file.path).lines
            # The edit takes in the next words, since the mark may become part of their memory.
            end = next((other + 1 for other in range(row, len(lines)) if lines[other].strip()), row)
            below = lines[row:end] if end > row + 1 else ["", *lines[row:end]]
            reword(repair.draft, file, [Edit(row, end, [*[""] * bool(row), HISTORY_MARK, *below])])
            if not any(finding.usual == KEEP_AS_HISTORY.name for finding in own):
                repair.draft.notes.append(
                    _what_it_covers(file.path, repair.draft.document(file.path).lines, row)
                )
            marks += 1
    return f"keep {counted(marks, 'account')} of past work as history"


KEEP_AS_HISTORY = Fix(
    "keep-as-history",
    "keep as history",
    "keep {} as history",
    "citation",
    _mark,
    Stage.LINES,
    on_request=True,
)
IS_HISTORY = replace(KEEP_AS_HISTORY, on_request=False)
"""The same, as the usual fix of a text that reads as an account."""
ARCHIVE_NOTE = replace(ARCHIVE, on_request=True)
