"""How the parts of `recall/` are built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.lazy import part
from memdesk.store.review.parts import ReviewParts

if TYPE_CHECKING:
    from memdesk.store.recall.about import Recall
    from memdesk.store.recall.deciding import Deciding
    from memdesk.store.recall.search import Search
    from memdesk.store.recall.tables import RecallTables


class RecallParts(ReviewParts):
    @part
    def search(self) -> Search:
        from memdesk.store.recall.search import Search

        return Search(self.memories, self.sections, self.ledger, lambda: self.doubts)

    @part
    def deciding(self) -> Deciding:
        from memdesk.store.recall.deciding import Deciding

        return Deciding(self.project, self.ledger, self.planner)

    @part
    def recall_tables(self) -> RecallTables:
        from memdesk.store.recall.tables import RecallTables

        return RecallTables(self.project, self.index, self.contexts, self.ledger, self.doubts)

    @part
    def recall(self) -> Recall:
        from memdesk.store.recall.about import Recall

        return Recall(self.project, self.index, self.durable, lambda: self.recall_tables)
