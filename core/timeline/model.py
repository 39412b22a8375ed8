"""Sources, entries and their versions, and a change to them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum

from memdesk.core.errors import Refused
from memdesk.core.grouping import grouped
from memdesk.core.moment import Moment, second_at
from memdesk.core.moment_parser import parse_moment

KINDS = ("attempt", "result", "error", "decision")
OUTCOMES = ("unknown", "succeeded", "failed")
DECISION = "decision"
SHORT_ID = 8
SETTLED = "a conflict settled in memdesk"
"""Begins the origin of such a source. The files that it quotes follow, one to a line."""

SOURCE_ONLY = 0
"""Stands for the version in a receipt that names a source, captured alone, and not an entry."""


class EntryStatus(StrEnum):
    PROPOSED = "proposed"
    ADOPTED = "adopted"
    SUPERSEDED = "superseded"
    REVERTED = "reverted"
    RETRACTED = "retracted"


@dataclass(frozen=True, slots=True)
class Source:
    """Equal sources say the same thing, whenever they were recorded.

    `dated` is the time that its file gives, for a source that came from one.
    """

    id: str
    kind: str
    outcome: str
    origin: str
    content: str
    recorded_at_ms: int = field(default=0, compare=False)
    from_file: bool = field(default=False, compare=False)
    dated: str = field(default="", compare=False)

    @property
    def moment(self) -> Moment:
        return parse_moment(self.dated) if self.from_file else second_at(self.recorded_at_ms)

    @property
    def position_ms(self) -> int | None:
        """Where lists show it. Copying a decision out of its file does not make it newer."""
        if not self.from_file:
            return self.recorded_at_ms
        moment = self.moment
        return moment.start * 1000 if moment.known else None

    def describe(self) -> str:
        return f"kind: {self.kind}\noutcome: {self.outcome}\norigin: {self.origin}\n\n{self.content}\n"


@dataclass(frozen=True, slots=True)
class Entry:
    """`occurred_text` keeps the precision of the time; it is empty when only milliseconds were given."""

    id: str
    title: str
    summary: str
    occurred_at_ms: int
    status: EntryStatus
    sources: tuple[str, ...]
    memories: tuple[str, ...] = ()
    revisions: tuple[str, ...] = ()
    supersedes: str | None = None
    tags: tuple[str, ...] = ()
    occurred_text: str = ""

    @property
    def occurred(self) -> Moment:
        return parse_moment(self.occurred_text) if self.occurred_text else second_at(self.occurred_at_ms)

    def restated(self, status: EntryStatus) -> "Entry":
        return replace(self, status=status)

    def describe(self) -> str:
        """Every field as text, for a diff between two versions."""
        fields = {
            "title": self.title,
            "status": self.status,
            "occurred": str(self.occurred),
            "supersedes": self.supersedes,
            "tags": ", ".join(self.tags),
            "sources": ", ".join(self.sources),
            "memories": ", ".join(self.memories),
            "revisions": ", ".join(self.revisions),
        }
        header = "".join(f"{name}: {value}\n" for name, value in fields.items() if value)
        return f"{header}\n{self.summary}\n"


@dataclass(frozen=True, slots=True)
class Version:
    """It has an `id` and `parents` once its entry is shared or has forked.

    The last version of a forked entry lists the rival `heads`. `private` is set only beside shared entries.
    """

    entry: Entry
    number: int
    recorded_at_ms: int
    id: str = ""
    parents: tuple[str, ...] = ()
    author: str = ""
    heads: tuple[str, ...] = ()
    private: bool = False

    @property
    def forked(self) -> bool:
        return bool(self.heads)

    @property
    def short_id(self) -> str:
        return self.id[:SHORT_ID]

    @property
    def recorded(self) -> Moment:
        return second_at(self.recorded_at_ms)


def by_entry(versions: Iterable[Version]) -> dict[str, list[Version]]:
    return grouped(versions, lambda version: version.entry.id)


@dataclass(frozen=True, slots=True)
class Write:
    """`before` is the head that it was planned against. Only an import brings `recorded_at_ms`.

    `parents` are version numbers, for a write that makes or settles a fork. Others follow the head.
    """

    entry: Entry
    expected_version: int | None = None
    before: Entry | None = None
    recorded_at_ms: int | None = None
    parents: tuple[int, ...] | None = None


@dataclass(frozen=True, slots=True)
class TimelineChange:
    """Applied whole or not at all. `withdrawals` are sources whose capture is undone.

    `disclose` is the person's yes to sharing a credential or a private file's text.
    """

    writes: tuple[Write, ...] = ()
    captures: tuple[Source, ...] = ()
    withdrawals: tuple[Source, ...] = ()
    disclose: bool = False

    def __bool__(self) -> bool:
        return bool(self.writes or self.captures or self.withdrawals)

    def describe(self) -> list[tuple[str, str, str]]:
        """A label with the text before and after. Sources that come along with entries are left out."""
        steps = [
            (f"timeline/{w.entry.id}", w.before.describe() if w.before else "", w.entry.describe())
            for w in self.writes
        ]
        if not self.writes:
            steps += [(f"source/{source.id}", "", source.describe()) for source in self.captures]
        return steps + [(f"source/{source.id}", source.describe(), "") for source in self.withdrawals]


class Conflict(Refused):
    """The entry is not at the version that the writer saw. `head` is where it stands, if it exists."""

    def __init__(self, entry: str, expected: int | None, head: Version | None) -> None:
        remedy = ""
        if head is None:
            cause = f"does not exist, so it has no version {expected}; leave the expected version out"
        elif head.forked:
            cause, remedy = "is forked, and a person must settle it first", "see `memdesk timeline forks`"
        elif expected is None:
            cause = f"already exists, at version {head.number}; expect that version to edit it"
        elif expected == head.number:
            cause = f"has another version {expected} on this branch; read it again and redo the edit"
        else:
            cause = f"is at version {head.number}, not {expected}; read it again and redo the edit"
        super().__init__(f"Conflict: entry {entry} {cause}", remedy=remedy)
        self.head = head
