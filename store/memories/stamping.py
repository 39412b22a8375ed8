"""Writing into many memories at once the day of the commit that first had each."""

from collections.abc import Collection
from dataclasses import dataclass

from memdesk.core.editing import missing_from
from memdesk.core.errors import Refused
from memdesk.core.formats.registry import editor, traits
from memdesk.core.memory import Memory
from memdesk.core.plan import Plan
from memdesk.core.text import counted
from memdesk.store.files.project import Project
from memdesk.store.memories.lookup import Memories
from memdesk.store.memories.sources import first_commit


@dataclass
class Stamping:
    _project: Project
    _memories: Memories

    def plan(self, names: Collection[str] = ()) -> Plan:
        """For the memories named by id, file or `PATH:LINE`, or else for every live one that has no time."""
        draft, stamped = self._project.draft(), []
        undated = [memory for memory in self._memories.all() if _lacks_a_time(memory)]
        chosen = [m for m in undated if not names or {m.id, m.path, m.place} & set(names)]
        if names and not chosen:
            raise Refused(f"no memory without a time is at {', '.join(names)}")
        for memory in chosen:
            try:
                stamp = missing_from(memory.stamp, first_commit(self._project.disk, memory))
            except Refused as reason:
                draft.notes.append(str(reason))
            else:
                stamped.append(editor(memory).stamp(draft, draft.current(memory), stamp))
        if draft.notes and not stamped:
            raise Refused(draft.notes[0])
        draft.notes[:] = dict.fromkeys(draft.notes)
        summary = f"stamped {counted(len(stamped), 'memory', 'memories')} from git"
        return draft.plan(summary if stamped else "nothing to fix", stamped)


def _lacks_a_time(memory: Memory) -> bool:
    own = traits(memory.file)
    return memory.live and memory.stamp.written.absent and own.stamped and not own.read_only
