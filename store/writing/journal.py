"""memdesk's own writes under one root, and plans that take them back."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from memdesk.core.errors import Refused
from memdesk.core.plan import Alias, FileChange, Mark, Plan
from memdesk.core.timeline.model import TimelineChange
from memdesk.core.undo import take_back
from memdesk.store.files.project import Project
from memdesk.store.record.durable import Durable
from memdesk.store.record.versions import Versions
from memdesk.store.writing.operations import ERASED, Effects, Operations
from memdesk.store.writing.recorder import Recorder
from memdesk.store.writing.routing import Routing

# Made from this root, or from another on files that all belong to this one.
_HERE = """phase IN ('written', 'done') AND (root = :root OR (
    SELECT min(instr(path, :under) = 1
        OR EXISTS (SELECT 1 FROM root_files r WHERE r.root = :key AND r.path = f.path))
    FROM operation_files f WHERE operation = number))"""
_OWN = "actor = 'person' AND undoes IS NULL AND NOT undone"


class Operation(NamedTuple):
    """`state` is done, undone, or final for one that can no longer be undone."""

    number: int
    at_ms: int
    actor: str
    summary: str
    state: str
    undoes: int | None
    paths: tuple[str, ...]


@dataclass
class Journal:
    _project: Project
    _durable: Durable
    _versions: Versions
    _operations: Operations
    _recorder: Recorder
    _routing: Routing

    def count(self) -> int:
        return len(self._numbers())

    def keys(self) -> list[str]:
        """Newest first."""
        return [str(number) for number in self._numbers()]

    def rows(self, keys: Sequence[str]) -> list[Operation]:
        found = []
        for key in keys:
            for row in self._durable.table("operations").rows_where("number = ?", [key]):
                state = "final" if row["final"] else "undone" if row["undone"] else "done"
                paths = tuple(map(self._versions.shown, self._operations.paths(row["number"])))
                told = row["number"], row["at_ms"], row["actor"], row["summary"]
                found.append(Operation(*told, state, row["undoes"], paths))
        return found

    def get(self, number: int) -> Operation:
        if not (0 < number < 2**63 and self._numbers(f"number = {number:d}")):
            raise Refused(
                f"there is no operation {number} under this root", remedy="`memdesk journal` lists them"
            )
        return self.rows([str(number)])[0]

    def changes(self, number: int) -> list[FileChange]:
        shown = self._versions.shown
        return [FileChange(shown(f.path), f.before, f.after) for f in self._operations.files(number)]

    def plan_undo(self, number: int | None = None) -> Plan:
        """Without a number: the person's newest operation that is not undone, an undo or final."""
        draft = self._project.draft(exact=True)
        if number is None:
            if not (own := self._numbers(_OWN, limit=1)):
                raise Refused("nothing to undo")
            newest = own[0]
            number = next(iter(self._numbers(f"{_OWN} AND NOT final", limit=1)), newest)
            if number != newest:
                draft.notes.append(f"operation {newest} is final, so this takes back operation {number}")
        operation = self.get(number)
        if operation.state == "undone":
            raise Refused(f"operation {number} is already undone")
        if operation.state == "final":
            raise Refused(f"operation {number} cannot be undone, since forget or purge erased its text")
        effects, shown = self._operations.effects(number), self._versions.shown
        try:
            written = [FileChange(*file[:3]) for file in self._operations.files(number)]
            written, answers = self._routing.take_back(draft, written)
            for path, before, after in reversed(written):
                take_back(draft, FileChange(shown(path), before, after), self._versions.file(path))
        except Refused as error:
            older = self._numbers(f"{_OWN} AND NOT final AND number < {number:d}", limit=1)
            way = f". `memdesk undo {older[0]}` takes back the write before it" if older else ""
            raise Refused(
                f"operation {number} ({operation.summary}) cannot be undone: {error}{way}"
            ) from error
        draft.marks += [
            Mark(shown(path), kind, key, was) for path, kind, key, was, _ in reversed(effects.marks)
        ]
        draft.aliases += [Alias(shown(p), k, shown(old), was) for old, was, p, k in reversed(effects.aliases)]
        back = tuple((new, old) for old, new in effects.moves if any(new == c.path for c in written))
        plan = replace(
            draft.plan(f"Undo: {operation.summary}"), undoes=number, moves=back, modes=effects.modes
        )
        if not effects.entries:
            return replace(plan, timeline=TimelineChange(tuple(answers)) or None)
        project = self._operations.get(number)["project"]
        if project != self._project.root.project:
            raise Refused(f"operation {number} wrote another project's timeline; add --project {project}")
        private = self._recorder.undo_change([(e, version) for e, version in effects.entries])
        return replace(plan, timeline=replace(private, writes=(*private.writes, *answers)))

    def erase_entries(self, project: str, entry_ids: Collection[str]) -> None:
        """Drop every trace of purged entries. What their operations did to files can still be undone."""
        db, purged = self._durable, set(entry_ids)
        with db.transaction():
            for row in list(db.table("operations").rows_where("project = ?", [project])):
                number, effects = row["number"], Effects.decode(row["effects"])
                kept = [pair for pair in effects.entries if pair[0] not in purged]
                if len(kept) < len(effects.entries):
                    final = not (kept or self._operations.paths(number) or effects.marks)
                    encoded = replace(effects, entries=kept).encode()
                    self._operations.update(number, summary=ERASED, effects=encoded, final=final)
                elif effects.entries and any(f" {id} " in f" {row['summary']} " for id in purged):
                    # It names an entry that it did not write, such as one that was superseded already.
                    self._operations.update(number, summary=ERASED)

    def move_project(self, old: str, new: str) -> None:
        self._durable.db.execute("UPDATE operations SET project = ? WHERE project = ?", [new, old])

    def _numbers(self, condition: str = "1", limit: int = -1) -> list[int]:
        root = self._project.root
        here = {"root": str(root.folder), "under": os.path.join(root.folder, ""), "key": root.key}
        table = self._durable.table("operations")
        rows = table.rows_where(f"{condition} AND {_HERE}", here, "number DESC", "number", limit)
        return [row["number"] for row in rows]
