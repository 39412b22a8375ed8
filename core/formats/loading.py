"""When a file loads, and how much of it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from memdesk.core.formats.globs import Globs


class Loads(StrEnum):
    ALWAYS = "always"
    GLOB = "glob"
    DEMAND = "demand"
    NEVER = "never"


class Source(NamedTuple):
    """A file as an agent finds it. `inner` is its path from where its layout's glob starts."""

    text: str
    inner: str = ""
    absolute: str = ""
    is_link: bool = False


class When(NamedTuple):
    loads: Loads
    why: str
    globs: Globs | None = None
    name: str = ""
    """Of two skills, subagents or commands with one name, the agent keeps the first."""
    listed: str = ""
    """What the agent is told of the file at the start, so that it can ask for it."""
    unmet: str = ""
    """Why it does not load, though it is meant to."""
    misread: str = ""
    """Why its header gives it another scope than was meant."""
    belongs: str = ""
    """The path at which it would load."""


Rule = Callable[[Source], When]
AT_START = When(Loads.ALWAYS, "at the start")
ON_REQUEST = When(Loads.DEMAND, "on request")


def always(file: Source) -> When:
    return AT_START


def on_request(file: Source) -> When:
    return ON_REQUEST


def never(why: str) -> When:
    return When(Loads.NEVER, why, unmet=why)


@dataclass(frozen=True)
class Misplaced:
    """The rule for a file that is meant for an agent, where it does not look. `belongs` is a template."""

    belongs: str

    def __call__(self, file: Source) -> When:
        folder, _, name = file.inner.rpartition("/")
        stem = name.rpartition(".")[0].removesuffix(".instructions").removesuffix("-instructions")
        path = self.belongs.format(folder=folder, parent=folder.rpartition("/")[2], stem=stem)
        return never("it does not look for a file of this name here")._replace(belongs=path)


class Limit(NamedTuple):
    """`size` is in `unit`s. The share `tail` of what is kept comes from the file's end.

    A `shared` limit is for a file and those of the same agent in the folders above it. An agent that
    does not cut loads a file past its limit, but no longer adds to it.
    """

    size: int
    unit: str = "characters"
    tail: float = 0
    shared: bool = False
    cuts: bool = True
    setting: str = ""
    """The agent's setting that gives another size."""

    def __str__(self) -> str:
        return f"{self.size:,} {self.unit}"

    def measure(self, text: str) -> int:
        encoding, width = _UNITS[self.unit]
        return len(text.encode(encoding)) // width

    def lost(self, text: str, used: int = 0) -> range:
        """The characters that are cut, when `used` of the limit has gone to other files."""
        room = max(self.size - used, 0)
        if not self.cuts or self.measure(text) <= room:
            return range(0)
        encoding, width = _UNITS[self.unit]
        data, tail = text.encode(encoding), int(room * self.tail)
        kept = data[: (room - tail) * width], data[len(data) - tail * width :]
        first, last = (len(part.decode(encoding, errors="ignore")) for part in kept)
        return range(first, len(text) - last)


_UNITS = {"bytes": ("utf-8", 1), "UTF-16 units": ("utf-16-le", 2), "characters": ("utf-32-le", 4)}
