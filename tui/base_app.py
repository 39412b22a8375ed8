"""The workbench's parts, wired together, and what it does for its panes (see `Host`)."""

import asyncio
import gc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from textual.screen import Screen

from memdesk.core.errors import Refused, Stale
from memdesk.core.plan import Plan
from memdesk.core.text import clip, counted, printable, squeeze
from memdesk.store.workspace import Workspace
from memdesk.tui import dialogs
from memdesk.tui.diffs import plan_sections
from memdesk.tui.external import edit_outside
from memdesk.tui.filter import FilterBox
from memdesk.tui.hangup import leaving_on_hangup
from memdesk.tui.keymap import Keymap
from memdesk.tui.lines import plain
from memdesk.tui.panes.registry import Panes
from memdesk.tui.shell import Shell
from memdesk.tui.threads import Threads
from memdesk.tui.updater import Updater
from memdesk.tui.view import View
from memdesk.tui.wording import worded_plan

T = TypeVar("T")
_SLOW_SECONDS = 0.2
_MOVED_ON = "Nothing was written: a file changed meanwhile. This is the diff against what is there now."


class BaseWorkbench(Shell[None]):
    CSS = "Toast { width: 100%; max-width: 100%; padding: 0 1; margin: 0; }"

    def __init__(self, ws: Workspace, watch: bool = True) -> None:
        super().__init__(Keymap(ws.settings.keys), ws.preferences.get("theme"))
        self.ws = ws
        self.threads = Threads()
        self.panes = Panes(self)
        self.view = View(self, ws, self.panes, self.threads)
        self.updater = Updater(self, ws, self.view, self.threads, self._caught_up)
        self.reload, self.redraw, self.show_work = self.view.reload, self.view.redraw, self.view.show_work
        self.closing, self.edit_outside = self.updater.stop, partial(edit_outside, self)
        self.warnings: list[str] = []
        self.unreadable: list[str] = []
        self.doing = ""
        """The label of the action under way, which its preview repeats."""
        self.written: dict[int | None, Plan] = {}
        self._watches_files = watch

    def get_default_screen(self) -> Screen[None]:
        return self.view

    def on_mount(self) -> None:
        self.ws.warnings += self.keymap.warnings
        self.ws.lock.on_wait = partial(self.call_later, self.say)
        self.view.redraw()
        self.start(self._begin)

    async def _begin(self) -> None:
        """The first frame does not wait for the rows, which may need the durable store and its imports."""
        await self.view.wait_for_refresh()
        self.ws.jobs.in_background = True
        await self.view.reload()
        await self.view.wait_for_refresh()
        if not gc.isenabled():
            gc.freeze()  # what starting made is here to stay, so no later pause need look at it
            gc.enable()
        self.updater.request()

    def on_unmount(self) -> None:
        self.updater.close()

    def run(self, *args: Any, **options: Any) -> None:
        try:
            with leaving_on_hangup(self):
                super().run(*args, **options)
        finally:
            self.finish_work()

    def finish_work(self) -> None:
        """Cancels long work and waits for the threads."""
        self.updater.close()
        self.threads.close()
        self.updater.join()

    @property
    def scanned(self) -> bool:
        return self.view.scanned

    @property
    def placed(self) -> bool:
        return self.view.placed

    async def carry_out(self, action_id: str) -> None:
        scope, _, verb = action_id.rpartition(".")
        self.doing = self.keymap.label(action_id)
        if self.view.filtering:
            await self.view.query_one(FilterBox).close()
        if scope == "go":
            await self.view.open(self.panes[verb])
        elif scope == "move":
            self.perform(action_id)
        else:
            if scope:
                # Half an index would offer the wrong places, and guard against too little.
                await self.updater.files_read.wait()
                await self.view.freshen(self.view.pane)
            await getattr(self.view.pane if scope else self, f"do_{verb}")()

    async def reveal(self, pane_name: str, key: str, line: int = 0) -> None:
        self.panes[pane_name].aim(key, line)
        await self.view.reveal(self.panes[pane_name], key)

    def say(self, message: str, style: str = "") -> None:
        """On the status line, and in a toast too if it does not fit there."""
        self.view.say(message, style)
        if plain(message).cell_len > self.size.width - 2:
            self.clear_notifications()
            severity = {"bad": "error", "warn": "warning"}.get(style, "information")
            self.notify(printable(message[:1000]), severity=severity, timeout=8, markup=False)  # type: ignore[arg-type]

    def complain(self, error: Exception) -> None:
        message = self.explain(error)
        if isinstance(error, Stale):
            self.updater.request()  # the row is out of date, and a folder may have no watcher
        if not isinstance(error, Refused) and message not in self.warnings:
            self.warnings.append(message)
            self._show_notice()
        self.say(f"✗ {message}", "warn" if isinstance(error, Refused) else "bad")

    async def work(self, label: str, job: Callable[[], T]) -> T:
        timer = asyncio.get_running_loop().call_later(_SLOW_SECONDS, self.view.say, f"{label}…", "muted")
        try:
            return await self.threads.actions(job)
        finally:
            timer.cancel()
            self.view.say()

    async def write(self, planner: Callable[[], Plan], nothing: str = "") -> Plan | None:
        return await self._write(planner, nothing)

    async def write_at_once(self, planner: Callable[[], Plan], seen: Plan | None = None) -> Plan | None:
        return await self._write(planner, "", seen or await self.work("Planning", planner))

    async def _write(
        self, planner: Callable[[], Plan], nothing: str, agreed: Plan | None = None
    ) -> Plan | None:
        ws, warnings = self.ws, list[str]()
        while True:
            plan = agreed or await self.work("Planning", planner)
            notices = await self.work("Planning", partial(ws.routing.notices, plan))
            told = worded_plan(replace(plan, notes=(*notices, *plan.notes)), self.keymap)
            if plan.empty:
                self.say(nothing or told.summary)
                return None
            if agreed is None:
                preview = dialogs.Page(plan_sections(told, warnings, self.doing), "apply")
                if not await self.ask(preview):
                    return None
            try:
                number = await self.work("Writing", partial(ws.writer.apply, plan))
                break
            except Stale:
                warnings, agreed = [_MOVED_ON], None
                await self.work("Reading files", ws.scanner.scan)
        self.written.pop(plan.undoes, None)
        self.written[number] = Plan(plan.summary, counts=plan.counts)  # without the files' texts
        if paths := [change.path for change in plan.changes]:
            await self.work("Reading files", lambda: ws.scanner.scan(paths))
        self.view.pane.listing.selected.clear()
        if not self.view.pane.follows(plan):
            await self.updater.update_pane_in_view()
        await self._reload_all()
        undo = "" if plan.undoes else f" · {self.keymap.key('undo')} undoes it"
        self.view.say(f"✓ {clip(squeeze(told.summary), max(self.size.width - 24, 20))}{undo}", "good")
        return plan

    @property
    def standing_writes(self) -> list[Plan]:
        return list(self.written.values())

    async def changed(self) -> None:
        """The pane in view is right before the next key counts; the others follow."""
        await self.updater.update_pane_in_view()
        await self._reload_all()

    async def _reload_all(self) -> None:
        await self.view.reload()
        self.updater.request(())

    async def _caught_up(self, first: bool) -> None:
        await self.view.load_all()
        problems = await self.threads.lists(self.ws.index.problems)
        self.unreadable = [str(problem) for problem in problems if problem.code == "unreadable"]
        if fresh := self.ws.take_warnings():
            self.warnings += [warning for warning in fresh if warning not in self.warnings]
            self.say(f"! {fresh[0]}", "warn")
        self._show_notice()
        if first and self._watches_files:
            self.updater.watch()
        untrusted = await self.threads.lists(self.ws.discovery.untrusted) if first else []
        if untrusted:
            if self.view.placed:  # a dialog never opens over someone who is already typing
                key = self.keymap.key("trust")
                self.say(f"! This project points outside itself; {key} asks about it.", "warn")
            else:
                self.perform("trust")

    def _show_notice(self) -> None:
        count = len(self.warnings) + len(self.unreadable)
        notice = f"{counted(count, 'problem')}: press {self.keymap.key('problems')}" if count else ""
        self.view.status.notice = plain(notice, "warn")
        self.view.status.repaint()
