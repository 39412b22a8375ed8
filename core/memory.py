"""What a reader makes of one file."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from memdesk.core.known import UNKNOWN, TimeBounds
from memdesk.core.moment import UNDATED, Moment
from memdesk.core.patterns import compile_late
from memdesk.core.text import squeeze

FACT, NOTE, ENTRY, RECORD, CANDIDATE = "continuity", "note", "entry", "adr", "candidate"
INSTRUCTION = "instruction"
_RESERVED = compile_late(
    r"memory|superseded|staging|rules|continuity|claude(?:\.local)?|agents(?:\.override)?|gemini|log"
    r"|con|prn|aux|nul|(?:com|lpt)\d",
    re.I,
)


class Status(StrEnum):
    LIVE = "live"
    SUPERSEDED = "superseded"
    ARCHIVED = "archived"


class MemoryFile(NamedTuple):
    """`path` is relative to the root, or absolute outside it. `home` is its layout's folder."""

    path: str
    role: str
    home: str


@dataclass(frozen=True, slots=True)
class Stamp:
    written: Moment = UNDATED
    revised: Moment = UNDATED
    sources: tuple[str, ...] = ()

    def over(self, weaker: "Stamp") -> "Stamp":
        """This stamp, with its gaps filled from another."""
        return Stamp(
            weaker.written if self.written.absent else self.written,
            weaker.revised if self.revised.absent else self.revised,
            self.sources or weaker.sources,
        )


NO_STAMP = Stamp()


@dataclass(frozen=True, slots=True)
class Memory:
    """One memory, on lines [start, end) of its file, counted from 0.

    `key` tells it from the others in its file, under any root; it is empty when it is the whole file.
    `fields` is what its format adds. `qualified` is set when another file has the same `name`.
    `known` is when its wording appeared, which only a memory from the index can tell.
    """

    format: str
    file: MemoryFile
    key: str
    start: int
    end: int
    title: str
    text: str
    status: Status = Status.LIVE
    stamp: Stamp = NO_STAMP
    headings: tuple[str, ...] = ()
    fields: Mapping[str, str] = field(default_factory=dict)
    qualified: bool = False
    known: TimeBounds = field(default=UNKNOWN, compare=False)

    @property
    def name(self) -> str:
        return memory_name(self.format, self.path, self.key)

    @property
    def id(self) -> str:
        return f"{self.path}#{self.key}" if self.qualified else self.name

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def line(self) -> int:
        return self.start + 1

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def live(self) -> bool:
        return self.status is Status.LIVE

    @property
    def body(self) -> str:
        """What an edit replaces: a note without its description, or all of any other memory."""
        if self.key:  # its fields may be a footer's, which can have any name
            return self.text
        return self.fields.get("body", self.text[int(self.get("body_start") or 0) :])

    @property
    def bare_key(self) -> str:
        """The key without the number that tells twins in one file apart."""
        return self.key.partition("~")[0]

    @property
    def stated(self) -> Moment:
        """When the claim was last stated. An unreadable revision time leaves that unknown."""
        return self.stamp.written if self.stamp.revised.absent else self.stamp.revised

    @property
    def dated(self) -> Moment:
        """What lists show: when it was written, or else by when its wording was there."""
        return self.known.moment if self.known and not self.stamp.written.known else self.stamp.written

    @property
    def position(self) -> int:
        return self.known.by if self.known and not self.stamp.written.known else self.stamp.written.position

    @property
    def wording(self) -> str:
        """What makes a version: not footers, stamps, wrapping or line ends."""
        title = "" if self.key else self.title
        return squeeze(f"{self.fields.get('thread', '')} {title} {self.text}")

    def get(self, name: str) -> str:
        return self.fields.get(name, "")

    def under(self, heading: str) -> bool:
        return any(title.lower().startswith(heading) for title in self.headings)


class Problem(NamedTuple):
    path: str
    line: int
    message: str
    code: str = "unreadable"

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


class IndexLine(NamedTuple):
    """A link from an index to a note. `leads` is false for one in the middle of an entry."""

    start: int
    end: int
    target: str
    leads: bool = True


class Setting(NamedTuple):
    key: str
    value: str
    line: int


