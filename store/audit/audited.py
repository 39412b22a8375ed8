"""The pairs that audits have found."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from memdesk.core.audit.citing import Cited, still_cited
from memdesk.core.audit.pairs import Reported
from memdesk.core.conflicts.model import Kind, Origin, Quote, Rewording, Side, Verdict
from memdesk.core.conflicts.placing import holder
from memdesk.store.files.project import Project
from memdesk.store.index.pages import Pages
from memdesk.store.index.tables import Index
from memdesk.store.record.durable import Durable

_TABLE = "audit_pairs"
# Plain SQL, so that a check need not load sqlite-utils.
_SHOWN = f"""SELECT kind, score, reason, subject,
    a.shown, quote_a, wording_a, old_a, new_a, b.shown, quote_b, wording_b, old_b, new_b FROM {_TABLE}
    JOIN root_files a ON a.root = :root AND a.path = path_a
    JOIN root_files b ON b.root = :root AND b.path = path_b ORDER BY {_TABLE}.rowid"""


class Found(NamedTuple):
    id: str
    verdict: Verdict
    a: Side
    b: Side


@dataclass
class Audited:
    _project: Project
    _durable: Durable
    _index: Index
    _pages: Pages

    def __post_init__(self) -> None:
        self._last: tuple[object, list[Found]] = None, []

    def pairs(self) -> list[Found]:
        """Those whose two passages stand as they were read. An undo may bring others back."""
        rows = self._rows()
        state = rows, self._index.generation
        if state != self._last[0]:
            self._last = state, [pair for found in self._standing(rows) if (pair := self._found(found))]
        return self._last[1]

    def add(self, findings: Iterable[Reported]) -> int:
        """Inside the caller's transaction. Returns how many are new."""
        known = self._standing(self._rows())
        before = len(known)
        for found in findings:
            if not any(map(found.repeats, known)):
                known.append(found)
                row = dict(zip(("kind", "score", "reason", "subject"), found, strict=False))
                sides = self._columns("a", found.a) | self._columns("b", found.b)
                self._durable.table(_TABLE).insert(row | sides, replace=True)
        return len(known) - before

    def forget(self, paths: Iterable[str]) -> None:
        """A reason may retell a forgotten memory in other words, so every lapsed pair of its files goes."""
        table = self._durable.table(_TABLE)
        for path in paths:
            page, real = self._pages.fresh(path), self._project.disk.real(path)
            for side in "ab":
                for number, row in list(table.pks_and_rows_where(f"path_{side} = ?", [real])):
                    if not still_cited(path, row[f"quote_{side}"], row[f"wording_{side}"], None, page):
                        table.delete(number)

    def _columns(self, side: str, cited: Cited) -> dict[str, str | None]:
        old, new = cited.fix or (None, None)
        path = self._project.disk.real(cited.path)
        values = {"path": path, "quote": cited.quote, "wording": cited.wording, "old": old, "new": new}
        return {f"{name}_{side}": value for name, value in values.items()}

    def _rows(self) -> list[Any]:
        return self._durable.connection.execute(_SHOWN, {"root": self._project.root.key}).fetchall()

    def _standing(self, rows: Iterable[Any]) -> list[Reported]:
        found = []
        for kind, score, reason, subject, *sides in rows:
            if (a := self._cited(*sides[:5])) and (b := self._cited(*sides[5:])):
                found.append(Reported(Kind(kind), score, reason, subject, a, b))
        return found

    def _cited(self, path: str, quote: str, wording: str, old: str | None, new: str) -> Cited | None:
        return still_cited(path, quote, wording, Rewording(old, new) if old else None, self._pages.of(path))

    def _found(self, found: Reported) -> Found | None:
        quotes = found.quotes()
        a, b = self._side("A", found.a, quotes[0]), self._side("B", found.b, quotes[1])
        verdict = Verdict(found.kind, found.score, found.reason, *quotes, Origin.AUDIT, found.subject)
        return Found(found.id, verdict, a, b) if a and b else None

    def _side(self, name: str, cited: Cited, quote: Quote) -> Side | None:
        file = self._index.file(cited.path)
        if file is None or self._project.settings.excludes(file.path):
            return None
        above = "path = ? AND line <= ? ORDER BY line DESC LIMIT 1"
        memory = holder(file, list(self._index.memories(above, file.path, cited.passage.line)), cited.passage)
        return Side(name, memory, quote, self._pages.of(file.path).excerpt(cited.passage), cited.fix)
