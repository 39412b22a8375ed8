"""How the parts of `chats/` are built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.agents.parts import AgentParts
from memdesk.store.lazy import part

if TYPE_CHECKING:
    from memdesk.store.chats.staging import Staging
    from memdesk.store.chats.why import Why


class ChatParts(AgentParts):
    @part
    def staging(self) -> Staging:
        from memdesk.store.chats.staging import Staging

        return Staging(
            self.project, self.index, self.marks, self.memories, self.destinations, self.claims, self.contexts
        )

    @part
    def why(self) -> Why:
        from memdesk.store.chats.why import Why

        return Why(
            self.project,
            self.index,
            self.git,
            self.evidence,
            self.memories,
            self.sections,
            self.sources,
            self.logs,
        )
