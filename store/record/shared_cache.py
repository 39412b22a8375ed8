"""A work tree's shared timeline and marks, with the person's private entries, in tables to query."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, replace

from memdesk import __version__
from memdesk.core.memory import Problem
from memdesk.core.sharing.contents import Contents
from memdesk.core.sharing.files import FORMAT_FILE
from memdesk.core.sharing.marks import combined
from memdesk.core.text import digest
from memdesk.core.timeline import lineage
from memdesk.core.timeline.model import Version
from memdesk.store.database import SharedDatabase, schemas
from memdesk.store.files.project import Project
from memdesk.store.files.root import Root
from memdesk.store.index.jobs import Input, Job, JobRunner
from memdesk.store.index.tables import delete_database, is_corruption
from memdesk.store.record.ledger import Ledger
from memdesk.store.record.shared_folder import DAMAGED, SharedFolder

_PRAGMAS = ("journal_mode = WAL", "synchronous = NORMAL", "secure_delete = ON")
_MOST_NAMED = 20


class _Tables(SharedDatabase):
    """The durable store's timeline tables, so that one Ledger reads either."""

    def _open(self) -> None:
        if not self.db["shared_state"].exists():
            with self.transaction():
                for _, script in [] if self.db["shared_state"].exists() else _scripts():
                    self.db.executescript(script)

    def wipe(self) -> bool:
        with self.transaction():
            for table in self.db.tables:
                table.delete_where()
        return self.compact()


@dataclass
class SharedCache:
    _project: Project
    _jobs: JobRunner
    _own_ledger: Ledger
    _shared_folder: SharedFolder

    def __post_init__(self) -> None:
        self._job = Job("Reading the shared timeline", lambda _: self._refresh(), [Input.SURROUNDINGS])
        self._tables: _Tables | None = None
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

    def marks(self, kind: str, own: dict[str, str]) -> dict[str, str]:
        """The person's own marks of a kind, with the team's."""
        if (tables := self.database()) is not self._tables:
            return own
        rows = tables.table("shared_marks").rows_where("kind = ?", [kind])
        return combined(kind, own, {row["key"]: row["value"] for row in rows}, self._project.now())

    def wipe(self) -> None:
        """Empties the cache of each of the project's work trees, after text was erased."""
        for path in self._project.places.cache.glob(f"{self._prefix()}*.db"):
            tables = _Tables(path, _PRAGMAS)
            try:
                if not tables.wipe():
                    self._project.warnings.append(f"{path}: erased text stays until other processes close")
            except sqlite3.DatabaseError as error:
                _discard(tables, error)
            finally:
                tables.close()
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
            name = digest(f"{self._shared_folder.path} {__version__} {_scripts()}", 12)
            path = self._project.places.cache / f"{self._prefix()}{name}.db"
            tables = self._tables or _Tables(path, _PRAGMAS)
            try:
                problems += self._filled(tables)
            except sqlite3.DatabaseError as error:
                _discard(tables, error)
                tables = _Tables(tables.path, _PRAGMAS)
                problems += self._filled(tables)
            self._tables = tables
        self._in_use = readable
        new = [f"{p.path} {p.message}" if p.line else p.message for p in problems if p not in self._problems]
        self._problems = problems
        more = [f"and {len(new) - _MOST_NAMED:,} more like these"] if len(new) > _MOST_NAMED else []
        self._project.warnings.extend([*new[:_MOST_NAMED], *more])

    def _filled(self, tables: _Tables) -> list[Problem]:
        """Returns the problems."""
        folder, state = self._shared_folder, tables.table("shared_state")

        def signature(listing: object) -> str:
            return digest(f"{listing} {self._own_ledger.signature()} {folder.own_quotes()}")

        if _recorded(tables, "folder").get("") != signature(folder.listing()):
            with tables.transaction():  # first, or a slow process could put back what another has purged
                listing, contents, problems = folder.look()
                now = signature(listing)
                problems = [*problems, *(Problem("", 0, p, "") for p in self._fill(tables, contents))]
                state.delete_where("part IN ('folder', 'problem')")
                state.insert({"part": "folder", "name": "", "value": now})
                state.insert_all(
                    {"part": "problem", "name": str(p), "value": json.dumps(p)} for p in problems
                )
        return [Problem(*json.loads(problem)) for problem in _recorded(tables, "problem").values()]

    def _fill(self, tables: _Tables, contents: Contents) -> list[str]:
        own, ledger = self._own_ledger, Ledger(tables, self._project.root)
        private, problems = _private(own.histories(), contents)
        histories = private | contents.histories
        sources = {source.id: source for source in own.sources()} | contents.sources
        withdrawn = own.withdrawn_ids() - contents.sources.keys()
        states = {id: f"{source} {id in withdrawn}" for id, source in sources.items()}
        changed_sources, changed = _changed(tables, "source", states), _changed(tables, "entry", histories)
        ledger.delete(changed_sources, set(changed) - histories.keys())
        ledger.add_sources([sources[id] for id in changed_sources if id in sources])
        for id in withdrawn.intersection(changed_sources):
            ledger.set_withdrawn(id, True)
        for id in filter(histories.__contains__, changed):
            ledger.replace(histories[id])
        marks = tables.table("shared_marks")
        marks.delete_where()
        values = ((kind, key, contents.mark(kind, key)) for kind, key in contents.mark_files)
        marks.insert_all({"kind": kind, "key": key, "value": v} for kind, key, v in values if v is not None)
        return problems


class MergedLedger(Ledger):
    """The timeline as it is read: shared entries and private ones. It is never written to."""

    def __init__(self, shared_cache: SharedCache, root: Root) -> None:
        self._cache, self._root = shared_cache, root

    @property
    def db(self) -> SharedDatabase:
        return self._cache.database()


def _scripts() -> list[tuple[str, str]]:
    return schemas("durable_2_timeline") + schemas("shared_")


def _discard(tables: _Tables, error: sqlite3.DatabaseError) -> None:
    if not is_corruption(error):
        raise error
    tables.close()
    delete_database(tables.path)


def _recorded(tables: _Tables, part: str) -> dict[str, str]:
    return {row["name"]: row["value"] for row in tables.table("shared_state").rows_where("part = ?", [part])}


def _changed(tables: _Tables, part: str, wanted: Mapping[str, object]) -> list[str]:
    """The names that differ from what the tables hold, or are to go. They are noted as brought up to date."""
    state, held = tables.table("shared_state"), _recorded(tables, part)
    digests = {name: digest(repr(value)) for name, value in wanted.items()}
    changed = [name for name in digests | held if digests.get(name) != held.get(name)]
    for name in held.keys() - digests.keys():
        state.delete_where("part = ? AND name = ?", [part, name])
    rows = ({"part": part, "name": name, "value": digests[name]} for name in changed if name in digests)
    state.insert_all(rows, replace=True)
    return changed


def _private(
    own: Mapping[str, list[Version]], contents: Contents
) -> tuple[dict[str, list[Version]], list[str]]:
    """The entries that are only in the store, and a warning for each that a shared one covers up."""
    private, problems = {}, []
    for entry, history in own.items():
        if entry not in contents.histories:
            private[entry] = [replace(version, private=True) for version in history]
        elif lineage.graft(contents.histories[entry], history)[0]:
            problems.append(
                f"your store has private versions of {entry}, which the shared entry of that id hides; "
                "`memdesk share` adds them to it"
            )
    return private, problems
