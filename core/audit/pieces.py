"""Files as they are sent: masked, cut to size, and known by the content of their paragraphs."""

import re
from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Set
from enum import StrEnum
from functools import partial
from itertools import groupby, islice
from typing import NamedTuple

from memdesk.core.markdown.document import Document
from memdesk.core.masking import masked
from memdesk.core.packets import Block, named
from memdesk.core.patterns import compile_late
from memdesk.core.text import canonical, digest

_PARAGRAPH = compile_late(r"(?<=\n\n)(?=.)|(?<=\n)(?=[ \t]*+(?:[-*+] |\d{1,9}[.)] |[#|]))")
_COMMENT = compile_late(r"<!--[^<>]*+>")
_WORTH_A_POINTER = 40
Read = Mapping[str, Collection[str]]
"""By path, the keys of paragraphs."""


class Genre(StrEnum):
    INSTRUCTIONS = "instructions"
    INDEX = "index"
    MEMORY = "memory"


class Source(NamedTuple):
    """`at_start` says that an agent has the file before its first prompt, as far as any line `cut`.

    `past` says that it reads as an account of its own time.
    """

    path: str
    text: str
    genre: Genre = Genre.MEMORY
    at_start: bool = False
    cut: int | None = None
    past: bool = False


class Paragraph(NamedTuple):
    """Or a list item, heading or table row. `key` ignores wrapping and footers; no words, no key."""

    text: str
    key: str

    def is_new(self, read: Container[str]) -> bool:
        return bool(self.key) and self.key not in read and self.key.partition("/")[0] not in read


class Piece(NamedTuple):
    """A file, or the `part`th of its `parts`. Its `lines` count from 0."""

    source: Source
    paragraphs: tuple[Paragraph, ...]
    part: int
    parts: int
    at_start: bool
    lines: range

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def text(self) -> str:
        return "".join(paragraph.text for paragraph in self.paragraphs).strip("\n")

    @property
    def block(self) -> Block:
        loaded, part = ", always loaded" * self.at_start, f", part {self.part} of {self.parts}"
        label = f"{self.source.genre}{loaded}{part * (self.parts > 1)}"
        return Block(f"FILE {named(self.path)} ({label})", self.text)


def blocks(pieces: Iterable[Piece]) -> Iterator[Block]:
    """A paragraph that an earlier file of the packet has too is replaced by a pointer to that file."""
    first: dict[str, str] = {}

    def earlier(path: str, paragraph: Paragraph) -> str:
        if not paragraph.key or len(paragraph.text) < _WORTH_A_POINTER or paragraph.text.startswith("#"):
            return path
        return first.setdefault(paragraph.key, path)

    for piece in pieces:
        kept = []
        for path, run in groupby(piece.paragraphs, partial(earlier, piece.path)):
            text, pointer = "".join(paragraph.text for paragraph in run), f"[as in {named(path)}]\n"
            kept.append(text if path == piece.path else min(text, pointer, key=len))
        yield piece.block._replace(text="".join(kept).strip("\n"))


def keys_by_path(pieces: Iterable[Piece]) -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    for piece in pieces:
        keys.setdefault(piece.path, []).extend(p.key for p in piece.paragraphs if p.key)
    return keys


def paragraphs(text: str) -> list[Paragraph]:
    found = _PARAGRAPH.split("\n".join(Document(text).lines))
    words = (canonical(_COMMENT.sub("", paragraph)) for paragraph in found)
    return [Paragraph(text, said and digest(said, 10)) for text, said in zip(found, words, strict=True)]


def cut(source: Source, limit: int) -> list[Piece]:
    """Between paragraphs, unless one alone is over the limit."""
    runs: list[tuple[bool, list[Paragraph]]] = []
    room = line = 0
    for whole in _masked(paragraphs(source.text)):
        at_start = source.at_start and (source.cut is None or line < source.cut)
        line += whole.text.count("\n")
        for paragraph in _within(whole, limit):
            if len(paragraph.text) > room or at_start != runs[-1][0]:
                runs.append((at_start, []))
                room = limit
            runs[-1][1].append(paragraph)
            room -= len(paragraph.text)
    pieces, line = [], 0
    for part, (at_start, run) in enumerate(runs, 1):
        text = "".join(paragraph.text for paragraph in run)
        lines = range(line, line + text.count("\n") + (not text.endswith("\n")))
        pieces.append(Piece(source, tuple(run), part, len(runs), at_start, lines))
        line += text.count("\n")
    return pieces


def _masked(found: list[Paragraph]) -> Iterator[Paragraph]:
    """All at once, since a private key or a table runs over several."""
    lines = iter(re.findall(r"[^\n]*\n|[^\n]+", masked("".join(paragraph.text for paragraph in found))))
    for text, key in found:
        yield Paragraph("".join(islice(lines, text.count("\n") + (not text.endswith("\n")))), key)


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
