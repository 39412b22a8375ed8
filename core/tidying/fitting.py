"""Bringing an index within its agent's limit, by moving what it can best do without into notes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import NamedTuple

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats import openclaw, roles
from memdesk.core.formats.load import measures
from memdesk.core.grouping import grouped
from memdesk.core.markdown.blocks import Block, Kind
from memdesk.core.markdown.definitions import definitions
from memdesk.core.markdown.sections import Section, section_at, sections, title_section
from memdesk.core.markdown.units import units
from memdesk.core.memory import Memory, MemoryFile, Reading
from memdesk.core.past import heading_day, is_log_heading
from memdesk.core.text import clip, counted, headline
from memdesk.core.tidying.cutting import Span
from memdesk.core.tidying.moving import HOOK_LENGTH, Move, move_to_note
from memdesk.core.tidying.names import path_for

Measure = tuple[str, int, int]
HEADROOM = 0.05
"""Left free, so that the agent's next few lines load too."""
_LONG_LINES, _LONG_UNITS, _OWN_NOTE_LINES = 5, 250, 20
_LINK_COST = (3, 2 * HOOK_LENGTH + 100)
_LOG, _LONG, _FULL, _MORE = "Earlier log", "Long entries", "Long index lines", "More memories"


class _Piece(NamedTuple):
    """Lines that can go to the note of this title."""

    title: str
    span: Span


def fit(
    draft: Draft, index: MemoryFile, spared: Collection[str] = (), opened: Mapping[str, int] | None = None
) -> list[Memory]:
    """Returns the new notes. Blocks that start with a `spared` line are the last to go.

    `opened` has how many sessions opened each note. The lines of those least opened go first.
    """
    notes: list[Memory] = []
    tried: set[tuple[int, str]] = set()
    while (load := _measured(draft, index)) and any(used > limit for _, used, limit in load):
        lines = draft.document(index.path).lines
        pieces = _pieces(lines, draft.reading(index), load, spared, opened or {})
        groups = groupby(pieces, lambda ranked: (ranked[0], ranked[1].title))
        rank_and_title, own = next((group for group in groups if group[0] not in tried), (None, ()))
        if not rank_and_title:
            raise Refused(f"{index.path}: nothing more can move into a note; shorten it by hand")
        tried.add(rank_and_title)
        chosen = _enough(lines, load, [piece for _, piece in own])
        title = _dated(rank_and_title[1], lines, chosen)
        move = Move([piece.span for piece in chosen], path_for(draft, index, title), title)
        notes.append(move_to_note(draft, index, move))
    return notes


def _measured(draft: Draft, index: MemoryFile) -> list[Measure]:
    if index.role == roles.OPENCLAW_INDEX:
        size = len((draft.text(index.path) or "").rstrip().encode("utf-16-le")) // 2
        return [("units", size, openclaw.LIMIT.size)]
    load = draft.reading(index).outline.load
    return measures(load) if load else []


@contextmanager
def keeping_room(draft: Draft, index: MemoryFile, renamed: Mapping[str, str] | None = None) -> Iterator[None]:
    """Fits the index if what is done meanwhile puts anything new past its limit."""
    before = {(renamed or {}).get(name, name) for name in _unloaded(draft.reading(index))}
    old_lines = set(draft.document(index.path).lines)
    yield
    if _unloaded(draft.reading(index)) - before:
        make_room(draft, index, set(draft.document(index.path).lines) - old_lines)


def make_room(draft: Draft, index: MemoryFile, spared: Collection[str]) -> None:
    if notes := fit(draft, index, spared):
        draft.notes.append(f"to make room in {index.path}, older lines move into {named_notes(notes)}")


def named_notes(notes: Sequence[Memory]) -> str:
    return notes[0].path if len(notes) == 1 else counted(len(notes), "note")


def _unloaded(index: Reading) -> set[str]:
    load = index.outline.load
    return {m.key for m in index.memories if load and load.cuts(m.end)} | index.outline.unseen_targets()


