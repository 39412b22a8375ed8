"""The workbench: sends keys to panes, and has the actions that work in all of them."""

from functools import partial

from memdesk.core.errors import Refused
from memdesk.tui import dialogs
from memdesk.tui.base_app import BaseWorkbench
from memdesk.tui.dialogs.prompts import Option
from memdesk.tui.filter import FilterBox
from memdesk.tui.keymap import shown
from memdesk.tui.keys import NEED_NO_ROW, SCOPES
from memdesk.tui.lines import Hanging, Section, plain, prose
from memdesk.tui.palette import THEMES
from memdesk.tui.panes.registry import NAMES

_DETAIL_LINES = 3
_TRUST = (
    "A setting or a link in this project points to a place outside it. A cloned repository can point "
    "anywhere, so memdesk has not looked there.\n\nTrust it, and memdesk reads it and keeps copies of its "
    "memory files in your store, now and whenever you open this project."
)


class Workbench(BaseWorkbench):
    async def press(self, key: str) -> bool:
        self.view.placed = True
        if self.view.filtering:
            return await self.view.query_one(FilterBox).press(key)
        if action := self.keymap.find(key, [self.view.pane.name, "move", "go", "general"]):
            self.perform(action.id)
        elif len(key) == 1:
            self.say(f"{key} does nothing here; {self.keymap.key('help')} lists the keys.", "muted")
        return True

    def perform(self, action_id: str) -> None:
        self.view.placed = True
        self.view.say()
        if self.view.query("Toast"):
            self.clear_notifications()
        scope, _, verb = action_id.rpartition(".")
        if scope == "move":
            (self.view.reader if self.view.reader.active else self.view.rows).move(verb)
        else:
            self.start(partial(self.carry_out, action_id))

    async def do_trust(self) -> None:
        places = await self.work("Looking", self.ws.discovery.untrusted)
        if not places:
            raise Refused("No place outside this project waits for your trust.")
        for place in places:
            question = Section(
                "Open a place outside the project?", [plain(str(place), "strong"), *prose(f"\n{_TRUST}")]
            )
            if await self.ask(dialogs.Page([question], "trust", widest=80)):
                self.ws.discovery.trust(place)
                self.updater.request()
                self.updater.watch()

    async def do_quit(self) -> None:
        self.exit()

    async def do_suspend(self) -> None:
        self.action_suspend_process()

    async def do_undo(self) -> None:
        await self.write(self.ws.journal.plan_undo)

    async def do_rescan(self) -> None:
        self.updater.request()

    async def do_next_pane(self, by: int = 1) -> None:
        await self.view.open(self.panes[NAMES[(NAMES.index(self.view.pane.name) + by) % len(NAMES)]])

    async def do_previous_pane(self) -> None:
        await self.do_next_pane(-1)

    async def do_focus(self) -> None:
        self.view.focus_detail(not self.view.reader.active)

    async def do_detail_down(self) -> None:
        self.view.reader.scroll_lines(_DETAIL_LINES)

    async def do_detail_up(self) -> None:
        self.view.reader.scroll_lines(-_DETAIL_LINES)

    async def do_read(self) -> None:
        pane = self.view.pane
        item = pane.current
        late = await self.work("Reading", lambda: pane.late(item))
        await self.ask(dialogs.Page([*pane.detail(item), *late]))

    async def do_select(self) -> None:
        view = self.view
        if (key := view.pane.listing.key) is not None:
            view.pane.listing.selected ^= {key}
            view.rows.move("down")

    async def do_select_all(self) -> None:
        listing = self.view.pane.listing
        listing.selected = set() if len(listing.selected) == len(listing.keys) else set(listing.keys)
        self.view.rows.repaint()

    async def do_back(self) -> None:
        view = self.view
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
        await FilterBox(self, self.view, self.threads).open()

    async def do_help(self) -> None:
        await self.ask(dialogs.Help(self.keymap, self.view.pane.name))

    async def do_palette(self) -> None:
        here = self.view.pane.name
        elsewhere = [name for name in NAMES if name != here]
        options = [
            Option(
                action,
                f"{SCOPES[action.scope]}: {action.label}" if action.scope in elsewhere else action.label,
                " ".join(map(shown, action.keys[:1])),
            )
            for action in self.keymap.within([here, "general", "go", *elsewhere, "move"])
            if action.id != "palette"
        ]
        if (action := await self.ask(dialogs.Choice("Actions", options, verb="run", finds=True))) is None:
            return
        if action.scope in elsewhere:
            await self.view.open(self.panes[action.scope])
            if action.id not in NEED_NO_ROW:
                return self.say(f"Choose a row, then press {self.keymap.key(action.id)}: {action.label}")
        await self.carry_out(action.id)

    async def do_theme(self) -> None:
        """Each theme is tried on as the cursor comes to it."""
        before = self.theme
        options = [Option(name, name, "dark" if theme.dark else "light") for name, theme in THEMES.items()]
        name = await self.ask(
            dialogs.Choice("Theme", options, start=before, on_move=partial(setattr, self, "theme"))
        )
        self.theme = name or before
        if name:
            self.ws.preferences.set("theme", name)

    async def do_context(self) -> None:
        from memdesk.tui.context_view import show_context  # with the agents' layouts: slow for a start

        await show_context(self)

    async def do_problems(self) -> None:
        groups = {"Could not be read; the rest is open": self.unreadable, "Warnings": self.warnings}
        sections = [
            Section(title, [Hanging(plain("! ", "warn"), plain(message)) for message in messages])
            for title, messages in groups.items()
            if messages
        ]
        if sections:
            await self.ask(dialogs.Page(sections))
        else:
            self.say("Every file was read, and there are no warnings.")
