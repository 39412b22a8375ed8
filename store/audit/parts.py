"""How the parts of `audit/` are built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.chats.parts import ChatParts
from memdesk.store.lazy import part

if TYPE_CHECKING:
    from memdesk.store.audit.audit import Audit, Kinds
    from memdesk.store.audit.audited import Audited
    from memdesk.store.audit.checked import CheckedClaims
    from memdesk.store.audit.contradictions import Contradictions
    from memdesk.store.audit.privacy import Privacy
    from memdesk.store.audit.sources import AuditSources
    from memdesk.store.chats.audit import ChatAudit


class AuditParts(ChatParts):
    @part
    def audited(self) -> Audited:
        from memdesk.store.audit.audited import Audited

        return Audited(self.project, self.durable, self.index, self.pages)

    @part
    def privacy(self) -> Privacy:
        from memdesk.store.audit.privacy import Privacy
        from memdesk.store.files.trust import Trust

        return Privacy(self.project, Trust(self.root, self.preferences))

    @part
    def audit_sources(self) -> AuditSources:
        from memdesk.store.audit.sources import AuditSources

        return AuditSources(self.project, self.durable, self.index, self.contexts, self.privacy)

    @part
    def contradictions(self) -> Contradictions:
        from memdesk.store.audit.contradictions import Contradictions

        return Contradictions(self.durable, self.pages, self.audit_sources, self.audited)

    @part
    def checked(self) -> CheckedClaims:
        from memdesk.store.audit.checked import CheckedClaims

        return CheckedClaims(
            self.project, self.index, self.marks, self.pages, lambda: self.writer, lambda: self.privacy
        )

    @part
    def chat_audit(self) -> ChatAudit:
        from memdesk.core.packets import Scope
        from memdesk.store.chats.audit import ChatAudit

        parts = self.project, self.index, self.chats, self.learning
        return ChatAudit(*parts, lambda: self.audit_sources.within(Scope()))

    def packet_kinds(self) -> Kinds:
        """By name. A folder above this one adds its own kinds by extending this."""
        return {"contradictions": lambda: self.contradictions, "chats": lambda: self.chat_audit}

    @part
    def audit(self) -> Audit:
        from memdesk.store.audit.audit import Audit

        return Audit(self.index, self.audit_sources, self.privacy, self.packet_kinds())
