"""What all dialogs share: a box, a row of hints, and keys that come from the table."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget

from memdesk.tui.keymap import Keymap
from memdesk.tui.widgets.bars import Hint, HintBar

Answer = TypeVar("Answer")
_ROOMY = 30
_WIDE = 100


class Dialog(ModalScreen[None], Generic[Answer]):
    """An action `scope.name` of one of `scopes` calls the method `do_name`."""

    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 70%; }
    Dialog > Vertical { background: $background; }
    Dialog Reader, Dialog RowList { height: 1fr; }
    Dialog Input, Dialog TextArea { background: $surface; }
    Dialog Input:focus, Dialog TextArea:focus { background: $primary 18%; background-tint: 0%; }
    """
    widest = 132
    scopes: Sequence[str] = ("dialog",)
    types = False
    """Whether visible characters are text for a field rather than keys."""
    keymap: Keymap
    answer: "asyncio.Future[Answer | None]"

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def hints(self) -> Sequence[tuple[str, str]]:
        """Action ids, each with its label here."""
        return [("dialog.cancel", "close")]

    def height_for(self, width: int, most: int) -> int:
        """How many lines the body would like."""
        return most

    @property
    def roomy(self) -> bool:
        return self.app.size.height >= _ROOMY

    def compose(self) -> ComposeResult:
        self._bar = HintBar(self.perform)
        self._box = Vertical(*self.body(), self._bar)
        self.fit()
        yield self._box

    def on_resize(self) -> None:
        self.fit()

    def fit(self) -> None:
        """As large as its content. A small terminal gives it every cell, and a larger one keeps a margin."""
        columns, height = self.app.size
        width = min(columns - 4 if columns >= _WIDE and self.roomy else columns, self.widest)
        # A narrower box stays off the last line, where its hints would run into the footer's.
        most = height - (5 if self.roomy else 3 if width < columns else 1)
        self._box.styles.width, self._box.styles.height = width, min(self.height_for(width, most), most) + 1
        self._bar.hints = [Hint(action, self.keymap.key(action), label) for action, label in self.hints()]
        self._bar.repaint()

    def press(self, key: str) -> bool:
        """False if the key is left to the focused field."""
        if self.types and (len(key) == 1 or key == "space"):
            return False
        action = self.keymap.find(key, self.scopes)
        return action is not None and self.perform(action.id)

    def perform(self, action_id: str) -> bool:
        """False if this dialog has no use for the action."""
        scope, _, name = action_id.partition(".")
        if scope == "move":
            return self.move(name)
        method = getattr(self, f"do_{name}", None)
        return method is not None and method() is not False

    def move(self, move: str) -> bool:
        return False

    def finish(self, answer: Answer | None) -> None:
        if not self.answer.done():
            self.answer.set_result(answer)

    def do_cancel(self) -> None:
        self.finish(None)
