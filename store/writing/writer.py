"""The one function that applies a plan."""

import errno
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from memdesk.core.errors import Refused, Stale
from memdesk.core.plan import Plan
from memdesk.store.files.project import Project
from memdesk.store.index.jobs import Input, JobRunner
from memdesk.store.record.aliases import Aliases
from memdesk.store.record.durable import Durable
from memdesk.store.record.failures import StoreError
from memdesk.store.record.lock import Lock
from memdesk.store.record.marks import Marks
from memdesk.store.writing import checks
from memdesk.store.writing.displaced import Displaced
from memdesk.store.writing.exchange import sync_folder
from memdesk.store.writing.operations import PENDING, WRITTEN, Effects, FileRecord, Operations
from memdesk.store.writing.recovery import Recovery

if TYPE_CHECKING:
    from memdesk.store.writing.recorder import Recorder
    from memdesk.store.writing.relocation import Relocation
    from memdesk.store.writing.routing import Routing


class _TrialOver(Exception):
    pass


@dataclass
class Writer:
    _project: Project
    _durable: Durable
    _jobs: JobRunner
    _lock: Lock
    _marks: Marks
    _aliases: Aliases
    _operations: Operations
    _displaced: Displaced
    _get_recorder: Callable[[], "Recorder"]
    _get_routing: Callable[[], "Routing"]
    _get_relocation: Callable[[], "Relocation"]

    def __post_init__(self) -> None:
        self.recovery = Recovery(self._project, self._operations, self._displaced)

    def apply(self, plan: Plan, actor: str = "person") -> int | None:
        """The operation's number, or 0 if there was nothing to do. Raises Stale. Does not rescan.

        None says that an agent's timeline write stands, but the journal could not note it.
        """
        if plan.empty:
            return 0
        checks.check_encodable(plan)
        with self._lock, self._durable.pinned():
            self.recover()
            checks.check_fresh(self._project.disk, plan)
            if plan.undoes and not self._operations.in_force(plan.undoes):
                raise Stale(f"operation {plan.undoes} was undone or erased in the meantime")
            plan = self._get_routing().routed(plan, actor)
            number = self._write_files(plan, actor) if plan.changes else self._write_store(plan, actor)
        self._jobs.moved(Input.SURROUNDINGS)
        return number

    def recover(self) -> None:
        """Roll back what a dead process left half written, and look for rivals' late writes."""
        if self.recovery.due():
            # Whoever holds the lock is alive, and is either still writing or about to recover.
            with self._lock.if_free() as free:
                for number in self.recovery.due() if free else ():
                    self.recovery.settle(number)
        self._displaced.check()

    def _write_store(self, plan: Plan, actor: str) -> int | None:
        db = self._durable
        if (actor == "agent" or plan.moves) and not plan.marks:
            with db.transaction():
                effects = self._commit(plan)
            try:
                with db.transaction():
                    return self._operations.begin(plan, actor, (), effects) if effects.entries else 0
            except (StoreError, sqlite3.Error, OSError):
                return None
        with db.transaction():
            return self._operations.begin(plan, actor, (), self._commit(plan))

    def _write_files(self, plan: Plan, actor: str) -> int:
        db, files = self._durable, self._records(plan)
        folders = checks.missing_folders([file.path for file in files if file.after is not None])
        modes = checks.modes_of(file.path for file in files if file.path in plan.modes)
        with db.transaction():
            if plan.timeline:
                with suppress(_TrialOver), db.transaction():
                    self._get_recorder().commit(plan.timeline)
                    raise _TrialOver
            number = self._operations.begin(plan, actor, files, Effects(folders=folders, modes=modes))
            steps = self._operations.steps(number, files)
        at = reached = 0
        try:
            for folder in filter(plan.modes.__contains__, reversed(folders)):
                Path(folder).mkdir(plan.modes[folder], parents=True, exist_ok=True)
            for at in range(len(steps)):
                steps[at].stage()
            for at, step in enumerate(steps):
                reached = at + 1
                if not step.swap():
                    reached = at
                    raise checks.stale(plan.changes[at].path)
                # A destination must be on the disk before its source is cut.
                sync_folder(step.target.parent)
            with db.transaction():
                effects = self._commit(plan)
                effects.folders, effects.modes = folders, modes
                self._operations.update(number, phase=WRITTEN, effects=effects.encode())
        except BaseException as error:
            if self._operations.get(number)["phase"] == PENDING:
                self.recovery.roll_back(number, steps, reached)
            if isinstance(error, OSError):
                raise checks.failed(plan.changes[at].path, error) from error
            raise
        # The write stands. If tidying fails, the next start tries again.
        with suppress(OSError, StoreError):
            self.recovery.finish(number, steps)
        return number

    def _records(self, plan: Plan) -> list[FileRecord]:
        records: dict[str, FileRecord] = {}
        for path, before, after in plan.changes:
            real = self._project.disk.real(path)
            if real in records:
                raise Refused(f"{path} is a link to another file in this change; change one at a time")
            try:
                mode = checks.writable_mode(Path(real), path)
                checks.check_not_hard_linked(self._project.disk, real, path)
                checks.wait_until_free(real)
                if self._displaced.would_lose_track(real):
                    raise OSError(errno.EBUSY, "busy")
            except OSError as error:
                raise checks.failed(path, error) from error
            mode = plan.modes.get(real) or mode or self._operations.last_mode(real)
            records[real] = FileRecord(real, before, after, mode)
        return list(records.values())

    def _commit(self, plan: Plan) -> Effects:
        """The plan's changes to the store, inside the caller's transaction."""
        real = self._project.disk.real
        marks = []
        for path, kind, key, value in plan.marks:
            marks.append((real(path), kind, key, self._marks.value(real(path), kind, key), value))
            self._marks.put(real(path), kind, key, value)
        aliases = [(real(a.old_path), a.old_key, real(a.path), a.key) for a in plan.aliases]
        for alias in aliases:
            self._aliases.add(alias[:2], alias[2:])
        self._operations.mark_undone(plan.undoes)
        if plan.moves:
            self._get_relocation().apply(plan.moves)
        entries = self._get_recorder().commit(plan.timeline) if plan.timeline else []
        return Effects(marks, aliases, entries, moves=plan.moves)
