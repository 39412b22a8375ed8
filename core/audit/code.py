"""The project's code as an audit may see it, and searching it."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from memdesk.core.answers import text_field
from memdesk.core.patterns import compile_late

_SECONDARY = compile_late(
    r"(?i)(?:^|/)(?:tests?|specs?|e2e|docs?|examples?|fixtures?|vendor|__\w+__|\.\w+(?<!\.github))/"
    r"|[._-](?:test|spec)s?\.|(?:^|/)test_|\.(?:mdx?|rst|txt|lock|sum|svg|snap|map)$|-lock\.|\.min\."
)


class Code(Protocol):
    """Paths are from the top of the repository."""

    @property
    def files(self) -> Sequence[str]:
        """Those that may be read, sorted: tracked, and neither memory, links nor excluded."""

    def refusal(self, path: str) -> str:
        """Why a file may not be read. Empty if it may."""

    def text(self, path: str) -> str:
        """Not masked. Empty for a file that may not be read."""

    def masked(self, path: str) -> str:
        """Its text as it may be sent."""

    def naming(self, name: str) -> list[str]:
        """The files that have this identifier as a whole word."""

    def has_path(self, path: str) -> bool:
        """Whether git tracks a file or folder whose path ends so, readable or not."""

    def is_private(self, path: str) -> bool:
        """Whether it is on the disk or ignored, so that git cannot say that it is absent."""

    def shown(self, path: str) -> str:
        """As named from the root."""

    def holding(self, words: Collection[str], excluded_too: bool = False) -> Mapping[str, list[str]]:
        """For each text, the files that have it, whatever the case of ASCII letters."""


class Line(NamedTuple):
    path: str
    number: int
    text: str


def is_within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def tidy_path(written: str) -> str:
    path = written.strip().removeprefix("./")
    return "" if path in (".", "/") else path.rstrip("/")


def folder_field(holder: Any) -> str:
    """The folder or file to which a search is limited."""
    return tidy_path(next(filter(None, (text_field(holder, key) for key in ("in", "folder", "path"))), ""))


def source_first(path: str) -> tuple[bool, str]:
    """Tests, docs and lock files say less of what the code does."""
    return bool(_SECONDARY.search(path)), path


def grep_pattern(words: str) -> re.Pattern[str]:
    """A fixed string. In lower case it matches any case."""
    return re.compile(re.escape(words), re.I | re.A if words == words.lower() else 0)


def whole_word(words: str) -> re.Pattern[str]:
    """A plain word matches any case, and a name such as BATCH_SIZE only its own."""
    literal = re.escape(words)  # first in the pattern, which makes the search many times quicker
    start, end = rf"(?<!\w{literal})" * words[0].isalnum(), r"(?!\w)" * words[-1].isalnum()
    return re.compile(literal + start + end, re.I * (words.isalpha() and words[1:].islower()))


def lines_with(pattern: re.Pattern[str], path: str, text: str) -> Iterator[Line]:
    number, counted_to, at = 1, 0, 0
    while at < len(text) and (found := pattern.search(text, at)):
        start, end = text.rfind("\n", 0, found.start()) + 1, text.find("\n", found.end())
        at = end if end >= 0 else len(text)
        number, counted_to = number + text.count("\n", counted_to, start), start
        yield Line(path, number, text[start:at].rstrip("\r"))
