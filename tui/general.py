"""The actions that work in every pane."""

from functools import partial
from typing import TYPE_CHECKING

from memdesk.core.errors import Refused
from memdesk.tui import dialogs
from memdesk.tui.dialogs.prompts import Option
from memdesk.tui.ink import Hanging, Section, ink, prose
from memdesk.tui.keymap import shown
from memdesk.tui.keys import NEED_NO_ROW, SCOPES
from memdesk.tui.palette import THEMES
from memdesk.tui.panes.registry import NAMES

if TYPE_CHECKING:
    from memdesk.tui.app import Workbench

_DETAIL_LINES = 3
_TRUST = (
    "A setting or a link in this project points to a place outside it. A cloned repository can point "
    "anywhere, so memdesk has not looked there.\n\nTrust it, and memdesk reads it and keeps copies of its "
    "memory files in your store, now and whenever you open this project."
)


class General:
    def __init__(self, desk: "Workbench") -> None:
        self._desk, self._ws = desk, desk.ws

    async def welcome(self) -> None:
        """After the first scan. A dialog never opens over someone who is already typing."""
        desk = self._desk
        if await desk.lanes.lists(self._ws.discovery.untrusted):
            if desk.view.placed:
                desk.say(
                    f"! This project points outside itself; {desk.keymap.key('trust')} asks about it.", "warn"
                )
            else:
                desk.perform("trust")

    async def do_trust(self) -> None:
        desk = self._desk
        places = await desk.work("Looking", self._ws.discovery.untrusted)
        if not places:
            raise Refused("No place outside this project waits for your trust.")
        for place in places:
            question = Section(
                "Open a place outside the project?", [ink(str(place), "strong"), *prose(f"\n{_TRUST}")]
            )
            if await desk.ask(dialogs.Page([question], "trust", widest=80)):
                self._ws.discovery.trust(place)
                desk.keeper.request()
                desk.keeper.rewatch()

    async def do_quit(self) -> None:
        self._desk.exit()

    async def do_suspend(self) -> None:
        self._desk.action_suspend_process()

    async def do_undo(self) -> None:
        await self._desk.write(self._ws.journal.plan_undo)

    async def do_rescan(self) -> None:
        self._desk.keeper.request()

    async def do_next_pane(self, by: int = 1) -> None:
        panes, view = self._desk.panes, self._desk.view
        await view.open(panes[NAMES[(NAMES.index(view.pane.name) + by) % len(NAMES)]])

    async def do_previous_pane(self) -> None:
        await self.do_next_pane(-1)

    async def do_focus(self) -> None:
        self._desk.view.focus_detail(not self._desk.view.reader.active)

    async def do_detail_down(self) -> None:
        self._desk.view.reader.scroll_lines(_DETAIL_LINES)

    async def do_detail_up(self) -> None:
        self._desk.view.reader.scroll_lines(-_DETAIL_LINES)

    async def do_read(self) -> None:
        pane = self._desk.view.pane
        item = pane.current
        late = await self._desk.work("Reading", lambda: pane.late(item))
        await self._desk.ask(dialogs.Page([*pane.detail(item), *late]))

    async def do_select(self) -> None:
        view = self._desk.view
        if (key := view.pane.listing.key) is not None:
            view.pane.listing.selected ^= {key}
            view.rows.move("down")

    async def do_select_all(self) -> None:
        listing = self._desk.view.pane.listing
        listing.selected = set() if len(listing.selected) == len(listing.keys) else set(listing.keys)
        self._desk.view.rows.repaint()

    async def do_back(self) -> None:
        view = self._desk.view
        if view.reader.active:
            view.focus_detail(False)
        elif view.pane.listing.selected:
            view.pane.listing.selected.clear()
        elif view.pane.query:
            view.pane.query = ""
            await view.load(view.pane)
        else:
            await view.pane.leave_view()
        await view.open(view.pane)

    async def do_filter(self) -> None:
        from memdesk.tui.widgets.filter import FilterBox

        await FilterBox(self._desk).open()

    async def do_help(self) -> None:
        await self._desk.ask(dialogs.Help(self._desk.keymap, self._desk.view.pane.name))

    async def do_palette(self) -> None:
        desk, here = self._desk, self._desk.view.pane.name
        elsewhere = [name for name in NAMES if name != here]
        options = [
            Option(
                action,
                f"{SCOPES[action.scope]}: {action.label}" if action.scope in elsewhere else action.label,
                " ".join(map(shown, action.keys[:1])),
            )
            for action in desk.keymap.within([here, "general", "go", *elsewhere, "move"])
            if action.id != "palette"
        ]
        if (action := await desk.ask(dialogs.Choice("Actions", options, verb="run"))) is None:
            return
        if action.scope in elsewhere:
            await desk.view.open(desk.panes[action.scope])
            if action.id not in NEED_NO_ROW:
                return desk.say(f"Choose a row, then press {desk.keymap.key(action.id)}: {action.label}")
        await desk.carry_out(action.id)

    async def do_theme(self) -> None:
        """Each theme is tried on as the cursor comes to it."""
        desk, before = self._desk, self._desk.theme
        options = [Option(name, name, "dark" if theme.dark else "light") for name, theme in THEMES.items()]
        name = await desk.ask(
            dialogs.Choice("Theme", options, start=before, on_move=partial(setattr, desk, "theme"))
        )
        desk.theme = name or before
        if name:
            desk.preferences.set("theme", name)

    async def do_problems(self) -> None:
        desk = self._desk
        groups = {"Could not be read; the rest is open": desk.unreadable, "Warnings": desk.warnings}
        sections = [
            Section(title, [Hanging(ink("! ", "warn"), ink(message)) for message in messages])
            for title, messages in groups.items()
            if messages
        ]
        if sections:
            await desk.ask(dialogs.Page(sections))
        else:
            desk.say("Every file was read, and there are no warnings.")
