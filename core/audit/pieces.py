"""Files as they are sent: masked, cut to size, and known by the content of their paragraphs."""

import re
from collections import Counter
from collections.abc import Container, Set
from enum import StrEnum
from typing import NamedTuple

from memdesk.core.markdown.document import Document
from memdesk.core.secrets import redacted
from memdesk.core.text import canonical, digest

_PARAGRAPH = re.compile(r"(?<=\n\n)(?=.)|(?<=\n)(?=[ \t]*+(?:[-*+] |\d{1,9}[.)] |[#|]))")
_COMMENT = re.compile(r"<!--[^<>]*+>")


class Genre(StrEnum):
    INSTRUCTIONS = "instructions"
    INDEX = "index"
    MEMORY = "memory"


class Source(NamedTuple):
    """`at_start` says that an agent has the file before its first prompt, as far as any line `cut`."""

    path: str
    text: str
    genre: Genre = Genre.MEMORY
    at_start: bool = False
    cut: int | None = None


class Paragraph(NamedTuple):
    """Or a list item, heading or table row. `key` ignores wrapping and footers; no words, no key."""

    text: str
    key: str

    def is_new(self, read: Container[str]) -> bool:
        return bool(self.key) and self.key not in read and self.key.partition("/")[0] not in read


class Piece(NamedTuple):
    """A file, or the `part`th of its `parts`."""

    source: Source
    paragraphs: tuple[Paragraph, ...]
    part: int
    parts: int
    at_start: bool

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def text(self) -> str:
        return "".join(paragraph.text for paragraph in self.paragraphs).strip("\n")

    @property
    def label(self) -> str:
        loaded = ", always loaded" * self.at_start
        return f"{self.source.genre}{loaded}" + f", part {self.part} of {self.parts}" * (self.parts > 1)


def paragraphs(text: str) -> list[Paragraph]:
    found = _PARAGRAPH.split("\n".join(Document(redacted(text)).lines))
    words = (canonical(_COMMENT.sub("", paragraph)) for paragraph in found)
    return [Paragraph(text, said and digest(said, 10)) for text, said in zip(found, words, strict=True)]


def cut(source: Source, limit: int) -> list[Piece]:
    """Between paragraphs, unless one alone is over the limit."""
    runs: list[tuple[bool, list[Paragraph]]] = []
    room = line = 0
    for whole in paragraphs(source.text):
        at_start = source.at_start and (source.cut is None or line < source.cut)
        line += whole.text.count("\n")
        for paragraph in _within(whole, limit):
            if len(paragraph.text) > room or at_start != runs[-1][0]:
                runs.append((at_start, []))
                room = limit
            runs[-1][1].append(paragraph)
            room -= len(paragraph.text)
    return [Piece(source, tuple(run), part, len(runs), first) for part, (first, run) in enumerate(runs, 1)]


def _within(paragraph: Paragraph, limit: int) -> list[Paragraph]:
    """Slices have the key `KEY/NUMBER/COUNT`, so that reading one does not count for the others."""
    if len(paragraph.text) <= limit:
        return [paragraph] if paragraph.text else []
    slices = re.findall(rf"(?s).{{1,{limit}}}\Z|.{{{limit // 2},{limit - 1}}}\s|.{{{limit}}}", paragraph.text)
    key = paragraph.key
    return [Paragraph(text, key and f"{key}/{n}/{len(slices)}") for n, text in enumerate(slices)]


def with_wholes(keys: Set[str]) -> set[str]:
    """Adds the key of each paragraph of which every slice is there."""
    slices = Counter(tuple(key.split("/")[::2]) for key in keys if "/" in key)
    return {*keys, *(key for (key, count), found in slices.items() if found == int(count))}
