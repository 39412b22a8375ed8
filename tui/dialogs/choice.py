"""Pick one of a list, narrowing it by typing. The palette is one of these."""

from collections.abc import Callable, Iterable, Sequence

from textual.widget import Widget
from textual.widgets import Input

from memdesk.tui.dialogs.base import Dialog
from memdesk.tui.dialogs.prompts import Option, Value
from memdesk.tui.ink import Row, Section, brief, ink
from memdesk.tui.listing import Listing
from memdesk.tui.widgets.reader import Reader
from memdesk.tui.widgets.rows import RowList


class Choice(Dialog[Value]):
    """`preview` shows the option under the cursor in full. `search` replaces narrowing by label."""

    DEFAULT_CSS = """
    Choice.brief > Vertical { max-width: 72; max-height: 20; }
    Choice Input, Choice Input:focus { height: 1; border: none; }
    Choice.previewed Reader { height: 2fr; }
    """
    AUTO_FOCUS = "Input"
    scopes = ("dialog", "move")
    types = True

    def __init__(
        self,
        title: str,
        options: Sequence[Option[Value]],
        preview: Callable[[Value], Iterable[Section]] | None = None,
        search: Callable[[str], Sequence[Option[Value]]] | None = None,
        verb: str = "choose",
    ) -> None:
        super().__init__(classes="previewed" if preview else "brief")
        self._all = self._shown = options
        self._preview, self._search, self._verb = preview, search, verb
        self._listing: Listing[None] = Listing(lambda keys: {}, self._row)
        self._rows = RowList(self._listing, self._moved, self.do_accept)
        self._rows.heading = title
        self._reader = Reader()

    def body(self) -> Iterable[Widget]:
        field = Input(placeholder="Type to search" if self._search else "Type to narrow the list")
        field.cursor_blink = False
        return [self._rows, *([self._reader] if self._preview else []), field]

    def hints(self) -> Sequence[tuple[str, str]]:
        paging = [("move.page_down", "read on")] if self._preview else []
        return [("dialog.accept", self._verb), ("dialog.cancel", "cancel"), *paging]

    def on_mount(self) -> None:
        self._narrow("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._narrow(event.value)

    def _narrow(self, query: str) -> None:
        words = query.casefold().split()
        if words and self._search:
            self._shown = self._search(query)
        else:
            found = (o for o in self._all if all(w in f"{o.label} {o.aside}".casefold() for w in words))
            self._shown = sorted(found, key=lambda o: not o.label.casefold().startswith(query.casefold()))
        self._listing.replace([str(number) for number in range(len(self._shown))])
        self._rows.banner = (
            [] if self._shown else [ink("Nothing matches." if words else "Nothing yet.", "muted")]
        )
        self._rows.move("first")

    def _row(self, position: int) -> Row:
        option = self._shown[position]
        return Row(brief(option.label), brief(option.aside.rpartition("/")[2], "muted"))

    def _moved(self) -> None:
        if self._preview:
            self._reader.show(self._preview(self._shown[self._listing.cursor].value) if self._shown else ())

    def move(self, move: str) -> bool:
        (self._reader if self._preview and move.startswith("page") else self._rows).move(move)
        return True

    def do_accept(self) -> None:
        if self._shown:
            self.finish(self._shown[self._listing.cursor].value)
