"""Completing the instruction files that the formats claimed: symlinks, imports, and what git ignores."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memdesk.core.errors import Refused
from memdesk.core.formats.imports import Outcome, follow
from memdesk.core.formats.instructions import IMPORTED
from memdesk.core.formats.layouts import BY_ROLE, IMPORTS
from memdesk.core.formats.registry import traits
from memdesk.core.memory import MemoryFile, is_markdown, is_outside
from memdesk.store.files.disk import Disk
from memdesk.store.files.git import ignored
from memdesk.store.files.trust import Trust


@dataclass
class Reach:
    """The disk as an import sees it. `own` are the user's own files, which may import anything."""

    _disk: Disk
    _trust: Trust
    _own: frozenset[str]

    def text(self, path: str) -> str | None:
        return self._disk.readable_text(path)

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self._disk.full(path))

    def exists(self, path: str) -> bool:
        return self._disk.exists(path)

    def real(self, path: str) -> str:
        return self._disk.shown(self._disk.real(path))

    def locate(self, written: str, folder: str) -> str:
        return self._disk.shown(os.path.join(folder, os.path.expanduser(written)))

    def may_import(self, path: str, origin: str) -> bool:
        return origin in self._own or self._trust.allows(Path(self._disk.real(path)))


def reach(disk: Disk, trust: Trust, files: list[MemoryFile]) -> Reach:
    own = (file.path for file in files if is_users_own(file))
    return Reach(disk, trust, frozenset(disk.shown(disk.real(path)) for path in own))


def is_users_own(file: MemoryFile) -> bool:
    return traits(file).instructions and file.role in BY_ROLE and bool(BY_ROLE[file.role].home)


def foreign(root: Path, files: list[MemoryFile], tops: set[str]) -> list[MemoryFile]:
    """Those of a repository's instruction files that lie in a nested repository or an ignored folder."""
    nested = {file.home for file in files if file.home and not is_outside(file.home)}
    others = {home for home in nested if any(f"{home}/".startswith(f"{top}/") for top in tops)}
    with suppress(Refused):  # without git's answer they are kept
        others |= ignored(root, nested - others, even_if_tracked=True)
    return [file for file in files if file.home in others]


def second_names(reach: Reach, files: list[MemoryFile]) -> list[MemoryFile]:
    """The symlinks among these by which an instruction file would be listed twice."""
    by_real: dict[str, list[MemoryFile]] = {}
    for file in files:
        by_real.setdefault(reach.real(file.path), []).append(file)
    return [
        file
        for real, names in by_real.items()
        if any(traits(name).instructions for name in names)
        for file in sorted(names, key=lambda name: (name.path != real, not traits(name).instructions, name))[
            1:
        ]
    ]


def imported(reach: Reach, files: list[MemoryFile]) -> tuple[list[MemoryFile], list[str]]:
    """The Markdown files that these import, and the imports that wait for trust."""
    found, untrusted = [], []
    seen: dict[str, set[str]] = {agent: set() for agent in IMPORTS}
    for file in files:
        if syntax := IMPORTS.get(agent := traits(file).agent):
            for step in follow(reach, syntax, file.path, file.home, seen[agent]):
                if step.outcome is Outcome.UNTRUSTED:
                    untrusted.append(step.path)
                elif step.outcome is Outcome.LOADED and is_markdown(os.path.basename(step.path)):
                    found.append(MemoryFile(reach.real(step.path), IMPORTED[agent], file.home))
    return found, untrusted
