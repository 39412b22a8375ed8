"""The files that an instruction file pulls in."""

import posixpath
import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple, Protocol

from memdesk.core.formats.base import join, within
from memdesk.core.formats.import_syntax import Syntax, meant_imports
from memdesk.core.memory import relative
from memdesk.core.patterns import compile_late

# `@types/node` and `@someone` name no file, and were never meant to.
_MEANT_AS_PATH = compile_late(r"(?:~|\.\.?)/.*[^/]|.*\.(?:md[cx]?|txt|json|ya?ml|toml)", re.I)
_MOST_STEPS = 1000


class Outcome(Enum):
    LOADED = auto()
    MISSING = auto()
    CIRCULAR = auto()
    TOO_DEEP = auto()
    UNTRUSTED = auto()
    UNPARSED = auto()
    """The file is there, but the agent does not read this spelling as an import."""
    BARRED = auto()
    """The agent imports no file with that ending, or from that place."""


class Import(NamedTuple):
    origin: str
    line: int
    written: str
    path: str
    outcome: Outcome
    hop: int
    meant: str = ""
    """For one that names no file: a spelling that does, if it was plainly meant."""


class Files(Protocol):
    def text(self, path: str) -> str | None:
        """None if it cannot be read."""

    def is_file(self, path: str) -> bool: ...

    def exists(self, path: str) -> bool: ...

    def is_left_out(self, path: str) -> bool:
        """Whether git has it, though a sparse checkout or an empty submodule keeps it off the disk."""

    def real(self, path: str) -> str:
        """The same for all symlinks to one file."""

    def absolute(self, path: str) -> str: ...

    def locate(self, written: str, folder: str) -> str: ...

    def may_import(self, path: str, origin: str) -> bool: ...


def follow(files: Files, syntax: Syntax, path: str, top: str, seen: set[str]) -> Iterator[Import]:
    """In load order. `seen` has the real paths of what is loaded already, and gains what this loads."""
    return islice(_follow(files, syntax, path, top, seen, ()), _MOST_STEPS)


def _follow(
    files: Files, syntax: Syntax, path: str, top: str, seen: set[str], trail: tuple[str, ...]
) -> Iterator[Import]:
    trail, text = (*trail, files.real(path)), files.text(path) or ""
    folder = top if syntax.from_top else posixpath.dirname(path if syntax.inline else trail[-1])
    parsed = syntax.find(text)
    unparsed = [
        Import(path, line, written, target, Outcome.UNPARSED, len(trail))
        for line, written in (() if syntax.from_top else meant_imports(text))
        if (line, written) not in parsed and files.is_file(target := files.locate(written, folder))
    ]
    for line, written in parsed:
        target = files.locate(written, folder)
        if files.is_file(target):
            outcome = _outcome(files, syntax, target, top, seen, trail)
        elif any(step.line == line for step in unparsed):
            continue
        else:
            written = written.rstrip(".,;:!?)")
            target = files.locate(written, folder)
            meant = syntax.from_top or _MEANT_AS_PATH.fullmatch(written)
            gone = meant and not (files.exists(target) or files.is_left_out(target))
            outcome = Outcome.MISSING if gone else None
        if outcome:
            near = _near_miss(files, written, folder, top) if outcome is Outcome.MISSING else ""
            yield Import(path, line, written, target, outcome, len(trail), near)
        if outcome is Outcome.LOADED:
            seen.add(files.real(target))
            yield from _follow(files, syntax, target, top, seen, trail)
    yield from unparsed


def _near_miss(files: Files, written: str, folder: str, top: str) -> str:
    """The path was written from the project's top, or the file has the other ending now."""
    other = written[:-1] if written.endswith(".mdc") else f"{written}c"
    if found := next(
        (p for p in map(files.locate, (written.lstrip("/"),) * 2, (top, "")) if files.is_file(p)), ""
    ):
        return relative(found, join(folder, "-")) if within(found, "") and within(folder, "") else ""
    return other if ".md" in written and files.is_file(files.locate(other, folder)) else ""


def _outcome(
    files: Files, syntax: Syntax, target: str, top: str, seen: set[str], trail: tuple[str, ...]
) -> Outcome | None:
    real, ending = files.real(target), posixpath.splitext(target)[1][1:].lower()
    if real in trail[syntax.inline :]:  # an inline agent does not count the file that it began with
        return Outcome.CIRCULAR
    if real in seen and not syntax.inline:
        return None
    if syntax.endings and ending and ending not in syntax.endings:
        return Outcome.BARRED
    if syntax.inline and not (within(real, files.real(top)) or (within(top, "") and within(real, ""))):
        return Outcome.BARRED
    if len(trail) > syntax.hops:
        return Outcome.TOO_DEEP
    return Outcome.LOADED if files.may_import(target, trail[0]) else Outcome.UNTRUSTED
