"""Takes one memory's traces out of each table of the durable store, and out of rescued files."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from memdesk.core.excerpts import without_item
from memdesk.core.formats import roles
from memdesk.core.history.erasing import Traces, cut
from memdesk.core.history.snapshots import read_memories, try_reading
from memdesk.core.memory import MemoryFile, Reading
from memdesk.core.proposals import PROPOSED, Proposal
from memdesk.core.timeline.purge import BLANKED
from memdesk.store.erasure.rows import erase_rows
from memdesk.store.files.project import Project
from memdesk.store.record.aliases import Place
from memdesk.store.record.contents import drop_unused_texts, get_text, put_text, unpack
from memdesk.store.record.durable import Durable
from memdesk.store.record.marks import Marks
from memdesk.store.record.versions import Versions
from memdesk.store.writing.displaced import Displaced
from memdesk.store.writing.operations import Effects, Operations


@dataclass
class Eraser:
    """Runs inside the caller's transaction. `places` are all those where the memory has stood."""

    _project: Project
    _durable: Durable
    _marks: Marks
    _versions: Versions
    _operations: Operations
    _displaced: Displaced
    _traces: Traces
    _places: Sequence[Place]

    def __post_init__(self) -> None:
        self._notes = {path for path, key in self._places if not key}
        ids = {f"{self._versions.shown(path)}#{key}".removesuffix("#") for path, key in self._places}
        self._ids = ids | self._traces.facts

    def erase(self, written: Iterable[str]) -> None:
        copies = self._copies_concerned()
        changed = {path for (path, role), names in copies.items() if self._cut_copies(path, role, names)}
        self._erase_operations({*written, *changed, *self._notes})
        self._erase_rescued(changed)
        erase_rows(self._durable, self._traces, self._places, self._named_at)
        self._erase_rows()
        self._blank_links()
        drop_unused_texts(self._durable)

    def _copies_concerned(self) -> dict[tuple[str, str], set[str]]:
        copies: dict[tuple[str, str], set[str]] = {}
        own = {path for path, _ in self._places}
        sql = "SELECT path, role, digest, data FROM file_versions JOIN contents USING (digest)"
        for row in self._durable.db.query(sql):
            path, role, text = row["path"], row["role"], unpack(self._durable, row["digest"], row["data"])
            if path in own or self._traces.may_concern(MemoryFile(path, role, ""), text):
                copies.setdefault((path, role), set()).add(row["digest"])
        return copies

    def _cut_copies(self, path: str, role: str, names: Iterable[str]) -> bool:
        db, known = self._durable, self._versions.file(path)
        file = known._replace(role=role) if known else MemoryFile(path, role, os.path.dirname(path))
        traces = self._traces if known else self._traces.abroad
        keys, live = self._keys(path), self._project.disk.readable_text(path) or ""
        changed = False
        for name in names:
            text = get_text(db, name) or ""
            rest, lost = self._cut(traces, file, text, keys, live)
            if rest == text:
                continue
            changed = True
            given = {"path": path, "old": name, "new": put_text(db, rest), "lost": json.dumps(lost)}
            copy = "IN (SELECT number FROM file_versions WHERE path = :path AND digest = :old)"
            gone = "IN (SELECT value FROM json_each(:lost))"
            removed = f"version {copy} AND key {gone}"
            db.table("unseen_changes").delete_where(
                f"""(seen_version {copy} AND seen_key {gone})
                    OR (path, key) IN (SELECT path, key FROM removed_memories WHERE {removed})""",
                given,
            )
            db.table("removed_memories").delete_where(removed, given)
            db.db.execute(f"UPDATE file_versions SET digest = :new WHERE number {copy}", given)
        return changed

    def _cut(
        self, traces: Traces, file: MemoryFile, text: str, keys: set[str], live: str
    ) -> tuple[str | None, list[str]]:
        """A copy without the memory, and the keys that it no longer has."""
        zone = self._project.zone
        if text == live or not (keys or traces.may_concern(file, text)):
            return text, []
        for key in keys:
            if (rest := without_item(file, text, key, zone)) and not traces.found_in(rest + live):
                return rest, [key]
        held = try_reading(file, text, zone) or Reading()  # held, so that `cut` need not parse it too
        rest = cut(traces, file, text, keys, live, zone)
        left = {memory.key for memory in read_memories(file, rest, zone)} if held.memories else set()
        return rest, [memory.key for memory in held.memories if memory.key not in left]

    def _erase_operations(self, paths: set[str]) -> None:
        db, abroad, doomed = self._durable, self._traces.abroad, set()
        for row in db.table("operation_files").rows:
            # What a scan has copied was examined with the saved versions.
            unsaved = (n for n in (row["before"], row["after"]) if n and not self._saved(row["path"], n))
            if row["path"] in paths or any(abroad.found_in(get_text(db, name) or "") for name in unsaved):
                doomed.add(row["operation"])
        for row in db.table("operations").rows:
            text = f"{row['summary']}\n{row['effects']}"
            marks = Effects.decode(row["effects"]).marks
            about = (self._is_about(path, kind, before or after) for path, kind, _, before, after in marks)
            here = row["root"] == str(self._project.root.folder)
            if any(about) or (self._named_in(text) if here else abroad.found_in(text)):
                doomed.add(row["number"])
        for number in doomed:
            self._operations.erase(number)

    def _erase_rescued(self, changed: set[str]) -> None:
        for rescued in self._displaced.rescued():
            path = min((p for p in changed if rescued.name.endswith(os.path.basename(p)[-40:])), default="")
            file = self._versions.file(path) or MemoryFile(rescued.name, roles.POLICY, "")
            text = rescued.read_bytes().decode(errors="replace")
            rest = cut(self._traces, file, text, self._keys(path), "", self._project.zone)
            if rest is None:
                rescued.unlink()
            elif rest != text:
                rescued.write_bytes(rest.encode())

    def _erase_rows(self) -> None:
        db = self._durable
        for place in self._places:
            for table in ("aliases", "removed_memories", "unseen_changes"):
                db.table(table).delete_where("path = ? AND key = ?", place)
        for path in self._notes:
            if not os.path.exists(path):
                for table in ("file_versions", "root_files", "marks"):
                    db.table(table).delete_where("path = ?", [path])
        changes = db.table("unseen_changes")
        for rowid, row in list(changes.pks_and_rows_where()):
            if self._traces.found_in(row["title"]):
                changes.update(rowid, {"title": self._traces.pattern.sub(BLANKED, row["title"])})
        for row in list(db.table("proposals").rows):
            if self._is_about(row["path"], PROPOSED, self._marks.value(row["path"], PROPOSED, row["key"])):
                self._marks.put(row["path"], PROPOSED, row["key"], None)
        for row in list(db.table("marks").rows):
            path, text = row["path"], f"{row['key']}\n{row['value']}"
            if self._named_at(text, [path]) or self._is_about(path, row["kind"], row["value"]):
                self._marks.put(path, row["kind"], row["key"], None)

    def _is_about(self, path: str, kind: str, value: str | None) -> bool:
        """A proposal or a checked claim may quote too few of the memory's words to be known by them."""
        if self._keys(path) and self._traces.quoted_by(value):
            return True
        places = Proposal.read(path, value).places if kind == PROPOSED and value else []
        return any((os.path.normpath(path), key) in self._places for path, key in places)

    def _blank_links(self) -> None:
        """An id can spell out the secret. Entries that only link to it stay, with a broken link."""
        versions = self._durable.table("timeline_versions")
        for rowid, row in list(versions.pks_and_rows_where("project = ?", [self._project.root.project])):
            entry = json.loads(row["data"])
            links = {
                name: list(dict.fromkeys(BLANKED if self._is_own(link) else link for link in entry[name]))
                for name in ("memories", "revisions")
                if any(map(self._is_own, entry.get(name, ())))
            }
            if links:
                versions.update(rowid, {"data": json.dumps(entry | links, ensure_ascii=False)})

    def _is_own(self, link: str) -> bool:
        return link in self._ids or link.rpartition("@")[0] in self._ids

    def _named_in(self, text: str) -> bool:
        return self._traces.found_in(text) or not self._ids.isdisjoint(re.split(r'[\s",;:()]+', text))

    def _named_at(self, text: str, paths: Sequence[str]) -> bool:
        """In a row about another root's files, the same name is another memory."""
        if not self._named_in(text):
            return False
        return not paths or any(map(self._versions.file, paths)) or self._traces.abroad.found_in(text)

    def _keys(self, path: str) -> set[str]:
        return {key for place, key in self._places if place == path}

    def _saved(self, path: str, name: str) -> bool:
        return bool(self._durable.table("file_versions").count_where("path = ? AND digest = ?", [path, name]))
