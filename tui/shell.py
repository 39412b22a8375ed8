"""An app whose keys take effect strictly in the order typed, however fast they come.

Textual hands a key to whatever has the focus at that instant. Here an action may still be making
a plan or opening a dialog, so keys wait in a queue until it has finished or asks the person something.
"""

import asyncio
import os
import signal
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from textual import events
from textual.app import App

from memdesk.core.text import printable
from memdesk.tui.dialogs.base import Dialog
from memdesk.tui.keymap import Keymap, key_name
from memdesk.tui.palette import DARK, LIGHT, THEMES
from memdesk.tui.wording import explain

Result = TypeVar("Result")
Answer = TypeVar("Answer")
Job = Coroutine[Any, Any, object]
_ALWAYS_QUITS = ("ctrl+c", "ctrl+q")


class Shell(App[Result], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    TITLE = "memdesk"

    def __init__(self, keymap: Keymap, theme: object = None) -> None:
        super().__init__()
        self.keymap = keymap
        # Textual reports a crash with every local variable, and so with memory text.
        self.error_console.quiet = not os.environ.get("MEMDESK_DEBUG")
        self.animation_level = "none"
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = theme if isinstance(theme, str) and theme in THEMES else DARK.name
        self._typed: asyncio.Queue[events.Key | events.Paste] = asyncio.Queue()
        self._listening = asyncio.Event()
        self._listening.set()
        self._flow: asyncio.Task[None] | None = None
        self._background: set[asyncio.Task[None]] = set()
        self._question: asyncio.Future[Any] | None = None

    async def press(self, key: str) -> bool:
        """A key with no dialog open. False if it is left to the focused field."""
        return False

    def perform(self, action_id: str) -> None:
        """Carry out an action of the key table, as a click on its hint does."""

    def explain(self, error: Exception) -> str:
        return explain(error, self.keymap)

    def complain(self, error: Exception) -> None:
        self.notify(printable(self.explain(error)), severity="error", markup=False)

    def on_load(self) -> None:
        self.run_worker(self._pump())
        if not self.is_headless:
            self._leave_on_signals()

    def _leave_on_signals(self) -> None:
        """Left to their defaults, these end the process with the terminal still in raw mode."""
        loop = asyncio.get_running_loop()
        with suppress(NotImplementedError, AttributeError):  # Windows
            for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
                if signal.getsignal(number) is not signal.SIG_IGN:
                    loop.add_signal_handler(number, self.exit, None, 128 + number)

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or getattr(event, "is_forwarded", False):
            await super().on_event(event)
        elif isinstance(event, events.Key) and event.key in _ALWAYS_QUITS:
            self.exit()
        else:
            self._typed.put_nowait(event)

    async def _pump(self) -> None:
        while True:
            event = await self._typed.get()
            try:
                await self._until_listening()
                await self._deliver(event)
            except Exception as error:
                self.complain(error)
            finally:
                self._typed.task_done()

    async def _until_listening(self) -> None:
        while not self._listening.is_set() or (self._question is not None and self._question.done()):
            await self._listening.wait()
            await asyncio.sleep(0)

    async def _deliver(self, event: events.Key | events.Paste) -> None:
        if isinstance(event, events.Key):
            key, screen = key_name(event), self.screen
            if screen.press(key) if isinstance(screen, Dialog) else await self.press(key):
                return
        if self.focused is not None:
            chain = self.focused.ancestors_with_self
            await super().on_event(event)
            # Editing keys are bindings, which run once the event has bubbled up to the app.
            # The second pass lets the message that the field then sends arrive too.
            for node in chain * 2:
                passed = asyncio.Event()
                if node.call_later(passed.set):
                    await passed.wait()

    def start(self, job: Callable[[], Job]) -> None:
        """Run an action; keys wait for it. One runs at a time, so a click meanwhile is ignored."""
        if self._flow is None:
            self._listening.clear()
            self._flow = asyncio.create_task(self._guarded(job()))
            self._flow.add_done_callback(self._finished)

    def _finished(self, _: object) -> None:
        self._flow = None
        self._listening.set()

    def in_background(self, job: Job) -> asyncio.Task[None]:
        """Run something beside the person's actions; keys do not wait for it."""
        task = asyncio.create_task(self._guarded(job))
        self._background.add(task)
        task.add_done_callback(self._background.discard)
        task.add_done_callback(lambda _: job.close())
        return task

    async def _guarded(self, job: Job) -> None:
        try:
            await job
        except Exception as error:
            if self.is_running:
                self.complain(error)

    async def ask(self, dialog: Dialog[Answer]) -> Answer | None:
        dialog.keymap = self.keymap
        dialog.answer = asyncio.get_running_loop().create_future()
        await self.push_screen(dialog)
        if dialog.AUTO_FOCUS and dialog.focused is None:
            dialog.set_focus(dialog.query(dialog.AUTO_FOCUS).first())
        self._question = dialog.answer
        self._listening.set()
        answer = await dialog.answer
        self._listening.clear()
        self._question = None
        await self.pop_screen()
        return answer

    async def settled(self, background_too: bool = True) -> None:
        """Wait until every key has had its effect and nothing runs in the background."""
        while True:
            await self._typed.join()
            await self._until_listening()
            if not (background_too and self._background):
                return
            await asyncio.wait(self._background)

    def on_unmount(self) -> None:
        for task in [*self._background, *filter(None, [self._flow])]:
            task.cancel()
