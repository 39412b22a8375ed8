"""Decision records: Nygard's, MADR and log4brains."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import tzinfo
from urllib.parse import unquote

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.formats.base import Format, Tree, join
from memdesk.core.formats.note_editor import NoteEditor, set_keys
from memdesk.core.formats.notes import time_problems, whole_file_memory
from memdesk.core.formats.record_status import labelled, with_verdict
from memdesk.core.formats.retired import escaped
from memdesk.core.markdown.document import Document, Edit
from memdesk.core.markdown.frontmatter import Header, read_header
from memdesk.core.markdown.header_faults import header_fault
from memdesk.core.markdown.links import markdown_link
from memdesk.core.markdown.sections import sections
from memdesk.core.markdown.stamps import inline_stamp
from memdesk.core.memory import RECORD, Memory, MemoryFile, Problem, Reading, Stamp, Status, relative
from memdesk.core.patterns import compile_late

_FOLDER = compile_late(r"adrs?|(?:architectur(?:e|al)[-_ ])?decision(?:s|[-_ ](?:records|log))", re.I)
NUMBERED = re.compile(r"(?:adr[-_ ]?)?\d.*\.md", re.I)
_ASIDE = compile_late(r"(?:(?:\d+[-_. ]*)?(?:adr-)?template|index|readme)\.md", re.I)
_HEADINGS = [
    re.compile(rf"^\ufeff? *#{{1,6}}[\s*\d.]{{0,12}}{word}", re.I | re.M) for word in ("context", "decision")
]
_USUAL = "Accepted"
_NEW_SECTION = ["## Status", ""]
_WAS = compile_late(r" *<!-- was: ([^<>;]*?)(?:;[^<>]*)? -->")


def claim(tree: Tree) -> Iterator[MemoryFile]:
    for folder, names in tree.folders.items():
        numbered = [
            join(folder, name) for name in names if NUMBERED.fullmatch(name) and not _ASIDE.fullmatch(name)
        ]
        if not _FOLDER.fullmatch(folder.rpartition("/")[2] or tree.root_name):
            headed = [path for path in numbered if _has_headings(tree.peek(path))]
            # Among records, one that lacks a heading or cannot be read is still a record.
            numbered = numbered if len(headed) > 2 * (len(numbered) - len(headed)) else headed
        yield from (MemoryFile(path, roles.RECORD, folder) for path in numbered)
        # Claimed so that no vault takes them for notes.
        for name in filter(_ASIDE.fullmatch, names if numbered else ()):
            yield MemoryFile(join(folder, name), roles.RECORD_ASIDE, folder)


def _has_headings(text: str) -> bool:
    return all(heading.search(text) for heading in _HEADINGS)


def read_record(file: MemoryFile, document: Document, zone: tzinfo | None) -> Reading:
    lines = document.lines
    header = read_header(lines)
    record = whole_file_memory(RECORD, file, lines, header, zone)
    record = with_verdict(record, lines, header.end, header.text("status"), zone)
    dated = labelled(lines, header.end, "date")
    problems = time_problems(record, header, dated.number + 1 if dated else 1)
    if fault := header_fault(lines, header):
        problems.append(Problem(file.path, *fault, "bad-header"))
    return Reading((record,), tuple(problems), (record,))


class RecordEditor(NoteEditor):
    def revise(self, draft: Draft, memory: Memory, text: str) -> Memory:
        """The date and status often stand in the body, where new text could drop them unnoticed."""
        new = super().revise(draft, memory, text)
        lost = ["date"] if new.stamp.written.absent and not memory.stamp.written.absent else []
        lost += ["status"] if memory.get("status_text") and not new.get("status_text") else []
        if lost:
            raise Refused(
                f"the text replaces the whole record, and {memory.id} would lose its {' and '.join(lost)}; "
                "keep those lines in it"
            )
        return new

    def new_stamp(self, document: Document, header: Header, stamp: Stamp) -> list[Edit]:
        """adr-tools takes line 1 for the title (its `_adr_title`), so a record never gains a header."""
        if header.end:
            return super().new_stamp(document, header, stamp)
        return [document.appended([inline_stamp(stamp)])]

    def supersede(self, draft: Draft, memory: Memory, successor: Memory) -> Memory:
        link = markdown_link(successor.title, relative(successor.path, memory.path))
        return set_status(draft, memory, lambda _: f"Superseded by {link}")

    def archive(self, draft: Draft, memories: Sequence[Memory], reason: str = "") -> None:
        def deprecated(was: str) -> str:
            because = f"; because: {escaped(reason)}" if reason else ""
            remark = f" <!-- was: {escaped(was)}{because} -->" if because or was != _USUAL else ""
            return f"Deprecated{remark}"

        for memory in memories:
            if _in_header(draft, memory) or not memory.live:
                super().archive(draft, [memory], reason)
            elif set_status(draft, memory, deprecated).status is not Status.ARCHIVED:
                raise Refused(f"{memory.place}: the status would not read back as deprecated; edit it")

    def reactivate(self, draft: Draft, memory: Memory) -> None:
        said = read_header(draft.document(memory.path).lines).text("status")
        if said.lower() == Status.ARCHIVED or memory.status is not Status.ARCHIVED:
            super().reactivate(draft, memory)
        else:
            set_status(draft, memory, _earlier_status)

    def credit(self, draft: Draft, memory: Memory, predecessor: Memory) -> None:
        """Records point forward only."""


def _earlier_status(written: str) -> str:
    return unquote(was[1].strip()) if (was := _WAS.search(written)) else _USUAL


def _in_header(draft: Draft, memory: Memory) -> bool:
    """Whether that is where the status stands, or would go."""
    lines = draft.document(memory.path).lines
    header = read_header(lines)
    return bool(header.first("status") or (header.end and not labelled(lines, header.end, "status")))


def set_status(draft: Draft, memory: Memory, new: Callable[[str], str]) -> Memory:
    """`new` makes the status from the one that is written."""
    if _in_header(draft, memory):
        return set_keys(draft, memory, {"status": new("")})
    document = draft.document(memory.path)
    if old := labelled(document.lines, read_header(document.lines).end, "status"):
        status = new(old.value)
        edit = Edit(old.number, old.number + 1, [old.lead + (status or _USUAL) + old.tail])
        # A record that had no status before it was archived loses the section again.
        if not status and document.lines[old.number - 2 : old.number] == _NEW_SECTION:
            end = min(old.number + 1 + document.blank(old.number + 1), len(document.lines))
            edit = Edit(old.number - 2, end)
    else:
        at = next((s.start for s in sections(document.lines) if s.level > 1), len(document.lines))
        edit = Edit(at, at, [*([] if document.blank(at - 1) else [""]), *_NEW_SECTION, new(""), ""])
    return draft.edit(memory.file, [edit], [draft.current(memory)], adds=1)[0]


FORMAT = Format(
    claim, {roles.RECORD: read_record, roles.RECORD_ASIDE: lambda *_: Reading()}, {RECORD: RecordEditor()}
)
