"""Refreshing footers, the moves of a review, and each fact's use."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from memdesk.core.decay import moves
from memdesk.core.decay.refresh import Change, Values, chosen, pending, refresh, refresh_summary
from memdesk.core.decay.usage import Usage, UseChart, read_usage, usage_from
from memdesk.core.draft import Draft
from memdesk.core.errors import Message, Refused
from memdesk.core.formats import roles
from memdesk.core.formats.base import join
from memdesk.core.formats.continuity.policy import Policy, policy_from
from memdesk.core.memory import FACT, Memory, stem
from memdesk.core.plan import Plan
from memdesk.core.progress import Progress
from memdesk.core.text import digest
from memdesk.store.files.discovery import Discovery
from memdesk.store.files.project import Project
from memdesk.store.index.codec import decode_outline
from memdesk.store.index.jobs import Input, Job, JobRunner
from memdesk.store.index.tables import Index, holding
from memdesk.store.memories.lookup import Memories


@dataclass
class Decay:
    _project: Project
    _index: Index
    _discovery: Discovery
    _jobs: JobRunner
    _memories: Memories

    def __post_init__(self) -> None:
        self.job = self._jobs.add(Job("Counting uses", self._update, [Input.MEMORY]))

    def plan_refresh(self, keys: Collection[str] | None = None) -> Plan:
        """All pending footers, or those with these keys or ids."""
        return self.refreshing(keys)[0]

    def refreshing(self, keys: Collection[str] | None = None) -> tuple[Plan, list[Change]]:
        """Works from the files alone, so it needs no index."""
        draft = self._project.draft()
        files = self._discovery.require().values()
        homes = [file.home for file in files if file.role == roles.CONTINUITY]
        changes = self.refresh(draft, sorted(homes), keys)
        return draft.plan(refresh_summary(len(changes))), changes

    def refresh(self, draft: Draft, homes: Iterable[str], keys: Collection[str] | None) -> list[Change]:
        changes = [change for home in homes for change in pending(draft, home, read_usage(draft, home))]
        changes = changes if keys is None else chosen(changes, keys)
        refresh(draft, changes)
        return changes

    def plan_archive(self, ids: Sequence[str], reason: str = "", force: bool = False) -> Plan:
        """Raises core.decay.moves.Guarded where `force` would allow it."""
        memories = map(self._memories.named, dict.fromkeys(ids))
        return self._plan("Archive ", partial(moves.archive, reason=reason, force=force), list(memories))

    def plan_reactivate(self, ids: Sequence[str]) -> Plan:
        return self._plan("Reactivate ", moves.reactivate, self._get(ids))

    def plan_pin(self, ids: Sequence[str]) -> Plan:
        return self._plan("Pin ", moves.pin, self._get(ids))

    def _get(self, ids: Sequence[str]) -> list[Memory]:
        return [self._memories.get(id) for id in dict.fromkeys(ids)]

    def _plan(self, verb: str, move: Callable[[Draft, list[Memory]], None], memories: list[Memory]) -> Plan:
        if not memories:
            raise Refused("name at least one memory")
        move(draft := self._project.draft(), memories)
        return draft.plan(Message(verb, moves.named(memories)))

    def homes(self) -> list[str]:
        return [file.home for file in self._index.files(roles.CONTINUITY)]

    def count(self) -> int:
        self._jobs.need(self.job)
        return int(self._index.value("SELECT count(*) FROM refreshes"))

    def keys(self, query: str = "") -> list[str]:
        self._jobs.need(self.job)
        sql = f"SELECT key FROM refreshes WHERE {holding('data', query)} ORDER BY home, rowid"
        return self._index.column(sql, query.lower())

    def rows(self, keys: Sequence[str]) -> list[Change]:
        self._jobs.need(self.job)
        sql = "SELECT data FROM json_each(?) AS wanted CROSS JOIN refreshes ON refreshes.key = value"
        rows = map(json.loads, self._index.column(f"{sql} ORDER BY wanted.key", json.dumps(list(keys))))
        return [
            Change(path, name, line, Values(*before), Values(*after), *rest)
            for path, name, line, before, after, *rest in rows
        ]

    def fact(self, change: Change) -> Memory | None:
        return self._index.at(change.path, change.name)

    def use(self, memory: Memory) -> UseChart | None:
        """None for a memory that is no fact."""
        self._jobs.need(self.job)
        index, home = self._index, memory.file.home
        layer = index.rows("SELECT logs, first_day, last_day, policy FROM layers WHERE home = ?", home)
        if memory.format != FACT or not layer:
            return None
        logs, first, last, policy = layer[0]
        positions = index.value("SELECT positions FROM uses WHERE home = ? AND id = ?", home, memory.bare_key)
        return UseChart(logs, tuple(json.loads(positions or "[]")), first, last, Policy(*json.loads(policy)))

    def usage(self, home: str) -> Usage:
        """As of the last scan."""
        index = self._index
        rows = index.rows("SELECT path, outline FROM files WHERE role = ? AND home = ?", roles.SESSION, home)
        unread = set(index.column("SELECT path FROM problems WHERE code = 'unreadable'"))
        logs = sorted((stem(path), path in unread, outline or "") for path, outline in rows)
        policy = policy_from(index.outline(join(home, "decay-policy.md")).settings)
        named = (
            (name, None if failed else decode_outline(outline or None).ids) for name, failed, outline in logs
        )
        return usage_from(named, policy)

    def signatures(self) -> dict[str, str]:
        """By layout's folder, a digest of its files."""
        sql = "SELECT home, group_concat(path || role || digest) FROM files GROUP BY home"
        return {home: digest(files) for home, files in self._index.execute(sql)}

    def _update(self, progress: Progress | None) -> None:
        """Works out the pending refreshes and uses of the layers that changed."""
        index = self._index
        generation = index.generation
        if index.state("decay") == generation:
            return
        signatures, homes = self.signatures(), self.homes()
        known = dict(index.rows("SELECT home, signature FROM layers"))
        with index.transaction():
            for home in known.keys() - homes:
                self._forget(home)
        for done, home in enumerate(homes):
            if progress:
                progress(done, len(homes))
            if known.get(home) != signatures.get(home):
                self._store(home, signatures.get(home, ""))
        index.set_state("decay", generation)

    def _store(self, home: str, signature: str) -> None:
        index, usage = self._index, self.usage(home)
        rows: list[tuple[str, str, str]] = []
        with suppress(Refused):  # an unreadable file is reported as a finding
            changes = pending(self._project.draft(), home, usage)
            rows += ((change.key, home, json.dumps(change, ensure_ascii=False)) for change in changes)
        days = [name[:10] for name in usage.logs] or [""]
        layer = home, signature, len(usage.logs), days[0], days[-1], json.dumps(usage.policy)
        with index.transaction():
            self._forget(home)
            index.execute("INSERT INTO layers VALUES (?, ?, ?, ?, ?, ?)", *layer)
            index.many("INSERT INTO refreshes VALUES (?, ?, ?)", rows)
            index.many(
                "INSERT INTO uses VALUES (?, ?, ?)", ((home, k, str(v)) for k, v in usage.named.items())
            )

    def _forget(self, home: str) -> None:
        for table in ("layers", "uses", "refreshes"):
            self._index.execute(f"DELETE FROM {table} WHERE home = ?", home)
