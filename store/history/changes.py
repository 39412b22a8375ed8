"""What was added, edited or removed since the person last marked it seen."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from memdesk.core.draft import Draft
from memdesk.core.errors import Message, Refused
from memdesk.core.formats import roles
from memdesk.core.history.restoring import Wanted
from memdesk.core.history.snapshots import MEMDESK, Snapshot, version_text
from memdesk.core.memory import Memory, memory_name
from memdesk.core.plan import Plan
from memdesk.core.text import counted
from memdesk.store.files.project import Project
from memdesk.store.history.revisions import History, SavedCopy
from memdesk.store.index.tables import Index
from memdesk.store.record.durable import Durable
from memdesk.store.record.versions import Versions

ADDED, EDITED, REMOVED, MOVED = "added", "edited", "removed", "moved"
PAST, ENTRY = "past:", "entry\n"
"""Begin the key of a change in a period, and of one to a timeline entry."""
# An entry that went into a note is part of that note's move, and has no row of its own.
_HERE = """unseen_changes c CROSS JOIN root_files f ON f.root = ? AND f.path = c.path
    AND NOT (wording IS NULL AND c.key != '' AND EXISTS (
        SELECT 1 FROM aliases a WHERE (a.old_path, a.old_key, a.key) = (c.path, c.key, '')))"""
# The lines of a note that memdesk has just made came from another file.
_MOVED = f"""c.key = '' AND origin = '{MEMDESK}' AND wording NOT NULL AND EXISTS (
    SELECT 1 FROM aliases a WHERE a.path = c.path AND a.old_path != c.path)
    AND c.path IS NOT (SELECT v.path FROM file_versions v WHERE number = seen_version)"""
# A key names the wording too, so that marking it seen cannot hide a change that came after.
_KEY = "c.path || char(10) || c.key || char(10) || coalesce(wording, '')"


class Change(NamedTuple):
    key: str
    id: str
    change: str
    path: str
    title: str
    origin: str
    at_ms: int
    commit: str = ""
    author: str = ""

    @property
    def is_entry(self) -> bool:
        """Whether it is of a timeline entry, and not of a memory."""
        return self.key.removeprefix(PAST).startswith(ENTRY)


def restoring_plan(draft: Draft, restored: Sequence[Memory]) -> Plan:
    what = restored[0] if len(restored) == 1 else counted(len(restored), "memory", "memories")
    return draft.plan(Message("restored ", what), restored)


@dataclass
class Changes:
    _project: Project
    _durable: Durable
    _index: Index
    _versions: Versions
    _history: History

    def count(self, own: bool = True) -> int:
        """Plain SQL, since the first screen shows it and need not wait for sqlite-utils to load."""
        sql = f"SELECT count(*) FROM {_HERE}" + ("" if own else f" WHERE origin != '{MEMDESK}'")
        return int(self._durable.connection.execute(sql, [self._project.root.key]).fetchone()[0])

    def keys(self) -> list[str]:
        """Newest first."""
        return [row["name"] for row in self._select(f"{_KEY} AS name", "ORDER BY at_ms DESC, shown, c.rowid")]

    def rows(self, keys: Sequence[str]) -> list[Change]:
        return [change for key in keys if (change := self._row(key))]

    def warnings(self) -> list[str]:
        """Damage to whole files, which no memory's row shows."""
        unread = dict.fromkeys(p.path for p in self._index.problems() if p.code == "unreadable")
        saved = (path for path in unread if any(self._versions.snapshots(self._project.disk.real(path))))
        found = list(filter(None, map(self._history.obstacle, saved)))
        for index, _, home in self._versions.files("role = ? AND NOT present", roles.INDEX):
            # Without their index, the notes may have been taken for a vault's.
            kinds = roles.INDEXED_NOTE, roles.VAULT_NOTE
            notes = (file.path for file in self._versions.files("home = ? AND role IN (?, ?)", home, *kinds))
            if not self._project.disk.exists(index) and any(map(self._project.disk.exists, notes)):
                found.append(f"{index} is gone, but not its notes; `memdesk restore {index}` brings it back")
        return found

    def texts(self, key: str) -> tuple[str, str]:
        """As last seen and as it is now; either is empty where there was no memory."""
        before, after = self._earlier(key, self._history.held)[1], self._current(key)
        return version_text(before) if before else "", version_text(after) if after else ""

    def plan_restore(self, keys: Sequence[str]) -> Plan:
        """Edits go back to what was last seen, and removed memories return."""
        draft, held, wanted = self._project.draft(), cache(self._history.held), []
        for change in self.rows(keys):
            source, version = self._earlier(change.key, held)
            if source and version:
                wanted.append(Wanted(source, version, self._current(change.key)))
            else:
                draft.notes.append(f"{change.id} is new, so it has no earlier version; archive it instead")
        if not (restored := self._history.restore(draft, wanted)):
            raise Refused(draft.notes[0] if draft.notes else "that memory has changed again; look once more")
        return restoring_plan(draft, restored)

    def mark_seen(self, keys: Collection[str] | None = None) -> None:
        """A removed memory can still be restored by its id afterwards."""
        self._durable.table("unseen_changes").delete_where(
            f"rowid IN (SELECT c.rowid FROM {_HERE} WHERE {_KEY} IN (SELECT value FROM json_each(?)))",
            [self._project.root.key, json.dumps(self.keys() if keys is None else list(keys))],
        )

    def _select(self, columns: str, rest: str, *values: str | None) -> Iterator[dict[str, Any]]:
        sql = f"SELECT {columns} FROM {_HERE} {rest}"
        return self._durable.db.query(sql, [self._project.root.key, *values])

    def _row(self, key: str) -> Change | None:
        real, own, wording = key.rsplit("\n", 2)
        where = "WHERE c.path = ? AND key = ? AND wording IS ?"
        for row in self._select(f"*, {_MOVED} AS moved", where, real, own, wording or None):
            standing = self._index.at(path := row["shown"], own)
            id = standing.id if standing else memory_name(row["format"], path, own)
            if not standing and self._index.value("SELECT 1 FROM memories WHERE name = ?", id):
                id = f"{path}#{own}"
            in_place = REMOVED if not wording else EDITED if row["seen_wording"] else ADDED
            change = MOVED if row["moved"] else in_place
            return Change(key, id, change, path, row["title"], row["origin"], row["at_ms"])
        return None

    def _earlier(self, key: str, held: Callable[[int], SavedCopy]) -> tuple[Snapshot | None, Memory | None]:
        real, own, wording = key.rsplit("\n", 2)
        table, seen = ("unseen_changes", "seen_") if wording else ("removed_memories", "")
        rows = self._durable.table(table).rows_where(f"path = ? AND key = ? AND {seen}version", [real, own])
        for row in rows:
            source, memories, _ = held(row[f"{seen}version"])
            return source, memories.get(row[f"{seen}key"])
        return None, None

    def _current(self, key: str) -> Memory | None:
        real, own, _ = key.rsplit("\n", 2)
        return self._index.at(self._versions.shown(real), own)
