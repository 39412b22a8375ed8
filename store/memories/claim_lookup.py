"""Answers the detector's look-ups from the inverted index. It caches, so it serves for one job only."""

import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain
from math import sqrt

from memdesk.core.conflicts.candidates import CROWD, Probe, candidates, nearest
from memdesk.core.conflicts.claims import MOST_SENTENCES, Statement, statements
from memdesk.core.conflicts.detector import (
    Detector,
    Text,
    is_cued,
    said_by_both,
    whole_probes,
    whole_terms,
)
from memdesk.core.conflicts.duplicates import may_repeat
from memdesk.core.conflicts.memo import Memo
from memdesk.core.conflicts.model import Verdict
from memdesk.store.index.tables import Index

_ROWS_EACH = 1 + MOST_SENTENCES
"""Odd, since rowids that share their low bits crowd the same slots of a Python set."""
_HOLDERS = "SELECT json_group_array(rowid) FROM (SELECT rowid FROM conflict_index(?) LIMIT ?)"
# Keys are read from the plain table behind the index, which is quicker: sqlite.org/fts5.html, "%_content".
_KEYS = "SELECT c.id, c0 FROM json_each(?) CROSS JOIN conflict_index_content c ON c.id = value"
_TERMS = "CREATE VIRTUAL TABLE IF NOT EXISTS temp.conflict_terms USING fts5vocab(main, conflict_index, row)"


def rows_of(number: int) -> range:
    return range(number * _ROWS_EACH, (number + 1) * _ROWS_EACH)


class Lookup:
    def __init__(self, index: Index, detector: Detector) -> None:
        self._index, self._detector = index, detector
        self._holders = Memo(self._read_holders, 60_000).__getitem__
        self._all_holders = lru_cache(maxsize=1024)(partial(self._read_holders, most=-1))
        self._statements = lru_cache(maxsize=1024)(lambda number: statements(*self._text(number)))
        self._text = lru_cache(maxsize=1024)(self._read_text)
        self._shared_keys: set[str] | None = None

    def expect_many(self) -> None:
        """Most keys are one text's own. One pass shows which are not, and spares a query for each other."""
        self._index.execute(_TERMS)
        self._shared_keys = set(self._index.column("SELECT term FROM conflict_terms WHERE doc > 1"))

    def findings_of(self, number: int, for_denials: bool) -> dict[int, Verdict]:
        """By the other memory's number; side a of each is the memory asked about."""
        own = rows_of(number)
        sql = "SELECT c0 FROM conflict_index_content WHERE id >= ? AND id < ? ORDER BY id"
        whole, *sentences = self._index.column(sql, own.start, own.stop) or [""]
        found: dict[int, Verdict] = {}
        if for_denials or any(map(is_cued, sentences)):
            clashes = self._conflicts(sentences, self._statements(number), own, for_denials)
            found = self._strongest(self._text(number), clashes)
        return dict(self._duplicates(number, whole, found)) | found

    def findings_for(self, text: Text) -> dict[int, Verdict]:
        """The conflicts of a text that is not in the index."""
        sentences = self._detector.index(text).sentences
        return self._strongest(text, self._conflicts(sentences, statements(*text), range(0), True))

    def nearest(self, text: Text) -> list[int]:
        found = nearest(self._detector.index(text).keys.split(), self._holders, range(0))
        # A long memory shares rare words with everything.
        keys = self._keys(rowid for rowid, _ in found)
        scaled = sorted(
            (-score / sqrt(1 + len(keys.get(rowid, "").split())), rowid) for rowid, score in found
        )
        return [rowid // _ROWS_EACH for _, rowid in scaled]

    def _conflicts(
        self, keys: Sequence[str], said: Sequence[Statement], own: range, for_denials: bool
    ) -> Iterator[tuple[int, Verdict]]:
        for held, statement in zip(keys, said, strict=False):
            for rowid in self._candidates(self._detector.probes(held, statement, for_denials), own):
                number, nth = divmod(rowid, _ROWS_EACH)
                for other in self._statements(number)[nth - 1 : nth]:  # none if it went meanwhile
                    if finding := self._detector.conflict(statement, other):
                        yield number, finding

    def _strongest(self, text: Text, found: Iterable[tuple[int, Verdict]]) -> dict[int, Verdict]:
        best: dict[int, Verdict] = {}
        for other, finding in found:
            stronger = other not in best or best[other].strength < finding.strength
            if stronger and not said_by_both(finding, text, self._text(other)):
                best[other] = finding
        return best

    def _duplicates(self, number: int, keys: str, settled: Iterable[int]) -> Iterator[tuple[int, Verdict]]:
        alike, opening = whole_probes(keys)
        terms = set(alike.keys)
        if (shared := self._shared_keys) is not None:
            alike, opening = (
                probe._replace(keys=(*filter(shared.__contains__, probe.keys),)) for probe in (alike, opening)
            )
        own = rows_of(number)
        held = self._keys(self._candidates([alike], own))
        found = (rowid for rowid, keys in held.items() if may_repeat(terms, whole_terms(keys)))
        for rowid in dict.fromkeys((*found, *self._candidates([opening], own))):
            if (other := rowid // _ROWS_EACH) in settled:
                continue
            if finding := self._detector.duplicate(self._text(number), self._text(other)):
                yield other, finding

    def _candidates(self, probes: Iterable[Probe], own: range) -> Iterable[int]:
        found = (
            candidates(probe, self._holders, self._all_holders, own)
            for probe in probes
            if len(probe.keys) >= max(probe.needed, 1)
        )
        return dict.fromkeys(chain.from_iterable(found))

    def _read_holders(self, key: str, most: int = CROWD + 1) -> Sequence[int]:
        query = f'"{key}"'  # keys hold only letters, digits and _
        return array("q", json.loads(self._index.value(_HOLDERS, query, most)))

    def _keys(self, rowids: Iterable[int]) -> dict[int, str]:
        wanted = list(rowids)
        return dict(self._index.rows(_KEYS, json.dumps(wanted))) if wanted else {}

    def _read_text(self, number: int) -> Text:
        return next(map(Text.of, self._index.memories("number = ?", number)), Text(""))
