"""Completing the instruction files that the formats claimed: symlinks, imports, and what git ignores."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memdesk.core.agents.finding import found_by, replacement
from memdesk.core.errors import Refused
from memdesk.core.formats.base import Tree
from memdesk.core.formats.declaring import Agent
from memdesk.core.formats.imports import Outcome, follow
from memdesk.core.formats.instructions import IMPORTED
from memdesk.core.formats.layouts import BY_ID, IMPORTS
from memdesk.core.formats.matching import best_fit
from memdesk.core.formats.registry import traits
from memdesk.core.memory import MemoryFile, is_markdown, is_outside
from memdesk.store.files.agent_settings import AgentSettings
from memdesk.store.files.checkout import Checkouts
from memdesk.store.files.disk import Disk
from memdesk.store.files.git import ignored
from memdesk.store.files.trust import Trust


@dataclass
class Reach:
    """The disk as an import sees it. `own` are the user's own files, which may import anything."""

    _disk: Disk
    _trust: Trust
    _own: frozenset[str]
    _checkouts: Checkouts

    def text(self, path: str) -> str | None:
        return self._disk.readable_text(path)

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self._disk.full(path))

    def exists(self, path: str) -> bool:
        return self._disk.exists(path)

    def is_left_out(self, path: str) -> bool:
        return self._checkouts.leave_out(self._disk.path(path))

    def absolute(self, path: str) -> str:
        return self._disk.full(path)

    def real(self, path: str) -> str:
        return self._disk.unlinked(path)

    def locate(self, written: str, folder: str) -> str:
        return self._disk.shown(os.path.join(folder, os.path.expanduser(written)))

    def may_import(self, path: str, origin: str) -> bool:
        return origin in self._own or self._trust.allows(Path(self._disk.real(path)))


def reach(disk: Disk, trust: Trust, files: list[MemoryFile], checkouts: Checkouts) -> Reach:
    own = (file.path for file in files if traits(file).users_own and not traits(file).kind)
    return Reach(disk, trust, frozenset(disk.unlinked(path) for path in own), checkouts)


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


def named_in_settings(reach: Reach, settings: AgentSettings, tree: Tree) -> Iterator[MemoryFile]:
    """The Markdown files that an agent loads only because its settings name them."""
    paths = [*tree.claimed, *(path for folder in tree.folders for path in tree.inside(folder))]
    for agent in BY_ID.values():
        rows = [row for row in settings.layouts(agent) if row.setting]
        for found in found_by(rows, paths, reach, settings.homes) if rows else ():
            if is_markdown(os.path.basename(found.path)):
                yield MemoryFile(found.path, found.layout.role, found.top)


def imported(
    reach: Reach, settings: AgentSettings, files: list[MemoryFile]
) -> tuple[list[MemoryFile], list[str]]:
    """The Markdown files that these import, and the imports that wait for trust."""
    found, untrusted = [], []
    standing = {file.path: file for file in files if not traits(file).kind}
    for id, syntax in IMPORTS.items():
        agent, seen = BY_ID[id], set[str]()
        in_use = any(map(reach.exists, agent.signs))
        for path, file in standing.items():
            own = traits(file).agent == id
            if not (own or (in_use and _also_reads(reach, settings, agent, path))):
                continue
            for step in follow(reach, syntax, path, file.home, seen):
                if step.outcome is Outcome.UNTRUSTED:
                    untrusted.append(step.path)
                elif step.outcome is Outcome.LOADED and is_markdown(os.path.basename(step.path)):
                    found.append(MemoryFile(reach.real(step.path), IMPORTED[id], file.home))
    return found, untrusted


def _also_reads(reach: Reach, settings: AgentSettings, agent: Agent, path: str) -> bool:
    found = best_fit(settings.layouts(agent), path, settings.homes)
    return bool(found and not replacement(found, agent, reach, settings.homes))
