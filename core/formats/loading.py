"""When a file loads, by its header, and how much of it."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from memdesk.core.markdown.frontmatter import Header


class Loads(StrEnum):
    ALWAYS = "always"
    GLOB = "glob"
    DEMAND = "demand"
    NEVER = "never"


class When(NamedTuple):
    loads: Loads
    why: str


Rule = Callable[[Header], When]
AT_START = When(Loads.ALWAYS, "at the start")
ON_REQUEST = When(Loads.DEMAND, "on request")
_EVERY_FILE = ("**", "**/*")


def always(header: Header) -> When:
    return AT_START


def on_request(header: Header) -> When:
    return ON_REQUEST


def by_paths(header: Header) -> When:
    return _matching(header.text("paths"), AT_START)


def by_apply_to(header: Header) -> When:
    if (globs := header.text("applyto")) in _EVERY_FILE:
        return When(Loads.ALWAYS, f"applyTo: {globs}")
    return _matching(globs, ON_REQUEST)


def by_always_apply(header: Header) -> When:
    if header.text("alwaysapply").lower() == "true":
        return When(Loads.ALWAYS, "alwaysApply: true")
    return _matching(header.text("globs"), ON_REQUEST)


def by_trigger(header: Header) -> When:
    trigger = header.text("trigger").lower()
    if trigger == "always_on":
        return When(Loads.ALWAYS, "trigger: always_on")
    return _matching(header.text("globs"), ON_REQUEST) if trigger == "glob" else ON_REQUEST


def by_inclusion(header: Header) -> When:
    inclusion = header.text("inclusion").lower()
    if inclusion == "filematch":
        return _matching(header.text("filematchpattern"), ON_REQUEST)
    return AT_START if inclusion in ("", "always") else ON_REQUEST


def _matching(globs: str, otherwise: When) -> When:
    return When(Loads.GLOB, f"with {globs}") if globs.strip("[] ") else otherwise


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
