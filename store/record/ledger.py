"""One project's rows in the timeline's tables. Whoever writes holds the transaction."""

import heapq
import json
from collections.abc import Iterable, Sequence
from itertools import islice
from operator import attrgetter

from memdesk.core.timeline import wire
from memdesk.core.timeline.model import Source, Version, by_entry
from memdesk.core.timeline.paging import Position
from memdesk.core.timeline.views import TimelineFilter, searched_text
from memdesk.core.timeline.wire import Json, dumps, source_from
from memdesk.store.database import SharedDatabase
from memdesk.store.files.root import Root

SOURCES, VERSIONS = "timeline_sources", "timeline_versions"
HEADS, CITATIONS = "timeline_heads", "timeline_citations"
_ALL, _ENTRY, _SOURCE = "project = ?", "project = ? AND entry = ?", "project = ? AND source = ?"
_AMONG = "IN (SELECT value FROM json_each(?))"
_NEWEST_FIRST = "position DESC, number DESC"


class Ledger:
    def __init__(self, durable: SharedDatabase, root: Root) -> None:
        self._db, self._root = durable, root

    @property
    def db(self) -> SharedDatabase:
        return self._db

    @property
    def project(self) -> str:
        return self._root.project

    def projects(self) -> list[str]:
        rows = self.db.table(SOURCES).rows_where(select="DISTINCT project", order_by="project")
        return [row["project"] for row in rows]

    def source(self, id: str) -> Source | None:
        return next(map(source_from, [*self.db.table(SOURCES).rows_where(_SOURCE, [self.project, id])]), None)

    def sources(self) -> list[Source]:
        return list(map(source_from, self.db.table(SOURCES).rows_where(_ALL, [self.project], "number")))

    def source_ids(self, before_ms: int = 2**62) -> set[str]:
        where = f"{_ALL} AND recorded_at_ms < ?"
        return set(self.db.pluck(SOURCES, "source", where, self.project, before_ms))

    def stored_among(self, ids: Sequence[str]) -> set[str]:
        return set(self.db.pluck(SOURCES, "source", f"{_ALL} AND source {_AMONG}", self.project, dumps(ids)))

    def covered_among(self, ids: Sequence[str]) -> set[str]:
        where = f"{_ALL} AND covered AND source {_AMONG}"
        return set(self.db.pluck(SOURCES, "source", where, self.project, dumps(ids)))

    def withdrawn_ids(self) -> set[str]:
        return set(self.db.pluck(SOURCES, "source", f"{_ALL} AND withdrawn", self.project))

    def withdrawn(self, id: str) -> bool:
        return bool(self.db.table(SOURCES).count_where(f"{_SOURCE} AND withdrawn", [self.project, id]))

    def signature(self) -> str:
        """It differs after any write but an erasure, which empties the caches itself."""
        return json.dumps(self._tallies())

    def added_since(self, signature: str) -> tuple[list[str], list[str]] | None:
        """The entries and the sources that have gained rows since. None if anything else has happened."""
        found = []
        for table, column, then, now in zip(
            (VERSIONS, SOURCES), ("entry", "source"), json.loads(signature), self._tallies(), strict=True
        ):
            found.append(self.db.pluck(table, column, f"{_ALL} AND rowid > ?", self.project, then[1] or 0))
            if (then[0] + len(found[-1]), then[2]) != (now[0], now[2]):
                return None
        return found[0], found[1]

    def _tallies(self) -> list[tuple[int, int, float]]:
        sums = {VERSIONS: "0", SOURCES: "total(rowid * withdrawn)"}
        queries = (f"SELECT count(*), max(rowid), {sums[table]} FROM {table} WHERE {_ALL}" for table in sums)
        return [self.db.connection.execute(sql, [self.project]).fetchone() for sql in queries]

    def uncovered(self, limit: int | None = None) -> list[Source]:
        """Newest first, the later capture first on a tie."""
        where = f"{_ALL} AND kind = 'decision' AND NOT covered AND NOT withdrawn"
        rows = self.db.table(SOURCES).rows_where(where, [self.project], _NEWEST_FIRST, limit=limit)
        return list(map(source_from, rows))

    def citing(self, source: str, in_head: bool = False) -> list[str]:
        return self.db.pluck(CITATIONS, "entry", f"{_SOURCE} AND in_head >= ?", self.project, source, in_head)

    def head(self, entry: str) -> Version | None:
        """Raw SQL, as is `append`: a write runs both, and the benchmark shows sqlite-utils' cost per call."""
        sql = f"SELECT data, version, recorded_at_ms FROM {VERSIONS} WHERE {_ENTRY} ORDER BY 2 DESC LIMIT 1"
        row = self.db.connection.execute(sql, [self.project, entry]).fetchone()
        return _version({"data": row[0], "version": row[1], "recorded_at_ms": row[2]}) if row else None

    def versions(self, entry: str, after: int = 0, limit: int | None = None) -> list[Version]:
        where, values = f"{_ENTRY} AND version > ?", [self.project, entry, after]
        return list(map(_version, self.db.table(VERSIONS).rows_where(where, values, "version", limit=limit)))

    def all_versions(self) -> list[Version]:
        return list(map(_version, self.db.table(VERSIONS).rows_where(_ALL, [self.project], "entry, version")))

    def version_ids(self) -> list[tuple[str, str, int, str | None]]:
        """Each version's entry, id, time and author, without the cost of decoding it."""
        fields = (
            "entry, coalesce(json_extract(data, '$.id'), ''), recorded_at_ms, json_extract(data, '$.author')"
        )
        return self.db.connection.execute(
            f"SELECT {fields} FROM {VERSIONS} WHERE {_ALL}", [self.project]
        ).fetchall()

    def histories(self) -> dict[str, list[Version]]:
        return by_entry(self.all_versions())

    def forked(self) -> list[str]:
        sql = f"""SELECT entry FROM {HEADS} CROSS JOIN {VERSIONS} USING (project, entry, version)
            WHERE {_ALL} AND instr(data, '"forked"') AND json_extract(data, '$.forked') ORDER BY entry"""
        return [entry for (entry,) in self.db.connection.execute(sql, [self.project])]

    def heads(
        self,
        statuses: Sequence[str] | None = None,
        descending: bool = False,
        after: Position | None = None,
        limit: int | None = None,
    ) -> list[Version]:
        """One index range per status, merged, so that a rare status costs no more than a common one."""
        beyond, way = ("<", "DESC") if descending else (">", "ASC")
        ms, entry = after or (2**62 if descending else -1, "")
        sql = f"""SELECT version, recorded_at_ms, data FROM {HEADS} CROSS JOIN {VERSIONS}
            USING (project, entry, version) WHERE project = :project {"AND status = :status" * bool(statuses)}
            AND (occurred_at_ms, entry) {beyond} (:ms, :entry)
            ORDER BY occurred_at_ms {way}, entry {way} LIMIT :limit"""
        values = {"project": self.project, "ms": ms, "entry": entry, "limit": limit or -1}
        ranges = [[*self.db.db.query(sql, values | {"status": str(status)})] for status in statuses or [""]]
        versions = (map(_version, rows) for rows in ranges)
        in_time = attrgetter("entry.occurred_at_ms", "entry.id")
        return list(islice(heapq.merge(*versions, key=in_time, reverse=descending), limit))

    def positions(self, wanted: TimelineFilter) -> list[tuple[int, str]]:
        tests = [(_ALL, self.project), *(("instr(words, ?)", word) for word in wanted.words)]
        tests += [(f"status {_AMONG}", json.dumps(wanted.statuses))] * bool(wanted.statuses)
        tests += [("instr(tags, ?)", json.dumps(wanted.tag))] * bool(wanted.tag)
        where, values = " AND ".join(test for test, _ in tests), [value for _, value in tests]
        rows = self.db.table(HEADS).rows_where(where, values, select="occurred_at_ms, entry")
        return [(row["occurred_at_ms"], row["entry"]) for row in rows]

    def count(self) -> int:
        """Plain SQL, so that a check that finds nothing new need not load sqlite-utils."""
        sql = f"SELECT count(*) FROM {HEADS} WHERE {_ALL}"
        return int(self.db.connection.execute(sql, [self.project]).fetchone()[0])

    def successors(self, entry: str) -> list[str]:
        where = f"{_ALL} AND supersedes = ?"
        return self.db.pluck(HEADS, "entry", where, self.project, entry, order="occurred_at_ms, entry")

    def add_sources(self, sources: Sequence[Source]) -> None:
        rows = ({"project": self.project, "position": s.position_ms} | wire.source_json(s) for s in sources)
        self.db.table(SOURCES).insert_all(rows)
        for source in sources:
            self._recount(source.id)

    def set_withdrawn(self, source: str, withdrawn: bool) -> None:
        sql = f"UPDATE {SOURCES} SET withdrawn = ? WHERE {_SOURCE}"
        self.db.db.execute(sql, [withdrawn, self.project, source])

    def append(self, version: Version, before: Iterable[str] = ()) -> None:
        """`before` are the sources that the head cited."""
        entry, execute = version.entry, self.db.connection.execute
        row = wire.entry_json(entry)
        row |= {
            "data": dumps(row | wire.lineage_json(version)),
            "tags": dumps(entry.tags),
            "words": searched_text(entry),
        }
        row |= {"project": self.project, "version": version.number, "recorded": version.recorded_at_ms}
        execute(f"INSERT INTO {VERSIONS} VALUES (:project, :entry, :version, :recorded, :data)", row)
        head = ":project, :entry, :version, :occurred_at_ms, :status, :supersedes, :tags, :words"
        execute(f"REPLACE INTO {HEADS} VALUES ({head})", row)
        for source in set(before) ^ set(entry.sources):
            citation = row | {"source": source, "in_head": source in entry.sources}
            execute(f"REPLACE INTO {CITATIONS} VALUES (:project, :source, :entry, :in_head)", citation)
            self._recount(source)

    def replace(self, history: Sequence[Version]) -> None:
        """Puts these in the place of an entry's versions."""
        if self.head(entry := history[0].entry.id):
            self.delete((), [entry])
        for before, version in zip((None, *history), history, strict=False):
            self.append(version, before.entry.sources if before else ())

    def delete(self, sources: Iterable[str], entries: Iterable[str]) -> None:
        for head in filter(None, map(self.head, entries)):
            for table in (VERSIONS, HEADS, CITATIONS):
                self.db.table(table).delete_where(_ENTRY, [self.project, head.entry.id])
            for source in head.entry.sources:
                self._recount(source)
        self.db.table(SOURCES).delete_where(f"{_ALL} AND source {_AMONG}", [self.project, dumps([*sources])])

    def redirect(self, entries: Sequence[str], target: str) -> None:
        """Points every version that supersedes one of `entries` at `target`."""
        for table, change, link in (
            (VERSIONS, "data = json_set(data, '$.supersedes', ?)", "json_extract(data, '$.supersedes')"),
            (HEADS, "supersedes = ?", "supersedes"),
        ):
            sql = f"UPDATE {table} SET {change} WHERE {_ALL} AND {link} {_AMONG}"
            self.db.db.execute(sql, [target, self.project, dumps(entries)])

    def clear(self) -> None:
        for table in (VERSIONS, HEADS, CITATIONS, SOURCES):
            self.db.table(table).delete_where(_ALL, [self.project])

    def _recount(self, source: str) -> None:
        cited = f"EXISTS (SELECT 1 FROM {CITATIONS} WHERE {_SOURCE} AND in_head)"
        self.db.connection.execute(
            f"UPDATE {SOURCES} SET covered = {cited} WHERE {_SOURCE}", [self.project, source] * 2
        )


def _version(row: Json) -> Version:
    return wire.version_from(json.loads(row["data"]), row["version"], row["recorded_at_ms"])
