"""Passages: sentences, list items, table rows and index lines. Finding one, and changing just it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from memdesk.core.errors import Unreadable
from memdesk.core.markdown.document import Document, Edit, split_lines
from memdesk.core.markdown.frontmatter import Header, read_header
from memdesk.core.markdown.prose import Form, Paragraph, paragraphs, sentence_spans
from memdesk.core.markdown.sections import section_at, sections
from memdesk.core.markdown.stamps import stamp_span
from memdesk.core.patterns import compile_late
from memdesk.core.text import canonical, squeeze

LONG_ITEM = 300
"""A list item with more characters is a paragraph with a bullet, so each of its sentences is a passage."""
_COMMENT = compile_late(r"<!--[^<>]*+>")
_LETTER = compile_late(r"[^\W_]")
# Thai, Chinese, Japanese and Korean do not end each word with a space, so a quote may stop anywhere in them.
_SPACED = r"[^\W_\u0e00-\u0eff\u2e80-\ud7ff\uf900-\uffef]"
_JOINER = r"[-_.:@'’]"
_WORD = compile_late(f"{_SPACED}+")
_REST_OF_WORD = compile_late(r"[A-Za-z0-9]++")
_INSIDE_A_WORD = compile_late(
    rf"(?<={_SPACED})(?:{_JOINER}?{_SPACED}|\+\+|[+#%](?!\w))|(?<={_SPACED}{_JOINER}){_SPACED}"
    r"|(?<=\d),\d|(?<=\d,)\d|(?<=[-.])[A-Za-z\d]"
)
_LEADING_LINK = compile_late(r"[*_]{0,2}\[")
_ONLY_MARKS = compile_late(r"[\s>]*+(?:(?:#{1,6}|[-*+]|\d{1,3}[.)])\s++(?:\[[ xX]\]\s*+)?)?")


class Span(NamedTuple):
    """Lines [start, end), counted from 0: from `column` of the first to `end_column` of the last."""

    start: int
    end: int
    column: int
    end_column: int


class Passage(NamedTuple):
    """`text` is on one line, without its bullet or a stamp at its end. `headings` are those above it."""

    text: str
    span: Span
    form: Form
    headings: tuple[str, ...] = ()

    @property
    def line(self) -> int:
        return self.span.start + 1

    @property
    def wording(self) -> str:
        """The same whatever the wrapping, the stamp or a footer."""
        return canonical(_without_metadata(self.text))


def passages(lines: Sequence[str]) -> list[Passage]:
    """In file order. Headings, lines of code and the header's description are passages too."""
    found, body = description_and_paragraphs(lines)
    outline = sections(lines)
    for paragraph in body:
        section = section_at(outline, paragraph.start)
        found += passages_of(paragraph, lines, section.headings if section else ())
    return found


def description_and_paragraphs(lines: Sequence[str]) -> tuple[list[Passage], Iterator[Paragraph]]:
    header = _header(lines)
    found = []
    if field := header.first("description"):
        span = Span(field.start, field.end, len(field.lead), len(lines[field.end - 1]))
        found.append(Passage(squeeze(header.text("description")), span, Form.DESCRIPTION))
    return found, paragraphs([*[""] * header.end, *lines[header.end :]])


def _header(lines: Sequence[str]) -> Header:
    try:
        return read_header(lines)
    except Unreadable:
        return Header()


def passages_of(paragraph: Paragraph, lines: Sequence[str], headings: tuple[str, ...]) -> Iterator[Passage]:
    form, first, words = paragraph
    written = "\n".join(words)
    bare = written if form is Form.CODE else "\n".join(map(_without_metadata, words))
    whole = form is not Form.PROSE
    if form is Form.ITEM and len(written) > LONG_ITEM:
        whole = bool(_LEADING_LINK.match(written))
    offsets = [0, *accumulate(len(line) + 1 for line in words)]

    def place(offset: int) -> tuple[int, int]:
        row = bisect_right(offsets, offset) - 1
        return first + row, len(lines[first + row]) - len(words[row]) + offset - offsets[row]

    for start, end in [(0, len(bare))] if whole else sentence_spans(bare):
        part = bare[start:end]
        if _LETTER.search(part):
            start, end = end - len(part.lstrip()), start + len(part.rstrip())
            (top, column), (bottom, end_column) = place(start), place(end)
            yield Passage(
                squeeze(written[start:end]), Span(top, bottom + 1, column, end_column), form, headings
            )


