"""The line in which a filter is typed. The list follows each keystroke."""

import asyncio

from textual.widgets import Input

from memdesk.tui.lines import plain
from memdesk.tui.shell import Shell
from memdesk.tui.threads import Threads
from memdesk.tui.view import View

_WIDTH_STEP = 256
_PAUSE_SECONDS = 0.25
"""A slow search waits this long for the next keystroke, which would make it needless."""


class FilterBox(Input):
    DEFAULT_CSS = """
    FilterBox, FilterBox:focus {
        height: 1; border: none; border-left: thick $primary; padding: 0 1; background: $panel;
    }
    """

    def __init__(self, shell: Shell[None], view: View, threads: Threads) -> None:
        self._shell, self._view, self._threads, self._pane = shell, view, threads, view.pane
        super().__init__(self._pane.query, f"Filter: {self._pane.filter_hint}", select_on_focus=False)
        self.cursor_blink = False
        self._search: asyncio.Task[None] | None = None

    @property
    def content_width(self) -> int:
        """In steps, since each change of it lays the whole screen out again."""
        return -(-super().content_width // _WIDTH_STEP) * _WIDTH_STEP

    async def open(self) -> None:
        self._view.filtering = True
        self._view.status.display = False
        await self._view.mount(self, before=self._view.footer)
        self._view.redraw()
        self._view.set_focus(self)
        await self._view.wait_for_refresh()  # while it has no width, what is typed would scroll out of sight

    async def close(self) -> None:
        self._view.filtering = False
        if self._search:
            await asyncio.wait([self._search])
        self._view.set_focus(None)
        await self.remove()
        self._view.status.display = True
        self._view.redraw()

    async def press(self, key: str) -> bool:
        action = None if len(key) == 1 or key == "space" else self._shell.keymap.find(key, ("dialog", "move"))
        if action is None or action.verb in ("first", "last") or key in ("ctrl+u", "ctrl+d"):
            return False
        if action.scope == "move":
            self._view.rows.move(action.verb)
            return True
        if action.verb == "cancel":
            self._narrow("")
        await self.close()
        return True

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._view.filtering:
            self._narrow(event.value)

    def _narrow(self, query: str) -> None:
        if query != self._pane.query:
            self._pane.query = query
            if self._search:
                self._search.cancel()
            self._search = self._shell.in_background(self._show(query))

    async def _show(self, query: str) -> None:
        view, pane = self._view, self._pane
        if some := await self._threads.lists(lambda: pane.first_keys(query)):
            pane.listing.replace(some)
            pane.listing.go(0)
            pane.shown_banner, pane.loaded_for = [plain("Ranking…", "muted")], None
            view.redraw()
            await asyncio.sleep(_PAUSE_SECONDS)
        follows = not (some and pane.listing.cursor)
        await view.load(pane)
        if query and follows:
            pane.listing.go(0)
        view.redraw()
