"""The files in which pairs stand, read once for each state that the index has seen."""

from dataclasses import dataclass
from functools import lru_cache

from memdesk.core.conflicts.placing import Page
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index


@dataclass
class Pages:
    _project: Project
    _index: Index

    def __post_init__(self) -> None:
        self._cached = lru_cache(maxsize=256)(lambda path, _digest: self.fresh(path))

    def of(self, path: str) -> Page:
        return self._cached(path, self._index.value("SELECT digest FROM files WHERE path = ?", path))

    def fresh(self, path: str) -> Page:
        return Page(self._project.disk.readable_text(path) or "")
