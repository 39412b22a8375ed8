"""Widgets that paint their own lines, frames included, so that a change of content causes no layout."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.strip import Strip
from textual.widget import Widget

from memdesk.tui.ink import ink
from memdesk.tui.palette import Palette, palette_of

WHEEL_LINES = 3


class Painted(Widget):
    ALLOW_SELECT = False
    _lines: Sequence[Strip] | None = None
    _painted_for: object = None

    def __init__(self) -> None:
        super().__init__()
        self.set_reactive(Widget.auto_links, False)

    @property
    def palette(self) -> Palette:
        return palette_of(self.app.theme, self.app.no_color)

    def paint(self, width: int, height: int) -> Sequence[Strip]:
        raise NotImplementedError

    def repaint(self) -> None:
        self._lines = None
        self.refresh()

    def render_line(self, y: int) -> Strip:
        size, palette = self.size, self.palette
        if self._lines is None or self._painted_for != (size, palette):
            self._lines, self._painted_for = self.paint(*size), (size, palette)
        return self._lines[y] if y < len(self._lines) else Strip.blank(size.width, palette.base)


class Frame(NamedTuple):
    """A box whose right edge is its scroll bar. Its content is `width - 4` cells wide."""

    palette: Palette
    width: int
    active: bool

    @property
    def _edge(self) -> str:
        return "focus" if self.active else "border"

    def rule(self, corners: str, label: str = "", style: str = "strong", right: bool = False) -> Strip:
        text = ink(f" {label[: self.width]} " if label else "", style)
        room = max(self.width - 4, 0)
        words = self.palette.strip(text, min(text.cell_len, room))
        fill = "─" * (room - words.cell_length)
        before = self.palette.piece(f"{corners[0]}─{fill if right else ''}", self._edge)
        after = self.palette.piece(f"{'' if right else fill}─{corners[1]}", self._edge)
        return Strip([before, *words, after])

    def top(self, title: str) -> Strip:
        return self.rule("╭╮", title, "title" if self.active else "strong")

    def bottom(self, note: str) -> Strip:
        return self.rule("╰╯", note, "muted", right=True)

    def around(self, inside: Strip, thumb: bool, pad: str = " ") -> Strip:
        right = self.palette.piece(f"{pad}┃", "focus") if thumb else self.palette.piece(f"{pad}│", self._edge)
        return Strip([self.palette.piece(f"│{pad}", self._edge), *inside, right], self.width)


def thumb(top: int, height: int, total: int) -> range:
    """The lines of a scroll bar that its thumb covers."""
    if total <= height:
        return range(0)
    size = max(height * height // total, 1)
    start = round(top * (height - size) / (total - height))
    return range(start, start + size)


def step(move: str, page: int) -> int:
    """How far an action of the `move` scope goes."""
    far = 10**9
    return {"down": 1, "up": -1, "page_down": page, "page_up": -page, "last": far, "first": -far}[move]
