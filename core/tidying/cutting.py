"""Cutting lines out of a file, with the headings, lead-ins and definitions that give them their meaning."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memdesk.core.errors import Refused
from memdesk.core.markdown.definitions import definitions, divide_definitions
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.sections import Section, sections, title_section
from memdesk.core.markdown.units import units
from memdesk.core.past import heading_day

Span = tuple[int, int]


class Excerpt(NamedTuple):
    """`runs` leave the file, and `body` is what they read as elsewhere. `placed` has each line's place in it.

    `start` is the first line that was asked for; a definition above it may go too.
    """

    runs: list[Span]
    body: list[str]
    placed: dict[int, int]
    start: int


class Cutter:
    """Reads the file once, for any number of excerpts. With `only_asked`, other definitions are copied."""

    def __init__(self, document: Document, only_asked: bool = False) -> None:
        self._only_asked = only_asked
        self._document, self.outline = document, sections(document.lines)
        self._title = title_section(self.outline)
        self._lead_ins = [(u.start, u.lead_in_end, u.end) for u in units(document.lines) if u.lead_in_end]
        self._has_definitions = bool(definitions(document.lines))

    def excerpt(self, spans: Iterable[Span], titled: bool = True, kept_heading: int = -1) -> Excerpt:
        """Without `titled`, the body lacks the file's title. The heading on line `kept_heading` stays."""
        lines, title = self._document.lines, self._title
        asked = {number for span in spans for number in range(*span)}
        moving, copied = (
            divide_definitions(lines, asked, self._only_asked) if self._has_definitions else (set(asked), [])
        )
        far_definitions = moving - asked
        if not (asked := {number for number in asked & moving if lines[number].strip()}):
            raise Refused("these lines only define links or footnotes that the rest of the file uses")
        low, high = min(moving), max(moving)
        outline = [section for section in self.outline if section.start <= high and low < section.end]
        lead_ins = [own for own in self._lead_ins if own[0] <= high and low < own[2]]
        # A lead-in or heading that would be left over nothing goes too.
        inner = [s for s in reversed(outline) if s is not title and s.start != kept_heading]
        for start, body, end in (*lead_ins, *_heads(inner, None)):
            content = [number for number in range(body, end) if lines[number].strip("-*_ \t")]
            if content and moving.issuperset(content):
                moving.update(range(start, end))
        runs = _runs(self._document, moving)
        omitted = None if titled or (title and heading_day(title.title).known) else title
        # A definition comes without the heading that it happened to stand under, unless that goes too.
        far_definitions -= {n for s in outline if s.start in moving for n in range(s.start, s.own_end)}
        heads = sorted([*_heads(outline, omitted), *lead_ins])
        text, placed = _under(self._document, heads, _runs(self._document, moving - far_definitions))
        copied = [*(lines[number] for number in sorted(far_definitions)), *copied]
        return Excerpt(runs, [*text, "", *copied] if copied else text, placed, min(asked))


def _heads(outline: Sequence[Section], omitted: Section | None) -> list[tuple[int, int, int]]:
    return [(section.start, section.body, section.end) for section in outline if section is not omitted]


def _runs(document: Document, moving: set[int]) -> list[Span]:
    """The lines as spans, joined across blank lines, and with none at either end."""
    runs: list[Span] = []
    for number in sorted(number for number in moving if not document.blank(number)):
        joined = runs and all(map(document.blank, range(runs[-1][1], number)))
        runs.append((runs.pop()[0] if joined else number, number + 1))
    return runs


def _under(
    document: Document, heads: Sequence[tuple[int, int, int]], runs: Sequence[Span]
) -> tuple[list[str], dict[int, int]]:
    """`heads` are where a heading or lead-in starts, where it ends, and where all under it ends."""
    body: list[str] = []
    placed: dict[int, int] = {}
    for start, end in runs:
        above = (
            (first, last) for first, last, reach in heads if first < start < reach and first not in placed
        )
        for first, last in [*above, (start, end)]:
            if not body or document.blank(first - 1) or first != start:
                body.append("")
            for number in range(first, last):
                placed[number] = len(body)
                body.append(document.lines[number])
    return body, placed
