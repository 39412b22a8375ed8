"""How the parts of `history/` are built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.lazy import part
from memdesk.store.memories.parts import MemoryParts

if TYPE_CHECKING:
    from memdesk.store.history.changes import Changes
    from memdesk.store.history.committed import Committed
    from memdesk.store.history.entry_changes import EntryChanges
    from memdesk.store.history.forgotten import Forgotten
    from memdesk.store.history.periods import Periods
    from memdesk.store.history.revisions import History


class HistoryParts(MemoryParts):
    @part
    def forgotten(self) -> Forgotten:
        from memdesk.store.history.forgotten import Forgotten

        return Forgotten(self.project, self.durable)

    @part
    def committed(self) -> Committed:
        from memdesk.store.history.committed import Committed

        return Committed(self.project, self.git, self.tracked, self.forgotten)

    @part
    def entry_changes(self) -> EntryChanges:
        from memdesk.store.history.entry_changes import EntryChanges

        return EntryChanges(self.project, self.durable, self.ledger, self.team)

    @part
    def periods(self) -> Periods:
        from memdesk.store.history.periods import Periods

        return Periods(
            self.project,
            self.index,
            self.git,
            self.tracked,
            self.scans,
            self.committed,
            self.evidence,
            self.history,
        )

    @part
    def history(self) -> History:
        from memdesk.store.history.revisions import History

        return History(
            self.project,
            self.durable,
            self.index,
            self.aliases,
            self.versions,
            self.memories,
            self.sections,
            self.committed,
        )

    @part
    def changes(self) -> Changes:
        from memdesk.store.history.changes import Changes

        return Changes(self.project, self.durable, self.index, self.versions, self.history)
