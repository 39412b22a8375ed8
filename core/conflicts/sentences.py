"""The sentences of a memory's prose. Code blocks, tables and comments state no claims."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memdesk.core.text import squeeze

MAX_SENTENCE = 1000
_MARKER = re.compile(r"[\s>]*+(?:(#{1,6})\s++|((?:[-*+]|\d{1,3}[.)])\s++(?:\[[ xX]\]\s++)?))?")
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3}")
# Code and links are matched only to be stepped over. Each branch opens with a literal, which is fast.
_NO_ABBREVIATION = "".join(
    rf"(?<!{word}\.)"
    for word in (r"\be\.g", r"\bi\.e", r"\bvs", r"\betc", r"\bapprox", r"\bincl", r"[ap]\.m", r"\bcf")
)
_CLOSE = r"[*_\"”’)]{0,3}+(?= |$)"
_END = re.compile(
    rf"`[^`]{{0,200}}+`|\[\[[^\[\]]{{0,200}}+\]\]|\.{_NO_ABBREVIATION}{_CLOSE}|!{_CLOSE}|\?{_CLOSE}|。|！|？"
)


class Sentence(NamedTuple):
    text: str
    heading: str = ""


def sentences(text: str) -> Iterator[Sentence]:
    for paragraph, heading in _paragraphs(text):
        for sentence in _split(squeeze(paragraph)):
            for start in range(0, len(sentence), MAX_SENTENCE):
                yield Sentence(sentence[start : start + MAX_SENTENCE], heading)


def _split(paragraph: str) -> Iterator[str]:
    start = 0
    for found in _END.finditer(paragraph):
        if found[0][0] not in "`[":
            yield paragraph[start : found.end()].lstrip()
            start = found.end()
    yield paragraph[start:].lstrip()


def _paragraphs(text: str) -> Iterator[tuple[str, str]]:
    lines: list[str] = []
    heading = closer = ""
    for line in text.splitlines():
        if closer:
            closer = "" if closer in line else closer
            continue
        marker = _MARKER.match(line)
        assert marker  # every part of the pattern is optional
        words = line[marker.end() :]
        if fence := _FENCE.match(words):
            closer = fence[0]
        elif words.startswith("<!--") and "-->" not in words:
            closer = "-->"
        prose = bool(words) and not (closer or marker[1] or words.startswith(("|", "<!--")))
        if lines and (not prose or marker[2] or _opens_label(words)):
            yield " ".join(lines), heading
            lines = []
        if marker[1]:
            heading = words[:200]
        elif prose:
            lines.append(words)
    if lines:
        yield " ".join(lines), heading


def _opens_label(words: str) -> bool:
    """Such as `**Why:**`, which starts a new statement even without a blank line."""
    return words.startswith("**") and (":**" in words[:40] or "**:" in words[:40])
