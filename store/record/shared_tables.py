"""Brings the cache of `.memdesk/` up to date: where it is safe, only for the entries that changed."""

import json
import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from memdesk.core.memory import Problem
from memdesk.core.sharing.contents import Contents
from memdesk.core.sharing.files import MARKERS, MARKS, SOURCES, VERSIONS, subject
from memdesk.core.text import digest
from memdesk.core.timeline import lineage
from memdesk.core.timeline.model import Source, Version
from memdesk.store.database import SharedDatabase, schemas
from memdesk.store.files.root import Root
from memdesk.store.record.ledger import Ledger
from memdesk.store.record.shared_folder import Listing, Look, SharedFolder

_PRAGMAS = ("journal_mode = WAL", "synchronous = NORMAL", "secure_delete = ON")
_AMONG = "IN (SELECT value FROM json_each(?))"
_MOST_BY_THEMSELVES = 500
_COVERED = (
    "your store has private versions of {}, which the shared entry of that id hides; "
    "`memdesk share` adds them to it"
)


def scripts() -> list[tuple[str, str]]:
    return schemas("durable_2_timeline") + schemas("shared_")


class SharedTables(SharedDatabase):
    """The durable store's timeline tables, so that one Ledger reads either."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, _PRAGMAS)

    def _open(self) -> None:
        if not self.db["shared_state"].exists():
            with self.transaction():
                for _, script in [] if self.db["shared_state"].exists() else scripts():
                    self.db.executescript(script)

    def wipe(self) -> bool:
        with self.transaction():
            for table in self.db.tables:
                table.delete_where()
        return self.compact()

    def state(self, part: str) -> dict[str, str]:
        return dict(self.connection.execute("SELECT name, value FROM shared_state WHERE part = ?", [part]))

    def named(self, subjects: Collection[str]) -> list[str]:
        sql = f"SELECT name FROM shared_files WHERE subject {_AMONG}"
        return [os.fsdecode(name) for (name,) in self.connection.execute(sql, [json.dumps([*subjects])])]

    def problems(self) -> list[Problem]:
        rows = self.connection.execute(
            "SELECT problem FROM shared_files WHERE problem NOT NULL ORDER BY name"
        )
        covered = (Problem("", 0, _COVERED.format(entry), "") for entry in self.state("covered"))
        return [*(Problem(*json.loads(problem)) for (problem,) in rows), *covered]


@dataclass
class Filling:
    _tables: SharedTables
    _folder: SharedFolder
    _own: Ledger
    _root: Root

    def update(self) -> None:
        tables, listing = self._tables, self._folder.listing()
        if tables.state("inputs") == self._inputs(listing):
            return
        with tables.transaction():
            # Again under the lock, or a slow process could put back what another has purged.
            listing = listing if self._folder.names() == listing.keys() else self._folder.listing()
            inputs = self._inputs(listing)
            if not self._update_some(listing, inputs):
                look = self._folder.look()
                inputs = self._inputs(look.listing)
                tables.table("shared_files").delete_where()
                self._list(look)
                self._store(look.contents, self._own.histories(), self._own.sources())
                self._store_marks(look.contents)
            self._note("inputs", inputs, inputs)

    def _inputs(self, listing: Listing) -> dict[str, str]:
        files, quotes = digest(ascii(listing)), digest(str(self._folder.own_quotes()))
        return {
            "files": files,
            "names": names_digest(listing),
            "quotes": quotes,
            "own": self._own.signature(),
        }

    def _update_some(self, listing: Listing, inputs: Mapping[str, str]) -> bool:
        """False where a change may reach beyond its own entry: a marker, a source's twin, a hidden file."""
        tables, own, last = self._tables, self._own, self._tables.state("inputs")
        added = own.added_since(last["own"]) if last.get("quotes") == inputs["quotes"] else None
        rows = tables.connection.execute("SELECT name, status, subject FROM shared_files")
        known = {os.fsdecode(name): (status, about) for name, status, about in rows}
        changed = {name: now for name, now in listing.items() if str(now) != known.get(name, "-")[0]}
        stale = [name for name in known if name in changed or name not in listing]
        if added is None or len(changed) + len(stale) + len(added[0]) + len(added[1]) > _MOST_BY_THEMSELVES:
            return False
        new = self._folder.read(changed)
        lost, gained = {known[name][1] for name in stale}, set(new.subjects.values())
        sources = [about for about in new.subjects.values() if about.startswith(SOURCES)]
        twins = tables.named(sources) or len(set(sources)) < len(sources)
        if twins or MARKERS in lost | gained or any(name.startswith(SOURCES) for name in stale):
            return False
        tables.connection.executemany(
            "DELETE FROM shared_files WHERE name = ?", [[os.fsencode(n)] for n in stale]
        )
        self._list(new)
        subjects = {
            *lost,
            *gained,
            *(subject(VERSIONS, id) for id in added[0]),
            *(subject(SOURCES, id) for id in added[1]),
        }
        look = self._folder.look_at(subjects - {""}, tables.named)
        if look.contents.hidden or look.contents.quoting:
            return False
        self._list(look)
        entries, ids = (_ids(kind, subjects) for kind in (VERSIONS, SOURCES))
        histories = {entry: own.versions(entry) for entry in entries}
        self._store(look.contents, histories, filter(None, map(own.source, ids)), ids=ids)
        if MARKS in subjects:
            self._store_marks(look.contents)
        return True

    def _list(self, look: Look) -> None:
        rows = (
            (
                os.fsencode(name),
                str(status),
                look.subjects.get(name, ""),
                json.dumps(problem) if problem else None,
            )
            for name, status in look.listing.items()
            for problem in [look.problems.get(name)]
        )
        self._tables.connection.executemany("REPLACE INTO shared_files VALUES (?, ?, ?, ?)", rows)

    def _store(
        self,
        contents: Contents,
        own: Mapping[str, list[Version]],
        own_sources: Iterable[Source],
        ids: Collection[str] | None = None,
    ) -> None:
        """With `ids`, only those sources, and the entries of `own`, which then has empty histories too."""
        ledger, entries = Ledger(self._tables, self._root), None if ids is None else own.keys()
        private = {
            id: [replace(v, private=True) for v in history]
            for id, history in own.items()
            if history and id not in contents.histories
        }
        histories = private | contents.histories
        sources = {source.id: source for source in own_sources} | contents.sources
        withdrawn = self._own.withdrawn_ids() - contents.sources.keys()
        changed_sources = self._note(
            "source", {id: digest(f"{s} {id in withdrawn}") for id, s in sources.items()}, ids
        )
        changed = self._note(
            "entry", {id: digest(repr(history)) for id, history in histories.items()}, entries
        )
        ledger.delete(changed_sources, set(changed) - histories.keys())
        ledger.add_sources([sources[id] for id in changed_sources if id in sources])
        for id in withdrawn.intersection(changed_sources):
            ledger.set_withdrawn(id, True)
        for id in filter(histories.__contains__, changed):
            ledger.replace(histories[id])
        covered = (
            id for id in own.keys() & contents.histories.keys() if lineage.graft(histories[id], own[id])[0]
        )
        self._note("covered", dict.fromkeys(sorted(covered), ""), entries)

    def _store_marks(self, contents: Contents) -> None:
        marks = self._tables.table("shared_marks").delete_where()
        values = ((kind, key, contents.mark(kind, key)) for kind, key in contents.mark_files)
        marks.insert_all({"kind": kind, "key": key, "value": v} for kind, key, v in values if v is not None)

    def _note(self, part: str, values: Mapping[str, str], among: Iterable[str] | None) -> list[str]:
        """Records a part's values, or those `among` them. Returns the names that changed or went."""
        held, execute = self._tables.state(part), self._tables.connection.executemany
        changed = [
            name
            for name in ({**values, **held} if among is None else among)
            if values.get(name) != held.get(name)
        ]
        execute("DELETE FROM shared_state WHERE part = ? AND name = ?", [(part, name) for name in changed])
        execute(
            "INSERT INTO shared_state VALUES (?, ?, ?)",
            [(part, n, values[n]) for n in changed if n in values],
        )
        return changed


def names_digest(names: Iterable[str]) -> str:
    return digest(ascii(sorted(names)))


def _ids(kind: str, subjects: Iterable[str]) -> list[str]:
    return sorted(about.partition(" ")[2] for about in subjects if about.startswith(kind))