class Load(NamedTuple):
    """The size of a MEMORY.md as it is loaded; `cut` is the first line, from 0, that is not."""

    lines: int
    units: int
    cut: int | None

    def cuts(self, end: int) -> bool:
        """Whether something that ends before line `end` is loaded only in part, or not at all."""
        return self.cut is not None and end > self.cut


@dataclass(frozen=True, slots=True)
class Outline:
    """What checks need to know of a file besides its memories."""

    line_count: int = 0
    ids: tuple[str, ...] = ()
    links: tuple[IndexLine, ...] = ()
    settings: tuple[Setting, ...] = ()
    load: Load | None = None

    def unseen_targets(self) -> frozenset[str]:
        """Notes that the index links only past its load limit."""
        seen = {link.target for link in self.links if not (self.load and self.load.cuts(link.start + 1))}
        return frozenset(link.target for link in self.links) - seen


NO_OUTLINE = Outline()


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Reading:
    """`decisions` are those that stand in the file, as memories or not.

    `stamps` are those that this file gives to other files, by their path.
    """

    memories: tuple[Memory, ...] = ()
    problems: tuple[Problem, ...] = ()
    decisions: tuple[Memory, ...] = ()
    outline: Outline = NO_OUTLINE
    stamps: Mapping[str, Stamp] = field(default_factory=dict)


def memory_name(format: str, path: str, key: str) -> str:
    if format in (FACT, CANDIDATE):
        return key
    return f"{path}#{key}" if key else path


def number_twins(memories: Iterable[Memory]) -> tuple[Memory, ...]:
    seen: Counter[tuple[str, str]] = Counter()
    numbered = []
    for memory in memories:
        seen[memory.format, memory.key] += 1
        count = seen[memory.format, memory.key]
        numbered.append(memory if count == 1 else replace(memory, key=f"{memory.key}~{count}"))
    return tuple(numbered)


def renumbered(memory: Memory, gone: Memory) -> Memory:
    """An entry or candidate under the key that it has once `gone`, perhaps a twin above it, has left."""
    twins = (memory.file, memory.bare_key) == (gone.file, gone.bare_key) and memory.format != FACT
    if not (twins and gone.start < memory.start):
        return memory
    number = int(memory.key.partition("~")[2]) - 1
    return replace(memory, key=memory.bare_key + (f"~{number}" if number > 1 else ""))


def stamp_problems(stamp: Stamp, path: str, line: int) -> list[Problem]:
    return [Problem(path, line, m.problem, "bad-time") for m in (stamp.written, stamp.revised) if m.problem]


def beside(path: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), name))


def stem(path: str) -> str:
    name = path.rpartition("/")[2]
    return name[:-3] if name.lower().endswith(".md") else name


def relative(target: str, origin: str) -> str:
    """How the file `origin` names `target`. Across the root's edge only a name can be given."""
    outside = is_outside(target), is_outside(origin)
    if outside[0] != outside[1]:
        return posixpath.basename(target) if outside[0] else target
    return posixpath.relpath("/" + target, "/" + posixpath.dirname(origin))


def reference(memory: Memory, origin: str) -> str:
    return relative(memory.path, origin) + (f"#{memory.key}" if memory.key else "")


def decision_source(decision: Memory, prefix: str = "") -> str:
    """A decision's id on the timeline. `prefix` is the root's place in the project, so any root gives one id.

    A fact is named by its layer and not its file, since archiving moves it.
    """
    place = decision.file.home if decision.format == FACT else decision.path
    if is_outside(place):
        place = "/".join(place.split("/")[-2:])
    else:
        place = posixpath.normpath(posixpath.join(prefix, place))
    return f"decision:{place}" + (f"#{decision.key}" if decision.key else "")


def is_reserved(name: str) -> bool:
    """Whether a note of this stem would mean something else, to memdesk, to an agent or to Windows."""
    return bool(_RESERVED.fullmatch(name))


def is_markdown(name: str) -> bool:
    return name[-3:].lower() == ".md" and not name.startswith(".")


def is_outside(path: str) -> bool:
    return path.startswith("/") or path[1:3] == ":/"
