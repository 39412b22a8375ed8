"""The front door: every part of the store, each built when it is first used. Any thread may use it.

Each folder's `parts.py` extends that of the folder below it, so a part can be given only what lies below.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.lazy import part
from memdesk.store.recall.parts import RecallParts

if TYPE_CHECKING:
    from memdesk.store.erasure.forget import Erasure
    from memdesk.store.scanner import Scanner


class Workspace(RecallParts):
    @part
    def scanner(self) -> Scanner:
        from memdesk.store.scanner import Scanner

        return Scanner(
            self.project,
            self.durable,
            self.index,
            self.discovery,
            self.jobs,
            self.saver,
            self.versions,
            self.writer,
            self.former_roots,
            lambda: self.markers,
        )

    @part
    def erasure(self) -> Erasure:
        from memdesk.store.erasure.forget import Erasure

        return Erasure(
            self.project,
            self.durable,
            self.index,
            self.scanner,
            self.lock,
            self.marks,
            self.versions,
            self.operations,
            self.displaced,
            self.writer,
            self.purges,
            self.markers,
            self.shared_cache,
            self.history,
            self.audited,
            self.forgotten,
        )

    def close(self) -> None:
        for name in ("durable", "index", "shared_cache"):
            if name in vars(self):
                vars(self)[name].close()
