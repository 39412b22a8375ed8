"""How the parts of `writing/` are built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.lazy import part
from memdesk.store.record.parts import RecordParts

if TYPE_CHECKING:
    from memdesk.store.writing.displaced import Displaced
    from memdesk.store.writing.journal import Journal
    from memdesk.store.writing.markers import Markers
    from memdesk.store.writing.operations import Operations
    from memdesk.store.writing.recorder import Recorder
    from memdesk.store.writing.relocation import Relocation
    from memdesk.store.writing.routing import Routing
    from memdesk.store.writing.transfer import Transfer
    from memdesk.store.writing.writer import Writer


class WritingParts(RecordParts):
    @part
    def operations(self) -> Operations:
        from memdesk.store.writing.operations import Operations

        return Operations(self.project, self.durable)

    @part
    def displaced(self) -> Displaced:
        from memdesk.store.writing.displaced import Displaced

        return Displaced(self.project)

    @part
    def writer(self) -> Writer:
        from memdesk.store.writing.writer import Writer

        return Writer(
            self.project,
            self.durable,
            self.jobs,
            self.lock,
            self.marks,
            self.aliases,
            self.operations,
            self.displaced,
            lambda: self.recorder,
            lambda: self.routing,
            lambda: self.relocation,
        )

    @part
    def journal(self) -> Journal:
        from memdesk.store.writing.journal import Journal

        return Journal(
            self.project, self.durable, self.versions, self.operations, self.recorder, self.routing
        )

    @part
    def routing(self) -> Routing:
        from memdesk.store.writing.routing import Routing

        return Routing(self.project, self.marks, self.own_ledger, self.shared_folder, self.team)

    @part
    def markers(self) -> Markers:
        from memdesk.store.writing.markers import Markers

        return Markers(
            self.project,
            self.durable,
            self.lock,
            self.marks,
            self.operations,
            self.displaced,
            self.writer,
            self.journal,
            self.own_ledger,
            self.shared_folder,
            self.shared_cache,
        )

    @part
    def recorder(self) -> Recorder:
        from memdesk.store.writing.recorder import Recorder

        return Recorder(self.project, self.ledger, self.own_ledger)

    @part
    def transfer(self) -> Transfer:
        from memdesk.store.writing.transfer import Transfer

        return Transfer(self.project, self.lock, self.journal, self.ledger, self.own_ledger, self.recorder)

    @part
    def relocation(self) -> Relocation:
        from memdesk.store.writing.relocation import Relocation

        return Relocation(self.project, self.durable, self.former_roots, self.own_ledger, self.transfer)
