"""Bringing two agents' copies of an instruction file back in step."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memdesk.core.diff import opcodes
from memdesk.core.draft import Draft
from memdesk.core.formats.layouts import NAMES
from memdesk.core.markdown.blocks import Block, Kind
from memdesk.core.markdown.document import Edit
from memdesk.core.markdown.sections import body_blocks, sections, title_section
from memdesk.core.memory import MemoryFile, relative
from memdesk.core.patterns import compile_late
from memdesk.core.tidying.cutting import Cutter
from memdesk.core.tidying.links import Moves, relinked

_ADDRESSED = compile_late(rf"\b(?:{'|'.join(NAMES)}|agents\.md)\b", re.I)
_PUNCTUATION = compile_late(r"\.\./|[\s,;.*_`'\"]")


class _Part(NamedTuple):
    """A block, with the blank lines above it from `start` on."""

    start: int
    block: Block
    words: str


def is_addressed(text: str, headings: Sequence[str]) -> bool:
    """What names an agent is meant to differ, and so is a section for one."""
    return any(map(_ADDRESSED.search, (text, *headings[1:])))


def plain_words(text: str) -> str:
    """Without what a formatter, or another folder, may change."""
    return _PUNCTUATION.sub("", text)


def copy_edits(draft: Draft, source: MemoryFile, target: MemoryFile) -> list[Edit]:
    """Edits that make `target` say what `source` does. Its header, title and lines for its own agent stay."""
    old = draft.document(target.path).lines
    new = relinked(draft.document(source.path).lines, source, target.path, Moves())
    ours, theirs = _shared_parts(old), _shared_parts(new)
    edits: list[Edit] = []
    for tag, first, last, their_first, their_last in opcodes(
        [p.words for p in ours], [p.words for p in theirs]
    ):
        if tag != "equal":
            coming = [
                line for part in theirs[their_first:their_last] for line in new[part.start : part.block.end]
            ]
            at = ours[first - 1].block.end if first else ours[0].start if ours else len(old)
            at = ours[first].start if first < last else at
            edits += Edit(at, at, coming), *(Edit(part.start, part.block.end) for part in ours[first:last])
    return edits


def copy(draft: Draft, source: MemoryFile, target: MemoryFile) -> None:
    draft.replace(target.path, draft.document(target.path).edited(copy_edits(draft, source, target)))
    draft.carry(source.path, target.path)


def make_import(draft: Draft, importer: MemoryFile, imported: MemoryFile) -> None:
    """The importer loses what the other says too, and keeps the rest under its headings."""
    document = draft.document(importer.path)
    theirs = _shared_parts(relinked(draft.document(imported.path).lines, imported, importer.path, Moves()))
    said = {(part.words, part.block.headings[1:][-1:]) for part in theirs}
    content = (part for part in _shared_parts(document.lines) if part.block.kind is not Kind.HEADING)
    spans = [part.block[1:3] for part in content if (part.words, part.block.headings[1:][-1:]) in said]
    runs = Cutter(document).excerpt(spans).runs if spans else []
    if runs and runs[-1][1] >= document.content_end():
        runs[-1] = document.content_end(0, runs[-1][0]), len(document.lines)
    draft.replace(importer.path, document.edited(document.removals(runs)))
    document = draft.document(importer.path)
    title, blocks = title_section(sections(document.lines)), body_blocks(document.lines)
    at = title.body if title else blocks[0].start if blocks else len(document.lines)
    line = "@" + relative(imported.path, importer.path)
    lines = [*[""] * (not document.blank(at - 1)), line, *[""] * (not document.blank(at))]
    draft.replace(importer.path, document.edited([Edit(at, at, lines)]))


def _shared_parts(lines: Sequence[str]) -> list[_Part]:
    title, parts = title_section(sections(lines)), []
    for block in body_blocks(lines):
        text, start = "\n".join(lines[block.start : block.end]), block.start
        if not (is_addressed(text, block.headings) or (title and title.start == block.start)):
            while start and not lines[start - 1].strip():
                start -= 1
            parts.append(_Part(start, block, plain_words(text)))
    return parts
