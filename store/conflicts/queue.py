"""Open pairs in order: what is stored, plus flags and an audit's pairs, minus dismissals.

Those three are applied on reading, since they change without a scan.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

from memdesk.core.agents.copies import is_copy
from memdesk.core.conflicts import threads
from memdesk.core.conflicts.flags import Flag, read_flag
from memdesk.core.conflicts.model import (
    FLAGGED,
    Kind,
    Origin,
    Quote,
    Side,
    Verdict,
    linked,
    pair_id,
    passages_key,
    priority,
    texts_key,
)
from memdesk.core.conflicts.series import in_series
from memdesk.core.grouping import grouped
from memdesk.core.memory import Memory
from memdesk.core.progress import Progress
from memdesk.store.audit.audited import Audited
from memdesk.store.conflicts.index_lines import IndexLines
from memdesk.store.index.jobs import Input, Job, JobRunner
from memdesk.store.index.pages import Pages
from memdesk.store.index.tables import Index
from memdesk.store.memories.claims import QUEUE_BUILT_AT, ClaimIndex, decode_verdict
from memdesk.store.memories.lookup import Memories
from memdesk.store.record.dismissals import Dismissals
from memdesk.store.record.marks import Marks

_SELECT = "SELECT id, a, b, texts, passages, priority, finding FROM conflict_queue"


class Queued(NamedTuple):
    """A dismissal of its `texts` or of its `passages` closes it. Only an audit's pair has `sides` yet."""

    id: str
    a: str
    b: str
    texts: str
    passages: str
    priority: float
    data: str
    sides: tuple[Side, Side] | None = None

    @property
    def key(self) -> str:
        return self.passages or self.texts

    @property
    def verdict(self) -> Verdict:
        return decode_verdict(self.data)

    def mentions(self, query: str) -> bool:
        kind, _, reason, a, b, _, subject = self.verdict
        words = " ".join((self.id, self.a, self.b, kind, reason, subject, a.text, b.text)).casefold()
        return all(word in words for word in query.casefold().split())


