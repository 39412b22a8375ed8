"""Decision records: Nygard's, MADR and log4brains."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import tzinfo
from itertools import takewhile
from typing import NamedTuple

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.formats.base import Format, Tree, join
from memdesk.core.formats.note_editor import NoteEditor, set_keys
from memdesk.core.formats.notes import time_problems, whole_file_memory
from memdesk.core.markdown.blocks import fenced_lines
from memdesk.core.markdown.document import Document, Edit
from memdesk.core.markdown.frontmatter import read_header
from memdesk.core.markdown.links import LINK, markdown_link, note_target
from memdesk.core.memory import RECORD, Memory, MemoryFile, Reading, Stamp, Status, beside, relative
from memdesk.core.moment_parser import parse_leading_moment

_FOLDER = re.compile(r"adrs?|(?:architectur(?:e|al)[-_ ])?decision(?:s|[-_ ](?:records|log))", re.I)
_NUMBERED = re.compile(r"(?:adr[-_ ]?)?\d.*\.md", re.I)
_ASIDE = re.compile(r"(?:(?:\d+[-_. ]*)?(?:adr-)?template|index|readme)\.md", re.I)
_HEADINGS = [
    re.compile(rf"^\ufeff? *#{{1,6}}[\s*\d.]{{0,12}}{word}", re.I | re.M) for word in ("context", "decision")
]
_BODY_BEGINS = re.compile(r" *#{2,6}[\s*\d.]*+(?:context|decision|considered|consequences)", re.I)
_UNDERLINE = re.compile(r" {0,3}(?:-{2,}|={2,})\s*")
_STRUCK = re.compile(r"~~[^~]*+~~|<(del|s|strike)>[^<]*+</\1>", re.I)
_VERDICT = re.compile(
    r"(?:(?:now|later|partly|partially) )?"
    r"(?:super[sc]ee?ded|deprecated|rejected|withdrawn|reverted|obsolete|accepted)\b",
    re.I,
)
_UNFILLED = re.compile(r"(?::|\bby)\W*+(?:none|n/?a|nothing|tbd)?\W*+$", re.I)
_SUPERSEDED = re.compile(r"^[ *_]*+super[sc]ee?ded\b(?! in part| partly| partially).*", re.I | re.M)


def claim(tree: Tree) -> Iterator[MemoryFile]:
    for folder, names in tree.folders.items():
        numbered = [
            join(folder, name) for name in names if _NUMBERED.fullmatch(name) and not _ASIDE.fullmatch(name)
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


class _Labelled(NamedTuple):
    number: int
    lead: str
    value: str
    tail: str = ""


def _labelled(lines: Sequence[str], first: int, label: str) -> _Labelled | None:
    """A value under `## Label`, or on a `Label:` line above the body: plain, bold, listed or in a table."""
    fenced = fenced_lines(lines)
    pattern = re.compile(rf"([\s|#>*_+-]*+{label}[\s*_]*+[:|][\s*_]*+)(\S[^|]*+)(.*)", re.I)
    in_preamble = True
    for number in range(first, len(lines)):
        line = lines[number]
        in_preamble = in_preamble and not _BODY_BEGINS.match(line)
        if number in fenced:
            continue
        if in_preamble and (found := pattern.match(line)):
            return _Labelled(number, found[1], found[2], found[3])
        if line.strip("#*_: \t").lower() == label and (height := _heading_height(lines, number)):
            below = next((n for n in range(number + height, len(lines)) if lines[n].strip()), None)
            # Under a heading with hashes, dashes below the value are more likely a rule.
            if below is not None and not 0 < _heading_height(lines, below) <= height:
                return _Labelled(below, "", lines[below])
    return None


def _heading_height(lines: Sequence[str], number: int) -> int:
    """1 for a heading with hashes, 2 for an underlined one, 0 for any other line."""
    if lines[number].lstrip().startswith("#"):
        return 1
    return 2 if lines[number].strip() and _UNDERLINE.fullmatch("".join(lines[number + 1 : number + 2])) else 0


def _status_text(lines: Sequence[str], first: int) -> str:
    """The status, and on lines of their own any verdicts that were added below it."""
    if not (found := _labelled(lines, first, "status")):
        return ""
    section = takewhile(lambda n: not _heading_height(lines, n), range(found.number + 1, len(lines)))
    below = (_plain(_Labelled(number, "", lines[number])) for number in section)
    # A template's `Superseded by: none` is no verdict.
    later = (line for line in below if _VERDICT.match(line) and not _UNFILLED.search(line))
    return "\n".join([_plain(found), *later])


def standing(status: str) -> str:
    """Without the words that were struck out."""
    return _STRUCK.sub("", status).strip()


def _plain(found: _Labelled | None) -> str:
    return found.value.partition("<!--")[0].replace("**", "").strip(" \t*_-`") if found else ""


def read_record(file: MemoryFile, document: Document, zone: tzinfo | None) -> Reading:
    lines = document.lines
    header = read_header(lines)
    record = whole_file_memory(RECORD, file, lines, header, zone)
    dated = _labelled(lines, header.end, "date")
    said = header.text("status") or _status_text(lines, header.end)
    fields = {**record.fields, "status_text": said}
    status = record.status
    if superseded := _SUPERSEDED.search(standing(said)):
        status = Status.SUPERSEDED
        link = LINK.search(superseded[0])
        if target := note_target(link) if link else record.get("superseded_by").partition("#")[0]:
            fields["superseded_by"] = beside(file.path, target)
    stamp = record.stamp.over(Stamp(parse_leading_moment(_plain(dated), zone)))
    record = replace(record, status=status, stamp=stamp, fields=fields)
    return Reading(
        (record,), tuple(time_problems(record, header, dated.number + 1 if dated else 1)), (record,)
    )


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

    def supersede(self, draft: Draft, memory: Memory, successor: Memory) -> Memory:
        status = f"Superseded by {markdown_link(successor.title, relative(successor.path, memory.path))}"
        lines = draft.document(memory.path).lines
        header = read_header(lines)
        old = None if header.first("status") else _labelled(lines, header.end, "status")
        if old is None:
            return set_keys(draft, memory, {"status": status})
        # In `**Status: Accepted**` the closing stars are part of the value.
        closing = "**" if old.lead.count("**") % 2 else ""
        line = old.lead + status + closing + (" " + old.tail if old.tail else "")
        return draft.edit(memory.file, [Edit(old.number, old.number + 1, [line])], [memory], adds=1)[0]

    def credit(self, draft: Draft, memory: Memory, predecessor: Memory) -> None:
        """Records point forward only."""


FORMAT = Format(
    claim, {roles.RECORD: read_record, roles.RECORD_ASIDE: lambda *_: Reading()}, {RECORD: RecordEditor()}
)
