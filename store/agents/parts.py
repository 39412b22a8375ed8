"""How the parts of `agents/` are built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.lazy import part
from memdesk.store.timeline.parts import TimelineParts

if TYPE_CHECKING:
    from memdesk.store.agents.contexts import Contexts
    from memdesk.store.agents.moving import Moving
    from memdesk.store.agents.slimming import Slimming


class AgentParts(TimelineParts):
    @part
    def contexts(self) -> Contexts:
        from memdesk.store.agents.contexts import Contexts

        return Contexts(self.project, self.index, self.discovery)

    @part
    def slimming(self) -> Slimming:
        from memdesk.store.agents.slimming import Slimming

        return Slimming(self.project, self.index, self.contexts)

    @part
    def moving(self) -> Moving:
        from memdesk.store.agents.moving import Moving

        return Moving(self.project, self.durable, self.discovery, self.former_roots)
