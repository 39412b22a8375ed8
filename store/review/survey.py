"""Gathers what the checks need, from the index and the disk."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from memdesk.core.errors import Unreadable
from memdesk.core.formats import roles
from memdesk.core.formats.mentions import link_name, names_of, path_names, typed_names
from memdesk.core.health.survey import Survey, manifest_path
from memdesk.core.memory import CANDIDATE, FACT, NOTE, RECORD, MemoryFile, Problem, is_markdown, stem
from memdesk.core.moment import today
from memdesk.core.text import digest
from memdesk.store.files.checkout import Checkouts
from memdesk.store.files.project import Project
from memdesk.store.files.walk import SKIPPED
from memdesk.store.git.times import REPOSITORIES
from memdesk.store.index.codec import decode_outline
from memdesk.store.index.tables import Index
from memdesk.store.memories.decay import Decay

_NO_OUTLINE = (roles.SESSION, roles.INDEXED_NOTE, roles.VAULT_NOTE, roles.RECORD)


@dataclass
class Surveyor:
    """Serves one round of checks. What is slow to find out is found once, and only if a check asks."""

    _project: Project
    _index: Index
    _decay: Decay
    _former_paths: Callable[[], Iterable[str]] = tuple

    def signatures(self) -> dict[str, str]:
        """By folder, a digest of all that its findings depend on, other folders aside."""
        qualified = self._index.value("SELECT group_concat(id) FROM memories WHERE id != name")
        now, days = self._project.now(), self._project.settings.stale_days
        common = f"{today(now)} {days} {self._project.settings.exclude} {qualified}"
        manifests = {
            file.home: self.text(manifest_path(file.path)) for file in self._index.files(roles.CONTINUITY)
        }
        return {
            home: digest(f"{own} {common} {self._index.state(REPOSITORIES)} {manifests.get(home)}")
            for home, own in self._decay.signatures().items()
        }

    def survey(self, home: str) -> "tuple[Survey, FolderSurroundings]":
        index = self._index
        memories = index.memories(
            "format != ? AND path IN (SELECT path FROM files WHERE home = ?)", CANDIDATE, home
        )
        files = index.rows(
            "SELECT path, role, outline FROM files WHERE home = ? AND role NOT IN (?, ?, ?, ?)",
            home,
            *_NO_OUTLINE,
        )
        problems = index.rows(
            "SELECT problems.*, role FROM problems JOIN files USING (path) WHERE home = ?", home
        )
        surroundings = FolderSurroundings(self._project, self, home)
        return Survey(
            home,
            sorted(memories, key=lambda memory: (memory.path, memory.start)),
            {MemoryFile(path, role, home): decode_outline(outline) for path, role, outline in files},
            [(Problem(*row[:4]), row[4]) for row in problems],
            self._decay.usage(home),
            self._project.now(),
            self._project.zone,
            self._project.settings.stale_days,
            surroundings,
        ), surroundings

    def text(self, path: str) -> str | None:
        try:
            return self._project.disk.text(path)
        except Unreadable:
            return ""

    @cached_property
    def checkouts(self) -> Checkouts:
        return Checkouts()

    @cached_property
    def former_names(self) -> set[str]:
        paths = (path for path in self._former_paths() if is_markdown(path.rpartition("/")[2]))
        return {name for path in paths for name in (*path_names(path), *typed_names(stem(path)))}

    @cached_property
    def file_names(self) -> set[str]:
        return {path.rpartition("/")[2] for path in self._index.column("SELECT path FROM files")}

    @cached_property
    def names(self) -> set[str]:
        memories = self._index.memories("format IN (?, ?, ?)", NOTE, RECORD, FACT)
        return {name for memory in memories for name in names_of(memory)}


class FolderSurroundings:
    """A folder's surroundings. `consulted` says that its findings depend on more than its own files."""

    def __init__(self, project: Project, surveyor: Surveyor, home: str) -> None:
        self._project, self._surveyor, self._home = project, surveyor, home
        self.consulted = False

    def exists(self, path: str) -> bool:
        self.consulted = True
        disk = self._project.disk
        return disk.exists(path) or self._surveyor.checkouts.leave_out(disk.path(path))

    def text(self, path: str) -> str | None:
        return self._surveyor.text(path)

    def knows(self, name: str) -> bool:
        self.consulted = True
        return name in self._files or name in self._surveyor.names

    def holds(self, name: str) -> bool:
        self.consulted = True
        return name in self._surveyor.file_names

    def knew(self, name: str) -> bool:
        self.consulted = True
        return name in self._surveyor.former_names

    @cached_property
    def _files(self) -> set[str]:
        """A vault's links name pictures and other attachments too."""
        disk, names = self._project.disk, set[str]()
        for folder, folders, files in os.walk(disk.path(self._home)):
            folders[:] = [name for name in folders if name not in SKIPPED]
            shown = disk.shown(folder)
            names.update(name for file in files for name in path_names(f"{shown}/{file}"))
        left_out = self._surveyor.checkouts.names_left_out(disk.path(self._home))
        names.update(name for path in left_out for name in path_names(disk.shown(path)))
        return names | {link_name(file) for file in disk.names("")}
