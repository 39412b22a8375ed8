"""The staging queues under a root."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from memdesk.core import staging_moves as moves
from memdesk.core.dismissal import Dismissal, lifted
from memdesk.core.draft import Draft
from memdesk.core.errors import Refused, unknown
from memdesk.core.formats import roles
from memdesk.core.formats.staging import change_candidate, content_key
from memdesk.core.grouping import grouped
from memdesk.core.memory import CANDIDATE, Memory, MemoryFile, Stamp, is_outside
from memdesk.core.moment import second_of
from memdesk.core.plan import Plan
from memdesk.core.staging import (
    CODE,
    Candidate,
    State,
    Tally,
    candidate,
    possible_merges,
    still_waiting,
)
from memdesk.core.text import has_words
from memdesk.store.agents.contexts import Contexts
from memdesk.store.chats.promotion import Promotion
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index
from memdesk.store.memories.claims import ClaimIndex
from memdesk.store.memories.destinations import Destinations
from memdesk.store.memories.lookup import Memories
from memdesk.store.record.dismissals import Dismissals
from memdesk.store.record.marks import Marks


@dataclass
class Staging:
    _project: Project
    _index: Index
    _marks: Marks
    _dismissals: Dismissals
    _memories: Memories
    _destinations: Destinations
    _claims: ClaimIndex
    _contexts: Contexts

    def candidates(self, rejected_too: bool = False) -> list[Candidate]:
        """In the order of their files. One that was dismissed as a finding still has its line."""
        found = sorted(self._index.memories("format = ?", CANDIDATE), key=lambda m: (m.path, m.start))
        rejected = self.rejected() if found and not rejected_too else set()
        return [candidate(memory, self._project.now()) for memory in found if memory.key not in rejected]

    def rejected(self) -> set[str]:
        return self._dismissals.for_good(CODE)

    def count(self) -> int:
        keys = self._index.column("SELECT key FROM memories WHERE format = ?", CANDIDATE)
        rejected = self.rejected() if keys else set()
        return sum(key not in rejected for key in keys)

    def keys(self, query: str = "") -> list[str]:
        """Those that can be decided now come first."""
        rank = {state: position for position, state in enumerate(State)}
        found = [c for c in self.candidates() if has_words(f"{c.state} {c.type} {c.content}", query)]
        return [c.id for c in sorted(found, key=lambda c: rank[c.state])]

    def rows(self, keys: Sequence[str]) -> list[Candidate]:
        return [candidate(memory, self._project.now()) for memory in self._memories.rows(keys)]

    def get(self, id: str) -> Candidate:
        memory = self._memories.find(id)
        if memory is None or memory.format != CANDIDATE:
            raise unknown("candidate", id, "staging list")
        return candidate(memory, self._project.now())

    def places(self) -> list[str]:
        """What `into` may be."""
        return [place.path for place in self._destinations.for_candidates()]

    def queue_for(self, text: str) -> MemoryFile:
        """The queue that holds these words already, or else the default."""
        same = self._index.memories("format = ? AND key = ?", CANDIDATE, content_key(text))
        return next((memory.file for memory in same), None) or self._destinations.queue(None)

    def shown_place(self, staged: Candidate) -> str:
        """The path of a queue outside the project tells a person nothing."""
        return "Candidate" if is_outside(staged.memory.path) else staged.memory.place

    def sessions(self, staged: Candidate) -> list[str]:
        return self._sessions(staged.memory.path).get(staged.memory.key, "").split()

    def sessions_in(self, draft: Draft, path: str) -> dict[str, str]:
        """By candidate, as the draft has left them."""
        own = (mark for mark in draft.marks if (mark.path, mark.kind) == (path, moves.SESSIONS))
        return self._sessions(path) | {mark.key: mark.value or "" for mark in own}

    def similar(self, staged: Candidate) -> list[Candidate]:
        return possible_merges(staged, self.candidates())

    def plan_add(self, text: str, type: str, session: str, into: str | Path | None = None) -> Plan:
        draft = self._project.draft()
        file = self.queue_for(text) if into is None else self._destinations.queue(into)
        if self._index.file(file.path) not in (None, file) and (draft.text(file.path) or "").strip():
            raise Refused(
                f"{file.path} is a note and not a queue", remedy="choose another folder with --into"
            )
        seen = moves.Seen([moves.checked_session(session)])
        observed = moves.observe(draft, file, text, type, [seen], self._sessions(file.path))
        if observed.key in self.rejected():
            draft.marks += lifted(f"{CODE}:{observed.key}", [file.path])
        staged = candidate(observed, draft.now)
        draft.notes += [
            f"similar to {other.id}, a possible merge: {other.content}" for other in self.similar(staged)
        ]
        summary = f"staged {staged.id}: {staged.reason}" if draft.marks else "this session is already counted"
        return draft.plan(summary, [staged.memory])

    def plan_promote(
        self, ids: Sequence[str], text: str | None = None, into: str | Path | None = None
    ) -> Plan:
        chosen = self._chosen(ids)
        draft = self._project.draft()
        promoted = self.promote_all(draft, [staged.memory for staged in chosen], text, into)
        for staged in chosen:
            draft.notes += self._claims.warnings(text or staged.content, staged.memory)
        return self.tally(promoted=chosen).plan(draft, promoted)

    def promote(self, draft: Draft, memory: Memory) -> Memory:
        return self.promote_all(draft, [memory])[0]

    def promote_all(
        self,
        draft: Draft,
        memories: Sequence[Memory],
        text: str | None = None,
        into: str | Path | None = None,
    ) -> list[Memory]:
        if text is not None and len(memories) > 1:
            raise Refused("a new text is for one candidate at a time")
        promotion, promoted = self._promotion(), []
        alike = grouped(memories, lambda memory: (memory.file, memory.get("type")))
        for (queue, type), own in alike.items():
            places = promotion.places(queue, type, text or max((m.text for m in own), key=len), into)
            kept = self._kept([queue.home, *(place.home for place in places)])
            promoted += moves.promote(draft, own, places, text, self._sessions(queue.path), kept)
            draft.notes += (line for line in promotion.audience(places) if line not in draft.notes)
        return promoted

    def add_rule(self, draft: Draft, text: str, path: str, agents: Sequence[str]) -> None:
        """Writes a rule for the agents that lack the one at `path`, those named first."""
        promotion = self._promotion()
        places = promotion.places_besides(path, text, agents)
        for place in places:
            moves.added_to(
                draft, place, [(text, Stamp(second_of(draft.now), sources=("guess",)), "feedback")]
            )
        draft.notes += (line for line in promotion.audience(places) if line not in draft.notes)

    def _promotion(self) -> Promotion:
        return Promotion(self._project, self._index, self._destinations, self._contexts)

    def reject(self, draft: Draft, memory: Memory) -> None:
        self._rejected([candidate(memory, draft.now)], draft)

    def plan_reject(self, ids: Sequence[str]) -> Plan:
        chosen = self._chosen(ids)
        return self.tally(rejected=chosen).plan(self._rejected(chosen, self._project.draft()))

    def plan_reap(self) -> Plan:
        """Reads the files and not the index: a candidate seen again just now must not be reaped."""
        draft = self._project.draft()
        staged = [m for file in self._index.files(roles.STAGING) for m in self._readable(draft, file)]
        expired = [c for c in (candidate(memory, draft.now) for memory in staged) if c.state is State.EXPIRED]
        return self.tally(reaped=expired).plan(self._discarded(expired, draft))

    def plan_join(self, ids: Sequence[str]) -> Plan:
        """The first keeps its words, and gains the sessions of the others."""
        first, *others = self._chosen(ids)
        if not others:
            raise Refused("joining takes two candidates")
        draft, kept = self._project.draft(), first.memory
        for other in (staged.memory for staged in others):
            known = {path: self.sessions_in(draft, path) for path in (kept.path, other.path)}
            kept = moves.join_candidates(draft, kept, other, known)
        summary = f"joined {len(others) + 1} candidates: {candidate(kept, draft.now).reason}"
        return draft.plan(summary, [kept])

    def plan_retype(self, id: str, type: str) -> Plan:
        draft = self._project.draft()
        retyped = change_candidate(draft, self.get(id).memory, {"type": moves.checked_type(type)})
        return draft.plan(f"retyped {id} as {retyped.get('type')}", [retyped])

    def tally(
        self,
        reaped: Sequence[Candidate] = (),
        promoted: Sequence[Candidate] = (),
        rejected: Sequence[Candidate] = (),
    ) -> Tally:
        waiting = still_waiting(self.candidates(), (staged.id for staged in rejected))
        return Tally(len(reaped), len(promoted), len(rejected), waiting)

    def _readable(self, draft: Draft, file: MemoryFile) -> Sequence[Memory]:
        try:
            return draft.reading(file).memories
        except Refused as reason:
            draft.notes.append(str(reason))
            return ()

    def _chosen(self, ids: Sequence[str]) -> list[Candidate]:
        return list({staged.id: staged for staged in map(self.get, ids)}.values())

    def _rejected(self, chosen: Sequence[Candidate], draft: Draft) -> Draft:
        for memory in (staged.memory for staged in chosen if "~" not in staged.memory.key):
            draft.marks += Dismissal().marks(f"{CODE}:{memory.key}", [memory.path])
        return self._discarded(chosen, draft)

    def _discarded(self, chosen: Sequence[Candidate], draft: Draft) -> Draft:
        for path in dict.fromkeys(staged.memory.path for staged in chosen):
            moves.discard(draft, [c.memory for c in chosen if c.memory.path == path], self._sessions(path))
        return draft

    def _sessions(self, path: str) -> dict[str, str]:
        return self._marks.of(path, moves.SESSIONS)

    def _kept(self, homes: Sequence[str]) -> dict[str, Memory]:
        files = "SELECT path FROM files WHERE home IN (SELECT value FROM json_each(?))"
        where = f"status = 'live' AND format != ? AND path IN ({files})"
        return {content_key(m.body): m for m in self._index.memories(where, CANDIDATE, json.dumps(homes))}
