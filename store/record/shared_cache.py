"""A work tree's shared timeline and marks, with the person's private entries, in tables to query."""

import sqlite3
from collections.abc import Collection
from dataclasses import dataclass

from memdesk import __version__
from memdesk.core.memory import Problem
from memdesk.core.sharing.files import FORMAT_FILE
from memdesk.core.sharing.marks import combined
from memdesk.core.text import digest
from memdesk.store.database import SharedDatabase
from memdesk.store.files.project import Project
from memdesk.store.files.root import Root
from memdesk.store.index.jobs import Input, Job, JobRunner
from memdesk.store.index.purging import purge_project
from memdesk.store.index.tables import Index, delete_database, is_corruption
from memdesk.store.record.ledger import Ledger
from memdesk.store.record.shared_folder import DAMAGED, SharedFolder
from memdesk.store.record.shared_tables import Filling, SharedTables, names_digest, scripts

_MOST_NAMED = 20


@dataclass
class SharedCache:
    _project: Project
    _index: Index
    _jobs: JobRunner
    _own_ledger: Ledger
    _shared_folder: SharedFolder

    def __post_init__(self) -> None:
        self._job = Job("Reading the shared timeline", lambda _: self._refresh(), [Input.SURROUNDINGS])
        self._tables: SharedTables | None = None
        self._in_use = False
        self._problems: list[Problem] = []

    def database(self) -> SharedDatabase:
        """Where the timeline is read from: the durable store, unless there is a folder."""
        self._jobs.update(self._job)
        return self._tables if self._in_use and self._tables else self._own_ledger.db

    def problems(self) -> list[Problem]:
        """The files that are damaged or hidden, and whatever else keeps the folder from being read whole."""
        self._jobs.update(self._job)
        return self._problems

    def named(self, subjects: Collection[str]) -> list[str]:
        """The files with these subjects, as the folder is now, even if no scan has seen it change."""
        self._jobs.update(self._job)
        listed = self._tables.state("inputs").get("names") if self._in_use and self._tables else None
        if listed != names_digest(self._shared_folder.names()):
            self._refresh()
        return self._tables.named(subjects) if self._in_use and self._tables else []

    def marks(self, kind: str, own: dict[str, str]) -> dict[str, str]:
        """The person's own marks of a kind, with the team's."""
        if (tables := self.database()) is not self._tables:
            return own
        rows = tables.table("shared_marks").rows_where("kind = ?", [kind])
        return combined(kind, own, {row["key"]: row["value"] for row in rows}, self._project.now())

    def wipe(self) -> None:
        """Empties the cache of each of the project's work trees, after text was erased."""
        for path in self._project.places.cache.glob(f"{self._prefix()}*.db"):
            tables = SharedTables(path)
            try:
                if not tables.wipe():
                    self._project.warnings.append(f"{path}: erased text stays until other processes close")
            except sqlite3.DatabaseError as error:
                _discard(tables, error)
            finally:
                tables.close()
        for path in purge_project(self._index, self._project):  # findings quote entries
            self._project.warnings.append(f"{path}: erased text stays until other processes close")
        self._jobs.moved(Input.SURROUNDINGS)

    def close(self) -> None:
        if self._tables:
            self._tables.close()

    def _prefix(self) -> str:
        return f"shared-{digest(self._project.root.project, 12)}-"

    def _refresh(self) -> None:
        readable, obstacle = self._shared_folder.standing()
        problems = [Problem(self._shared_folder.shown(FORMAT_FILE), 0, obstacle, DAMAGED)] if obstacle else []
        if readable:
            name = digest(f"{self._shared_folder.path} {__version__} {scripts()}", 12)
            path = self._project.places.cache / f"{self._prefix()}{name}.db"
            tables = self._tables or SharedTables(path)
            try:
                problems += self._filled(tables)
            except sqlite3.DatabaseError as error:
                _discard(tables, error)
                tables = SharedTables(tables.path)
                problems += self._filled(tables)
            self._tables = tables
        self._in_use = readable
        new = [f"{p.path} {p.message}" if p.line else p.message for p in problems if p not in self._problems]
        self._problems = problems
        more = [f"and {len(new) - _MOST_NAMED:,} more like these"] if len(new) > _MOST_NAMED else []
        self._project.warnings.extend([*new[:_MOST_NAMED], *more])

    def _filled(self, tables: SharedTables) -> list[Problem]:
        Filling(tables, self._shared_folder, self._own_ledger, self._project.root).update()
        return tables.problems()


class MergedLedger(Ledger):
    """The timeline as it is read: shared entries and private ones. It is never written to."""

    def __init__(self, shared_cache: SharedCache, root: Root) -> None:
        self._cache, self._root = shared_cache, root

    @property
    def db(self) -> SharedDatabase:
        return self._cache.database()


def _discard(tables: SharedTables, error: sqlite3.DatabaseError) -> None:
    if not is_corruption(error):
        raise error
    tables.close()
    delete_database(tables.path)
