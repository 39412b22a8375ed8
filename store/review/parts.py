"""How the parts of `review/` are built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.conflicts.parts import ConflictParts
from memdesk.store.lazy import part

if TYPE_CHECKING:
    from memdesk.store.review.baseline import Baseline
    from memdesk.store.review.checker import Checker
    from memdesk.store.review.doubts import Doubts
    from memdesk.store.review.drift import Drift
    from memdesk.store.review.fixes import Fixes
    from memdesk.store.review.layer_review import LayerReview
    from memdesk.store.review.proposals import Proposals
    from memdesk.store.review.summaries import Summaries
    from memdesk.store.review.summing import Summing
    from memdesk.store.review.worklist import Health


class ReviewParts(ConflictParts):
    @part
    def proposals(self) -> Proposals:
        from memdesk.store.review.proposals import Proposals

        return Proposals(self.project, self.index, self.marks, self.memories, self.fixes)

    @part
    def doubts(self) -> Doubts:
        from memdesk.store.review.doubts import Doubts

        return Doubts(self.index, self.pages, self.memories, self.health)

    @part
    def drift(self) -> Drift:
        from memdesk.store.review.drift import Drift

        return Drift(self.project, self.index, self.jobs, self.git, self.decay, self.evidence)

    @part
    def checker(self) -> Checker:
        from memdesk.store.review.checker import Checker

        return Checker(self.project, self.index, self.versions, self.git, self.decay, self.contexts, self)

    @part
    def health(self) -> Health:
        from memdesk.store.review.worklist import Health

        return Health(
            self.project,
            self.index,
            self.jobs,
            self.dismissals,
            self.memories,
            self.decay,
            self.evidence,
            self.drift,
            lambda: self.checker,
        )

    @part
    def baseline(self) -> Baseline:
        from memdesk.store.review.baseline import Baseline

        return Baseline(self.project, self.git)

    @part
    def fixes(self) -> Fixes:
        from memdesk.store.review.fixes import Fixes

        return Fixes(self.project, self.index, self.memories, self.decay, self.health, self)

    @part
    def layer_review(self) -> LayerReview:
        from memdesk.store.review.layer_review import LayerReview

        return LayerReview(self.project, self.index, self.jobs, self.journal, self.decay, self.health)

    @part
    def summaries(self) -> Summaries:
        from memdesk.store.review.summaries import Summaries

        return Summaries(self.index)

    @part
    def summing(self) -> Summing:
        from memdesk.store.review.summing import Summing

        return Summing(
            self.jobs,
            self.summaries,
            self.contexts,
            self.audit,
            self.staging,
            self.proposals,
            self.decay,
            self.timeline,
            self.forks,
            self.changes,
            self.periods,
            self.evidence,
            self.health,
            self.drift,
            self.conflicts,
        )
