"""How the parts of `conflicts/` are built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.audit.parts import AuditParts
from memdesk.store.lazy import part

if TYPE_CHECKING:
    from memdesk.store.conflicts.index_lines import IndexLines
    from memdesk.store.conflicts.pairs import Conflicts
    from memdesk.store.conflicts.queue import Queue


class ConflictParts(AuditParts):
    @part
    def index_lines(self) -> IndexLines:
        from memdesk.store.conflicts.index_lines import IndexLines

        return IndexLines(self.project, self.index, self.pages, self.claims, self.evidence)

    @part
    def queue(self) -> Queue:
        from memdesk.store.conflicts.queue import Queue

        return Queue(
            self.index,
            self.pages,
            self.jobs,
            self.marks,
            self.dismissals,
            self.memories,
            self.claims,
            self.audited,
            self.index_lines,
        )

    @part
    def conflicts(self) -> Conflicts:
        from memdesk.store.conflicts.pairs import Conflicts

        return Conflicts(
            self.project,
            self.index,
            self.jobs,
            self.memories,
            self.staging,
            self.timeline,
            self.claims,
            self.queue,
            self.pages,
            self.evidence,
        )
