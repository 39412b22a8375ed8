"""Each memory's versions, from saved copies, memdesk's own edits and git; and restoring one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from memdesk.core.draft import Draft
from memdesk.core.errors import Coded, Message, Refused, Unreadable
from memdesk.core.formats import roles
from memdesk.core.formats.continuity.placing import earlier_paths
from memdesk.core.formats.index_lines import index_file
from memdesk.core.formats.note_sections import NAMED_SECTION, sections_called
from memdesk.core.formats.retired import WHOLE
from memdesk.core.formats.vault import events_of
from memdesk.core.history.restoring import Wanted, restore, restore_index_lines
from memdesk.core.history.revisions import Revision, in_order, join, pick, trace
from memdesk.core.history.snapshots import Snapshot, try_reading, whole_file, wording_hash
from memdesk.core.memory import FACT, Memory, MemoryFile, Reading
from memdesk.core.plan import Plan
from memdesk.store.files.project import Project
from memdesk.store.history.committed import Committed
from memdesk.store.index.tables import Index
from memdesk.store.memories.lookup import Memories
from memdesk.store.memories.sections import Sections
from memdesk.store.record.aliases import Aliases, Place
from memdesk.store.record.durable import Durable
from memdesk.store.record.versions import Versions


class Subject(NamedTuple):
    """A memory, and the text of the file that it was read from: an old copy if it has been removed."""

    memory: Memory
    text: str
    removed: bool
    last: Snapshot | None = None
    """The commit's copy, if only git still has it."""


class SavedCopy(NamedTuple):
    """`memories` are by their keys. While `reading` is held, the text is not parsed again."""

    source: Snapshot
    memories: dict[str, Memory]
    reading: Reading


