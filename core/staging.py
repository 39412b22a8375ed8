"""The staging queue: a remark has to come up in two sessions before it becomes a memory."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from memdesk.core.draft import Draft
from memdesk.core.memory import Memory
from memdesk.core.moment import Moment, today
from memdesk.core.plan import Plan
from memdesk.core.text import counted

CODE = "candidate"
"""The rule's. A rejection is a dismissal of its finding."""
MIN_SESSIONS = 2
EXPIRY_DAYS = 14
MAX_PROMOTED_LENGTH = 200
CORRECTION = "correction"
TYPES = ("persona", "project", "reference", CORRECTION)


class State(StrEnum):
    ELIGIBLE = "eligible"
    WAITING = "waiting"
    EXPIRED = "expired"
    MALFORMED = "malformed"


@dataclass(frozen=True)
class Candidate:
    memory: Memory
    count: int | None
    state: State
    days_left: int | None = None

    @property
    def id(self) -> str:
        return self.memory.id

    @property
    def type(self) -> str:
        return self.memory.get("type")

    @property
    def content(self) -> str:
        return self.memory.text

    @property
    def first_seen(self) -> Moment:
        return self.memory.stamp.written

    @property
    def last_seen(self) -> Moment:
        return self.memory.stamp.revised

    @property
    def reason(self) -> str:
        """Why it is in its state."""
        match self.state:
            case State.MALFORMED:
                return self.memory.get("problem")
            case State.ELIGIBLE:
                return f"seen in {self.count} sessions"
            case State.EXPIRED:
                return f"seen once, on {self.last_seen}, over {EXPIRY_DAYS} days ago; needs a second session"
        return f"seen once; needs a second session ({counted(self.days_left or 0, 'day')} left)"

    @property
    def obstacle(self) -> str:
        """Why it cannot be promoted; empty if it can."""
        if self.state is not State.ELIGIBLE:
            return self.reason
        if self.type in TYPES:
            return ""
        return f'its type "{self.type}" is none of {", ".join(TYPES)}; retype it first'


def candidate(memory: Memory, now: datetime) -> Candidate:
    count = int(memory.get("count")) if memory.get("count") else None
    last_day = memory.stamp.revised.last_day
    if memory.get("problem") or count is None or last_day is None:
        return Candidate(memory, count, State.MALFORMED)
    if count >= MIN_SESSIONS:
        return Candidate(memory, count, State.ELIGIBLE)
    if (left := EXPIRY_DAYS - (today(now) - last_day).days) < 0:
        return Candidate(memory, count, State.EXPIRED)
    return Candidate(memory, count, State.WAITING, left)


class Tally(NamedTuple):
    reaped: int = 0
    promoted: int = 0
    rejected: int = 0
    waiting: int = 0

    def __str__(self) -> str:
        return " / ".join(f"{name} {count}" for name, count in self._asdict().items())

    def plan(self, draft: Draft, results: Iterable[Memory] = ()) -> Plan:
        return replace(draft.plan(str(self), results), counts=self._asdict())

    def after(self, steps: Iterable["Tally"]) -> "Tally":
        """The sum of a pass's steps, with what waits as of this one."""
        return Tally(*map(sum, zip(*steps, strict=True)))._replace(waiting=self.waiting)


def still_waiting(candidates: Iterable[Candidate], gone: Iterable[str] = ()) -> int:
    taken = set(gone)
    return sum(found.state is State.WAITING and found.id not in taken for found in candidates)


def possible_merges(wanted: Candidate, others: Iterable[Candidate]) -> list[Candidate]:
    """Similar content. It is only shown, never merged, since it may be a contradiction."""
    from rapidfuzz import fuzz, process, utils

    pool = [other for other in others if other.id != wanted.id]
    close = process.extract(
        wanted.content[:500],
        [other.content[:500] for other in pool],
        scorer=fuzz.token_sort_ratio,
        processor=utils.default_process,
        score_cutoff=72,
        limit=3,
    )
    return [pool[position] for _, _, position in close]
