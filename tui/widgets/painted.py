"""Widgets that paint their own lines, frames included, so that a change of content causes no layout.

With Textual's own borders and titles a move of the cursor takes twice the processor time.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from memdesk.tui.lines import plain
from memdesk.tui.palette import Palette, palette_of
from memdesk.tui.wrapping import elided

WHEEL_LINES = 3


class Painted(Widget):
    ALLOW_SELECT = False
    _lines: Sequence[Strip] = ()
    _painted_for: object = None
    _stale = False

    @property
    def palette(self) -> Palette:
        return palette_of(self.app.theme, self.app.no_color)

    def paint(self, width: int, height: int) -> Sequence[Strip]:
        """One strip for each line, of exactly this width."""
        raise NotImplementedError

    def repaint(self) -> None:
        """Soon, and once for any number of calls."""
        if not self._stale and self._painted_for is not None:
            self._stale = True
            self.call_later(self._refresh_changed_lines)

    def _refresh_changed_lines(self) -> None:
        old, new = self._lines, self._painted()
        changed = (y for y, line in enumerate(new) if y >= len(old) or line != old[y])
        if regions := [Region(0, y, self.size.width, 1) for y in changed]:
            self.refresh(*regions)

    def _painted(self) -> Sequence[Strip]:
        size, palette = self.size, self.palette
        self._stale, self._painted_for = False, (size, palette)
        blank = Strip.blank(size.width, palette.base)
        self._lines = [*self.paint(*size), *[blank] * size.height][: size.height]
        return self._lines

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual's own pass for borders, padding and links is not needed, and costs more than painting."""
        if self._painted_for != (self.size, self.palette):
            self._painted()
        lines = [line.crop_extend(crop.x, crop.right, None) for line in self._lines[crop.y : crop.bottom]]
        for line_filter in self.get_line_filters() if self.app.no_color else ():
            lines = [line.apply_filter(line_filter, self.background_colors[1]) for line in lines]
        return lines


class _WholeLine(Strip):
    """A Strip that is asked for all of itself caches itself, and collecting such cycles stalls the cursor."""

    def crop_extend(self, start: int, end: int, style: Style | None) -> Strip:
        return self if (start, end) == (0, self.cell_length) else super().crop_extend(start, end, style)

    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        cuts = list(cuts)
        return [self] if cuts == [self.cell_length] else super().divide(cuts)


class Frame(NamedTuple):
    """A box whose right edge is its scroll bar. Its content is `width - 4` cells wide."""

    palette: Palette
    width: int
    active: bool

    @property
    def _edge(self) -> str:
        return "focus" if self.active else "border"

    def rule(self, corners: str, label: str = "", style: str = "strong", right: bool = False) -> Strip:
        room = max(self.width - 4, 0)
        text = plain(f" {elided(label, room - 2)} " if label else "", style)
        words = self.palette.strip(text, min(text.cell_len, room))
        fill = "─" * (room - words.cell_length)
        before = self.palette.piece(f"{corners[0]}─{fill if right else ''}", self._edge)
        after = self.palette.piece(f"{'' if right else fill}─", self._edge)
        corner = self.palette.piece(corners[1], "focus" if corners[1] == "┨" else self._edge)
        return _WholeLine([before, *words, after, corner])

    def divider(self, title: str, thumb: bool) -> Strip:
        return self.rule("├┨" if thumb else "├┤", title)

    def top(self, title: str) -> Strip:
        return self.rule("╭╮", title, "title" if self.active else "strong")

    def bottom(self, note: str) -> Strip:
        return self.rule("╰╯", note, "muted", right=True)

    def around(self, inside: Iterable[Segment], thumb: bool, pad: str = " ") -> Strip:
        right = self.palette.piece(f"{pad}┃", "focus") if thumb else self.palette.piece(f"{pad}│", self._edge)
        return _WholeLine([self.palette.piece(f"│{pad}", self._edge), *inside, right], self.width)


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
