"""The database that cannot be rebuilt, and so is never repaired."""

import os
import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from memdesk.store.database import SharedDatabase
from memdesk.store.files.places import Places
from memdesk.store.record.failures import StoreError, explained
from memdesk.store.record.migrating import backups, migrate

PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON")
_Files = tuple[int | None, int | None]
"""The inodes of a database and its WAL."""


class _Explaining(sqlite3.Connection):
    """Turns SQLite's failures of the disk or the file into messages."""

    def __init__(self, path: Path, **options: Any) -> None:
        super().__init__(path, **options)
        self._path = path
        self.files: _Files | None = None

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        try:
            return super().execute(sql, parameters)
        except sqlite3.DatabaseError:
            with explained(self._path):
                raise


class Durable(SharedDatabase):
    """Used through sqlite-utils: `table`, and `db` for joins. Only measured hot paths take `connection`."""

    _connection_class = _Explaining

    def __init__(self, places: Places, warnings: list[str]) -> None:
        super().__init__(places.durable, PRAGMAS)
        self._warnings = warnings
        self._known_inode: int | None = None
        self.recent_texts: deque[tuple[str, str]] = deque(maxlen=2)
        """By name. The scan after a write asks several times for the old text and the new."""

    @property
    def connection(self) -> sqlite3.Connection:
        """SQLite goes on writing to a file that was deleted, so each use checks that it is there."""
        held: _Explaining | None = getattr(self._local, "connection", None)
        if held and (held.in_transaction or getattr(self._local, "pinned", False)):
            return held
        files = self._files()
        if held and held.files == files:
            return held
        if held and held.files and files[0] and (files[0] == held.files[0] or files[1] == held.files[1]):
            raise self._replaced()  # a database with another's WAL: only closing them all can mend that
        with self._opening:
            if self._known_inode not in (None, self._files()[0]):
                self._warnings.append(f"{self.path} was deleted or replaced, and is opened anew")
                self._ready, self._known_inode = False, None
            self._local.connection = None
            fresh = cast(_Explaining, super().connection)
            fresh.execute("SELECT 1 FROM sqlite_master").fetchall()  # the first read makes the WAL
            fresh.files = self._files()
            self._known_inode = fresh.files[0]
        return fresh

    @contextmanager
    def pinned(self) -> Iterator[None]:
        """For transactions that belong together: they fail rather than go on in a new store."""
        self.connection  # noqa: B018
        earlier, self._local.pinned = getattr(self._local, "pinned", False), True
        try:
            yield
        finally:
            self._local.pinned = earlier

    def _files(self) -> _Files:
        return _inode(str(self.path)), _inode(f"{self.path}-wal")

    def _replaced(self) -> StoreError:
        return StoreError(
            f"{self.path} was deleted or replaced while in use, so nothing was written; start memdesk again"
        )

    def _open(self) -> None:
        migrate(self)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with explained(self.path), super().transaction():
            yield
            if self._local.connection.files != self._files():
                raise self._replaced()


def scrub(durable: Durable) -> None:
    """Leave deleted text in no free page, WAL or backup."""
    for backup in backups(durable.path):
        backup.unlink(missing_ok=True)
    if not durable.compact():
        raise StoreError(f"{durable.path}: erased text stays in the WAL until other memdesk processes close")


def _inode(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except FileNotFoundError:
        return None
