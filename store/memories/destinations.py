"""Choosing where a new memory or candidate goes."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from memdesk.core.errors import Coded, Refused
from memdesk.core.formats import roles
from memdesk.core.formats.base import join
from memdesk.core.formats.index_lines import INDEX_NAME
from memdesk.core.formats.registry import roles_with, traits
from memdesk.core.formats.staging import NAME as STAGING_NAME
from memdesk.core.memory import NOTE, MemoryFile, is_outside
from memdesk.core.staging import CORRECTION
from memdesk.store.files.claude import config_folder
from memdesk.store.files.discovery import Discovery
from memdesk.store.files.git import GitError, ignored
from memdesk.store.files.project import Project
from memdesk.store.files.root import repository_top
from memdesk.store.index.tables import Index

_BY_NAME = {INDEX_NAME: roles.INDEX, "memory.md": roles.PROMOTED, "rules.md": roles.PROMOTED}


@dataclass
class Destinations:
    """A place for notes is a MemoryFile whose path is their folder."""

    _project: Project
    _index: Index
    _discovery: Discovery

    def for_memories(self) -> list[MemoryFile]:
        """Each layout's place, in the order of the formats."""
        sql = "SELECT min(path), role, home FROM files WHERE role = ? GROUP BY home ORDER BY 1"
        files = (MemoryFile(*row) for role in roles_with("place") for row in self._index.rows(sql, role))
        places = list(dict.fromkeys(place(file) for file in files if (place := traits(file).place)))
        fed = (self._fed(place.home, places) if place.role == roles.PROMOTED else place for place in places)
        return list(dict.fromkeys(fed))

    def beside(self, queue: MemoryFile, type: str) -> MemoryFile:
        """The memory in a queue's own folder that takes candidates of this type."""
        place = self._fed(queue.home, self.for_memories())
        is_rule = place.role == roles.PROMOTED and type == CORRECTION
        return place._replace(path=join(place.home, "rules.md")) if is_rule else place

    def _fed(self, home: str, places: Sequence[MemoryFile]) -> MemoryFile:
        """A queue feeds the memory beside it. Claude Code loads only notes, even before it has any."""
        folder, notes = self._project.disk.path(home), MemoryFile(home or ".", roles.INDEXED_NOTE, home)
        if listed := [place for place in places if place.role in roles.INDEX_OF and place.home == home]:
            return listed[0]
        if folder == self._discovery.claude_folder() or folder.is_relative_to(config_folder()):
            return notes
        layers = (place for place in places if (place.role, place.home) == (roles.CONTINUITY, home))
        return next(layers, MemoryFile(join(home, "memory.md"), roles.PROMOTED, home))

    def for_candidates(self) -> list[MemoryFile]:
        """The queues there are, the default first; failing that, a new one that git does not take."""
        claude, ours = self.claude_home(), self._index.files(roles.STAGING)
        if self._project.root.everywhere:
            ours = [q for q in ours if not is_outside(q.path) or q.home == claude or self.is_private(q)]
        ours.sort(key=lambda queue: (is_outside(queue.path), queue.path.count("/"), queue.path))
        others = [queue for queue in self._index.files(roles.STAGING) if queue not in ours]
        return [*(ours or [self._new_queue(claude)]), *others]

    def _new_queue(self, claude: str | None) -> MemoryFile:
        noted = [place for place in self.for_memories() if place.role in roles.INDEX_OF]
        homes = [file.home for file in noted or self._index.files(roles.CONTINUITY)]
        if self._project.root.named and not (claude or self._index.files()):
            homes = [""]
        for queue in map(_queue, [*(homes if len(homes) == 1 else ()), *([claude] if claude else ())]):
            if not (self.git_takes(queue.path) or self._index.file(queue.path)):
                return queue
        return self.private_queue()

    def queue_for_lessons(self) -> MemoryFile:
        """No new one inside the project, which may come under git later."""
        queue = self.queue(None)
        is_new = not self._project.disk.exists(queue.path)
        return self.private_queue() if is_new and not is_outside(queue.path) else queue

    def private_queue(self) -> MemoryFile:
        return _queue(self._project.disk.shown(self._project.private_queue))

    def is_private(self, queue: MemoryFile) -> bool:
        return queue.home == self.private_queue().home

    def git_takes(self, path: str) -> bool:
        """Whether `git add` would take the file, which need not exist. In doubt it would."""
        real = Path(self._project.disk.real(path))
        top = repository_top(real.parent)
        try:
            return top is not None and not ignored(top, [real.relative_to(top).as_posix()])
        except GitError:
            return True

    def memory(self, into: str | Path | None) -> MemoryFile:
        places = self.for_memories()
        if into is None:
            claude = self.claude_home()
            fallback = MemoryFile(claude, roles.INDEXED_NOTE, claude) if claude else None
            usual = [place for place in places if not traits(place).last_resort]
            return self._only(usual if usual or fallback else places, fallback)
        path = self._shown(into)
        folder, name = posixpath.split(path)
        if named := [p for p in places if path == p.path] or [p for p in places if path == p.home]:
            return min(named, key=lambda place: place.role not in roles.INDEX_OF)
        if (file := self._index.file(path)) and traits(file).adds not in ("", NOTE):
            return file
        if name == INDEX_NAME or (name in _BY_NAME and self._index.file(join(folder, STAGING_NAME))):
            return MemoryFile(path, _BY_NAME[name], folder)
        if name.lower().endswith(".md") or self._project.disk.path(path).is_file():
            raise Refused(f"{path} cannot take a new memory; name a folder, or one of: {_listed(places)}")
        return MemoryFile(path or ".", roles.INDEXED_NOTE, path)

    def queue(self, into: str | Path | None) -> MemoryFile:
        if into is None:
            return self.for_candidates()[0]
        path = self._shown(into)
        folder, name = posixpath.split(path)
        if name != STAGING_NAME and name.lower().endswith(".md"):
            raise Refused(f"{path} cannot take a candidate; name a {STAGING_NAME} or its folder")
        return _queue(folder if name == STAGING_NAME else path)

    def claude_home(self) -> str | None:
        folder = self._discovery.claude_folder()
        return self._project.disk.shown(folder) if folder and folder.parent.is_dir() else None

    def _only(self, places: Sequence[MemoryFile], fallback: MemoryFile | None) -> MemoryFile:
        if chosen := places[0] if len(places) == 1 else fallback:
            return chosen
        choices = f"one of: {_listed(places)}" if places else "a folder"
        raise Refused(Coded(f"say where it goes with --into and {choices}", f"it needs {choices} to go into"))

    def _shown(self, into: str | Path) -> str:
        """Relative to the root, as listings give paths, unless it exists only from the current folder."""
        disk, given = self._project.disk, Path(into).expanduser()
        from_root = disk.path(str(given))
        full = given.absolute() if given.exists() and not from_root.exists() else from_root
        real = full.parent.resolve() / full.name if full.suffix == ".md" else full.resolve()
        if self._index.file(disk.shown(full)):
            return disk.shown(full)
        future = self._discovery.claude_folder(), self._project.private_queue
        for folder in filter(None, [*self._discovery.folders(), *future]):
            if real.is_relative_to(folder.resolve()):
                return disk.shown(folder / real.relative_to(folder.resolve()))
        raise Refused(f"{into} lies outside what is open; open it with --root")


def _queue(home: str) -> MemoryFile:
    return MemoryFile(join(home, STAGING_NAME), roles.STAGING, home)


def _listed(places: Sequence[MemoryFile]) -> str:
    return ", ".join(place.path for place in places)
