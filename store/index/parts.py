"""How the parts of `index/` are built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.files.parts import FileParts
from memdesk.store.lazy import part

if TYPE_CHECKING:
    from memdesk.store.index.jobs import JobRunner
    from memdesk.store.index.pages import Pages
    from memdesk.store.index.tables import Index
    from memdesk.store.index.watcher import Watcher


class IndexParts(FileParts):
    @part
    def index(self) -> Index:
        from memdesk.store.index.tables import open_index

        return open_index(self.project)

    @part
    def watcher(self) -> Watcher:
        from memdesk.store.index.watcher import Watcher

        return Watcher(self.project, self.index, self.discovery)

    @part
    def jobs(self) -> JobRunner:
        from memdesk.store.index.jobs import JobRunner

        return JobRunner(self.index)

    @part
    def pages(self) -> Pages:
        from memdesk.store.index.pages import Pages

        return Pages(self.project, self.index)