@dataclass
class History:
    _project: Project
    _durable: Durable
    _index: Index
    _aliases: Aliases
    _versions: Versions
    _memories: Memories
    _sections: Sections
    _committed: Committed

    def revisions(self, id: str) -> list[Revision]:
        """Oldest first. Runs git, so it can be slow."""
        subject = self.subject(id)
        revisions = self.revisions_of(subject)
        events = events_of(subject.memory, self._index.outlines(roles.VAULT_LOG).values())
        if revisions and events:
            lines = filter(None, [revisions[-1].note, *(f"log: {event}" for event in events)])
            revisions[-1] = replace(revisions[-1], note="\n".join(lines))
        return revisions

    def revision_exists(self, revision: str) -> bool:
        id, _, wording = revision.rpartition("@")
        try:
            return any(found.wording == wording for found in self.revisions_of(self.subject(id)))
        except Refused:
            return False

    def plan_restore(self, id: str, revision: str | None = None) -> Plan:
        """Without a revision: a removed memory as it last stood, or any other's previous wording."""
        subject = self.subject(id)
        revisions = self.revisions_of(subject)
        if revision is not None:
            chosen = pick(revisions, revision)
        elif len(revisions) >= (back := 1 if subject.removed else 2):
            chosen = revisions[-back]
        else:
            raise Refused(f"{id} has no earlier version to restore")
        if not subject.removed and chosen.wording == wording_hash(subject.memory):
            return Plan(Message(subject.memory, " already reads as ", _revision(chosen.wording)))
        draft, current = self._project.draft(), None if subject.removed else subject.memory
        if subject.removed and chosen.source.file.path != subject.memory.path:
            # That copy is from a file it passed through, such as the archive. It returns to its last place.
            last = replace(chosen.source, file=subject.memory.file, text=subject.text)
            (current,) = self.restore(draft, [Wanted(last, subject.memory, None)])
            if revision is None or chosen.wording == wording_hash(current):
                summary = Message("restored ", current, " to ", _revision(wording_hash(current)))
                return draft.plan(summary, [current])
        restored = self.restore(draft, [Wanted(chosen.source, chosen.memory, current)])
        return draft.plan(Message("restored ", subject.memory, " to ", _revision(chosen.wording)), restored)

    def restore(self, draft: Draft, wanted: Sequence[Wanted]) -> list[Memory]:
        for path in dict.fromkeys((one.current or one.source).file.path for one in wanted):
            if obstacle := self.obstacle(path):
                raise Refused(obstacle)
        removed = [Wanted(s, replace(version, file=s.file), None) for s, version, now in wanted if not now]
        for source, version, _ in removed:
            if not version.key and draft.text(version.path) not in (None, source.text):
                draft.notes.append(f"this replaces what now stands in {version.path}")
        reworded, back = restore(draft, (one for one in wanted if one.current)), restore(draft, removed)
        for index in dict.fromkeys(index_file(memory.file.home) for memory in back):
            own = (memory for memory in back if memory.file.home == index.home)
            real = self._project.disk.real(index.path)
            copies = chain(self._versions.snapshots(real), self._committed.snapshots(index, real))
            restore_index_lines(draft, index, own, copies)
        return [*reworded, *back]

    def obstacle(self, path: str) -> str:
        """The way back for a file that is no longer text. The journal could not keep its present bytes."""
        try:
            self._project.disk.text(path)
        except Unreadable as error:
            return (
                f"{path}:{error.line}: {error}. For its last readable version, rename it to {path}.broken "
                f"and run `memdesk restore {path}`"
            )
        return ""

    def subject(self, id: str) -> Subject:
        """A memory that stands, else one that was removed, else a whole file such as MEMORY.md."""
        memory = self._memories.find(id)
        if not (memory and memory.id == id) and (section := self._sections.find(id)):
            return self._standing(section)
        if memory and (memory.id == id or memory.get("shape") != WHOLE):
            return self._standing(memory)
        if "\0" not in id and (found := self._removed(id) or self._file(id) or self._removed_section(id)):
            return found
        ambiguous = self._index.value("SELECT 1 FROM memories WHERE name = ?", id)
        if id and "\0" not in id and not ambiguous and (held := self._committed.deleted(id)):
            return Subject(held.memory, held.source.text or "", removed=True, last=held.source)
        return self._standing(self._memories.get(id))

    def revisions_of(self, subject: Subject) -> list[Revision]:
        (memory, text, _, last), disk, zone = subject, self._project.disk, self._project.zone
        keys: dict[str, list[str]] = {}
        for path, key in self.places(memory):
            keys.setdefault(path, []).append(key)
        saved, commits = [], []
        for path in reversed(keys):
            role = memory.file.role if path == disk.real(memory.path) else roles.THREAD
            file = self._versions.file(path) or MemoryFile(disk.shown(path), role, memory.file.home)
            saved.append(trace(memory, text, keys[path], self._versions.snapshots(path), zone))
            commits.append(trace(memory, text, keys[path], self._committed.snapshots(file, path), zone))
        # A memory that came and went on a branch is in no commit of the main line.
        on_a_branch = [last] if last and not any(commits) else []
        commits.append(trace(memory, text, [memory.key], on_a_branch, zone))
        return join(in_order(commits), in_order(saved))

    def places(self, memory: Memory) -> list[Place]:
        """Where it stands, then where it stood or, before memdesk first looked, may have."""
        real = self._project.disk.real
        places = self._aliases.lineage((real(memory.path), memory.key))
        places += [(real(path), memory.key) for path in earlier_paths(memory)]
        if memory.format == NAMED_SECTION:  # its note may have been renamed
            places += [(old, key) for path, key in places for old, _ in self._aliases.lineage((path, ""))]
        return list(dict.fromkeys(places))

    def held(self, version: int) -> SavedCopy:
        source = self._versions.snapshot(version)
        reading = try_reading(source.file, source.text, self._project.zone) or Reading()
        return SavedCopy(source, {memory.key: memory for memory in reading.memories}, reading)

    def _standing(self, memory: Memory) -> Subject:
        return Subject(memory, self._project.disk.readable_text(memory.path) or "", removed=False)

    def _removed(self, id: str) -> Subject | None:
        (path, _, key), real, last = id.rpartition("#"), self._project.disk.real, self._aliases.last
        rows = self._durable.db.query(
            """SELECT version, key FROM removed_memories JOIN root_files USING (path) WHERE root = ?
               AND ((path, key) IN (VALUES (?, ?), (?, ?)) OR (key = ? AND format = ?))
               ORDER BY version DESC""",
            [self._project.root.key, *last((real(id), "")), *last((real(path), key)), id, FACT],
        )
        for row in list(rows):
            source, memories, _ = self.held(row["version"])
            if memory := memories.get(row["key"]):
                return Subject(memory, source.text or "", removed=True)
        return None

    def _removed_section(self, id: str) -> Subject | None:
        path, _, slug = id.rpartition("#")
        real, zone = self._project.disk.real(path), self._project.zone
        if file := self._versions.file(real):
            for copy in chain(self._versions.snapshots(real), self._committed.snapshots(file, real)):
                for section in sections_called(file, copy.text or "", [slug], zone):
                    if section.key == slug:
                        # When a twin above it goes, a section loses only its number.
                        standing = {(s.title, s.text): s for s in self._sections.of(file)}
                        if now := standing.get((section.title, section.text)):
                            return self._standing(now)
                        return Subject(section, copy.text or "", removed=True)
        return None

    def _file(self, path: str) -> Subject | None:
        real = self._project.disk.real(path)
        file, text = self._versions.file(real), self._project.disk.readable_text(path)
        return Subject(whole_file(file, text or ""), text or "", removed=text is None) if file else None


def _revision(wording: str) -> Coded:
    return Coded(f"revision {wording}", "that version")
