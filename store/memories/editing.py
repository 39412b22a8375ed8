"""Plans that add, revise, stamp and supersede memories."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from memdesk.core import editing
from memdesk.core.draft import Draft
from memdesk.core.errors import Message, Refused
from memdesk.core.excerpts import stands
from memdesk.core.formats import roles
from memdesk.core.formats.entry_editor import entry_stamp_edits
from memdesk.core.formats.index_lines import index_stamp_edits
from memdesk.core.formats.note_sections import NAMED_SECTION
from memdesk.core.formats.registry import editor
from memdesk.core.formats.section_editor import current_part, revise_section
from memdesk.core.markdown.document import Edit
from memdesk.core.memory import CANDIDATE, FACT, NO_STAMP, Memory, MemoryFile, Stamp
from memdesk.core.plan import Plan
from memdesk.core.text import counted
from memdesk.store.files.project import Project
from memdesk.store.git.first_commits import FirstCommits
from memdesk.store.index.tables import Index
from memdesk.store.memories.destinations import Destinations
from memdesk.store.memories.lookup import Memories

if TYPE_CHECKING:
    from memdesk.store.memories.claims import ClaimIndex


@dataclass
class Editing:
    _project: Project
    _index: Index
    _memories: Memories
    _destinations: Destinations
    _first_commits: FirstCommits
    _get_claims: Callable[[], "ClaimIndex"]

    def places(self) -> list[str]:
        """What `into` may be."""
        return [place.path for place in self._destinations.for_memories()]

    def has_default_place(self) -> bool:
        """Whether Claude Code knows the project, so that a first memory has somewhere to go."""
        return self._destinations.claude_home() is not None

    def plan_add(
        self, text: str, sources: Sequence[str], into: str | Path | None = None, type: str = ""
    ) -> Plan:
        draft = self._project.draft()
        added = editing.add(draft, self._destinations.memory(into), text, sources, type)
        draft.notes += self._get_claims().warnings(text)
        return draft.plan(Message("added ", added), [added])

    def plan_edit(self, id: str, text: str, minor: bool = False, based_on: Memory | None = None) -> Plan:
        """`based_on` is the memory as the person first saw it, so that a rival's edit is not overwritten."""
        memory = self._memories.named(id)
        draft = self._project.draft()
        now = memory if not based_on or stands(draft, memory) else current_part(draft, memory)
        if based_on and now.wording != based_on.wording:
            raise Refused(memory, " was changed by someone else while you edited it; look at it again")
        if memory.format == NAMED_SECTION:
            revised = revise_section(draft, memory, editing.checked_text(text), minor)
        else:
            known = minor or memory.format in (FACT, CANDIDATE)
            backfill = NO_STAMP if known else self._backfill(memory, [])
            revised = editing.revise(draft, memory, text, minor, backfill)
        plan = draft.plan(Message("edited ", revised), [revised])
        return plan if plan.changes else draft.plan("nothing to change", [memory])

    def plan_stamp(self, id: str) -> Plan:
        memory = self._memories.get(id)
        draft = self._project.draft()
        if memory.stamp.sources and not memory.stamp.written.absent:
            return draft.plan(Message(memory, " is already stamped"), [memory])
        if memory.format == CANDIDATE:
            raise Refused("a candidate is stamped when it is promoted")
        missing = editing.missing_from(memory.stamp, self._first_commits.stamp(memory))
        stamped = editor(memory).stamp(draft, draft.current(memory), missing)
        return draft.plan(Message("stamped ", memory, " from its first commit"), [stamped])

    def plan_stamp_index(self) -> Plan:
        draft = self._project.draft()
        failures: list[str] = []
        indexes = (file for role in roles.INDEXES for file in self._index.files(role))
        count = sum(self._stamp_index(draft, file, failures) for file in indexes)
        if failures and not count:
            raise Refused(failures[0])
        draft.notes += dict.fromkeys(failures)
        return draft.plan(f"stamped {counted(count, 'line')}" if count else "nothing to stamp")

    def plan_supersede(self, old: str, new: str) -> Plan:
        draft = self._project.draft()
        loser, winner = self._memories.get(old), self._memories.get(new)
        retired = editing.supersede(draft, loser, winner)
        return draft.plan(Message("superseded ", loser, " by ", winner), [retired])

    def _stamp_index(self, draft: Draft, file: MemoryFile, failures: list[str]) -> int:
        lines, reading = draft.document(file.path).lines, draft.reading(file)
        edits: list[list[Edit]] = []
        for entry in reading.memories:
            if (stamp := self._backfill(entry, failures)) != NO_STAMP:
                edits.append(entry_stamp_edits(lines, entry, stamp))
        for link in reading.outline.links:
            note = self._memories.find(link.target) if link.leads else None
            if note and (stamp := self._backfill(note, failures)) != NO_STAMP:
                edits.append(index_stamp_edits(lines, link, stamp))
        if edits:
            draft.edit(file, [edit for group in edits for edit in group])
        return len(edits)

    def _backfill(self, memory: Memory, failures: list[str]) -> Stamp:
        if memory.stamp.sources and not memory.stamp.written.absent:
            return NO_STAMP
        try:
            return editing.missing_from(memory.stamp, self._first_commits.stamp(memory))
        except Refused as reason:
            failures.append(str(reason))
            return NO_STAMP
