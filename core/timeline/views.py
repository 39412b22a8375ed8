"""The timeline as lists show it: rows, filters, the supersession chain and activity over time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memdesk.core.moment import UNDATED, Moment, day_of, instant
from memdesk.core.timeline.file_decisions import FileDecision
from memdesk.core.timeline.model import Entry, EntryStatus, Source, Version

UNCOVERED = "uncovered"
ENTRY_KEY, SOURCE_KEY = "entry:", "source:"


@dataclass(frozen=True, slots=True)
class Row:
    """An entry's `head`, or else an UNCOVERED `decision`, with what files and git have `told` of it."""

    key: str
    title: str
    moment: Moment
    status: str
    head: Version | None = None
    decision: Source | None = None
    told: FileDecision | None = None


@dataclass(frozen=True, slots=True)
class TimelineFilter:
    """`statuses` may hold UNCOVERED; none means all. Every word of `text` must occur, in any case."""

    statuses: tuple[str, ...] = ()
    tag: str = ""
    text: str = ""

    @staticmethod
    def parse(typed: str) -> "TimelineFilter":
        """From one input, as in `status:adopted tag:dns zones`."""
        statuses, tag, words = [], "", []
        for word in typed.split():
            name, colon, value = word.lower().partition(":")
            if colon and name == "status":
                statuses += [s for s in (*EntryStatus, UNCOVERED) if s.startswith(value)] or [value]
            elif colon and name == "tag":
                tag = value
            else:
                words.append(word)
        return TimelineFilter(tuple(statuses), tag, " ".join(words))

    @property
    def words(self) -> list[str]:
        return self.text.encode(errors="replace").decode().casefold().split()

    @property
    def wants_uncovered(self) -> bool:
        return not self.tag and (not self.statuses or UNCOVERED in self.statuses)


EVERYTHING = TimelineFilter()


def searched_text(entry: Entry) -> str:
    return " ".join((entry.id, entry.title, entry.summary, *entry.tags)).casefold()


class ChainLink(NamedTuple):
    """`head` is None where the link is broken."""

    entry: str
    head: Version | None


def chain(
    entry: str, head: Callable[[str], Version | None], successors: Callable[[str], Sequence[str]]
) -> list[ChainLink]:
    """What the entry replaced, itself, then what replaced it. Pointers may loop or dangle."""
    earlier: dict[str, Version | None] = {}
    current: str | None = entry
    while current is not None and current not in earlier:
        found = earlier[current] = head(current)
        current = found.entry.supersedes if found else None
    ordered = dict(reversed(earlier.items()))
    waiting = list(successors(entry))
    for later in waiting:
        if later not in ordered and (found := head(later)) and found.entry.status != EntryStatus.RETRACTED:
            ordered[later] = found
            waiting += successors(later)
    return [ChainLink(*link) for link in ordered.items()]


class Activity(NamedTuple):
    """How many rows fall into each of the equal stretches from the day `first` to the day `last`."""

    counts: tuple[int, ...] = ()
    first: Moment = UNDATED
    last: Moment = UNDATED


def activity(times_ms: Sequence[int], stretches: int) -> Activity:
    if not times_ms or stretches < 1:
        return Activity()
    first, last = min(times_ms), max(times_ms)
    counts = [0] * stretches
    for ms in times_ms:
        counts[(ms - first) * stretches // (last - first + 1)] += 1
    return Activity(tuple(counts), *(day_of(instant(ms // 1000).date()) for ms in (first, last)))
