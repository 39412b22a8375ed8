"""How the parts of `chats/` are built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.agents.parts import AgentParts
from memdesk.store.lazy import part

if TYPE_CHECKING:
    from memdesk.store.chats.conversations import Conversations
    from memdesk.store.chats.learning import Learning
    from memdesk.store.chats.note_use import NoteUse
    from memdesk.store.chats.repeated import RepeatedRules
    from memdesk.store.chats.sessions import Chats
    from memdesk.store.chats.sightings import Sightings
    from memdesk.store.chats.staging import Staging
    from memdesk.store.chats.why import Why


class ChatParts(AgentParts):
    @part
    def chats(self) -> Chats:
        from memdesk.store.chats.sessions import Chats

        return Chats(self.project, self.durable, self.index, self.jobs)

    @part
    def staging(self) -> Staging:
        from memdesk.store.chats.staging import Staging

        return Staging(
            self.project,
            self.index,
            self.marks,
            self.dismissals,
            self.memories,
            self.destinations,
            self.claims,
            self.contexts,
        )

    @part
    def sightings(self) -> Sightings:
        from memdesk.store.chats.sightings import Sightings

        return Sightings(self.project, self.durable, self.aliases)

    @part
    def learning(self) -> Learning:
        from memdesk.store.chats.learning import Learning

        return Learning(
            self.project,
            self.durable,
            self.index,
            self.lock,
            self.writer,
            self.aliases,
            self.destinations,
            self.staging,
            self.sightings,
            self.repeated_rules,
        )

    @part
    def note_use(self) -> NoteUse:
        from memdesk.store.chats.note_use import NoteUse

        return NoteUse(
            self.project, self.index, self.aliases, self.evidence, self.contexts, self.decay, self.chats
        )

    @part
    def repeated_rules(self) -> RepeatedRules:
        from memdesk.store.chats.repeated import RepeatedRules

        return RepeatedRules(self.project, self.index, self.evidence, self.contexts)

    @part
    def conversations(self) -> Conversations:
        from memdesk.store.chats.conversations import Conversations

        return Conversations(self.project, self.aliases, self.sources, self.chats, self.sightings)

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
            self.timeline,
            self.conversations,
        )
