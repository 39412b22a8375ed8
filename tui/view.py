"""The main screen: tabs, one list, one detail view, a status line and the footer."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen

from memdesk.core.errors import Refused
from memdesk.store.workspace import Workspace
from memdesk.tui.lines import Line, Section, folder_label, plain
from memdesk.tui.panes.base import Pane
from memdesk.tui.panes.registry import NAMES, Panes
from memdesk.tui.shell import Shell
from memdesk.tui.threads import Threads
from memdesk.tui.widgets.bars import Hint, HintBar, StatusBar, Tab, TabBar
from memdesk.tui.widgets.reader import Reader
from memdesk.tui.widgets.rows import RowList


class View(Screen[None], inherit_bindings=False):
    DEFAULT_CSS = """
    View > Container { height: 1fr; }
    View RowList { height: 2fr; min-height: 3; }
    View Reader { height: 3fr; }
    View.wide > Container { layout: horizontal; }
    View.wide RowList { width: 45%; max-width: 84; height: 100%; }
    View.wide Reader { width: 1fr; height: 100%; }
    """
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (100, "wide")]
    AUTO_FOCUS = None
    late_delay = 0.1
    """Seconds that the cursor must rest on a row before its slow details are looked up."""

    def __init__(self, shell: Shell[None], ws: Workspace, panes: Panes, threads: Threads) -> None:
        super().__init__()
        self._shell, self._ws, self.panes, self._threads = shell, ws, panes, threads
        self.pane = panes[NAMES[0]]
        self.rows = RowList(self.pane.listing, self.show_detail, lambda: shell.perform(self.pane.opens))
        self.reader = Reader()
        self.tabs, self.footer, self.status = TabBar(shell.perform), HintBar(shell.perform), StatusBar()
        self.tabs.place = folder_label(ws.root.folder)
        self.scanned = self.filtering = False
        self.placed = False
        """Whether the person has done anything yet."""
        self._editions: Counter[str] = Counter()
        self._late: asyncio.Task[None] | None = None
        self._late_sections: list[Section] = []
        self._shown: object = None

    def compose(self) -> ComposeResult:
        yield self.tabs
        yield Container(self.rows, self.reader)
        yield self.status
        yield self.footer

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.placed = True
        if event.widget in (self.rows, self.reader):
            self.focus_detail(event.widget is self.reader)

    def focus_detail(self, wanted: bool) -> None:
        if wanted != self.reader.active:
            self.reader.active, self.rows.active = wanted, not wanted
            self.reader.repaint()
            self.rows.repaint()

    async def reload(self, *only: str) -> None:
        """The store has changed, for these panes or for all. Those out of view are read again later."""
        self._editions.update(only or NAMES)
        await self.load(self.pane)
        if not self.placed:
            self.pane.listing.go(0)
        self.redraw()

    def reload_within(self, seconds: float) -> None:
        """The store has changed, but the pane in view may wait that long for another reason to be read."""

        async def at_last() -> None:
            await asyncio.sleep(seconds)
            await self.freshen(self.pane)

        self._editions.update(NAMES)
        self._shell.in_background(at_last())

    async def load_all(self) -> None:
        """So that every tab has its count, and switching has nothing to wait for."""
        for pane in self.panes:
            await self.load(pane)
            if pane is self.pane:
                self.redraw()
            self._show_tabs()

    async def load(self, pane: Pane[Any]) -> None:
        wanted = (self._editions[pane.name], query := pane.query)
        if pane.loaded_for == wanted:
            return

        def read() -> tuple[Sequence[str], list[Line]]:
            return pane.keys(query), pane.banner(query)

        def read_or_repair() -> tuple[Sequence[str], list[Line]]:
            """The scanner is slow to import, and the first rows do not need it."""
            with suppress(Exception):
                return read()
            return self._ws.scanner.repairing(read)

        try:
            keys, banner = await self._threads.lists(read_or_repair)
        except Refused as refusal:
            keys, banner = [], [plain(self._shell.explain(refusal), "warn")]
        except Exception as error:
            self._shell.complain(error)
            return
        if query == pane.query:
            pane.listing.replace(keys)
            pane.shown_banner, pane.loaded_for = banner, wanted

    def _fresh(self, pane: Pane[Any]) -> bool:
        return pane.loaded_for == (self._editions[pane.name], pane.query)

    async def freshen(self, pane: Pane[Any]) -> None:
        if not self._fresh(pane):
            await self.load(pane)
            self.redraw()

    async def open(self, pane: Pane[Any]) -> None:
        """Rows that were read before show at once, and are brought up to date afterwards."""
        if pane.loaded_for is None:
            await self.load(pane)
        elif not self._fresh(pane):
            self._shell.in_background(self.freshen(pane))
        self.pane = pane
        self.focus_detail(False)
        self.redraw()

    async def reveal(self, pane: Pane[Any], key: str) -> None:
        await self.load(pane)
        if not pane.listing.go_to(key):
            pane.query = ""
            await self.load(pane)
            pane.listing.go_to(key)
        await self.open(pane)

    def redraw(self) -> None:
        pane, rows = self.pane, self.rows
        rows.listing = pane.listing
        pane.listing.seen = True
        rows.heading = pane.heading + (f" / {pane.query}" if pane.query else "")
        rows.banner = [
            *pane.shown_banner,
            *([] if pane.listing.keys or not self._why_empty() else [plain(self._why_empty(), "muted")]),
        ]
        rows.repaint()
        if (standing := pane.status()) != self.status.standing:
            self.status.standing = standing
            self.status.repaint()
        self._show_tabs()
        self.show_detail()

    def _why_empty(self) -> str:
        if self.pane.query:
            return f"Nothing matches. {self._shell.keymap.key('back')} clears the filter."
        return self.pane.empty if self.scanned else "Reading…"

    def _show_tabs(self) -> None:
        key, waiting = self._shell.keymap.key, self.panes.waiting
        tabs = [
            Tab(
                Hint(f"go.{name}", key(f"go.{name}"), name.capitalize()),
                waiting(name),
                name == self.pane.name,
            )
            for name in NAMES
        ]
        if tabs != self.tabs.tabs:
            self.tabs.tabs = tabs
            self.tabs.repaint()

    def _show_hints(self, item: object) -> None:
        keymap, pane = self._shell.keymap, self.pane
        own = [a for a in keymap.within([pane.name]) if a.hint and pane.offers(a.verb, item)]
        general = [a for a in keymap.within(["general"]) if a.hint and pane.offers_general(a.id)]
        hints = [Hint(a.id, keymap.key(a.id), a.hint) for a in own + general if a.keys]
        always = [hint for hint in hints if hint.action in ("help", "quit")]
        hints = [hint for hint in hints if hint not in always]
        if self.filtering:
            keep = Hint(f"go.{pane.name}", keymap.key("dialog.accept"), "keep the filter")
            hints, always = [keep, Hint("back", keymap.key("dialog.cancel"), "clear it")], []
        elif pane.query:
            always.insert(0, Hint("back", keymap.key("back"), "show all"))
        if (hints, always) != (self.footer.hints, self.footer.always):
            self.footer.hints, self.footer.always = hints, always
            self.footer.repaint()

    def sections(self) -> "chain[Section]":
        return chain(self.pane.detail(self.pane.current), self._late_sections)

    def show_detail(self) -> None:
        pane, listing = self.pane, self.pane.listing
        same, self._shown = self._shown == (pane, listing.key), (pane, listing.key)
        if self._late:
            self._late.cancel()
        if not same:
            self._late_sections = []
        item = listing.item(listing.cursor)
        self._show_hints(item)
        self.reader.show(pane.guide() if item is None else list(self.sections()), keep_place=same)
        if item is not None and type(pane).late is not Pane.late:
            self._late = self._shell.in_background(self._show_late(pane, item))

    async def _show_late(self, pane: Pane[Any], item: object) -> None:
        """Cancelled when the cursor leaves the row, which drops the result."""
        await asyncio.sleep(self.late_delay * (4 if self.filtering else 1))  # typing has longer gaps
        self._late_sections = await self._threads.details(lambda: pane.late(item))
        self.reader.show(chain(pane.detail(item), self._late_sections), keep_place=True)

    def show_work(self, work: tuple[str, int, int] | None) -> None:
        if work != self.status.work:
            self.status.work = work
            self.status.repaint()

    def say(self, message: str = "", style: str = "") -> None:
        if message or self.status.message:
            self.status.message = plain(message, style)
            self.status.repaint()
