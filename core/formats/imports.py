"""The files that an instruction file pulls in."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple, Protocol

from memdesk.core.markdown.blocks import mask_code_spans, without_fences
from memdesk.core.markdown.document import split_lines


class Syntax(NamedTuple):
    """`from_top` paths start at the project's folder, others at the importing file's."""

    pattern: re.Pattern[str]
    hops: int
    from_top: bool = False


AT_SIGN = re.compile(r"(?<![^\s*_\[>\ufeff])@((?:[\w./~-]|\\ )(?:[^\s\\#*\]<]|\\ )*+)")
FILE_REFERENCE = re.compile(r"#\[\[file:\s*+([^\]\n#:]++)[^\]\n]*+\]\]")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.S)
# `@types/node` and `@someone` name no file, and were never meant to.
_MEANT_AS_PATH = re.compile(r"(?:~|\.\.?)/.*[^/]|.*\.(?:md[cx]?|txt|json|ya?ml|toml)", re.I)


class Outcome(Enum):
    LOADED = auto()
    MISSING = auto()
    CIRCULAR = auto()
    TOO_DEEP = auto()
    UNTRUSTED = auto()


class Import(NamedTuple):
    origin: str
    line: int
    written: str
    path: str
    outcome: Outcome
    hop: int


class Files(Protocol):
    def text(self, path: str) -> str | None:
        """None if it cannot be read."""

    def is_file(self, path: str) -> bool: ...

    def exists(self, path: str) -> bool: ...

    def real(self, path: str) -> str:
        """The same for all symlinks to one file."""

    def locate(self, written: str, folder: str) -> str: ...

    def may_import(self, path: str, origin: str) -> bool: ...


def written_imports(text: str, syntax: Syntax) -> Iterator[tuple[int, str]]:
    """Each with its line. Code and comments import nothing."""
    if syntax.pattern.search(text):
        prose = mask_code_spans(without_fences("\n".join(split_lines(text))))
        prose = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), prose)
        for number, line in enumerate(prose.split("\n"), 1):
            for written in syntax.pattern.findall(line):
                yield number, written.replace("\\ ", " ").rstrip(".,;:!?)_'\" ")


def follow(
    files: Files, syntax: Syntax, path: str, top: str, seen: set[str], trail: tuple[str, ...] = ()
) -> Iterator[Import]:
    """In load order. `seen` has the real paths of what is loaded already, which is not loaded again."""
    trail = (*trail, files.real(path))
    folder = top if syntax.from_top else trail[-1].rpartition("/")[0]
    for line, written in written_imports(files.text(path) or "", syntax):
        target = files.locate(written, folder)
        real = files.real(target)
        if not files.is_file(target):
            meant = syntax.from_top or _MEANT_AS_PATH.fullmatch(written)
            outcome = Outcome.MISSING if meant and not files.exists(target) else None
        elif real in trail:
            outcome = Outcome.CIRCULAR
        elif real in seen:
            outcome = None
        elif len(trail) > syntax.hops:
            outcome = Outcome.TOO_DEEP
        else:
            outcome = Outcome.LOADED if files.may_import(target, trail[0]) else Outcome.UNTRUSTED
        if outcome:
            yield Import(path, line, written, target, outcome, len(trail))
        if outcome is Outcome.LOADED:
            seen.add(real)
            yield from follow(files, syntax, target, top, seen, trail)
