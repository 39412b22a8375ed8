"""The known time of any run of passages in one file."""

import json
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from memdesk.core.evidence.wordings import bare_key_of, key_of, sentence_keys
from memdesk.core.grouping import grouped
from memdesk.core.known import HEADING, UNKNOWN, TimeBounds
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.passages import Passage, passages
from memdesk.core.markdown.prose import Form
from memdesk.core.memory import Memory
from memdesk.core.moment import Moment
from memdesk.core.past import file_day, heading_day


class FileOrigins(NamedTuple):
    """`rest` holds for every wording that is not among the keys."""

    by_key: Mapping[str, TimeBounds] = {}
    rest: TimeBounds = UNKNOWN

    def encode(self) -> str:
        return json.dumps([self.rest, *grouped(self.by_key, self.by_key.__getitem__).items()])

    @classmethod
    def decode(cls, data: str) -> "FileOrigins":
        rest, *groups = json.loads(data)
        return cls({key: TimeBounds(*known) for known, keys in groups for key in keys}, TimeBounds(*rest))


class FileTimes:
    def __init__(self, path: str, text: Callable[[], str], origins: FileOrigins) -> None:
        self._path, self._text, self._origins = path, text, origins

    @cached_property
    def passages(self) -> list[Passage]:
        return passages(Document(self._text()).lines)

    def within(self, start: int, end: int) -> list[Passage]:
        """Those that begin on these lines, counted from 0."""
        first, last = (bisect_left(self.passages, line, key=lambda p: p.span.start) for line in (start, end))
        return self.passages[first:last]

    def on_line(self, line: int) -> list[Passage]:
        """Counted from 1."""
        return [passage for passage in self.passages if passage.span.start < line <= passage.span.end]

    def has(self, passage: Passage) -> bool:
        return key_of([passage]) in self._origins.by_key

    def of_memory(self, memory: Memory) -> TimeBounds:
        if not (self._origins.by_key or self._day(memory.headings).known):
            return self._origins.rest  # which spares a file with no history the parsing
        found = self.within(memory.start, memory.end)
        return self._dated(self._before_repairs(found), memory.headings)

    def of(self, found: Sequence[Passage]) -> TimeBounds:
        return self._dated(self._observed(found), found[0].headings) if found else UNKNOWN

    def _before_repairs(self, found: Sequence[Passage]) -> TimeBounds:
        """Pointing a link or a path elsewhere verifies nothing, so it does not make a memory new."""
        by_key, known = self._origins.by_key, self._observed(found)
        if not known or known.by <= self._oldest.by:
            return known
        exact = [self._observed([passage]) for passage in found]
        bare = [
            min(own, by_key.get(bare_key_of([p]), own), key=_age) for p, own in zip(found, exact, strict=True)
        ]
        repaired = [max(bare, key=_age)] if bare != exact else []
        return min([known, by_key.get(bare_key_of(found), known), *repaired], key=_age)

    def _dated(self, known: TimeBounds, headings: Sequence[str]) -> TimeBounds:
        day = self._day(headings)
        if not day.known or (known and known.by < day.start) or self._added_later(known, day, headings):
            return known
        return TimeBounds(day.start, day.end - 1, HEADING, known.commit)

    def _observed(self, found: Sequence[Passage]) -> TimeBounds:
        """Cutting or regrouping sentences makes a new whole, whose claims may be as old as they are."""
        by_key, rest = self._origins
        parts = [by_key.get(key, rest) for passage in found for key in sentence_keys(passage)] or [rest]
        if not all(parts):
            return UNKNOWN
        whole = by_key.get(key_of(found)) or max(
            parts, key=lambda known: (known.doubtful, known.by, known.rank)
        )
        return whole.reaching_back_to(max(parts, key=lambda known: known.after or 0))

    def _day(self, headings: Sequence[str]) -> Moment:
        return next((day for day in map(heading_day, reversed(headings)) if day.known), file_day(self._path))

    def _added_later(self, known: TimeBounds, day: Moment, headings: Sequence[str]) -> bool:
        """Whether the words were put under a date that already stood there, after its day."""
        if known.after is None or known.after < day.end:
            return False
        dated = [heading for heading in headings if heading_day(heading).known][-1:]
        marks = self._headings.get(dated[0], UNKNOWN) if dated else self._oldest
        return bool(marks) and marks.by <= known.after

    @cached_property
    def _headings(self) -> dict[str, TimeBounds]:
        found = (passage for passage in self.passages if passage.form is Form.HEADING and passage.headings)
        return {passage.headings[-1]: self._observed([passage]) for passage in found}

    @cached_property
    def _oldest(self) -> TimeBounds:
        return min(self._origins.by_key.values(), key=lambda known: known.by, default=UNKNOWN)


def _age(known: TimeBounds) -> tuple[int, int]:
    return known.by, known.rank
