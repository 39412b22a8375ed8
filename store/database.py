"""A SQLite file that several threads and processes share."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sqlite_utils.db import Database, Table

BUSY_SECONDS = 60


def schemas(prefix: str) -> list[tuple[str, str]]:
    """The name and text of each file in sql/ that starts with the prefix, in order."""
    found = (file for file in Path(__file__).with_name("sql").iterdir() if file.name.startswith(prefix))
    return sorted((file.name.removesuffix(".sql"), file.read_text(encoding="utf-8")) for file in found)


class SharedDatabase:
    """Each thread gets a connection of its own."""

    _connection_class: type[sqlite3.Connection] = sqlite3.Connection

    def __init__(self, path: Path, pragmas: Sequence[str] = ()) -> None:
        self.path = path
        self._pragmas = pragmas
        self._local = threading.local()
        self._opened: list[sqlite3.Connection] = []
        self._opening, self._ready, self._preparing = threading.RLock(), False, False

    def _open(self) -> None:
        """Makes the file ready for its first use. Until then, holding a database costs nothing."""

    @property
    def connection(self) -> sqlite3.Connection:
        """Outside a transaction each statement commits by itself."""
        connection: sqlite3.Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            with self._opening:
                if not self._ready or not (self._preparing or self.path.exists()):
                    self._ready = self._preparing = True
                    try:
                        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
                        self._open()
                    except BaseException:
                        self.close()
                        self._ready = False
                        raise
                    finally:
                        self._preparing = False
                    return self.connection
            # SQLite gives the WAL the mode of the database, so the file is made private first.
            if not self.path.exists():
                os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
            connection = sqlite3.connect(
                self.path,
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                factory=self._connection_class,
            )
            self._opened.append(connection)
            connection.create_function("unicode_lower", 1, str.lower)  # SQLite's own knows only A to Z
            for pragma in self._pragmas:
                connection.execute(f"PRAGMA {pragma}").fetchall()
            self._local.connection = connection
        return connection

    @property
    def db(self) -> "Database":
        """Imported late, since a first screen and a scan that finds nothing new can do without it."""
        from sqlite_utils import Database

        return Database(self.connection, recursive_triggers=False, execute_plugins=False)

    def table(self, name: str) -> "Table":
        from sqlite_utils.db import Table

        return Table(self.db, name)  # `db[name]` would first list the views, twice

    def run_script(self, script: str) -> None:
        """Within a transaction, which `executescript` would commit. sqlite-utils' way round that is slow."""
        statement = ""
        for piece in script.split(";"):
            if sqlite3.complete_statement(statement := f"{statement}{piece};"):
                self.connection.execute(statement)
                statement = ""

    def pluck(
        self, table: str, name: str, where: str, *values: object, order: str | None = None
    ) -> list[Any]:
        return [row[name] for row in self.table(table).rows_where(where, values, order, name)]

    @property
    def data_version(self) -> int:
        """It moves when another thread or process commits."""
        return int(self.connection.execute("PRAGMA data_version").fetchone()[0])

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock at once, since a deferred one fails if a rival got in first. Nests."""
        connection = self.connection
        if connection.in_transaction:
            with self.db.atomic():
                yield
            return
        connection.execute("BEGIN IMMEDIATE")
        try:
            yield
            connection.commit()
        except BaseException:
            connection.rollback()
            raise

    def compact(self) -> bool:
        """Leave no deleted text in free pages or the WAL. False if a reader kept that from finishing."""
        self.connection.execute("VACUUM")
        return not self.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def close(self) -> None:
        self._local = threading.local()
        while self._opened:
            self._opened.pop().close()
