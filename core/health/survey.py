"""What a check is given: one folder of memory, that folder with the code, or what the agents start with."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from memdesk.core.decay.usage import Usage
from memdesk.core.formats import roles
from memdesk.core.grouping import grouped
from memdesk.core.memory import FACT, NOTE, Memory, MemoryFile, Outline, Problem, Status, beside

if TYPE_CHECKING:
    from memdesk.core.agents.context import Context
    from memdesk.core.drift.codebase import Codebase

T = TypeVar("T")


class Surroundings(Protocol):
    """What lies beyond the folder's memories. These are slow, so checks ask only when they must."""

    def exists(self, path: str) -> bool: ...

    def text(self, path: str) -> str | None: ...

    def knows(self, name: str) -> bool:
        """Whether a link's name, in lower case, is that of any memory or of a file near by."""

    def holds(self, name: str) -> bool:
        """Whether a memory file in any folder has this name."""

    def knew(self, name: str) -> bool:
        """Whether it was that of a file that is gone."""


@dataclass
class Survey:
    home: str
    memories: Sequence[Memory]
    """In the order of their files and lines."""
    outlines: Mapping[MemoryFile, Outline]
    """Of every file but logs, notes and records."""
    problems: Sequence[tuple[Problem, str]]
    """Each with the role of its file."""
    usage: Usage
    now: datetime
    zone: tzinfo | None
    stale_days: int
    surroundings: Surroundings

    def files(self, *wanted: str) -> list[tuple[MemoryFile, Outline]]:
        return [(file, outline) for file, outline in self.outlines.items() if file.role in wanted]

    @cached_property
    def facts(self) -> list[Memory]:
        """Those outside the archive, superseded ones too."""
        return [m for m in self.memories if m.format == FACT and m.status is not Status.ARCHIVED]

    @cached_property
    def archived(self) -> list[Memory]:
        return [m for m in self.memories if m.format == FACT and m.status is Status.ARCHIVED]

    @cached_property
    def live(self) -> list[Memory]:
        return [memory for memory in self.memories if memory.live]

    @cached_property
    def notes(self) -> dict[str, Memory]:
        return {memory.path: memory for memory in self.memories if memory.format == NOTE}

    @cached_property
    def ids(self) -> set[str]:
        """Every id that a footer of the layer has."""
        others = (name for _, outline in self.files(roles.COMPANION) for name in outline.ids)
        return {*(fact.bare_key for fact in (*self.facts, *self.archived)), *others}

    @cached_property
    def by_path(self) -> dict[str, list[Memory]]:
        return grouped(self.memories, lambda memory: memory.path)

    def memory_at(self, path: str, line: int) -> Memory | None:
        own = self.by_path.get(path, [])
        after = bisect_left(own, line, key=lambda memory: memory.start)
        return own[after - 1] if after and line <= own[after - 1].end else None


@dataclass
class CodeSurvey:
    folder: Survey
    code: "Codebase"
    _shared: dict[object, Any] = field(default_factory=dict)

    def shared(self, work: "Callable[[CodeSurvey], T]") -> T:
        """Does once what several rules need."""
        if work not in self._shared:
            self._shared[work] = work(self)
        result: T = self._shared[work]
        return result


class AgentSurvey(NamedTuple):
    """The contexts leave out Claude Code's index, which is checked with its own folder."""

    contexts: "Sequence[Context]"
    memories_in: Callable[[str], Iterable[Memory]]
    slimming_helps: "Callable[[Context], set[str]]"
    """The files that are cut, and that slimming would make room for."""


def manifest_path(continuity: str) -> str:
    return beside(continuity, "../.agent/version.md")