@dataclass
class Queue:
    _index: Index
    _pages: Pages
    _jobs: JobRunner
    _marks: Marks
    _dismissals: Dismissals
    _memories: Memories
    _claims: ClaimIndex
    _audited: Audited
    _index_lines: IndexLines

    def __post_init__(self) -> None:
        self._stated = lru_cache(maxsize=1024)(self._state)
        self.job = self._jobs.add(Job("Comparing memories", self._update, [Input.MEMORY]))

    def _update(self, progress: Progress | None) -> None:
        """Ids, links and the load limit can all change while the words stay, so any change refills it."""
        index, claims = self._index, self._claims
        claims.update(progress)
        if index.state(QUEUE_BUILT_AT) == index.generation:
            return
        with index.transaction():
            detected = [found for found in claims.findings() if not is_copy(*found)]
            rows = [
                (*self._queued(a, b, verdict)[:-1], held)
                for (a, b, verdict), held in zip(detected, in_series(detected), strict=True)
                if not linked(a, b) and not self._is_history((a, verdict.a), (b, verdict.b))
            ]
            others = (*starmap(self._queued, self._index_lines.clashes()), *self._raised())
            rows += ((*item[:-1], False) for item in others)
            index.execute("DELETE FROM conflict_queue")
            index.many("INSERT OR REPLACE INTO conflict_queue VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
            index.set_state(QUEUE_BUILT_AT, index.generation)

    def open(self, memory_id: str | None = None) -> list[Queued]:
        self._jobs.need(self.job)
        if memory_id is None:
            items = self._merged(self._index.rows(f"{_SELECT} WHERE NOT series"))
        else:
            stored = self._index.rows(
                f"{_SELECT} WHERE (a = ? OR b = ?) AND NOT series", memory_id, memory_id
            )
            items = [item for item in self._merged(stored) if memory_id in (item.a, item.b)]
        return _together(sorted(self._undismissed(items), key=lambda item: (-item.priority, item.id)))

    def built_at(self) -> object:
        """It differs once a comparison in the background has ended."""
        self._jobs.need(self.job)
        return self._index.state(QUEUE_BUILT_AT)

    def held_back(self) -> list[Queued]:
        self._jobs.need(self.job)
        return self._undismissed(starmap(Queued, self._index.rows(f"{_SELECT} WHERE series ORDER BY a, b")))

    def dismissed(self) -> list[tuple[str, Queued]]:
        """Each with the key of a dismissal that closes it."""
        if not (filed := self._filed()):
            return []
        self._jobs.need(self.job)
        items = self._merged(self._index.rows(_SELECT))
        return [
            (key, item) for item in items for own in (item.passages, item.texts) for key in filed.get(own, ())
        ]

    def dismissals_on(self, a: Memory, b: Memory) -> list[str]:
        between = (key for key, item in self.dismissed() if {item.a, item.b} == {a.id, b.id})
        return list(dict.fromkeys([*between, *self._filed().get(texts_key(a, b), ())]))

    def named(self, ids: Iterable[str]) -> list[Queued]:
        self._jobs.need(self.job)
        ids = list(ids)
        wanted = json.dumps(ids)
        stored = self._index.rows(f"{_SELECT} WHERE id IN (SELECT value FROM json_each(?))", wanted)
        items = {item.id: item for item in self._undismissed(self._merged(stored))}
        return [items[id] for id in ids if id in items]

    def flags_on(self, id: str) -> list[Flag]:
        return [flag for flag, a, b in self._flags() if pair_id(a.id, b.id) == id]

    def threads_on(self, id: str) -> list[Memory]:
        return [thread for thread, a, b in self._disputes() if pair_id(a.id, b.id) == id]

    def unloaded(self, a: Memory, b: Memory) -> Memory | None:
        """The side that the agent does not see, if it sees the other."""
        past = [side for side in (a, b) if self._memories.past_limit(side)]
        return past[0] if len(past) == 1 else None

    def _merged(self, stored: Iterable[tuple[str, str, str, str, str, float, str]]) -> list[Queued]:
        items = {row[0]: Queued(*row) for row in stored}
        for flag, a, b in self._flags():
            earlier = items.get(pair_id(a.id, b.id))
            if not (earlier and earlier.verdict.origin is Origin.THREAD):
                verdict = self._stated(a.text, b.text, flag.reason, Origin(flag.by))
                items[pair_id(a.id, b.id)] = self._queued(a, b, verdict)
        for item in self._from_audits():
            twin = items.get(pair_id(item.a, item.b))
            if twin and twin.passages and _same_words(twin.verdict, item.verdict):
                del items[twin.id]
            items[item.id] = item
        return list(items.values())

    def _filed(self) -> dict[str, list[str]]:
        """By a pair's key, its dismissals. They hold whether it is found as a conflict or as a duplicate."""
        keys = sorted(f"{kind}:{key}" for kind in Kind for key in self._dismissals.of(kind))
        return grouped(keys, lambda key: key.partition(":")[2])

    def _undismissed(self, items: Iterable[Queued]) -> list[Queued]:
        filed = self._filed()
        return [item for item in items if item.texts not in filed and item.passages not in filed]

    def _from_audits(self) -> Iterator[Queued]:
        for id, verdict, side_a, side_b in self._audited.pairs():
            a, b = side_a.memory, side_b.memory
            if (
                a.live
                and b.live
                and not linked(a, b)
                and not self._is_history((a, verdict.a), (b, verdict.b))
            ):
                yield self._queued(a, b, verdict)._replace(id=id, texts="", sides=(side_a, side_b))

    def _is_history(self, *sides: tuple[Memory, Quote]) -> bool:
        for memory, quote in sides:
            if (page := self._pages.of(memory.path)).history:
                found = page.quoting(quote.text, memory.start, memory.end)
                if found and found[0].span.start in page.history:
                    return True
        return False

    def _flags(self) -> Iterator[tuple[Flag, Memory, Memory]]:
        for flag in map(read_flag, self._marks.all(FLAGGED).values()):
            a, b = self._memories.find(flag.a), self._memories.find(flag.b)
            if a and b and _undecided(a, b):
                yield flag, a, b

    def _disputes(self) -> Iterator[tuple[Memory, Memory, Memory]]:
        for thread in self._claims.contradictions():
            sides = threads.disputed(thread, self._memories.find)
            if sides and _undecided(*sides):
                yield thread, *sides

    def _raised(self) -> Iterator[Queued]:
        for thread, a, b in self._disputes():
            reason = f"raised in the open thread {thread.id}"
            yield self._queued(a, b, self._stated(a.text, b.text, reason, Origin.THREAD))

    def _state(self, a: str, b: str, reason: str, origin: Origin) -> Verdict:
        return Verdict(Kind.CONFLICT, 1.0, reason, *self._claims.closest_quotes(a, b), origin)

    def _queued(self, a: Memory, b: Memory, verdict: Verdict) -> Queued:
        if verdict.origin is Origin.DETECTOR and (b.path, b.start) < (a.path, a.start):
            a, b, verdict = b, a, verdict.swapped()
        rank = priority(verdict, self.unloaded(a, b) is not None)
        quoted = verdict.origin in (Origin.DETECTOR, Origin.AUDIT)
        keys = texts_key(a, b), passages_key(verdict.a, verdict.b) if quoted else ""
        return Queued(pair_id(a.id, b.id), a.id, b.id, *keys, rank, json.dumps(verdict))


def _same_words(detected: Verdict, audited: Verdict) -> bool:
    return all(one.text in audited.a.text or one.text in audited.b.text for one in (detected.a, detected.b))


def _together(items: list[Queued]) -> list[Queued]:
    """Each pair draws those that share a passage with it up to its own place."""
    holders: dict[str, list[Queued]] = {}
    for item in items:
        for passage in filter(None, item.passages.split("-")):
            holders.setdefault(passage, []).append(item)
    placed: dict[str, Queued] = {}
    for first in items:
        group = [first]
        for item in group:
            placed.setdefault(item.id, item)
            group += (
                other
                for passage in filter(None, item.passages.split("-"))
                for other in holders.pop(passage, ())
            )
    return list(placed.values())


def _undecided(a: Memory, b: Memory) -> bool:
    return a.live and b.live and a.id != b.id and not linked(a, b)
