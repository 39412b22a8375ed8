"""Saves a copy of each memory file, every time that it is found changed.

What runs for every file is plain SQL: through sqlite-utils' tables a first scan saves several times slower.
"""

import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from memdesk.core.errors import Unreadable
from memdesk.core.formats.registry import traits
from memdesk.core.history.snapshots import try_reading
from memdesk.core.memory import MemoryFile, Reading
from memdesk.core.moment import milliseconds
from memdesk.core.text import digest
from memdesk.store.files.disk import TICK_NS
from memdesk.store.files.project import Project
from memdesk.store.record.contents import get_text, put_text
from memdesk.store.record.durable import Durable
from memdesk.store.record.unseen import Unseen
from memdesk.store.record.versions import Versions

Found = tuple[MemoryFile, str | None, Reading | None]
FIRST_MTIME = "first-mtime"
"""The mark that keeps how old a file was at the first look, which its next edit would hide."""
_EARLIEST_MTIME = 10**9
_MARK = "INSERT OR IGNORE INTO marks (kind, path, key, value) VALUES (?, ?, '', ?)"
_LIST_FILE = "REPLACE INTO root_files (root, path, shown, role, home, present) VALUES (?, ?, ?, ?, ?, ?)"
_HEAD = "SELECT digest, at_ms FROM file_versions WHERE path = ? ORDER BY number DESC LIMIT 1"
_OWN_WRITES = """SELECT operation, before, after, at_ms, phase FROM operation_files JOIN operations
    ON number = operation WHERE path = ? AND NOT versioned ORDER BY operation"""
_ADD_VERSION = """INSERT INTO file_versions (path, digest, role, readable, origin, since_ms, at_ms)
    VALUES (?, ?, ?, ?, ?, ?, ?)"""


class _Version(NamedTuple):
    text: str | None
    origin: str
    since_ms: int | None
    at_ms: int
    reading: Reading | None = None


@dataclass
class Saver:
    _project: Project
    _durable: Durable
    _versions: Versions

    def save(self, found: Iterable[Found]) -> None:
        """Inside the caller's transaction. A text of None says that the file left the layout.

        The journal decides which versions are memdesk's own, since a rival may write between an apply
        and its scan. Unchanged content adds nothing.
        """
        now, root, sql = milliseconds(self._project.now()), self._project.root.key, self._durable.connection
        (looked,) = sql.execute("SELECT max(at_ms) FROM root_looks WHERE root = ?", [root]).fetchone()
        real_path = self._project.disk.real_paths()
        for file, text, reading in found:
            real = real_path(file.path)
            sql.execute(_LIST_FILE, (root, real, *file, text is not None))
            since = None if looked and text and self._was_overlooked(file, real, looked) else looked
            if since is None and (mtime := modified_by(real, now // 1000)):
                sql.execute(_MARK, (FIRST_MTIME, real, mtime))
            if text is None:
                try:
                    # A blanked file may no longer be recognised, yet still be there.
                    text, reading = self._project.disk.text(file.path), None
                except Unreadable:
                    continue
            self._save(file, real, _Version(text, "scan", since, now, reading))

    def _was_overlooked(self, file: MemoryFile, real: str, looked_ms: int) -> bool:
        """An older release, or a look before it was imported, passed it by. That does not make it new."""
        own = traits(file)
        with suppress(OSError):
            if (own.instructions or own.last_resort) and self._head(real)[1] is None:
                return (os.stat(real).st_ctime_ns + TICK_NS) // 10**6 < looked_ms
        return False

    def save_gone(self, files: Sequence[MemoryFile]) -> None:
        if files:
            with self._durable.transaction():
                self.save((file, None, None) for file in files)

    def finish_look(self, present: Collection[str]) -> None:
        """End a full scan, noticing files that went while there was no index to miss them."""
        self.save_gone([file for file in self._versions.files("present") if file.path not in present])
        self.looked()

    def looked(self) -> None:
        """Plain SQL too, so that a scan that finds nothing new need not load sqlite-utils."""
        look = self._project.root.key, milliseconds(self._project.now())
        self._durable.connection.execute("REPLACE INTO root_looks (root, at_ms) VALUES (?, ?)", look)

    def _save(self, file: MemoryFile, real: str, found: _Version) -> None:
        db, name = self._durable, _name(found.text)
        if name == self._head(real)[0]:
            return
        for operation, before, after, at, phase in db.connection.execute(_OWN_WRITES, [real]).fetchall():
            if phase == "pending" and after != name:
                break
            self._add(file, real, _Version(get_text(db, before), "scan", found.since_ms, at))
            reading = found.reading if after == name else None
            self._add(file, real, _Version(get_text(db, after), "memdesk", at, at, reading))
            db.db.execute(
                "UPDATE operation_files SET versioned = 1 WHERE operation = ? AND path = ?", [operation, real]
            )
        self._add(file, real, found)

    def _head(self, real: str) -> tuple[str | None, int | None]:
        return self._durable.connection.execute(_HEAD, [real]).fetchone() or (None, None)

    def _add(self, file: MemoryFile, real: str, version: _Version) -> None:
        db = self._durable
        head, head_at = self._head(real)
        if _name(version.text) == head:
            return
        since = max((at for at in (version.since_ms, head_at) if at is not None), default=None)
        made = self._project, db, self._versions, file, version.origin, version.at_ms
        unseen = None if since is None else Unseen(*made)
        readable = bool(unseen and not version.reading and unseen.note_item(version.text or ""))
        zone = self._project.zone
        if not readable and (reading := version.reading or try_reading(file, version.text, zone)):
            readable = True
            if unseen:
                unseen.note(reading.memories)
        saved = real, put_text(db, version.text), file.role, readable
        db.connection.execute(_ADD_VERSION, (*saved, version.origin, since, version.at_ms))


def modified_by(path: str, now: int) -> int | None:
    """In Unix seconds. Archives and package stores set it to the year 1970 or 1980, which says nothing."""
    try:
        mtime = int(os.stat(path).st_mtime)
    except OSError:
        return None
    return min(mtime, now) if mtime > _EARLIEST_MTIME else now


def _name(text: str | None) -> str | None:
    return None if text is None else digest(text)