def _without_metadata(line: str) -> str:
    """Spaces stand in its place, so that offsets stay."""
    if stamp := stamp_span(0, line):
        line = line[: stamp[0]].ljust(stamp[1]) + line[stamp[1] :]
    return _COMMENT.sub(lambda comment: " " * len(comment[0]), line) if "<!--" in line else line


def find_quote(lines: Sequence[str], quote: str) -> Iterator[Span]:
    """Each place where the words stand whole, whatever the spacing, wrapping and quote marks at the margin.

    "Port is 80" does not stand in "Port is 8080", nor "npm test" in "pnpm test" or "npm test:unit".
    """
    wanted = "".join(map(_solid, split_lines(quote)))
    solid = list(map(_solid, lines))
    text, offsets = "".join(solid), [0, *accumulate(map(len, solid))]
    columns: dict[int, list[int]] = {}

    def place(offset: int) -> tuple[int, int]:
        row = bisect_right(offsets, offset) - 1
        if row not in columns:
            columns[row] = [column for column, char in enumerate(lines[row]) if not char.isspace()]
        return row, columns[row][offset - offsets[row + 1]]

    at = text.find(wanted) if wanted else -1
    while at >= 0:
        (top, column), (bottom, last) = place(at), place(at + len(wanted) - 1)
        span = Span(top, bottom + 1, column, last + 1)
        if _has_whole_words(lines, span, quote):
            yield span
            step = len(wanted)
        else:
            word = _REST_OF_WORD.match(lines[top], column)  # no place within it would do either
            step = len(word[0]) if word else 1
        at = text.find(wanted, at + step)


def text_at(lines: Sequence[str], span: Span) -> str:
    text = "\n".join(lines[span.start : span.end])
    return text[span.column : len(text) - len(lines[span.end - 1]) + span.end_column]


def _has_whole_words(lines: Sequence[str], span: Span, quote: str) -> bool:
    ends = (lines[span.start], span.column), (lines[span.end - 1], span.end_column)
    if any(_INSIDE_A_WORD.match(line, column) for line, column in ends):
        return False
    return _WORD.findall(text_at(lines, span)) == _WORD.findall(quote)


def _solid(line: str) -> str:
    return "".join(line.split()).lstrip(">")


def passage_around(found: Sequence[Passage], span: Span) -> Passage | None:
    """The passage that holds a span; several that it touches are joined into one."""

    index = bisect_right(found, (span.start + 1, span.column), key=lambda p: (p.span.end, p.span.end_column))
    stop = bisect_right(
        found, (span.end - 1, span.end_column - 1), key=lambda p: (p.span.start, p.span.column)
    )
    touched = found[index:stop]
    # A quote that only opens with a heading or runs into the header is about what stands below.
    touched = [p for p in touched if p.form not in (Form.HEADING, Form.DESCRIPTION)] or touched[-1:]
    if not touched:
        return None
    first, last = touched[0], touched[-1].span
    joined = Span(first.span.start, last.end, first.span.column, last.end_column)
    return first._replace(text=" ".join(p.text for p in touched), span=joined)


def span_replaced(lines: Sequence[str], span: Span, text: str) -> Edit:
    """New lines are indented to stay in the list item or quote."""
    first = lines[span.start]
    marks = _ONLY_MARKS.match(first)
    margin = re.sub(r"[^\s>]", " ", marks[0]) if marks and "#" not in marks[0] else ""
    opening, *rest = split_lines(text)
    rest = [line if line.startswith(margin) or not line else margin + line for line in rest]
    new = [first[: span.column] + opening, *rest]
    new[-1] += lines[span.end - 1][span.end_column :]
    return Edit(span.start, span.end, new)


def replaced(document: Document, passage: Passage, text: str) -> list[Edit]:
    """Edits that put `text` in its place. With no text it goes, and so do lines left without words."""
    lines, span, text = document.lines, passage.span, text.strip()
    if passage.form is Form.DESCRIPTION:
        return read_header(lines).set({"description": text or None})
    if text:
        return [span_replaced(lines, span, text)]
    before, after = lines[span.start][: span.column], lines[span.end - 1][span.end_column :]
    if not _ONLY_MARKS.fullmatch(before):
        return [Edit(span.start, span.end, [before.rstrip() + after])]
    if _without_metadata(after).strip():
        return [Edit(span.start, span.end, [before + after.lstrip()])]
    rest = next(paragraphs(lines[span.end - 1 : span.end + 1]), None)
    if passage.form is Form.ITEM and before.strip() and rest and len(rest.words) > 1:
        return [Edit(span.start, span.end + 1, [before + rest.words[1]])]  # the rest keeps the bullet
    return document.removals([(span.start, span.end)])
