"""Text for the screen. Everything shown passes through `plain`, so users' text is never markup."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from rich.text import Text

from memdesk.core.diff import Span
from memdesk.core.patterns import compile_late
from memdesk.core.text import printable, squeeze

_LEAD = compile_late(r" {0,12}(?:[-*+] |\d{1,3}[.)] )?")
PIECE = 2000
_ROW_LIMIT = 400


class Hanging(NamedTuple):
    """A line whose wrapped parts stay clear of its label."""

    label: Text
    body: "Text | Hanging"


Picture = Callable[[int], Iterable[Text]]
"""Draws itself for a given width."""

Line = Text | Hanging | Picture


class Section(NamedTuple):
    """`lines` may be a generator: it is read only as far as the person scrolls."""

    title: str
    lines: Iterable[Line]


class Row(NamedTuple):
    """A line of a list. `aside` stands at the right edge while that leaves `text` its `least` cells.

    Otherwise `short_aside` does, on the same terms."""

    text: Text
    aside: Text | None = None
    least: int = 30
    short_aside: Text | None = None


def plain(text: str, style: str = "") -> Text:
    """`style` is a name from `palette`. Offsets into the text stay valid."""
    return Text(printable(text).replace("\t", " ").replace("\n", " "), style, end="")


def join(*parts: Text | str | tuple[str, str]) -> Text:
    joined = Text(end="")
    for part in parts:
        if isinstance(part, Text):
            joined.append_text(part)
        else:
            joined.append_text(plain(part) if isinstance(part, str) else plain(*part))
    return joined


def brief(text: str, style: str = "") -> Text:
    return plain(squeeze(text[:_ROW_LIMIT]), style)


def folder_label(folder: Path) -> str:
    """Claude Code's folders are all called `memory`; the one above names the project."""
    return (folder.parent if folder.name == "memory" else folder).name


def pieces(text: str) -> Iterator[tuple[int, int, int]]:
    """Each line's start and end, and the next start. A huge line comes in pieces, so wrapping stays lazy."""
    start = 0
    while start < len(text):
        end = after = min(start + PIECE, len(text))
        cut = text.find("\n", start, end + 1)
        if cut < 0 and end < len(text):
            cut = text.rfind(" ", start + PIECE // 2, end)
        if cut >= 0:
            end, after = cut, cut + 1
        yield start, end, after
        start = after


def prose(text: str, style: str = "", spans: Iterable[Span] = (), mark: str = "mark") -> Iterator[Text]:
    """Line by line, with `spans` marked."""
    marked = sorted(spans, reverse=True)
    for start, end, after in pieces(text):
        line = plain(text[start:end].removesuffix("\r"), style)
        while marked and marked[-1][0] < after:
            low, high = marked.pop()
            line.stylize(mark, max(low - start, 0), high - start)
            if high > after:
                marked.append((after, high))
        yield line


def hung(line: Text) -> Text | Hanging:
    """Wraps clear of its own indent and bullet."""
    lead = _LEAD.match(line.plain)
    return Hanging(*line.divide([lead.end()])) if lead and 0 < lead.end() < len(line) else line


def one_line(text: Text) -> Picture:
    """Cut at the edge, for text that only has to be recognised."""
    return lambda width: [text]


def labelled(label: str, value: Text | str, width: int = 11) -> Hanging:
    body = value if isinstance(value, Text) else plain(value[:PIECE])
    return Hanging(plain(f"{label} ".ljust(width), "muted"), body)


def facts(*pairs: tuple[str, Text | str]) -> list[Line]:
    """A table of the pairs that have a value."""
    return [labelled(label, value) for label, value in pairs if value]
