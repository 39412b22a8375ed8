"""Keeps, as files change, how each memory differs from when the person last saw it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memdesk.core.excerpts import LARGE, changed_item
from memdesk.core.history.matching import match
from memdesk.core.history.snapshots import MEMDESK, identity, wording_hash
from memdesk.core.memory import CANDIDATE, Memory, MemoryFile
from memdesk.store.files.project import Project
from memdesk.store.record.aliases import Aliases, Place
from memdesk.store.record.durable import Durable
from memdesk.store.record.versions import Versions

_AT, _SAME = "path = ? AND key = ?", "identity = ?"


class Row(NamedTuple):
    path: str
    key: str
    format: str
    identity: str
    title: str
    wording: str | None
    origin: str
    at_ms: int
    seen_version: int | None = None
    seen_key: str | None = None
    seen_wording: str | None = None

    @property
    def place(self) -> Place:
        return self.path, self.key

    def seen_as(self, earlier: "Row") -> "Row":
        return self._replace(
            seen_version=earlier.seen_version, seen_key=earlier.seen_key, seen_wording=earlier.seen_wording
        )


@dataclass
class Unseen:
    """For one new version of one file, before it is saved.

    The two halves of a move may come in either order, so each half looks for the other.
    """

    _project: Project
    _durable: Durable
    _versions: Versions
    _file: MemoryFile
    _origin: str
    _at: int

    def __post_init__(self) -> None:
        table, self._aliases = self._durable.table, Aliases(self._durable)
        self._waiting, self._gone = table("unseen_changes"), table("removed_memories")
        self._real, self._home = map(self._project.disk.real, (self._file.path, self._file.home))
        saved = self._durable.pluck("file_versions", "number", "path = ? AND readable", self._real)
        self._previous: int | None = max(saved, default=None)

    def note(self, memories: Sequence[Memory]) -> None:
        earlier: Sequence[Memory] = ()
        if self._previous is not None:
            snapshot = self._versions.snapshot(self._previous)
            earlier = snapshot.memories(self._project.zone)
        old, new = ([m for m in side if m.format != CANDIDATE] for side in (earlier, memories))
        for before, after in match(old, new, self._became):
            if before and after:
                self._edited(before, after)
            elif before:
                self._removed(before)
            elif after:
                self._added(after)

    def note_item(self, text: str) -> bool:
        """If only one item of a large file has changed, notes that and spares both texts the parsing."""
        last = self._versions.snapshot(self._previous) if self._previous and len(text) >= LARGE else None
        item = last and changed_item(last.file, last.text or "", text, self._project.zone)
        if item and item.after:
            self._edited(item.before, item.after)
        elif item:
            self._removed(item.before)
        return bool(item)

    def _became(self, key: str) -> str | None:
        path, key = self._aliases.next((self._real, key)) or ("", "")
        return key if path == self._real else None

    def _edited(self, before: Memory, after: Memory) -> None:
        if before.key == after.key and (
            (after.key and (before.text, before.get("thread")) == (after.text, after.get("thread")))
            or wording_hash(before) == wording_hash(after)
        ):
            return
        row = self._row(after)
        self._aliases.add((self._real, before.key), row.place)
        self._put(row.seen_as(self._last_seen(before)))

    def _removed(self, memory: Memory) -> None:
        row, seen = self._row(memory), self._last_seen(memory)
        new = f"(identity = ? OR ({_AT})) AND wording NOT NULL AND seen_wording IS NULL"
        arrival = self._first(new, row.identity, *(self._aliases.next(row.place) or ("", "")))
        if arrival and bool(arrival.key) == bool(row.key):  # an entry never becomes the whole note
            self._aliases.add(row.place, arrival.place)
            self._put(arrival.seen_as(seen))
            return
        gone = {name: getattr(row, name) for name in ("path", "key", "format", "identity")}
        self._gone.insert(gone | {"version": self._previous}, replace=True)
        taken_back = seen.seen_wording is None and seen.origin == self._origin == MEMDESK
        if not taken_back:
            self._put(row._replace(wording=None).seen_as(seen))

    def _added(self, memory: Memory) -> None:
        row = self._row(memory)
        alike = [(r["path"], r["key"]) for r in self._gone.rows_where(_SAME, [row.identity], limit=1)]
        earlier = (place for place in self._aliases.previous(row.place) if bool(place[1]) == bool(row.key))
        for place in (row.place, *earlier, *alike):
            if self._gone.count_where(_AT, place):
                self._gone.delete_where(_AT, place)
                self._aliases.add(place, row.place)
                row = row.seen_as(self._take(place) or row)
                break
        self._put(row)

    def _last_seen(self, memory: Memory) -> Row:
        """The change that waits for this memory, taken off the list; else the memory as it stood."""
        row = self._row(memory)
        stood = row._replace(seen_version=self._previous, seen_key=row.key, seen_wording=row.wording)
        return self._take(row.place) or stood

    def _row(self, memory: Memory) -> Row:
        named = (self._real, memory.key, memory.format, identity(memory, self._home), memory.title)
        return Row(*named, wording_hash(memory), self._origin, self._at)

    def _first(self, where: str, *values: str) -> Row | None:
        return next((Row(**row) for row in self._waiting.rows_where(where, values, limit=1)), None)

    def _take(self, place: Place) -> Row | None:
        if row := self._first(_AT, *place):
            self._waiting.delete_where(_AT, place)
        return row

    def _put(self, row: Row) -> None:
        self._take(row.place)
        if row.wording is None or row.wording != row.seen_wording or self._renamed(row):
            self._waiting.insert(row._asdict())

    def _renamed(self, row: Row) -> bool:
        if row.key or row.origin != MEMDESK or row.seen_version is None:
            return False
        return bool(self._durable.table("file_versions").get(row.seen_version)["path"] != row.path)
