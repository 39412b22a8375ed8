"""Storing what checks found, folder by folder, with a digest of what it was found in."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from memdesk.core.health.findings import Cause, Cited, Finding, Harm, Level, Place, rank
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index

CHECKED_INPUTS = "checked inputs"
"""In the index's state, while the stored findings are all that those inputs give."""
_PLAIN = Finding._fields.index("sure")
"""So many fields have a column each. The rest, which most findings lack, share `details`."""
COLUMNS = (*Finding._fields[:_PLAIN], "details")
_NO_DETAILS = tuple(Finding._field_defaults.values())


@dataclass
class Results:
    """Those of one `round` of checks. Each round replaces only its own."""

    _project: Project
    _index: Index
    _round: str

    def homes(self) -> set[str]:
        return set(self._index.column("SELECT home FROM checked WHERE round = ?", self._round))

    def outdated(self, signatures: Mapping[str, str]) -> list[str]:
        """The folders to check. What was found in those that are gone is dropped."""
        known = dict(self._index.rows("SELECT home, signature FROM checked WHERE round = ?", self._round))
        for home in known.keys() - signatures.keys():
            with self._index.transaction():
                self._index.set_state(CHECKED_INPUTS, "")
                for table in ("checked", "findings"):
                    sql = f"DELETE FROM {table} WHERE round = ? AND home = ?"
                    self._index.execute(sql, self._round, home)
        return [home for home, signature in signatures.items() if known.get(home) != signature]

    def store(self, home: str, findings: Iterable[Finding], signature: str = "") -> None:
        kept = (finding for finding in findings if not self._project.settings.excludes(finding.path))
        rows = {(*_encoded(finding), rank(finding.level, finding.harm), self._round) for finding in kept}
        with self._index.transaction():
            if replace_rows(self._index, "findings", ["key"], {"home": home, "round": self._round}, rows):
                self._index.set_state(CHECKED_INPUTS, "")
            self._index.execute("REPLACE INTO checked VALUES (?, ?, ?)", self._round, home, signature)


def replace_rows(index: Index, table: str, key: list[str], where: Mapping[str, str], rows: set[Any]) -> bool:
    """Makes the rows that match these, and says whether any differed. `key` are the first columns."""
    gone = []
    for row in index.execute(f"SELECT * FROM {table} WHERE {_matching(where)}", *where.values()):
        if row in rows:
            rows.remove(row)
        else:
            gone.append(row[: len(key)])
    index.many(f"DELETE FROM {table} WHERE {_matching(key)}", gone)
    if new := sorted(rows):
        index.many(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(new[0]))})", new)
    return bool(gone or new)


def _matching(columns: Iterable[str]) -> str:
    return " AND ".join(f"{column} = ?" for column in columns)


def _encoded(finding: Finding) -> tuple[object, ...]:
    details = finding[_PLAIN:]
    plain = (" ".join(finding.fixes) if value is finding.fixes else value for value in finding[:_PLAIN])
    return *plain, "" if details == _NO_DETAILS else json.dumps(details, ensure_ascii=False)


def decode_findings(rows: Iterable[Any]) -> list[Finding]:
    """Many findings have the same words, which they share."""
    same, details, names = dict[Any, Any]().setdefault, cache(_details), cache(_names)
    level_of, harm_of, found = cache(Level), cache(Harm), []
    for key, filed, home, code, level, harm, *middle, fixes, usual, target, suggestion, order, more in rows:
        graded = key, key if filed == key else filed, same(home, home), same(code, code), level_of(level)
        said = *map(same, middle, middle), names(fixes), same(usual, usual), target, suggestion, order
        found.append(Finding._make((*graded, harm_of(harm), *said, *details(more))))
    return found


def _names(encoded: str) -> tuple[str, ...]:
    return tuple(encoded.split())


def _details(encoded: str) -> tuple[object, ...]:
    if not encoded:
        return _NO_DETAILS
    *texts, cited, proof, others, cause = json.loads(encoded)
    places = tuple(Place(*other) for other in others)
    return *texts, Cited(*cited), proof and Place(*proof), places, cause and Cause(*cause)
