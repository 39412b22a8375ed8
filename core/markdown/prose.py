"""Where the paragraphs and sentences of a text begin and end."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from memdesk.core.patterns import compile_late

_MARKER = compile_late(r"[\s>]*+(?:(#{1,6})\s++|((?:[-*+]|\d{1,3}[.)])\s++(?:\[[ xX]\]\s++)?))?")
_FENCE = compile_late(r"`{3,}+(?!.*`)|~{3}")
# Code and links are matched only to be stepped over. Each branch opens with a literal, which is fast.
_NO_ABBREVIATION = "".join(
    rf"(?<!{word}\.)"
    for word in (r"\be\.g", r"\bi\.e", r"\bvs", r"\betc", r"\bapprox", r"\bincl", r"[ap]\.m", r"\bcf")
)
_CLOSE = r"[*_\"”’)]{0,3}+(?=\s|$)"
_END = compile_late(
    rf"`[^`]{{0,200}}+`|\[\[[^\[\]]{{0,200}}+\]\]|\.{_NO_ABBREVIATION}{_CLOSE}|!{_CLOSE}|\?{_CLOSE}|。|！|？"
)


class Form(StrEnum):
    PROSE = "prose"
    ITEM = "item"
    ROW = "row"
    HEADING = "heading"
    CODE = "code"
    DESCRIPTION = "description"


class Paragraph(NamedTuple):
    """`words` are its lines from `start` on, each without indentation, quote marks, bullet or hashes."""

    form: Form
    start: int
    words: list[str]


def paragraphs(lines: Sequence[str]) -> Iterator[Paragraph]:
    """A heading, a table row and a line of code are one each. Comments and fence lines are none."""
    unfinished: Paragraph | None = None
    closer = ""
    for number, line in enumerate(lines):
        if closer:
            closer = "" if closer in line else closer
            if closer not in ("", "-->"):
                yield Paragraph(Form.CODE, number, [line.lstrip()])
            continue
        marker = _MARKER.match(line)
        assert marker  # every part of the pattern is optional
        words = line[marker.end() :]
        if fence := _FENCE.match(words):
            closer = fence[0]
        elif words.startswith("<!--") and "-->" not in words:
            closer = "-->"
        prose = bool(words) and not (closer or marker[1] or words.startswith(("|", "<!--")))
        if unfinished and (not prose or marker[2] or _opens_label(words)):
            yield unfinished
            unfinished = None
        if marker[1] or words.startswith("|"):
            yield Paragraph(Form.HEADING if marker[1] else Form.ROW, number, [words])
        elif prose:
            unfinished = unfinished or Paragraph(Form.ITEM if marker[2] else Form.PROSE, number, [])
            unfinished.words.append(words)
    if unfinished:
        yield unfinished


def sentence_spans(paragraph: str) -> Iterator[tuple[int, int]]:
    """They cover the paragraph, so one may begin with spaces, and the last may be blank."""
    start = 0
    for found in _END.finditer(paragraph):
        if found[0][0] not in "`[":
            yield start, found.end()
            start = found.end()
    yield start, len(paragraph)


def _opens_label(words: str) -> bool:
    """Such as `**Why:**`, which starts a new statement even without a blank line."""
    return words.startswith("**") and (":**" in words[:40] or "**:" in words[:40])
