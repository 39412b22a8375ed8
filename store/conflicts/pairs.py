"""The queue of pairs, and the plans that decide them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from memdesk.core import editing
from memdesk.core.conflicts import deciding, flags, losing, threads
from memdesk.core.conflicts.losing import Way
from memdesk.core.conflicts.model import Kind, Origin, Pair, Quote, Rewording, Side, pair_id
from memdesk.core.conflicts.placing import holder
from memdesk.core.conflicts.suggestion import suggest
from memdesk.core.draft import Draft
from memdesk.core.errors import Coded, Message, Refused
from memdesk.core.evidence.ordering import Dating, Ordering
from memdesk.core.formats import roles
from memdesk.core.history.snapshots import WHOLE_FILE
from memdesk.core.memory import CANDIDATE, Memory, renumbered
from memdesk.core.plan import Plan
from memdesk.core.text import clip, counted, squeeze
from memdesk.store.chats.staging import Staging
from memdesk.store.conflicts.queue import Queue, Queued
from memdesk.store.files.project import Project
from memdesk.store.git.times import Evidence
from memdesk.store.index.jobs import JobRunner
from memdesk.store.index.pages import Pages
from memdesk.store.index.tables import Index
from memdesk.store.memories.claims import ClaimIndex
from memdesk.store.memories.lookup import Memories
from memdesk.store.timeline.entries import Timeline


@dataclass
class Conflicts:
    _project: Project
    _index: Index
    _jobs: JobRunner
    _memories: Memories
    _staging: Staging
    _timeline: Timeline
    _claims: ClaimIndex
    _queue: Queue
    _pages: Pages
    _evidence: Evidence

    def __post_init__(self) -> None:
        self.job, self.built_at = self._queue.job, self._queue.built_at

    def count(self) -> int:
        return len(self._queue.open())

    def keys(self, query: str = "", series: bool = False, kind: Kind | None = None) -> list[str]:
        """The ids of the open pairs, likeliest first; with a query, those that hold all its words.

        With `series`, those that are held back instead.
        """
        items = self._queue.held_back() if series else self._queue.open()
        items = [item for item in items if kind is None or item.verdict.kind is kind]
        return [item.id for item in items if not query or item.mentions(query)]

    def rows(self, keys: Iterable[str]) -> list[Pair]:
        """Pairs that have closed meanwhile are left out."""
        return self._pairs(self._queue.named(keys))

    def all(self, kind: Kind | None = None) -> list[Pair]:
        return self._pairs(item for item in self._queue.open() if kind in (None, item.verdict.kind))

    def dismissed(self, code: str) -> list[Pair]:
        """Those that are dismissed as findings with this code, each under the key that closes it."""
        own = ((key.partition(":"), item) for key, item in self._queue.dismissed())
        return [
            replace(p, key=key) for (kind, _, key), item in own if kind == code for p in self._pairs([item])
        ]

    def get(self, id: str) -> Pair:
        for pair in self.rows([id]):
            return pair
        raise Refused(f"no open pair has the id {id}; it may be settled already (see `conflicts list`)")

    def open_for(self, memory_id: str) -> list[Pair]:
        return self._pairs(self._queue.open(memory_id))

    def related(self, memory: Memory, limit: int = 8) -> list[Memory]:
        """Live memories on the same subject, closest first."""
        self._jobs.need(self.job)
        return self._claims.related(memory, limit)

    def plan_resolve(self, id: str, keep: str, record: bool = False, way: Way = Way.RETIRE) -> Plan:
        """Keep one side of the pair. `record` also puts the outcome on the timeline."""
        pair, draft = self.get(id), self._project.draft()
        winner = self._side(pair, keep)
        loser, kept = pair.facing(winner), winner.memory
        change = losing.change_for(way, loser, winner)
        left = losing.reworded(draft, loser, change) if change else [loser.memory]
        losing.note_sources(draft, loser, [change] if change else [], [winner])
        if kept.format == CANDIDATE:
            kept = self._staging.promote(draft, kept)
        if change:
            verb = "remove" if change == (loser.quote.text, "") else "reword"
            summary = f"keep {winner.place}; {verb} the passage at {loser.place}"
        else:
            self._retire(draft, loser, winner, kept)
            summary, kept = deciding.kept_summary(kept, loser.memory), renumbered(kept, loser.memory)
        plan = self.answered(draft, pair, bool(change)).plan(summary, [kept])
        return self._recorded(plan, deciding.kept_outcome(pair, winner), [kept, *left]) if record else plan

    def plan_dismiss(self, *ids: str, record: bool = False) -> Plan:
        """Keep both, until either text changes."""
        pairs = [self.get(id) for id in dict.fromkeys(ids)]
        plan = deciding.dismissal(self._project.draft(), pairs)
        if not record:
            return plan
        if len(pairs) > 1:
            raise Refused("a timeline entry records one pair; decide them one at a time")
        return self._recorded(plan, deciding.both_outcome(pairs[0]), [pairs[0].a, pairs[0].b])

    def plan_edit(self, id: str, memory_id: str, sentence: str, record: bool = False) -> Plan:
        """Replace the clashing sentence of one side; an empty one removes it."""
        pair, draft = self.get(id), self._project.draft()
        side = self._side(pair, memory_id)
        if pair.origin is Origin.AUDIT or side.memory.format == WHOLE_FILE:
            edited = losing.reworded(draft, side, Rewording(side.quote.text, squeeze(sentence)))
        else:
            edited = [deciding.reword(draft, side.memory, side.quote.text, sentence)]
        plan = self.answered(draft, pair, True).plan(Message("edit one sentence of ", side.memory), edited)
        outcome = deciding.edited_outcome(pair, side, sentence)
        return self._recorded(plan, outcome, [*edited, pair.facing(side).memory]) if record else plan

    def plan_raise(self, id: str) -> Plan:
        """Leave the question to the team, as an open thread in an agent-memory layer."""
        pair, draft = self.get(id), self._project.draft()
        thread = threads.raise_thread(draft, pair, self._index.files(roles.CONTINUITY))
        for side in pair.sides:  # the thread quotes both
            draft.carry(side.path, thread.path)
        return draft.plan(f"raise {thread.id}", [thread])

    def plan_mark(self, a: str | Memory, b: str | Memory, reason: str = "", by: str = "person") -> Plan:
        """Put two memories in the queue. `by` is "person" or "agent"."""
        first, second = (self._memories.get(side) if isinstance(side, str) else side for side in (a, b))
        return flags.flagging(
            self._project.draft(),
            first,
            second,
            reason,
            Origin(by),
            earlier=self._queue.flags_on(pair_id(first.id, second.id)),
            dismissals=self._queue.dismissals_on(first, second),
        )

    def _retire(self, draft: Draft, loser: Side, winner: Side, successor: Memory) -> None:
        if loser.memory.format == CANDIDATE:
            self._staging.reject(draft, renumbered(loser.memory, winner.memory))
        else:
            editing.supersede(draft, loser.memory, successor)
        if rest := losing.rest_of(loser):
            size = f", with {counted(len(rest), 'character')} besides the passage in question"
            advice = Coded("; --passage removes just that")
            draft.notes.append(Message("this retires all of ", loser.memory, size, advice))

    def answered(self, draft: Draft, pair: Pair, both_live: bool) -> Draft:
        """Flags and threads name two memories, so deciding an audit's pair of passages answers neither."""
        if both_live:
            draft.marks += (flag.removal() for flag in self._queue.flags_on(pair.id))
        deciding.close_threads_on(draft, self._queue.threads_on(pair.id), pair)
        return draft

    def _pairs(self, items: Iterable[Queued]) -> list[Pair]:
        pairs = []
        for item in items:
            kind, score, reason, quote_a, quote_b, origin, subject = item.verdict
            side_a, side_b = item.sides or (
                self.placed("A", item.a, quote_a),
                self.placed("B", item.b, quote_b),
            )
            if side_a and side_b:
                a, b = side_a.memory, side_b.memory
                ordering = Ordering(self.dating(side_a), self.dating(side_b))
                suggestion = suggest(a, b, self._project.now(), self._project.settings.recent_days, ordering)
                facts = reason, score, origin, ordering, suggestion, self._queue.unloaded(a, b)
                pairs.append(Pair(item.id, item.key, kind, side_a, side_b, *facts, subject))
        return pairs

    def dating(self, side: Side) -> Dating:
        passage = side.excerpt.passage if side.excerpt else None
        return Dating(side.memory.stated, self._evidence.of(side.memory, passage, side.quote.text))

    def placed(self, name: str, memory_id: str, quote: Quote) -> Side | None:
        if (file := self._index.file(memory_id)) and file.role in roles.INDEXES:
            page = self._pages.of(file.path)
            lines = page.quoting(quote.text)
            return Side(name, holder(file, (), lines[0]), quote, page.excerpt(lines[0])) if lines else None
        memory = self._memories.find(memory_id)
        if memory is None or not memory.live:
            return None
        page = self._pages.of(memory.path)
        found = page.quoting(quote.text, memory.start, memory.end)
        return Side(name, memory, quote, page.excerpt(found[0]) if found else None)

    def _side(self, pair: Pair, named: str) -> Side:
        """By its memory's id, by `PATH:LINE`, or as A or B."""
        memory = self._memories.find(named)
        id = memory.id if memory else named
        found = [side for side in pair.sides if named in (side.name, side.place)] or [
            side for side in pair.sides if side.memory.id == id
        ]
        if len(found) == 2:
            raise Refused(f"both sides of pair {pair.id} are in {named}; name A or B")
        if not found:
            raise Refused(f"{named} is not in pair {pair.id}; name {pair.a.id} or {pair.b.id}")
        return found[0]

    def _recorded(self, plan: Plan, outcome: deciding.Outcome, memories: list[Memory]) -> Plan:
        lasting = [memory for memory in memories if memory.format not in (CANDIDATE, WHOLE_FILE)]
        change = self._timeline.outcome(clip(outcome.title, 100), outcome.summary, lasting)
        return replace(plan, timeline=change)
