"""How the parts of `audit/` are built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.chats.parts import ChatParts
from memdesk.store.lazy import part

if TYPE_CHECKING:
    from memdesk.store.audit.audit import Audit
    from memdesk.store.audit.audited import Audited


class AuditParts(ChatParts):
    @part
    def audited(self) -> Audited:
        from memdesk.store.audit.audited import Audited

        return Audited(self.project, self.index, self.marks, self.pages)

    @part
    def audit(self) -> Audit:
        from memdesk.store.audit.audit import Audit

        return Audit(self.project, self.durable, self.index, self.contexts, self.pages, self.audited)