def _pieces(
    lines: Sequence[str],
    index: Reading,
    load: Sequence[Measure],
    spared: Collection[str],
    opened: Mapping[str, int],
) -> Iterator[tuple[int, _Piece]]:
    """All that could move, each with its rank, in the order in which it should."""
    outline = sections(lines)
    listing = {link.start: opened.get(link.target, 0) for link in index.outline.links if link.leads}
    found = list(_movable(lines, listing))
    free = [block for block in found if lines[block.start] not in spared]
    used_last = sorted(free, key=lambda block: listing.get(block.start, -1))
    own = grouped(free, lambda block: section_at(outline, block.start))
    units_over = any(name != "lines" and used > limit for name, used, limit in load)
    items = (block for block in used_last if block.kind is Kind.ITEM)
    long = [block for block in items if _is_long(lines, block, units_over)]
    written = {memory.start: memory.stamp.written.position for memory in index.memories}
    entries = sorted((b for b in long if b.start not in listing), key=lambda b: written.get(b.start, 0))
    ranks = (
        (_Piece(_LOG, span) for log in _old_logs(outline) for span in _whole(log, free, found)),
        (_Piece(_LONG, block[1:3]) for block in entries),
        (_Piece(_FULL, b[1:3]) for b in long if b.start in listing),
        _largest_first(lines, own, listing, title_section(outline)),
        (_Piece(_MORE, block[1:3]) for block in used_last),
        (_Piece(_MORE, block[1:3]) for block in found),
    )
    return ((rank, piece) for rank, pieces in enumerate(ranks) for piece in pieces)


def _movable(lines: Sequence[str], listing: Collection[int]) -> Iterator[Block]:
    """Bullets and index lines can go one by one, and take their lead-in along. Steps go together."""
    defined = {number for span in definitions(lines).values() for number in span}
    for unit in units(lines):
        led = unit.blocks[bool(unit.lead_in_end) :]
        if all(block.kind is Kind.ITEM or block.start in listing for block in led):
            yield from led
        elif not defined.issuperset(range(unit.start, unit.end)):
            yield unit.blocks[0]._replace(end=unit.end)


def _whole(section: Section, free: Sequence[Block], found: Sequence[Block]) -> list[Span]:
    """The section in one piece, unless part of it is spared."""
    own, every = ([b[1:3] for b in side if section.start < b.start < section.end] for side in (free, found))
    return [(section.start, section.end)] if own == every else own


def _is_long(lines: Sequence[str], block: Block, in_units: bool) -> bool:
    return block.end - block.start > _LONG_LINES or (in_units and _size(lines, block[1:3]) > _LONG_UNITS)


def _old_logs(outline: Sequence[Section]) -> list[Section]:
    """Dated sections, or else numbered sessions, oldest first and without the newest."""
    title = title_section(outline)
    days = {section: heading_day(section.title) for section in outline if section is not title}
    logs = [section for section, day in days.items() if day.known]
    logs = logs or [section for section in days if is_log_heading(section.title) and _number(section)]
    outer: list[Section] = []
    for section in logs:
        if not outer or section.start >= outer[-1].end:
            outer.append(section)

    def age(section: Section) -> int:
        return days[section].start if days[section].known else _number(section)

    newest_first = bool(outer) and age(outer[0]) > age(outer[-1])
    return sorted(outer[::-1] if newest_first else outer, key=age)[:-1]


def _number(section: Section) -> int:
    digits = ("".join(run) for decimal, run in groupby(section.title[:80], str.isdecimal) if decimal)
    return int(next(digits, 0))


def _largest_first(
    lines: Sequence[str],
    own: Mapping[Section | None, list[Block]],
    listing: Collection[int],
    title: Section | None,
) -> Iterator[_Piece]:
    """A list gives up its first items, but for index lines; anything else goes whole."""

    def size(blocks: Sequence[Block]) -> int:
        return sum(
            max(b.end - b.start, _size(lines, b[1:3]) // 125) for b in blocks if b.start not in listing
        )

    for section, blocks in sorted(own.items(), key=lambda item: -size(item[1])):
        large = section and section is not title and size(blocks) >= _OWN_NOTE_LINES
        name = clip(headline(section.title), 60) if section and large else _MORE
        if all(block.kind is Kind.ITEM for block in blocks) or section is title:
            yield from (_Piece(name, b[1:3]) for b in blocks if b.start not in listing)
        else:
            yield _Piece(name, (blocks[0].start, blocks[-1].end))


def _enough(lines: Sequence[str], load: Sequence[Measure], pieces: Sequence[_Piece]) -> list[_Piece]:
    wanted = {name == "lines": used - limit * (1 - HEADROOM) for name, used, limit in load}
    rows, size = wanted.get(True, -9) + _LINK_COST[0], wanted.get(False, -999) + _LINK_COST[1]
    for count, piece in enumerate(pieces, 1):
        rows -= piece.span[1] - piece.span[0]
        size -= _size(lines, piece.span)
        if rows <= 0 and size <= 0:
            return list(pieces[:count])
    return list(pieces)


def _size(lines: Sequence[str], span: Span) -> int:
    return sum(len(line) + 1 for line in lines[span[0] : span[1]])


def _dated(title: str, lines: Sequence[str], chosen: Sequence[_Piece]) -> str:
    """A log is named by its last day, so that the next one gets another name."""
    last = section_at(sections(lines), chosen[-1].span[0]) if title == _LOG else None
    return f"{title}, to {day}" if last and (day := heading_day(last.title)).known else title
