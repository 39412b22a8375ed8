"""A SQLite file that several threads and processes share."""

import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from sqlite_utils import Database

BUSY_SECONDS = 60


def schemas(prefix: str) -> list[tuple[str, str]]:
    """The name and text of each file in sql/ that starts with the prefix, in order."""
    found = (file for file in (files("memdesk.store") / "sql").iterdir() if file.name.startswith(prefix))
    return sorted((file.name.removesuffix(".sql"), file.read_text(encoding="utf-8")) for file in found)


class SharedDatabase:
    """Each thread gets a connection of its own."""

    def __init__(self, path: Path, pragmas: Sequence[str] = ()) -> None:
        self.path = path
        self._pragmas = pragmas
        self._local = threading.local()
        self._opened: list[Database] = []

    @property
    def db(self) -> Database:
        db: Database | None = getattr(self._local, "db", None)
        if db is None:
            # SQLite gives the WAL the mode of the database, so the file is made private first.
            if not self.path.exists():
                os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
            connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, check_same_thread=False)
            db = Database(connection, execute_plugins=False)
            self._opened.append(db)
            for pragma in self._pragmas:
                db.execute(f"PRAGMA {pragma}").fetchall()
            self._local.db = db
        return db

    def execute(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        return self.db.execute(sql, parameters)

    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction():
            self.db.conn.executemany(sql, rows)

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        return self.execute(sql, *parameters).fetchall()

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.execute(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(sql, *parameters).fetchone()
        return row[0] if row else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock at once, since a deferred one fails if a rival got in first. Nests."""
        db = self.db
        if db.conn.in_transaction:
            with db.atomic():
                yield
            return
        db.conn.execute("BEGIN IMMEDIATE")
        try:
            yield
            db.conn.commit()
        except BaseException:
            db.conn.rollback()
            raise

    def compact(self) -> None:
        """Leave no deleted text in free pages or the WAL."""
        self.db.vacuum()
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._local = threading.local()
        while self._opened:
            self._opened.pop().close()
