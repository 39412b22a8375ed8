"""Dividing an instruction file into the pieces that can move: sections, or the long items of a huge one."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from memdesk.core.formats.layouts import is_standing_name
from memdesk.core.markdown.blocks import Kind, fenced_lines
from memdesk.core.markdown.sections import Section, sections, title_section
from memdesk.core.markdown.units import Unit, units
from memdesk.core.memory import stem
from memdesk.core.patterns import compile_late
from memdesk.core.slimming.staying import LONG

LARGEST = 10_000
"""A section with more characters is divided, so that the agent need not read all of it for one part."""
_SHORT_OPENING = 400
_LABEL = compile_late(r"(?:[-*+] +)?\*\*([^*]{4,200})\*\*")
_LONE_TAG = compile_late(r"\s*+<(?P<closes>/)?(?P<name>[\w-]++)[^<>]*+>\s*+$")


class Piece(NamedTuple):
    """Lines [start, end) of a file, of which the `movable` may leave it.

    A section opens with its heading, and has `body` after it. An item opens with its `label` instead.
    """

    path: str
    title: str
    start: int
    body: int
    end: int
    chars: int
    movable: tuple[Unit, ...]
    label: str = ""
    whole_file: bool = False
    opening: bool = False
    """What a file says first stays, unless it is a repeat."""


class Divider:
    """`fixed` lines cannot move. A file on one topic may move as one piece; any keeps a short opening."""

    def __init__(self, path: str, lines: Sequence[str], fixed: Collection[int]) -> None:
        self._path, self._lines = path, lines
        self._outline, self._units = sections(lines), units(lines)
        fixed = {*fixed, *(number for block in self._tagged() for number in block)}
        self._free = {unit for unit in self._units if not self._stays(unit, fixed)}

    def pieces(self) -> Iterator[Piece]:
        title = title_section(self._outline)
        inner = [section for section in self._outline if section is not title]
        first = self._outline[:1] + self._units[:1]
        start, end = min((own.start for own in first), default=0), len(self._lines)
        name, body = (title.title, title.body) if title else (stem(self._path), start)
        opening = self._piece(name, start, body, inner[0].start if inner else end)
        if is_on_one_topic(self._path) and size(self._lines, start, end) <= LARGEST:
            if inner and opening.chars <= _SHORT_OPENING:
                self._free.difference_update(opening.movable)
            yield self._piece(name, start, body, end)._replace(whole_file=True)
            return
        yield from self._divided(opening) if opening.chars > LARGEST else [opening._replace(opening=True)]
        yield from self._sections(inner)

    def _sections(self, outline: Sequence[Section]) -> Iterator[Piece]:
        done = 0
        for section in outline:
            if section.start >= done:
                done = (
                    section.end
                    if size(self._lines, section.start, section.end) <= LARGEST
                    else section.own_end
                )
                piece = self._piece(section.title, section.start, section.body, done)
                yield from self._divided(piece) if piece.chars > LARGEST else [piece]

    def _divided(self, section: Piece) -> Iterator[Piece]:
        """An item's bold opening says when it applies, so that can stay and lead to the rest."""
        labelled = {unit: _LABEL.match(self._lines[unit.start]) for unit in section.movable}
        rest, chars = [], section.chars
        for unit, label in labelled.items():
            if label and (own := size(self._lines, unit.start, unit.end)) >= LONG:
                chars -= own
                place = unit.start, unit.start, unit.end
                yield Piece(self._path, label[1].strip(" .:"), *place, own, (unit,), label[0])
            else:
                rest.append(unit)
        yield section._replace(chars=chars, movable=tuple(rest))

    def _piece(self, title: str, start: int, body: int, end: int) -> Piece:
        first, last = (bisect_left(self._units, line, key=lambda unit: unit.start) for line in (body, end))
        own = tuple(unit for unit in self._units[first:last] if unit in self._free)
        return Piece(self._path, title, start, body, end, size(self._lines, start, end), own)

    def _tagged(self) -> Iterator[range]:
        """A tag gives its lines their meaning, as a heading does. Sections within one can still move."""
        opened: dict[str, int] = {}
        headings, fenced = [section.start for section in self._outline], fenced_lines(self._lines)
        for number, line in enumerate(self._lines):
            if number in fenced or not (tag := _LONE_TAG.match(line)):
                continue
            if not tag["closes"]:
                opened[tag["name"]] = number
                continue
            start = opened.pop(tag["name"], number)
            if bisect_left(headings, start) == bisect_left(headings, number):
                yield range(start, number + 1)

    def _stays(self, unit: Unit, fixed: Collection[int]) -> bool:
        own = self._lines[unit.start : unit.end]
        if unit.blocks[0].kind is Kind.COMMENT or any(n in fixed for n in range(unit.start, unit.end)):
            return True
        return not fenced_lines(own) and bool(_LONE_TAG.match(own[0]) or _LONE_TAG.match(own[-1]))


def is_on_one_topic(path: str) -> bool:
    """As a rule's file is, and CLAUDE.md is not."""
    name = path.rpartition("/")[2]
    return not (is_standing_name(name) or name == "copilot-instructions.md")


def size(lines: Sequence[str], start: int, end: int) -> int:
    return sum(len(line) + 1 for line in lines[start:end])


def label_of(line: str) -> str:
    """The bold words that open a paragraph or an item."""
    label = _LABEL.match(line)
    return label[1].strip(" .:") if label else ""
