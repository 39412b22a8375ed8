"""Bringing an operation to an end: tidying after it, or rolling it back if it was cut short."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from memdesk.core.errors import MemdeskError
from memdesk.store.files.project import Project
from memdesk.store.record.failures import StoreError
from memdesk.store.writing.displaced import Displaced
from memdesk.store.writing.operations import AWAY, DONE, WRITTEN, Operations
from memdesk.store.writing.step import Step, has_spare, spare_of

Relocation = Callable[[str], str]


class Interrupted(MemdeskError):
    """Some of an operation's files were written, and they could not be put back."""


class CutShort(NamedTuple):
    """A write that the person began under this root. `settled` is false while files still hold part of it."""

    summary: str
    settled: bool


@dataclass
class Recovery:
    _project: Project
    _operations: Operations
    _displaced: Displaced
    cut_short: CutShort | None = None

    def due(self) -> list[int]:
        """Those that are unfinished, but for any whose files are still away."""
        found = self._operations.unfinished()
        return [number for number, phase in found if phase != AWAY or self._locate(number)]

    def settle(self, number: int) -> None:
        """For an operation whose process has died. Warns of what the files then show."""
        row, located = self._operations.get(number), self._locate(number)
        at = located or str
        files = [file._replace(path=at(file.path)) for file in self._operations.files(number)]
        steps, summary, settled = self._operations.steps(number, files), row["summary"], True
        if row["phase"] == WRITTEN or (row["phase"] == AWAY and self._operations.is_overtaken(number)):
            with suppress(OSError):
                self.finish(number, steps)
            return
        try:
            if located or any(step.stands for step in steps):
                # Files are swapped in order, so the first that never was marks how far it got.
                reached = next((n for n, step in enumerate(steps) if step.untouched), len(steps))
                self.roll_back(number, steps, reached, at)
                self._project.warnings.append(f"an interrupted write was rolled back: {summary}")
            else:
                _remove_if_empty(self._operations.effects(number).folders)
                self._operations.set_away(number)
                self._project.warnings.append(_no_trace(summary, steps))
        except Interrupted as error:
            self._project.warnings.append(str(error))
            if self._operations.get(number)["phase"] == DONE:
                return  # what it wrote is now an operation like any other
            settled = False
        root = self._project.root.folder
        here = row["root"] == str(root) or any(root in step.target.parents for step in steps)
        if here and row["actor"] == "person" and not row["undoes"]:
            self.cut_short = CutShort(summary, settled)

    def finish(self, number: int, steps: Sequence[Step]) -> None:
        self._tidy(steps)
        row = self._operations.get(number)
        if row["phase"] == AWAY:
            self._operations.keep_first(number, 0)
            return
        if row["undoes"]:
            _remove_if_empty(self._operations.effects(row["undoes"]).folders)
        self._operations.update(number, phase=DONE)
        self._displaced.check()

    def roll_back(self, number: int, steps: Sequence[Step], reached: int, at: Relocation = str) -> None:
        """Last file first, so that stopping at any point can duplicate a memory but not lose one."""
        try:
            while reached and steps[reached - 1].roll_back():
                reached -= 1
            self._tidy(steps)
        except OSError as error:
            raise Interrupted(
                f"operation {number} was cut short and cannot be rolled back yet "
                f"({error.filename or steps[0].target}: {error.strerror}); "
                "memdesk tries again when it next runs"
            ) from error
        _remove_if_empty(map(at, self._operations.effects(number).folders))
        # With a full disk the row stays pending, and the next start finds nothing left to put back.
        with suppress(StoreError):
            self._operations.keep_first(number, reached)
        if reached:
            raise Interrupted(
                f"operation {number} was cut short, and {steps[reached - 1].target} has been changed since, "
                "so it stays half done. Nothing is lost, but a memory may stand twice: "
                f"`memdesk journal {number}` shows what was written, `memdesk undo {number}` takes it back"
            )

    def _locate(self, number: int) -> Relocation | None:
        """Where its temporary files are now: their names are unique, so they show where a root has gone."""
        row, paths = self._operations.get(number), self._operations.paths(number)
        old, here = Path(row["root"]), self._project.root.folder
        roots = [old, here]
        if not old.exists():
            roots += [*here.parents, *(here.joinpath(*old.parts[n:]) for n in range(1, len(old.parts)))]
        for was, new in (*_renames(paths, old), *((old, root) for root in dict.fromkeys(roots))):

            def at(path: str, was: Path = was, new: Path = new) -> str:
                return str(new / Path(path).relative_to(was)) if was in Path(path).parents else path

            inside = [(n, at(path)) for n, path in enumerate(paths) if new == was or at(path) != path]
            if any(has_spare(spare_of(path, row["token"], n)) for n, path in inside):
                return at
        return None

    def _tidy(self, steps: Sequence[Step]) -> None:
        for step in steps:
            step.drop_unfinished()
            self._displaced.retire(step.spare, step.target, (step.before, step.after))


def _renames(paths: Sequence[str], root: Path) -> Iterator[tuple[Path, Path]]:
    """Each folder below the root that is gone, with each one beside it that it may have become."""
    below = {folder for path in paths for folder in Path(path).parents if root in folder.parents}
    for gone in (folder for folder in below if not folder.exists() and folder.parent.is_dir()):
        yield from ((gone, other) for other in gone.parent.iterdir() if other.is_dir())


def _no_trace(summary: str, steps: Sequence[Step]) -> str:
    lost = next((s.target for s in steps if s.before is not None and not os.path.exists(s.target)), None)
    return (
        f"a write was interrupted ({summary}), and "
        + (f"{lost} is missing" if lost else "the files show no trace of it")
        + ", so nothing was put back. If they were moved or stashed, run memdesk where and when they return"
    )


def _remove_if_empty(folders: Iterable[str]) -> None:
    for folder in folders:
        with suppress(OSError):
            os.rmdir(folder)
