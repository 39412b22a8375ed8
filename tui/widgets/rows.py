"""A list that draws only its visible rows."""

from collections.abc import Callable
from typing import Any

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.strip import Strip

from memdesk.tui.lines import Line, plain
from memdesk.tui.listing import Listing
from memdesk.tui.widgets.painted import WHEEL_LINES, Frame, Painted, step, thumb

_USUAL_ASIDE = 12
"""Short asides count as this wide, so that a column of them comes and goes as one."""


class RowList(Painted):
    def __init__(
        self, listing: Listing[Any], on_move: Callable[[], None], on_open: Callable[[], None]
    ) -> None:
        super().__init__()
        self.listing = listing
        self.heading = ""
        self.banner: list[Line] = []
        """Stands above the rows, or in their place when there are none."""
        self.active = True
        self._on_move, self._on_open = on_move, on_open
        self._banner_height = 0
        self._drawn: dict[tuple[int, bool, bool], list[Segment]] = {}
        self._drawn_for: object = None

    @property
    def _room(self) -> int:
        return max(self.size.height - 2 - self._banner_height, 1)

    def move(self, move: str) -> None:
        """Keeps a row in view beyond the cursor. A click does not: its row must stay under the pointer."""
        listing, room = self.listing, self._room
        self._go(listing.cursor + step(move, room))
        if room > 3:
            listing.top = max(min(max(listing.top, listing.cursor - room + 2), listing.cursor - 1), 0)

    def _go(self, position: int) -> None:
        self.listing.go(position)
        self.repaint()
        self._on_move()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._go(self.listing.cursor + WHEEL_LINES)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._go(self.listing.cursor - WHEEL_LINES)

    def on_click(self, event: events.Click) -> None:
        listing, line = self.listing, event.y - 1 - self._banner_height
        if not 0 <= line < min(self._room, len(listing.keys) - listing.top):
            return
        if event.x == self.size.width - 1:
            self._go(line * len(listing.keys) // max(self._room - 1, 1))
            return
        if event.ctrl:
            listing.selected ^= {listing.keys[listing.top + line]}
        self._go(listing.top + line)
        if event.chain == 2:
            self._on_open()

    def paint(self, width: int, height: int) -> list[Strip]:
        listing, palette = self.listing, self.palette
        frame, total = Frame(palette, width, self.active), len(listing.keys)
        banner = list(palette.wrap(self.banner, width - 4))[: max(height - (5 if total else 2), 0)]
        self._banner_height = len(banner)
        room = max(height - 2 - len(banner), 0)
        top = min(max(listing.top, listing.cursor - room + 1), listing.cursor, total - room)
        listing.top = top = max(top, 0)
        state = (listing, listing.revision, palette, width)
        if state != self._drawn_for or len(self._drawn) > 1000:
            self._drawn, self._drawn_for = {}, state
        bar, blank = thumb(top, room, total), palette.strip(Text(), width - 2)
        strips = [frame.top(self.heading)]
        strips += [frame.around(palette.strip(line, width - 4), False) for line in banner]
        for y in range(room):
            strips.append(
                frame.around(self._row(top + y, width - 2) if top + y < total else blank, y in bar, "")
            )
        selected = f"{len(listing.selected):,} selected · " if listing.selected else ""
        return [*strips, frame.bottom(f"{selected}{listing.cursor + 1:,} of {total:,}" if total else "")]

    def _row(self, position: int, width: int) -> list[Segment]:
        listing = self.listing
        here, selected = position == listing.cursor, listing.keys[position] in listing.selected
        if (position, here, selected) not in self._drawn:
            text, long, least, short = listing.draw(position)
            fitting = (a for a in (long, short) if a and width - max(a.cell_len, _USUAL_ASIDE) >= least)
            aside = next(fitting, None)
            under = "cursor" if here else "bar" if selected else ""
            side = aside.cell_len + 2 if aside else 1
            gutter = plain(("▸" if here else " ") + ("✓" if selected else " "), "key")
            self._drawn[position, here, selected] = [
                *self.palette.strip(gutter, gutter.cell_len, under),
                *self.palette.strip(text, width - side - gutter.cell_len, under),
                *self.palette.strip(Text.assemble(" ", aside or ""), side, under),
            ]
        return self._drawn[position, here, selected]
