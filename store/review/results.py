"""Storing what checks found, folder by folder, with a digest of what it was found in."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from memdesk.core.health.checks import LEVELS, as_findings
from memdesk.core.health.findings import Finding, Fix, Hit, Level, Proof
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index

RANKS = {code: rank for rank, code in enumerate(LEVELS)}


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
                for table in ("checked", "findings"):
                    sql = f"DELETE FROM {table} WHERE round = ? AND home = ?"
                    self._index.execute(sql, self._round, home)
        return [home for home, signature in signatures.items() if known.get(home) != signature]

    def store(self, home: str, hits: Iterable[tuple[str, Hit]], signature: str = "") -> None:
        hits = (found for found in hits if not self._project.settings.excludes(found[1].path))
        rows = {(*_encoded(finding), RANKS[finding.code], self._round) for finding in as_findings(hits, home)}
        with self._index.transaction():
            replace_rows(self._index, "findings", ["key"], {"home": home, "round": self._round}, rows)
            self._index.execute("REPLACE INTO checked VALUES (?, ?, ?)", self._round, home, signature)


def replace_rows(index: Index, table: str, key: list[str], where: Mapping[str, str], rows: set[Any]) -> None:
    """Makes the rows that match these, writing only those that differ. `key` are the first columns."""
    gone = []
    for row in index.execute(f"SELECT * FROM {table} WHERE {_matching(where)}", *where.values()):
        if row in rows:
            rows.remove(row)
        else:
            gone.append(row[: len(key)])
    index.many(f"DELETE FROM {table} WHERE {_matching(key)}", gone)
    if new := sorted(rows):
        index.many(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(new[0]))})", new)


def _matching(columns: Iterable[str]) -> str:
    return " AND ".join(f"{column} = ?" for column in columns)


def _encoded(finding: Finding) -> tuple[object, ...]:
    proof = json.dumps(finding.proof) if finding.proof.ref else ""
    return *finding[:9], " ".join(finding.fixes), *finding[10:-1], proof


def decode_finding(row: Any) -> Finding:
    proof = Proof(*json.loads(row[-1])) if row[-1] else Proof()
    return Finding(*row)._replace(level=Level(row[3]), fixes=tuple(map(Fix, row[9].split())), proof=proof)
