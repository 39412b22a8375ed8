"""Answers the detector's look-ups from the inverted index. It caches, so it serves for one job only."""

import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import sqrt
from typing import TYPE_CHECKING

from memdesk.core.conflicts.candidates import CROWD, Probe, candidates, nearest
from memdesk.core.conflicts.claims import Statement
from memdesk.core.conflicts.detector import Detector, Text, is_cued, said_by_both, whole_probe
from memdesk.core.conflicts.duplicates import may_repeat
from memdesk.core.conflicts.model import Finding

if TYPE_CHECKING:
    from memdesk.store.index import Index

_SHIFT = 24
_HOLDERS = "SELECT json_group_array(rowid) FROM (SELECT rowid FROM conflict_index(?) LIMIT ?)"


def rows_of(number: int) -> range:
    return range(number << _SHIFT, (number + 1) << _SHIFT)


class Lookup:
    def __init__(self, index: "Index", detector: Detector) -> None:
        self._index, self._detector = index, detector
        self._holders = lru_cache(maxsize=40_000)(self._read_holders)
        self._statement = lru_cache(maxsize=8192)(self._read_statement)
        self._text = lru_cache(maxsize=64)(self._read_text)

    def findings_of(self, number: int, for_denials: bool) -> dict[int, Finding]:
        """By the other memory's number; side a of each is the memory asked about."""
        own = rows_of(number)
        rows = self._index.rows(
            "SELECT keys, data FROM conflict_index WHERE rowid >= ? AND rowid < ?", own.start, own.stop
        )
        if not rows:
            return {}
        sentences = [
            (keys, Statement(*json.loads(data))) for keys, data in rows[1:] if for_denials or is_cued(keys)
        ]
        found = self._strongest(number, self._conflicts(sentences, own, for_denials))
        return dict(self._duplicates(number, rows[0][0], found)) | found

    def findings_for(self, text: Text) -> dict[int, Finding]:
        """The conflicts of a text that is not in the index."""
        return self._strongest(text, self._conflicts(self._detector.index(text).sentences, range(0), True))

    def nearest(self, text: Text) -> list[int]:
        found = nearest(self._detector.index(text).keys.split(), self._holders, range(0))
        # A long memory shares rare words with everything.
        scaled = sorted((-score / sqrt(1 + len(self._keys(rowid))), rowid) for rowid, score in found)
        return [rowid >> _SHIFT for _, rowid in scaled]

    def _conflicts(
        self, sentences: Iterable[tuple[str, Statement]], own: range, for_denials: bool
    ) -> Iterator[tuple[int, Finding]]:
        for keys, statement in sentences:
            for rowid in self._candidates(self._detector.probes(keys, statement, for_denials), own):
                other = self._statement(rowid)
                if other and (finding := self._detector.conflict(statement, other)):
                    yield rowid >> _SHIFT, finding

    def _strongest(self, asking: int | Text, found: Iterable[tuple[int, Finding]]) -> dict[int, Finding]:
        best: dict[int, Finding] = {}
        for other, finding in found:
            if other not in best or best[other].strength < finding.strength:
                text = self._text(asking) if isinstance(asking, int) else asking
                if not said_by_both(finding, text, self._text(other)):
                    best[other] = finding
        return best

    def _duplicates(self, number: int, keys: str, settled: Iterable[int]) -> Iterator[tuple[int, Finding]]:
        probe = whole_probe(keys)
        for rowid in self._candidates([probe], rows_of(number)):
            other = rowid >> _SHIFT
            if other in settled or not may_repeat(set(probe.keys), set(self._keys(rowid))):
                continue
            if finding := self._detector.duplicate(self._text(number), self._text(other)):
                yield other, finding

    def _candidates(self, probes: Iterable[Probe], own: range) -> Iterable[int]:
        return dict.fromkeys(rowid for probe in probes for rowid in candidates(probe, self._holders, own))

    def _read_holders(self, keys: str) -> Sequence[int]:
        query = " ".join(f'"{key}"' for key in keys.split())  # keys hold only letters, digits and _
        return array("q", json.loads(self._index.value(_HOLDERS, query, CROWD + 1)))

    def _keys(self, rowid: int) -> list[str]:
        return str(self._index.value("SELECT keys FROM conflict_index WHERE rowid = ?", rowid) or "").split()

    def _read_statement(self, rowid: int) -> Statement | None:
        data = self._index.value("SELECT data FROM conflict_index WHERE rowid = ?", rowid)
        return Statement(*json.loads(data)) if data else None

    def _read_text(self, number: int) -> Text:
        return next(map(Text.of, self._index.memories("number = ?", number)), Text(""))
