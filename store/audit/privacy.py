"""Which files may leave the machine, and which of those the person should look at twice."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from memdesk.core.errors import Refused
from memdesk.core.formats.instructions import IMPORTED
from memdesk.core.memory import MemoryFile, is_markdown
from memdesk.store.files.git import git, ignored
from memdesk.store.files.project import Project
from memdesk.store.files.root import repository_top
from memdesk.store.files.settings import PROJECT_FILE
from memdesk.store.files.trust import Trust


@dataclass
class Privacy:
    _project: Project
    _trust: Trust

    def sendable(self, files: Sequence[MemoryFile]) -> Iterator[MemoryFile]:
        """A clone can link to or import the person's `.env`. Such a file is left out, with a warning."""
        disk, real = self._project.disk, self._project.disk.real_paths()
        tracked, trusted = cache(_tracked), self._trust.places()
        pointers = {file.path: how for file in files if (how := self._pointer(file, real(file.path)))}
        targets = {path: Path(real(path)) for path in pointers}
        private = _ignored(targets.values())
        for file in files:
            if (target := targets.get(file.path)) and not any(map(target.is_relative_to, trusted)):
                if self._project.settings.excludes(disk.shown(target)):
                    continue
                top, pointer = repository_top(target.parent), pointers[file.path]
                committed = top is not None and target in tracked(top)
                secret = target in private or not (committed or is_markdown(target.name))
                home = repository_top(pointer.parent)
                cloned = pointer == target or home is None or pointer in tracked(home)
                if secret and cloned and target.is_relative_to(self._project.root.folder):
                    self._warn(file.path, disk.shown(target))
                    continue
            yield file

    def set_apart(self, paths: Collection[str]) -> tuple[list[str], list[str]]:
        """Those that git ignores, and those that lie outside the project."""
        root, real = self._project.root, self._project.disk.real_paths()
        targets = {path: Path(real(path)) for path in paths}
        outside = [path for path in paths if not targets[path].is_relative_to(root.top or root.folder)]
        private = _ignored(targets[path] for path in targets.keys() - outside)
        return [path for path in paths if targets[path] in private], outside

    def _pointer(self, file: MemoryFile, real: str) -> Path | None:
        """The link or settings file that leads to it; itself, if an agent's file or settings name it."""
        folder, full = self._project.root.folder, Path(self._project.disk.full(file.path))
        if file.role in IMPORTED.values() or file.role.endswith("-named"):
            return Path(real)
        if real != str(full):
            links = (step for step in (*reversed(full.parents), full) if step.is_symlink())
            return next(links, None)
        named = (folder / os.path.normpath(path) for path in self._project.settings.project_paths)
        return folder / PROJECT_FILE if any(map(full.is_relative_to, named)) else None

    def _warn(self, path: str, target: str) -> None:
        leads = f"{path} leads to {target}" if path != target else f"the project points to {target}"
        warning = f"{leads}, which git does not track, so it is not sent; `memdesk trust {target}` allows it"
        if warning not in self._project.warnings:
            self._project.warnings.append(warning)


def _tracked(top: Path) -> set[Path]:
    return {top / name for name in os.fsdecode(git(top, "ls-files", "-z")).split("\0")}


def _ignored(paths: Iterable[Path]) -> set[Path]:
    """Each is asked of its own repository. If git refuses, all of them count."""
    by_top: dict[Path, list[str]] = {}
    top_of = cache(repository_top)
    for path in paths:
        if top := top_of(path.parent):
            by_top.setdefault(top, []).append(path.relative_to(top).as_posix())
    found = set()
    for top, names in by_top.items():
        try:
            private = ignored(top, names) | {name for name in names if name.startswith(".git/")}
        except Refused:
            private = set(names)
        found |= {top / name for name in private}
    return found
