"""What slimming works on, and the moves that it offers."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

from memdesk.core.agents.context import Context
from memdesk.core.markdown.units import Unit
from memdesk.core.memory import MemoryFile
from memdesk.core.slimming.pieces import Piece
from memdesk.core.slimming.scopes import FolderOf


class Way(StrEnum):
    DROP = "drop the repeat"
    SCOPE = "scope to paths"
    SKILL = "make a skill"
    NOTE = "load on demand"
    LINK = "link, not import"


class Rank(IntEnum):
    """What a move takes off the start, in the order in which the agent can best do without it."""

    REPEAT = 0
    SCOPED = 1
    REFERENCE = 2
    PROSE = 3
    RULES = 4
    MANDATORY = 5


class Offer(NamedTuple):
    """One way to take a piece off the start. `units` leave, and the lines `left` stand in their place.

    `target` is the file that then has the words, which opens with `header`. `folders` are a scope's.
    """

    way: Way
    piece: Piece
    units: tuple[Unit, ...]
    saves: int
    target: str
    left: tuple[str, ...] = ()
    header: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    rank: Rank = Rank.REPEAT


@dataclass(frozen=True)
class Start:
    """What one agent starts with, among all the agents of the project."""

    context: Context
    files: Sequence[MemoryFile]
    """The instruction files of the project that it loads at the start, in order and by their real paths."""
    readers: Mapping[str, Sequence[str]]
    """By path, every agent that loads it."""
    fixed: Mapping[str, Collection[int]]
    """By path, the lines that are generated or that import a file."""
    folder_of: FolderOf
    ignored: Callable[[Collection[str]], set[str]]
    linking: Callable[[Collection[str]], Sequence[MemoryFile]]
    """The files, memory or not, that may link to these."""
    later: bool = False
    """It stands for one file that loads later. A rule or a skill would load at other times than that."""

    @property
    def chars(self) -> int:
        """What is cut counts, since it would take the place of what leaves."""
        return self.context.chars + self.context.cut
