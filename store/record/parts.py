"""How the parts of `record/` are built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.index.parts import IndexParts
from memdesk.store.lazy import part

if TYPE_CHECKING:
    from memdesk.store.record.aliases import Aliases
    from memdesk.store.record.dismissals import Dismissals
    from memdesk.store.record.durable import Durable
    from memdesk.store.record.former_roots import FormerRoots
    from memdesk.store.record.ledger import Ledger
    from memdesk.store.record.lock import Lock
    from memdesk.store.record.marks import Marks
    from memdesk.store.record.saving import Saver
    from memdesk.store.record.shared_cache import SharedCache
    from memdesk.store.record.shared_folder import SharedFolder
    from memdesk.store.record.team import Team
    from memdesk.store.record.versions import Versions


class RecordParts(IndexParts):
    @part
    def durable(self) -> Durable:
        from memdesk.store.record.durable import Durable

        return Durable(self.places, self.warnings)

    @part
    def lock(self) -> Lock:
        from memdesk.store.record.lock import write_lock

        return write_lock(self.places)

    @part
    def marks(self) -> Marks:
        from memdesk.store.record.marks import Marks

        return Marks(self.project, self.durable, lambda: self.shared_cache)

    @part
    def dismissals(self) -> Dismissals:
        from memdesk.store.record.dismissals import Dismissals

        return Dismissals(self.project, self.marks)

    @part
    def aliases(self) -> Aliases:
        from memdesk.store.record.aliases import Aliases

        return Aliases(self.durable)

    @part
    def versions(self) -> Versions:
        from memdesk.store.record.versions import Versions

        return Versions(self.project, self.durable, self.aliases)

    @part
    def saver(self) -> Saver:
        from memdesk.store.record.saving import Saver

        return Saver(self.project, self.durable, self.versions)

    @part
    def shared_folder(self) -> SharedFolder:
        from memdesk.store.record.shared_folder import SharedFolder

        return SharedFolder(self.project, self.durable, lambda subjects: self.shared_cache.named(subjects))

    @part
    def shared_cache(self) -> SharedCache:
        from memdesk.store.record.shared_cache import SharedCache

        return SharedCache(self.project, self.index, self.jobs, self.own_ledger, self.shared_folder)

    @part
    def team(self) -> Team:
        from memdesk.store.record.team import Team

        return Team(self.shared_folder)

    @part
    def own_ledger(self) -> Ledger:
        from memdesk.store.record.ledger import Ledger

        return Ledger(self.durable, self.root)

    @part
    def ledger(self) -> Ledger:
        from memdesk.store.record.shared_cache import MergedLedger

        return MergedLedger(self.shared_cache, self.root)

    @part
    def former_roots(self) -> FormerRoots:
        from memdesk.store.record.former_roots import FormerRoots

        return FormerRoots(self.project, self.durable)
