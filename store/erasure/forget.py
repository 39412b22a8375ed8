"""`forget`: taking a memory out of its file and out of every file of the store."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from memdesk.core.errors import Refused, Stale
from memdesk.core.excerpts import without_item
from memdesk.core.formats import roles
from memdesk.core.formats.index_lines import drop_index_lines
from memdesk.core.formats.note_sections import NAMED_SECTION
from memdesk.core.formats.registry import editor
from memdesk.core.history.erasing import Traces
from memdesk.core.history.snapshots import WHOLE_FILE
from memdesk.core.memory import CANDIDATE, Memory
from memdesk.core.plan import Plan
from memdesk.core.text import counted
from memdesk.store.audit.audited import Audited
from memdesk.store.erasure.eraser import Eraser
from memdesk.store.erasure.timeline import TimelineErasure
from memdesk.store.files.project import Project
from memdesk.store.history.forgotten import Forgotten
from memdesk.store.history.revisions import History, Subject
from memdesk.store.index.purging import purge
from memdesk.store.index.tables import Index, wipe_index_file
from memdesk.store.record.durable import Durable, scrub
from memdesk.store.record.lock import Lock
from memdesk.store.record.marks import Marks
from memdesk.store.record.shared_cache import SharedCache
from memdesk.store.record.versions import Versions
from memdesk.store.scanner import Scanner
from memdesk.store.timeline.purges import Purges
from memdesk.store.writing.displaced import Displaced
from memdesk.store.writing.markers import Markers
from memdesk.store.writing.operations import Operations
from memdesk.store.writing.writer import Writer

SUMMARY = "forgot a memory"
GIT_REMINDER = "git history still has whatever was committed"
_FILES_NAMED = 10


class _Forgetting(NamedTuple):
    subject: Subject
    versions: list[Memory]
    traces: Traces
    timeline: TimelineErasure
    plan: Plan


@dataclass
class Erasure:
    _project: Project
    _durable: Durable
    _index: Index
    _scanner: Scanner
    _lock: Lock
    _marks: Marks
    _versions: Versions
    _operations: Operations
    _displaced: Displaced
    _writer: Writer
    _purges: Purges
    _markers: Markers
    _shared_cache: SharedCache
    _history: History
    _audited: Audited
    _forgotten: Forgotten

    def plan_forget(self, id: str) -> Plan:
        """To preview only: its notes say what will go. `forget` carries it out."""
        return self._prepare(id).plan

    def forget(self, id: str, confirmed: Plan | None = None) -> Plan:
        """Final. Raises Stale if it would do other than the person `confirmed`. Rescans."""
        with self._lock:
            subject, versions, traces, timeline, plan = self._prepare(id)
            if confirmed and (confirmed.changes, confirmed.notes) != (plan.changes, plan.notes):
                raise Stale("the files or the store changed after the preview, so nothing was erased")
            places = self._history.places(subject.memory)
            timeline.remove_shared()
            # Until the files are safely written, the journal must hold their old bytes.
            number = self._writer.apply(plan)
            self._scanner.scan([change.path for change in plan.changes])
            self._displaced.check(release=True)
            with self._durable.transaction():
                timeline.remove_own()
                self._audited.forget({*(path for path, _ in places), *(c.path for c in plan.changes)})
                tables = self._durable, self._marks, self._versions, self._operations, self._displaced
                eraser = Eraser(self._project, *tables, traces, places)
                eraser.erase([self._project.disk.real(change.path) for change in plan.changes])
                self._forgotten.add(versions, timeline.quotes)
                if number:
                    self._operations.update(number, summary=SUMMARY)
            for path in {self._index.path, *self._project.places.indexes()}:
                if not (purge(self._index) if path == self._index.path else wipe_index_file(path)):
                    self._project.warnings.append(
                        f"{path}: erased text stays until other memdesk processes close"
                    )
            self._shared_cache.wipe()
            scrub(self._durable)
        return plan

    def _prepare(self, id: str) -> _Forgetting:
        self._project.root.require_project()  # or its timeline would keep the words
        subject = self._subject(id)
        memory, revisions = subject.memory, self._history.revisions_of(subject)
        versions = [memory, *(revision.memory for revision in revisions)]
        traces = Traces.of(versions, partial(self._others, memory))
        draft = self._project.draft(exact=True)
        if subject.removed:
            drop_index_lines(draft, memory)
        elif rest := without_item(memory.file, draft.text(memory.path) or "", memory.key, draft.zone):
            draft.replace(memory.path, rest)
        else:
            editor(memory).remove(draft, memory)
        plan = draft.plan(SUMMARY, [memory])
        timeline = TimelineErasure(self._project, self._purges, self._markers, traces, versions)
        notes = [
            f"this erases {memory.id} and its {counted(len(revisions), 'version')} for good; "
            "earlier operations on its files can no longer be undone",
            *timeline.notes(),
            *plan.notes,
            *self._elsewhere(traces, plan),
            *self._removed_kin(memory, traces),
            GIT_REMINDER,
        ]
        return _Forgetting(subject, versions, traces, timeline, replace(plan, notes=tuple(notes)))

    def _others(self, memory: Memory, words: Sequence[str] = ()) -> Iterator[Memory]:
        """With `words`, only those that the search index finds them all in."""
        where, values = "NOT (path = ? AND key = ?)", [memory.path, memory.key]
        if query := " ".join(f'"{word}"' for word in words if word.isascii() and word.isalnum()):
            where += " AND (format = ? OR number IN (SELECT rowid FROM search WHERE search MATCH ?))"
            values += CANDIDATE, query
        return self._index.memories(where, *values)

    def _subject(self, id: str) -> Subject:
        try:
            subject = self._history.subject(id)
        except Refused:
            if discarded := self._discarded_candidate(id):
                return discarded
            raise
        if subject.memory.format == NAMED_SECTION:
            raise Refused(subject.memory, " is only a section; split it off, and forget the new note")
        if subject.memory.format == WHOLE_FILE:
            raise Refused(
                f"{id} is a file, not one memory", remedy="`memdesk list` gives the ids of those in it"
            )
        return subject

    def _discarded_candidate(self, id: str) -> Subject | None:
        """Rejecting a staged secret leaves it in the saved copies of staging.md."""
        for file in self._index.files(roles.STAGING):
            for copy in self._versions.snapshots(self._project.disk.real(file.path)):
                for memory in copy.memories(self._project.zone):
                    if memory.id == id:
                        return Subject(memory, copy.text or "", removed=True)
        return None

    def _elsewhere(self, traces: Traces, plan: Plan) -> list[str]:
        """memdesk goes on saving whatever stands in a file, so the person must hear of it."""
        planned = {change.path: change.after for change in plan.changes}
        found = []
        for path in sorted(file.path for file in self._index.files()):
            text = (planned[path] if path in planned else self._project.disk.readable_text(path)) or ""
            if traces.found_in(text) and (mention := traces.pattern.search(text)):
                found.append(f"{path}:{text.count(chr(10), 0, mention.start()) + 1}")
        if not found:
            return []
        return [f"its words or name also stand in {_some(found)}; those stay, in the store too"]

    def _removed_kin(self, memory: Memory, traces: Traces) -> list[str]:
        """A thorough rewording is saved as a removal and an addition, and no list shows the removed half."""
        own = set(self._history.places(memory))
        keys: dict[int, set[str]] = {}
        sql = "SELECT version, path, key FROM removed_memories JOIN root_files USING (path) WHERE root = ?"
        for row in self._durable.db.query(sql, [self._project.root.key]):
            if (row["path"], row["key"]) not in own:
                keys.setdefault(row["version"], set()).add(row["key"])
        copies = (
            (version, self._versions.snapshot(version).memories(self._project.zone)) for version in keys
        )
        removed = (old for version, held in copies for old in held if old.key in keys[version])
        if not (keys and (found := sorted(old.id for old in traces.kin(removed, self._others(memory))))):
            return []
        return [f"removed memories that share words with it stay until you forget them too: {_some(found)}"]


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _FILES_NAMED:,} more" if len(names) > _FILES_NAMED else ""
    return ", ".join(names[:_FILES_NAMED]) + more
