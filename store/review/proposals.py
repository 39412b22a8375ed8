"""The proposals under a root: taking them, listing them, and the person's decision."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from memdesk.core import dismissal, proposals
from memdesk.core.decay import moves
from memdesk.core.draft import Draft
from memdesk.core.errors import Coded, Message, Refused
from memdesk.core.memory import CANDIDATE, Memory, MemoryFile
from memdesk.core.plan import Plan
from memdesk.core.proposals import CODE, PROPOSED, Action, Open, Proposal
from memdesk.core.secrets import redacted
from memdesk.core.text import counted, has_words, squeeze
from memdesk.core.timeline.rules import check_text
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index
from memdesk.store.memories.lookup import Memories
from memdesk.store.record.dismissals import Dismissals
from memdesk.store.record.marks import Marks
from memdesk.store.review.fixes import Fixes

_LINES_AROUND = 3


@dataclass
class Proposals:
    _project: Project
    _index: Index
    _marks: Marks
    _memories: Memories
    _fixes: Fixes

    def all(self, query: str = "", rejected_too: bool = False) -> list[Open]:
        """Those that can be applied come first."""
        if not (stored := self._stored() if rejected_too else self._undecided()):
            return []
        draft = self._project.draft()
        found = [Open(proposal, self._line(draft, proposal)) for proposal in stored]
        found.sort(key=lambda item: (not item.line, item.proposal.path, item.line or 0))
        return [item for item in found if has_words(_searched(item), query)]

    def count(self) -> int:
        return len(self._undecided())

    def edit(self, path: str, old: str, new: str, reason: str, evidence: str = "") -> Proposal:
        """Refused unless it could be applied now."""
        check_text("old", old, self._project.settings.content_cap)
        check_text("reason", reason, None)
        check_text("new", new, self._project.settings.content_cap, blank=True)
        if "\0" in new or squeeze(old) == squeeze(new):
            raise Refused("the new text must differ from the old, and hold no NUL character")
        draft, file = self._project.draft(), self._file(path)
        span = proposals.place_of(draft.document(file.path), file.path, old, new)
        about = proposals.concerned(draft, file, span)
        within = proposals.with_its_path(draft.document(file.path), span)
        proposals.edit(draft, file, old, new)
        return Proposal(file.path, Action.EDIT, old, new, *self._grounds(reason, evidence), about, within)

    def action(self, id: str, action: Action, reason: str, evidence: str = "") -> Proposal:
        memory = self._memories.get(id)
        if not memory.live or memory.format == CANDIDATE:
            raise Refused(memory, " is not a live memory")
        if action is Action.ARCHIVE:
            moves.archive(self._project.draft(), [memory], force=True)
        new = memory.wording if action is Action.CONFIRM else ""
        about = ((os.path.basename(memory.path), memory.key),)
        return Proposal(memory.path, action, memory.wording, new, *self._grounds(reason, evidence), about)

    def plan_propose(self, proposal: Proposal) -> Plan:
        """Empty if it waits already."""
        draft = self._project.draft()
        # What was rejected before proposals were findings is filed under the change alone.
        rejected_earlier = f"{CODE}:{proposal.key}" in self._marks.of(proposal.path, dismissal.KIND)
        if rejected_earlier or proposal.id in self._rejected():
            raise Refused("the person has rejected this change; do not propose it again")
        stored = self._marks.of(proposal.path, PROPOSED).get(proposal.key)
        if stored and Proposal.read(proposal.path, stored).within in ("", proposal.within):
            return draft.plan(f"proposal {proposal.id} waits already")
        draft.marks.append(proposal.mark())
        return draft.plan(f"proposal {proposal.id} for {proposal.path} waits in Staging")

    def plan_apply(self, ids: Sequence[str], force: bool = False) -> Plan:
        """Raises Guarded where `force` would allow an archive."""
        draft = self._project.draft()
        return draft.plan(self.apply(draft, ids, force))

    def apply(self, draft: Draft, ids: Sequence[str], force: bool = False) -> Message:
        chosen = self._chosen(ids)
        for proposal in chosen:
            if not self._line(draft, proposal):
                raise Refused(_named([proposal]), " is outdated: its text has moved on. Reject it")
        for action in Action:
            own = [proposal for proposal in chosen if proposal.action is action]
            if action is Action.EDIT:
                for proposal in own:
                    self._edit(draft, proposal)
            elif memories := [memory for proposal in own if (memory := self.memory(proposal))]:
                if action is Action.ARCHIVE:
                    moves.archive(draft, memories, force=force)
                else:
                    self._fixes.confirm_memories(draft, memories)
        draft.marks += map(Proposal.removal, chosen)
        return Message("apply ", _named(chosen))

    def plan_reject(self, ids: Sequence[str]) -> Plan:
        draft, chosen = self._project.draft(), self._chosen(ids)
        for proposal in chosen:
            draft.marks += proposal.rejection()
        return draft.plan(Message("reject ", _named(chosen)))

    def memory(self, proposal: Proposal) -> Memory | None:
        """The first one concerned, if it is still there."""
        found = (self._index.at(self._project.disk.shown(path), key) for path, key in proposal.places)
        return next(filter(None, found), None)

    def cited_lines(self, evidence: str) -> list[tuple[int, str]]:
        """Numbered, as they stand now, with credentials masked. Empty if the cited line is not there."""
        name, line = proposals.cited(evidence)
        path, first = self._in_project(name), max(line - _LINES_AROUND, 1)
        if not os.path.isfile(path):
            return []
        with path.open(encoding="utf-8", errors="replace") as file:
            lines = list(enumerate(islice(file, first - 1, line + _LINES_AROUND), first))
        return [(n, redacted(text[:400].rstrip())) for n, text in lines] if first + len(lines) > line else []

    def cited_line(self, evidence: str) -> tuple[str, int, str] | None:
        with suppress(Refused, OSError):
            name, line = proposals.cited(evidence)
            return next(
                ((name, n, text.strip()) for n, text in self.cited_lines(evidence) if n == line), None
            )
        return None

    def _stored(self) -> list[Proposal]:
        files = self._marks.by_file(PROPOSED).items()
        return [Proposal.read(path, value) for path, marks in files for value in marks.values()]

    def _undecided(self) -> list[Proposal]:
        stored = self._stored()
        rejected = self._rejected() if stored else set()
        return [proposal for proposal in stored if proposal.id not in rejected]

    def _rejected(self) -> set[str]:
        return Dismissals(self._project, self._marks).for_good(CODE)

    def _chosen(self, ids: Sequence[str]) -> list[Proposal]:
        stored = {proposal.id: proposal for proposal in self._undecided()}
        if missing := next((id for id in ids if id not in stored), None):
            cause = Coded(f"no open proposal has the id {missing}", "that proposal is decided already")
            raise Refused(cause, remedy="`memdesk proposals list` shows them all")
        return [stored[id] for id in dict.fromkeys(ids)]

    def _line(self, draft: Draft, proposal: Proposal) -> int | None:
        path = proposal.path
        if proposal.action is not Action.EDIT:
            memory = self.memory(proposal)
            return memory.line if memory and memory.live and memory.wording == proposal.old else None
        with suppress(Refused):
            document = draft.document(self._file(path).path)
            span = proposals.place_of(document, path, proposal.old, proposal.new)
            if "".join(proposal.within.split()) in (
                "",
                "".join(proposals.with_its_path(document, span).split()),
            ):
                return span.start + 1
        return None

    def _edit(self, draft: Draft, proposal: Proposal) -> None:
        if not self._line(draft, proposal):
            raise Refused(_named([proposal]), " overlaps another of those chosen; apply only one of them")
        proposals.edit(draft, self._file(proposal.path), proposal.old, proposal.new)

    def _file(self, path: str) -> MemoryFile:
        check_text("path", path, 4096)
        disk = self._project.disk
        for name in () if "\0" in path else (path, disk.real(path)):
            if file := self._index.file(disk.shown(name)):
                return file
        raise Refused(f"{path} is no memory or instruction file of this project")

    def _grounds(self, reason: str, evidence: str) -> tuple[str, str]:
        check_text("reason", reason, self._project.settings.content_cap, blank=True)
        check_text("evidence", evidence := evidence.strip(), 4096, blank=True)
        if evidence:
            self._in_project(proposals.cited(evidence)[0])
        return squeeze(reason), evidence

    def _in_project(self, name: str) -> Path:
        root = self._project.root.folder.resolve()
        if "\0" in name or not (path := Path(os.path.realpath(root / name))).is_relative_to(root):
            raise Refused(f"the evidence {name} lies outside the project")
        return path


def _searched(item: Open) -> str:
    it = item.proposal
    return f"proposal {item.state} {it.action} {it.path} {it.old} {it.new} {it.reason}"


def _named(chosen: Sequence[Proposal]) -> str:
    if chosen[1:]:
        return counted(len(chosen), "proposal")
    return Coded(f"proposal {chosen[0].id} for {chosen[0].path}", f"the proposal for {chosen[0].path}")
