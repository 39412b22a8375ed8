"""The journal's rows: what each operation did, and how far it got."""

import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from memdesk.core.moment import milliseconds
from memdesk.core.plan import Plan
from memdesk.store.files.project import Project
from memdesk.store.record.contents import get_text, put_text
from memdesk.store.record.durable import Durable
from memdesk.store.writing.step import Step, spare_of

PENDING, WRITTEN, DONE = "pending", "written", "done"
AWAY = "away"
"""Cut short, with no trace in the files. A stash or a moved folder may yet bring one back."""
ERASED = "(erased)"


class FileRecord(NamedTuple):
    path: str
    before: str | None
    after: str | None
    mode: int | None


@dataclass
class Effects:
    """What an operation did besides writing files, with real paths.

    `marks` are (path, kind, key, before, after), `entries` are (timeline entry, version),
    `folders` are those that it created, deepest first, and `modes` the earlier ones that it changed.
    """

    marks: Sequence[tuple[str, str, str, str | None, str | None]] = field(default_factory=list)
    aliases: Sequence[tuple[str, str, str, str]] = field(default_factory=list)
    entries: Sequence[tuple[str, int]] = field(default_factory=list)
    folders: Sequence[str] = field(default_factory=list)
    moves: Sequence[tuple[str, str]] = field(default_factory=list)
    modes: Mapping[str, int] = field(default_factory=dict)

    def encode(self) -> str:
        return json.dumps({name: value for name, value in vars(self).items() if value}, ensure_ascii=False)

    @classmethod
    def decode(cls, text: str) -> "Effects":
        return cls(**json.loads(text))


@dataclass
class Operations:
    _project: Project
    _durable: Durable

    def begin(self, plan: Plan, actor: str, files: Sequence[FileRecord], effects: Effects) -> int:
        db, root = self._durable, self._project.root
        row = {"root": str(root.folder), "project": root.project, "at_ms": milliseconds(self._project.now())}
        told = {"actor": actor, "summary": plan.summary, "effects": effects.encode(), "undoes": plan.undoes}
        state = {"phase": PENDING if files else DONE, "token": secrets.token_hex(6)}
        number = db.table("operations").insert({**row, **told, **state}).last_rowid or 0
        db.table("operation_files").insert_all(
            {"operation": number, "position": position, "path": path, "mode": mode}
            | {"before": put_text(db, before), "after": put_text(db, after)}
            for position, (path, before, after, mode) in enumerate(files)
        )
        return number

    def update(self, number: int, **columns: object) -> None:
        self._durable.table("operations").update(number, columns)

    def get(self, number: int) -> dict[str, Any]:
        return self._durable.table("operations").get(number)

    def effects(self, number: int) -> Effects:
        return Effects.decode(self.get(number)["effects"])

    def paths(self, number: int) -> list[str]:
        return self._durable.pluck("operation_files", "path", "operation = ?", number, order="position")

    def files(self, number: int) -> list[FileRecord]:
        db = self._durable
        return [
            FileRecord(row["path"], get_text(db, row["before"]), get_text(db, row["after"]), row["mode"])
            for row in db.table("operation_files").rows_where("operation = ?", [number], "position")
        ]

    def steps(self, number: int, files: Sequence[FileRecord]) -> list[Step]:
        token, steps = self.get(number)["token"], []
        for position, (path, before, after, mode) in enumerate(files):
            old, new = (None if text is None else text.encode() for text in (before, after))
            steps.append(Step(Path(path), spare_of(path, token, position), old, new, mode))
        return steps

    def unfinished(self) -> list[tuple[int, str]]:
        """Plain SQL, since every scan asks, and one that finds nothing new needs no sqlite-utils."""
        sql = "SELECT number, phase FROM operations WHERE phase != 'done' ORDER BY number"
        return self._durable.connection.execute(sql).fetchall()

    def in_force(self, number: int) -> bool:
        return any(
            self._durable.pluck("operations", "number", "number = ? AND NOT (undone OR final)", number)
        )

    def is_overtaken(self, number: int) -> bool:
        """Whether a later operation wrote any of its files."""
        later = "operation > :own AND path IN (SELECT path FROM operation_files WHERE operation = :own)"
        return bool(self._durable.table("operation_files").count_where(later, {"own": number}))

    def set_away(self, number: int) -> None:
        with self._durable.transaction():
            # No scan is to wait for these bytes, or take them for memdesk's.
            self._durable.db.execute("UPDATE operation_files SET versioned = 1 WHERE operation = ?", [number])
            self.update(number, phase=AWAY)

    def last_mode(self, path: str) -> int | None:
        """The mode that a file had when memdesk last replaced or deleted it."""
        modes = self._durable.pluck("operation_files", "mode", "path = ?", path, order="operation")
        return modes[-1] if modes else None

    def mark_undone(self, number: int | None) -> None:
        """Undoing an undo brings the operation before it back into force, and so on down."""
        undone = True
        while number is not None:
            self.update(number, undone=undone)
            number, undone = self.get(number)["undoes"], not undone

    def keep_first(self, number: int, count: int) -> None:
        """Record that only the first `count` files were written; with none, nothing happened."""
        db = self._durable
        with db.transaction():
            db.table("operation_files").delete_where("operation = ? AND position >= ?", [number, count])
            if count:
                whole = self.effects(number)
                effects = Effects(folders=whole.folders, modes=whole.modes).encode()
                summary = f"{self.get(number)['summary']} (interrupted)"
                self.update(number, phase=DONE, summary=summary, effects=effects, undoes=None)
            else:
                db.table("operations").delete(number)

    def erase(self, number: int) -> None:
        """Keep only that it happened."""
        self._durable.table("operation_files").delete_where("operation = ?", [number])
        self.update(number, summary=ERASED, effects=Effects().encode(), final=True)
