"""The index: what the readers made of a root's files. Deleting it loses nothing."""

import json
import sqlite3
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from memdesk import __version__
from memdesk.core.memory import CANDIDATE, Memory, MemoryFile, Outline, Problem
from memdesk.core.text import digest
from memdesk.store.database import SharedDatabase, schemas
from memdesk.store.files.project import Project
from memdesk.store.index.codec import decode_memory, decode_outline

_PRAGMAS = (
    "page_size = 8192",  # a large index is then compacted sooner
    "synchronous = NORMAL",
    "temp_store = MEMORY",
    "wal_autocheckpoint = 8000",
    "secure_delete = FAST",  # some builds would blank every freed page; erasing compacts the file anyway
)


class Index(SharedDatabase):
    def __init__(self, path: Path, salt: str = "") -> None:
        """`salt` is whatever else the readers' results depend on."""
        super().__init__(path, _PRAGMAS)
        self._salt = salt
        self._scripts = [script for _, script in schemas("index_")]
        self._version = int(digest(__version__ + salt + "".join(self._scripts), 7), 16) + 1

    def __reduce__(self) -> tuple[type, tuple[Path, str]]:
        """A second process opens the same file."""
        return Index, (self.path, self._salt)

    def _open(self) -> None:
        try:
            self.prepare()
        except sqlite3.DatabaseError as error:
            if not is_corruption(error):
                raise
            self.rebuild()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.execute("PRAGMA cache_size = -6000")  # the threads that only read do as well with the default
        with super().transaction():
            yield

    def execute(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        return self.connection.execute(sql, parameters)

    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        if rows:  # or even a check that finds nothing new would take the lock and load sqlite-utils
            with self.transaction():
                self.connection.executemany(sql, rows)

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        return self.execute(sql, *parameters).fetchall()

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.execute(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(sql, *parameters).fetchone()
        return row[0] if row else None

    @property
    def generation(self) -> int:
        return int(self.state("generation") or 0)

    @property
    def empty(self) -> bool:
        return self.value("SELECT 1 FROM files") is None

    @property
    def memory_count(self) -> int:
        staged = self.value("SELECT count(*) FROM memories WHERE format = ?", CANDIDATE)
        return int(self.value("SELECT count(*) FROM memories") - staged)

    def state(self, key: str) -> Any:
        return self.value("SELECT value FROM state WHERE key = ?", key)

    def set_state(self, key: str, value: object) -> None:
        self.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", key, value)

    def files(self, role: str | None = None) -> list[MemoryFile]:
        sql = "SELECT path, role, home FROM files"
        rows = self.rows(f"{sql} WHERE role = ? ORDER BY path", role) if role else self.rows(sql)
        return [MemoryFile(*row) for row in rows]

    def file(self, path: str) -> MemoryFile | None:
        rows = self.rows("SELECT path, role, home FROM files WHERE path = ?", path)
        return MemoryFile(*rows[0]) if rows else None

    def second_names(self) -> list[MemoryFile]:
        """Symlinks to files that are indexed under another name, as the agents that load them see them."""
        return [MemoryFile(*file) for file in json.loads(self.state("second_names") or "[]")]

    def set_second_names(self, files: list[MemoryFile]) -> None:
        if files != self.second_names():
            self.set_state("second_names", json.dumps(files))

    def outlines(self, role: str) -> dict[MemoryFile, Outline]:
        rows = self.execute("SELECT path, home, outline FROM files WHERE role = ? ORDER BY path", role)
        return {MemoryFile(path, role, home): decode_outline(data) for path, home, data in rows}

    def outline(self, path: str) -> Outline:
        return decode_outline(self.value("SELECT outline FROM files WHERE path = ?", path))

    def line_count(self, path: str) -> int:
        """That of its outline, without the cost of decoding the rest."""
        return int(self.value("SELECT json_extract(outline, '$[0]') FROM files WHERE path = ?", path) or 0)

    def problems(self) -> list[Problem]:
        return [Problem(*row) for row in self.execute("SELECT * FROM problems ORDER BY path, line")]

    def numbered(self, where: str = "1", *parameters: object) -> Iterator[tuple[int, Memory]]:
        rows = self.execute(
            f"SELECT number, line, data, id != name, known FROM memories WHERE {where}", *parameters
        )
        return ((number, decode_memory(*row)) for number, *row in rows)

    def memories(self, where: str = "1", *parameters: object) -> Iterator[Memory]:
        return (memory for _, memory in self.numbered(where, *parameters))

    def decisions(self, where: str, *parameters: object) -> Generator[tuple[str, Memory], None, None]:
        """Each with its source id. Close it, since an unfinished read pins its thread to an old state."""
        sql = f"SELECT source, line, data FROM whole_decisions WHERE {where}"
        with closing(self.execute(sql, *parameters)) as rows:
            yield from ((source, decode_memory(*row)) for source, *row in rows)

    def at(self, path: str, key: str) -> Memory | None:
        """By way of its name, since one file may hold thousands."""
        names = key, f"{path}#{key}" if key else path
        return next(self.memories("name IN (?, ?) AND +path = ? AND key = ?", *names, path, key), None)

    def prepare(self) -> None:
        """Build the tables, unless this release already has."""
        if self.value("PRAGMA user_version") == self._version:
            return
        with suppress(sqlite3.OperationalError):  # a rival is switching to WAL just now
            self.rows("PRAGMA journal_mode = WAL")
        with self.transaction():
            if self.value("PRAGMA user_version") != self._version:
                self._recreate()

    def wipe(self) -> bool:
        """Empty it in place, since other processes may have it open, and tell whether no text is left."""
        with self.transaction():
            self._recreate()
        return self.compact()

    def rebuild(self) -> None:
        """Start again from no file, after corruption."""
        self.close()
        delete_database(self.path)
        self.prepare()

    def _recreate(self) -> None:
        generation = self.generation if self.value("SELECT 1 FROM sqlite_master WHERE name = 'state'") else 0
        for virtual in ("LIKE", "NOT LIKE"):  # a virtual table takes its shadow tables with it
            for name in self.column(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
                f" AND sql {virtual} 'CREATE VIRTUAL%' ORDER BY rowid DESC"
            ):
                self.execute(f'DROP TABLE IF EXISTS "{name}"')
        for script in self._scripts:
            self.run_script(script)
        self.set_state("generation", generation + 1)
        self.execute(f"PRAGMA user_version = {self._version}")


def holding(expression: str, text: str) -> str:
    """SQL that asks whether the expression holds the text, which is to be bound in lower case."""
    lower = "lower" if text.isascii() else "unicode_lower"
    return f"instr({lower}({expression}), ?)" if text else "? = ''"


def is_corruption(error: sqlite3.DatabaseError) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def open_index(project: Project) -> Index:
    return Index(project.places.index(project.root.key), str(project.settings.zone))


def wipe_index_file(path: Path) -> bool:
    index = Index(path)
    try:
        return index.wipe()
    except sqlite3.DatabaseError as error:
        if not is_corruption(error):
            raise
        index.close()
        delete_database(path)
        return True
    finally:
        index.close()


def delete_database(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
