"""Writing into many memories at once the day of the commit that first had each."""

from collections.abc import Iterable
from dataclasses import dataclass

from memdesk.core.draft import Draft
from memdesk.core.editing import missing_from
from memdesk.core.errors import Refused
from memdesk.core.formats.registry import editor, traits
from memdesk.core.memory import Memory
from memdesk.core.text import counted
from memdesk.store.git.first_commits import FirstCommits
from memdesk.store.memories.lookup import Memories


@dataclass
class Stamping:
    _memories: Memories
    _first_commits: FirstCommits

    def undated(self) -> list[Memory]:
        return [memory for memory in self._memories.all() if _lacks_a_time(memory)]

    def stamp(self, draft: Draft, memories: Iterable[Memory]) -> str:
        """Returns a summary. One that git cannot date is named in the draft's notes."""
        stamped, reasons = 0, []
        for memory in memories:
            try:
                stamp = missing_from(memory.stamp, self._first_commits.stamp(memory))
            except Refused as reason:
                reasons.append(str(reason))
            else:
                editor(memory).stamp(draft, draft.current(memory), stamp)
                stamped += 1
        if reasons and not stamped:
            raise Refused(reasons[0])
        draft.notes += dict.fromkeys(reasons)
        return f"stamp {counted(stamped, 'memory', 'memories')} from git"


def _lacks_a_time(memory: Memory) -> bool:
    own = traits(memory.file)
    return memory.live and memory.stamp.written.absent and own.stamped and not own.read_only
