"""The line in which a filter is typed. The list follows each keystroke."""

import asyncio
from typing import TYPE_CHECKING

from textual.widgets import Input

from memdesk.tui.ink import ink

if TYPE_CHECKING:
    from memdesk.tui.app import Workbench

_WIDTH_STEP = 256
_PAUSE_SECONDS = 0.25
"""A slow search waits this long for the next keystroke, which would make it needless."""


class FilterBox(Input):
    DEFAULT_CSS = """
    FilterBox, FilterBox:focus {
        height: 1; border: none; border-left: thick $primary; padding: 0 1; background: $panel;
    }
    """

    def __init__(self, desk: "Workbench") -> None:
        self._desk, self._pane = desk, desk.view.pane
        super().__init__(self._pane.query, f"Filter: {self._pane.filter_hint}", select_on_focus=False)
        self.cursor_blink = False
        self._search: asyncio.Task[None] | None = None

    @property
    def content_width(self) -> int:
        """In steps, since each change of it lays the whole screen out again."""
        return -(-super().content_width // _WIDTH_STEP) * _WIDTH_STEP

    async def open(self) -> None:
        self._desk.filter = self
        self._desk.view.status.display = False
        await self._desk.view.mount(self, before=self._desk.view.footer)
        self._desk.view.redraw()
        self._desk.view.set_focus(self)

    async def close(self) -> None:
        self._desk.filter = None
        if self._search:
            await asyncio.wait([self._search])
        self._desk.view.set_focus(None)
        await self.remove()
        self._desk.view.status.display = True
        self._desk.view.redraw()

    async def press(self, key: str) -> bool:
        action = None if len(key) == 1 or key == "space" else self._desk.keymap.find(key, ("dialog", "move"))
        if action is None or action.verb in ("first", "last") or key in ("ctrl+u", "ctrl+d"):
            return False
        if action.scope == "move":
            self._desk.view.rows.move(action.verb)
            return True
        if action.verb == "cancel":
            self._narrow("")
        await self.close()
        return True

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._desk.filter is self:
            self._narrow(event.value)

    def _narrow(self, query: str) -> None:
        if query != self._pane.query:
            self._pane.query = query
            if self._search:
                self._search.cancel()
            self._search = self._desk.chore(self._show(query))

    async def _show(self, query: str) -> None:
        view, pane = self._desk.view, self._pane
        if some := await self._desk.lanes.lists(lambda: pane.first_keys(query)):
            pane.listing.replace(some)
            pane.listing.go(0)
            pane.shown_banner, pane.loaded_for = [ink("Ranking…", "muted")], None
            view.redraw()
            await asyncio.sleep(_PAUSE_SECONDS)
        follows = not (some and pane.listing.cursor)
        await view.load(pane)
        if query and follows:
            pane.listing.go(0)
        view.redraw()
