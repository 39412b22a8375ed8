"""How the parts of `review/` are built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.conflicts.parts import ConflictParts
from memdesk.store.lazy import part

if TYPE_CHECKING:
    from memdesk.store.audit.against_code import AgainstCode
    from memdesk.store.audit.audit import Kinds
    from memdesk.store.conflicts.subjects import Subjects
    from memdesk.store.review.asking import Asking
    from memdesk.store.review.baseline import Baseline
    from memdesk.store.review.check_inputs import CheckInputs
    from memdesk.store.review.checker import Checker
    from memdesk.store.review.doubts import Doubts
    from memdesk.store.review.drift import Drift
    from memdesk.store.review.figures import FigureJobs
    from memdesk.store.review.fixes import Fixes
    from memdesk.store.review.grouper import Grouper
    from memdesk.store.review.inbox import Inbox
    from memdesk.store.review.layer_review import LayerReview
    from memdesk.store.review.overview import Overview
    from memdesk.store.review.proposals import Proposals
    from memdesk.store.review.subject_causes import SubjectCauses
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

        return Drift(
            self.project,
            self.index,
            self.jobs,
            self.git,
            self.decay,
            self.evidence,
            lambda: self.ledger if self.project.shared_path.is_dir() else self.own_ledger,
        )

    @part
    def checker(self) -> Checker:
        from memdesk.store.review.checker import Checker

        return Checker(
            self.project,
            self.index,
            self.jobs,
            self.versions,
            self.git,
            self.decay,
            self.evidence,
            self.drift,
            self.contexts,
            lambda context: self.slimming.would_help(context),
            self,
        )

    @part
    def check_inputs(self) -> CheckInputs:
        from memdesk.store.review.check_inputs import CheckInputs

        return CheckInputs(
            self.project,
            self.index,
            self.durable,
            self.git,
            self.chats,
            self.former_roots,
            lambda: self.shared_folder,
        )

    @part
    def health(self) -> Health:
        from memdesk.store.review.worklist import Health

        return Health(
            self.project,
            self.index,
            self.jobs,
            self.dismissals,
            self.check_inputs,
            lambda: self.checker,
            lambda: self.memories,
            lambda: self.checked,
        )

    @part
    def subject_causes(self) -> SubjectCauses:
        from memdesk.store.review.subject_causes import SubjectCauses

        return SubjectCauses(
            self.project,
            self.index,
            self.durable,
            self.marks,
            self.dismissals,
            self.evidence,
            self.checked,
            self.drift,
            self.health,
            lambda: self.subjects,
        )

    @part
    def subjects(self) -> Subjects:
        from memdesk.store.conflicts.subjects import Subjects

        return Subjects(
            self.project,
            self.index,
            self.pages,
            self.claims,
            self.conflicts,
            self.contexts,
            self.staging,
            self.timeline,
            self.subject_causes,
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
    def overview(self) -> Overview:
        from memdesk.store.review.overview import Overview

        return Overview(self.index)

    @part
    def inbox(self) -> Inbox:
        from memdesk.store.review.inbox import Inbox

        return Inbox(
            self.jobs,
            self.overview,
            self.check_inputs,
            self.health,
            lambda: self.checker,
            lambda: self.grouper,
            lambda: self.fixes,
        )

    @part
    def grouper(self) -> Grouper:
        from memdesk.store.review.grouper import Grouper

        return Grouper(self.contexts, self.note_use, self.subject_causes)

    @part
    def figure_jobs(self) -> FigureJobs:
        from memdesk.store.review.figures import FigureJobs

        return FigureJobs(
            self.jobs, self.overview, self.contexts, self.audit, self.changes, self.periods, self.evidence
        )

    @part
    def against_code(self) -> AgainstCode:
        from memdesk.store.audit.against_code import AgainstCode
        from memdesk.store.review.asking import open_doubts

        parts = self.project, self.index, self.audit_sources, self.checked
        return AgainstCode(*parts, lambda: open_doubts(self.health.all()))

    @part
    def asking(self) -> Asking:
        from memdesk.store.review.asking import Asking

        parts = self.project, self.index, self.audit_sources, self.checked
        return Asking(*parts, list, lambda: self.proposals, self.writer)

    def packet_kinds(self) -> Kinds:
        return {**super().packet_kinds(), "code": lambda: self.against_code, "ask": lambda: self.asking}
