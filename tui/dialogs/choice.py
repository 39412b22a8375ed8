"""Pick one of a list, narrowing it by typing. The palette is one of these."""

from collections.abc import Callable, Iterable, Sequence

from textual.widget import Widget
from textual.widgets import Input

from memdesk.core.text import has_words
from memdesk.tui.dialogs.base import Dialog
from memdesk.tui.dialogs.prompts import Option, Value
from memdesk.tui.lines import Row, Section, brief, plain
from memdesk.tui.listing import Listing
from memdesk.tui.widgets.reader import Reader
from memdesk.tui.widgets.rows import RowList

_MOST_ROWS = 16


class Choice(Dialog[Value]):
    """`preview` shows the option under the cursor in full. `search` replaces narrowing by label.

    The cursor begins on `start`, and `on_move` hears of each option that it comes to. One that `finds`
    by name, as the palette does, takes every letter as text.
    """

    DEFAULT_CSS = """
    Choice Input, Choice Input:focus { height: 1; border: none; padding: 0 1; }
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
        start: Value | None = None,
        on_move: Callable[[Value], None] | None = None,
        finds: bool = False,
    ) -> None:
        super().__init__()
        self.widest = 110 if preview else 80
        self._query = ""
        self._start, self._on_move, self._finds = start, on_move, finds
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

    def height_for(self, width: int, most: int) -> int:
        rows = _MOST_ROWS if self._search else min(max(len(self._all), 1), _MOST_ROWS)
        if not self._preview:
            return rows + 3
        self._rows.styles.height = max(min(rows + 2, most * 2 // 5), 3)
        return 2 * _MOST_ROWS

    def hints(self) -> Sequence[tuple[str, str]]:
        paging = [("move.page_down", "read on")] if self._preview else []
        return [("dialog.accept", self._verb), ("dialog.cancel", "cancel"), *paging]

    def on_mount(self) -> None:
        self._narrow("")
        if self._start is not None:
            self._listing.go(next((n for n, o in enumerate(self._shown) if o.value == self._start), 0))
            self._moved()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value != self._query:
            self._narrow(event.value)

    def _narrow(self, query: str) -> None:
        self._query, words = query, query.casefold().split()
        if words and self._search:
            self._shown = self._search(query)
        else:
            found = (o for o in self._all if has_words(f"{o.label} {o.aside}", query))
            self._shown = sorted(found, key=lambda o: not o.label.casefold().startswith(query.casefold()))
        self._listing.replace([str(number) for number in range(len(self._shown))])
        nothing = "Nothing matches." if words else "Nothing is closely related. Type to search them all."
        self._rows.banner = [] if self._shown else [plain(nothing, "muted")]
        self._rows.move("first")

    def _row(self, position: int) -> Row:
        option = self._shown[position]
        return Row(brief(option.label), brief(option.aside, "muted"))

    def _moved(self) -> None:
        if self._on_move and self._shown:
            self._on_move(self._shown[self._listing.cursor].value)
        if self._preview:
            self._reader.show(self._preview(self._shown[self._listing.cursor].value) if self._shown else ())

    def press(self, key: str) -> bool:
        """In a menu, `j` and `k` move until something is typed. A search may begin with any letter."""
        action = self.keymap.find(key, ["move"])
        if action and action.verb in ("down", "up") and not (self._query or self._search or self._finds):
            return self.move(action.verb)
        return super().press(key)

    def move(self, move: str) -> bool:
        (self._reader if self._preview and move.startswith("page") else self._rows).move(move)
        return True

    def do_accept(self) -> None:
        if self._shown:
            self.finish(self._shown[self._listing.cursor].value)
