"""All that a pane may ask of the app."""

import threading
from collections.abc import Callable
from typing import Protocol, TypeVar

from memdesk.core.plan import Plan
from memdesk.store.workspace import Workspace
from memdesk.tui.dialogs.base import Dialog
from memdesk.tui.keymap import Keymap
from memdesk.tui.shell import Job

T = TypeVar("T")


class Host(Protocol):
    ws: Workspace
    keymap: Keymap
    closing: threading.Event
    """Set when the person quits; long work on another thread must then end."""
    written: dict[int | None, Plan]
    """What was written since the start and has not been undone, by its number in the journal."""

    @property
    def placed(self) -> bool:
        """Whether the person has done anything yet."""

    @property
    def scanned(self) -> bool:
        """Whether the files have been read, and every result brought up to date, once."""

    async def ask(self, dialog: Dialog[T]) -> T | None: ...

    async def work(self, label: str, job: Callable[[], T]) -> T:
        """Run part of an action off the interface's thread. Keys wait for it."""

    def in_background(self, job: Job) -> object:
        """Run something beside the person's actions. Keys do not wait for it."""

    def show_work(self, work: tuple[str, int, int] | None) -> None:
        """A label with what is done of how much, on the status line."""

    async def write(self, planner: Callable[[], Plan], nothing: str = "") -> Plan | None:
        """Plan, preview and apply. None if the person declined or there was nothing to do."""

    async def write_at_once(self, planner: Callable[[], Plan], seen: Plan | None = None) -> Plan | None:
        """For a change that was `seen` in the detail, or that touches no file. Any surprise is previewed."""

    @property
    def standing_writes(self) -> list[Plan]:
        """What was written since the start and has not been undone."""

    async def changed(self) -> None:
        """After a change that did not go through `write`."""

    async def reload(self) -> None:
        """Read the rows again."""

    def redraw(self) -> None: ...

    async def carry_out(self, action_id: str) -> None:
        """An action of the key table, as if its key had been pressed."""

    async def reveal(self, pane_name: str, key: str, line: int = 0) -> None:
        """Show one row of a pane, at a line of its file if one is given, lifting what hides it."""

    def say(self, message: str, style: str = "") -> None: ...

    def complain(self, error: Exception) -> None: ...

    def explain(self, error: Exception) -> str: ...

    def edit_outside(self, text: str, line: int = 0) -> str:
        """In the person's own editor, at this line of the text if one is given."""
