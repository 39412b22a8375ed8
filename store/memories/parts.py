"""How the parts of `memories/` are built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.git.parts import GitParts
from memdesk.store.lazy import part

if TYPE_CHECKING:
    from memdesk.store.memories.claims import ClaimIndex
    from memdesk.store.memories.decay import Decay
    from memdesk.store.memories.destinations import Destinations
    from memdesk.store.memories.editing import Editing
    from memdesk.store.memories.logs import Logs
    from memdesk.store.memories.lookup import Memories
    from memdesk.store.memories.sections import Sections
    from memdesk.store.memories.sources import Sources
    from memdesk.store.memories.stamping import Stamping
    from memdesk.store.memories.tidying import Tidying
    from memdesk.store.memories.tree import Tree


class MemoryParts(GitParts):
    @part
    def stamping(self) -> Stamping:
        from memdesk.store.memories.stamping import Stamping

        return Stamping(self.memories, self.first_commits)

    @part
    def sections(self) -> Sections:
        from memdesk.store.memories.sections import Sections

        return Sections(self.project, self.index, self.versions)

    @part
    def memories(self) -> Memories:
        from memdesk.store.memories.lookup import Memories

        return Memories(self.project, self.index, self.versions, self.sections, self.evidence)

    @part
    def tree(self) -> Tree:
        from memdesk.store.memories.tree import Tree

        return Tree(self.index, self.sections)

    @part
    def sources(self) -> Sources:
        from memdesk.store.memories.sources import Sources

        return Sources(self.project, self.memories, self.git, self.logs)

    @part
    def destinations(self) -> Destinations:
        from memdesk.store.memories.destinations import Destinations

        return Destinations(self.project, self.index, self.discovery)

    @part
    def editing(self) -> Editing:
        from memdesk.store.memories.editing import Editing

        return Editing(
            self.project,
            self.index,
            self.memories,
            self.destinations,
            self.first_commits,
            lambda: self.claims,
        )

    @part
    def tidying(self) -> Tidying:
        from memdesk.store.memories.tidying import Tidying

        return Tidying(self.project, self.index, self.memories)

    @part
    def decay(self) -> Decay:
        from memdesk.store.memories.decay import Decay

        return Decay(self.project, self.index, self.discovery, self.jobs, self.memories)

    @part
    def claims(self) -> ClaimIndex:
        from memdesk.store.memories.claims import ClaimIndex

        return ClaimIndex(self.project, self.index)

    @part
    def logs(self) -> Logs:
        from memdesk.store.memories.logs import Logs

        return Logs(self.project, self.index)
