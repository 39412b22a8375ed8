"""Pairs of passages that may disagree or say the same thing."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from memdesk.core.evidence.ordering import Ordering
from memdesk.core.markdown.passages import Passage
from memdesk.core.memory import Memory, beside
from memdesk.core.moment import Comparison
from memdesk.core.text import canonical, digest

Span = tuple[int, int]
FLAGGED = "conflict-flagged"
"""The kind of mark for a pair that a person or an agent put in the queue."""


class Kind(StrEnum):
    CONFLICT = "conflict"
    DUPLICATE = "duplicate"


class Origin(StrEnum):
    DETECTOR = "detector"
    PERSON = "person"
    AGENT = "agent"
    THREAD = "thread"
    AUDIT = "audit"


class Quote(NamedTuple):
    """A sentence of a memory, on one line. `marks` are the spans of its differing words."""

    text: str
    marks: tuple[Span, ...] = ()


class Verdict(NamedTuple):
    """Why two memories are a pair. The reason reads the same whichever of them comes first.

    `subject` names the fact in dispute, if a model gave it a name.
    """

    kind: Kind
    score: float
    reason: str
    a: Quote
    b: Quote
    origin: Origin = Origin.DETECTOR
    subject: str = ""

    def swapped(self) -> "Verdict":
        return self._replace(a=self.b, b=self.a)

    @property
    def strength(self) -> tuple[bool, float, list[Quote], str]:
        """Picks one verdict of several, whatever order they were found in."""
        return self.kind is Kind.CONFLICT, self.score, sorted((self.a, self.b)), self.reason


class Suggestion(NamedTuple):
    """`keep` is None when the times do not decide; `warning` asks for the reason to stand out."""

    keep: Memory | None
    reason: str
    warning: bool = False


class Rewording(NamedTuple):
    old: str
    new: str


class Excerpt(NamedTuple):
    """A passage with the lines around it, of which the first is line `top` of the file, counted from 0."""

    passage: Passage
    top: int
    lines: Sequence[str]


class Side(NamedTuple):
    """`excerpt` is None if the words were not found as written. `fix` is a model's, for if it loses."""

    name: str
    memory: Memory
    quote: Quote
    excerpt: Excerpt | None = None
    fix: Rewording | None = None

    @property
    def path(self) -> str:
        return self.memory.path

    @property
    def line(self) -> int:
        return self.excerpt.passage.line if self.excerpt else self.memory.line

    @property
    def lines(self) -> range:
        return range(self.line, (self.excerpt.passage.span.end if self.excerpt else self.line) + 1)

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"


@dataclass(frozen=True, slots=True)
class Pair:
    """`key` is what "keep both" is remembered by. `ordering` is of A's time against B's.

    `unloaded` is a side past the load limit.
    """

    id: str
    key: str
    kind: Kind
    side_a: Side
    side_b: Side
    reason: str
    score: float
    origin: Origin
    ordering: Ordering
    suggestion: Suggestion
    unloaded: Memory | None = None
    subject: str = ""

    @property
    def comparison(self) -> Comparison:
        return self.ordering.comparison

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.side_a, self.side_b

    @property
    def a(self) -> Memory:
        return self.side_a.memory

    @property
    def b(self) -> Memory:
        return self.side_b.memory

    @property
    def title(self) -> str:
        return self.a.title or self.side_a.quote.text

    def facing(self, side: Side) -> Side:
        return self.side_b if side is self.side_a else self.side_a

    def other(self, memory: Memory) -> Memory:
        return self.b if memory.id == self.a.id else self.a

    def quote(self, memory: Memory) -> Quote:
        return (self.side_a if memory.id == self.a.id else self.side_b).quote


def pair_id(a: str, b: str) -> str:
    """From the two memory ids, so that it does not shift when other pairs come and go."""
    return digest("\n".join(sorted((a, b))), 10)


def texts_key(a: Memory, b: Memory) -> str:
    """What "keep both" is remembered by, for a pair that names two whole memories."""
    return digest("\n".join(sorted((a.wording, b.wording))), 24)


def passages_key(a: Quote, b: Quote) -> str:
    """The same for a pair of passages: a digest of each."""
    return "-".join(sorted(digest(canonical(quote.text), 12) for quote in (a, b)))


def priority(verdict: Verdict, one_side_unloaded: bool) -> float:
    """First the pairs of which the agent sees only one side, then conflicts, with the rules' own last."""
    read = verdict.origin is not Origin.DETECTOR
    return 8 * one_side_unloaded + 4 * (verdict.kind is Kind.CONFLICT) + 2 * read + verdict.score


def linked(a: Memory, b: Memory) -> bool:
    """Whether one already says that it supersedes the other, or is superseded by it."""
    return _points_at(a, b) or _points_at(b, a)


def _points_at(memory: Memory, other: Memory) -> bool:
    for field in ("supersedes", "superseded_by", "superseded-by", "replaced-by"):
        for name in filter(None, (part.strip("[]\"' ") for part in memory.get(field).split(","))):
            if other.name in (name, beside(memory.path, name), beside(memory.path, f"{name}.md")):
                return True
            if name == other.get("name"):
                return True
    return False
