"""What audits have left in the store: which paragraphs were read, and the pairs that were found."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from memdesk.core.audit.answers import Cited, Reported
from memdesk.core.audit.kept import decode_half, halved, joined, quotes
from memdesk.core.audit.pieces import paragraphs, with_wholes
from memdesk.core.conflicts.model import Origin, Quote, Side, Verdict
from memdesk.core.conflicts.placing import holder
from memdesk.core.text import digest
from memdesk.store.files.project import Project
from memdesk.store.index.pages import Pages
from memdesk.store.index.tables import Index
from memdesk.store.record.marks import Marks

READ = "audit-read"
_HALVES = "audit-side-a", "audit-side-b"
_KEY = "paragraphs"


class Found(NamedTuple):
    id: str
    verdict: Verdict
    a: Side
    b: Side


@dataclass
class Audited:
    _project: Project
    _index: Index
    _marks: Marks
    _pages: Pages

    def __post_init__(self) -> None:
        self._last: tuple[object, list[Found]] = None, []

    def read(self) -> dict[str, set[str]]:
        return {path: set(marks[_KEY].split()) for path, marks in self._marks.by_file(READ).items()}

    def pairs(self) -> list[Found]:
        """Those whose two passages stand as they were read. An undo may bring others back."""
        halves = self._halves()
        state = halves, self._index.generation
        if state != self._last[0]:
            self._last = state, [pair for found in self._standing(halves) if (pair := self._found(found))]
        return self._last[1]

    def add(self, findings: Iterable[Reported]) -> int:
        """Inside the caller's transaction. Returns how many are new."""
        known = self._standing(self._halves())
        before = len(known)
        for found in findings:
            if not any(map(found.repeats, known)):
                known.append(found)
                key = digest(" ".join((found.id, *(self._real(side.path) for side in (found.a, found.b)))))
                for kind, side in zip(_HALVES, (found.a, found.b), strict=True):
                    self._marks.put(self._real(side.path), kind, key, halved(found, side).encoded())
        return len(known) - before

    def mark_read(self, path: str, keys: Iterable[str]) -> None:
        """Inside the caller's transaction. Paragraphs that the file no longer has are let go."""
        if not (read := with_wholes({*keys, *self._marks.of(path, READ).get(_KEY, "").split()})):
            return
        present = {paragraph.key for paragraph in paragraphs(self._project.disk.readable_text(path) or "")}
        kept = sorted(key for key in read if key.partition("/")[0] in present)
        self._marks.put(self._real(path), READ, _KEY, " ".join(kept) or None)

    def mark_all_unread(self) -> None:
        """Inside the caller's transaction."""
        for path in self.read():
            self._marks.put(self._real(path), READ, _KEY, None)

    def forget(self, paths: Iterable[str]) -> None:
        """A reason may retell a forgotten memory in other words, so every lapsed pair of its files goes."""
        for path in paths:
            page = self._pages.fresh(path)
            halves = (half for kind in _HALVES for half in self._marks.of(path, kind).items())
            for key in [key for key, value in halves if not decode_half(value).standing(path, page)]:
                for kind in _HALVES:
                    self._marks.drop(kind, key)
            self.mark_read(path, ())

    def _halves(self) -> list[dict[str, tuple[str, str]]]:
        """For each side, by a finding's key, the path and the half."""
        by_file = map(self._marks.by_file, _HALVES)
        return [
            {key: (path, value) for path in side for key, value in side[path].items()} for side in by_file
        ]

    def _standing(self, halves: list[dict[str, tuple[str, str]]]) -> list[Reported]:
        found = []
        for key in sorted(halves[0].keys() & halves[1].keys()):
            sides = [(path, decode_half(value)) for path, value in (side[key] for side in halves)]
            a, b = (half.standing(path, self._pages.of(path)) for path, half in sides)
            if a and b:
                found.append(joined(sides[0][1], a, b))
        return found

    def _found(self, found: Reported) -> Found | None:
        quote_a, quote_b = quotes(found)
        a, b = self._side("A", found.a, quote_a), self._side("B", found.b, quote_b)
        verdict = Verdict(found.kind, found.score, found.reason, quote_a, quote_b, Origin.AUDIT)
        return Found(found.id, verdict, a, b) if a and b else None

    def _side(self, name: str, cited: Cited, quote: Quote) -> Side | None:
        file = self._index.file(cited.path)
        if file is None or self._project.settings.excludes(file.path):
            return None
        above = "path = ? AND line <= ? ORDER BY line DESC LIMIT 1"
        memory = holder(file, list(self._index.memories(above, file.path, cited.passage.line)), cited.passage)
        return Side(name, memory, quote, self._pages.of(file.path).excerpt(cited.passage), cited.fix)

    def _real(self, path: str) -> str:
        return self._project.disk.real(path)
