"""How the parts of `timeline/` are built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.history.parts import HistoryParts
from memdesk.store.lazy import part

if TYPE_CHECKING:
    from memdesk.store.timeline.adoption import Adoption
    from memdesk.store.timeline.decisions import Decisions
    from memdesk.store.timeline.entries import Timeline
    from memdesk.store.timeline.file_history import FileHistory
    from memdesk.store.timeline.forks import Forks
    from memdesk.store.timeline.from_files import FromFiles
    from memdesk.store.timeline.outdated_entries import OutdatedEntries
    from memdesk.store.timeline.planner import Planner
    from memdesk.store.timeline.purges import Purges
    from memdesk.store.timeline.share import Sharing


class TimelineParts(HistoryParts):
    @part
    def sharing(self) -> Sharing:
        from memdesk.store.timeline.share import Sharing

        return Sharing(self.project, self.durable, self.own_ledger, self.shared_folder, self.team)

    @part
    def outdated_entries(self) -> OutdatedEntries:
        from memdesk.store.timeline.outdated_entries import OutdatedEntries

        return OutdatedEntries(self.index, self.ledger, self.decisions)

    @part
    def forks(self) -> Forks:
        from memdesk.store.timeline.forks import Forks

        return Forks(self.project, self.ledger, self.planner, self.timeline, self.team)

    @part
    def decisions(self) -> Decisions:
        from memdesk.store.timeline.decisions import Decisions

        return Decisions(
            self.project, self.index, self.jobs, self.ledger, self.sections, lambda: self.file_history
        )

    @part
    def file_history(self) -> FileHistory:
        from memdesk.store.timeline.file_history import FileHistory

        return FileHistory(self.project, self.git, self.tracked, self.committed)

    @part
    def from_files(self) -> FromFiles:
        from memdesk.store.timeline.from_files import FromFiles

        return FromFiles(self.index, self.jobs, self.ledger, self.decisions, self.file_history, self.evidence)

    @part
    def planner(self) -> Planner:
        from memdesk.store.timeline.planner import Planner

        return Planner(self.project, self.memories, self.ledger, self.decisions, self.history, self.routing)

    @part
    def timeline(self) -> Timeline:
        from memdesk.store.timeline.entries import Timeline

        return Timeline(
            self.project, self.ledger, self.decisions, self.planner, self.purges, lambda: self.from_files
        )

    @part
    def adoption(self) -> Adoption:
        from memdesk.store.timeline.adoption import Adoption

        return Adoption(
            self.project,
            self.index,
            self.ledger,
            self.decisions,
            self.planner,
            self.first_commits,
            self.from_files,
        )

    @part
    def purges(self) -> Purges:
        from memdesk.store.timeline.purges import Purges

        return Purges(
            self.project,
            self.durable,
            self.jobs,
            self.lock,
            self.journal,
            self.ledger,
            self.own_ledger,
            self.shared_folder,
            self.shared_cache,
            self.markers,
            self.decisions,
        )
