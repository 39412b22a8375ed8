"""How the parts of `chats/` are built."""

from memdesk.store.memories.parts import MemoryParts


class ChatParts(MemoryParts):
    pass
