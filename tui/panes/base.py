"""What a pane is: a controller that tells the one list and the one detail view what to show."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Generic, TypeVar

from rich.text import Text

from memdesk.core.errors import Refused
from memdesk.core.text import has_words
from memdesk.store.index.jobs import Job
from memdesk.tui.host import Host
from memdesk.tui.lines import Line, Row, Section, plain, prose
from memdesk.tui.listing import PAGE, Listing

if TYPE_CHECKING:
    from memdesk.core.plan import Plan

Item = TypeVar("Item")


class Pane(Generic[Item]):
    """An action `name.verb` of the key table calls the coroutine `do_verb`.

    `keys`, `first_keys`, `banner` and `late` run on other threads and may be slow.
    `rows`, `row` and `detail` run as the cursor moves and must be quick.
    """

    name: str
    empty: str
    """Stands in the list when it has no row."""
    purpose: str
    """What would fill the pane."""
    filter_hint = "words to look for"
    opens = "read"
    """The action for a double click on a row."""

    def __init__(self, app: Host) -> None:
        self.app, self.ws = app, app.ws
        self.listing: Listing[Item] = Listing(self.rows, self._draw)
        self.query = ""
        self.shown_banner: list[Line] = []
        self.loaded_for: object = None

    def jobs(self) -> list[Job]:
        """Those whose results it shows. They run first while it is in view."""
        return []

    def shows(self, job: Job) -> bool:
        """Whether it is to be read again when that job has run."""
        return job in self.jobs()

    def follows(self, plan: "Plan") -> bool:
        """Told of each write. True if its rows need not wait for its jobs to run again."""
        return False

    def status(self) -> Text:
        """For the status line, while that has no message."""
        return Text()

    def keys(self, query: str) -> Sequence[str]:
        raise NotImplementedError

    def first_keys(self, query: str) -> Sequence[str] | None:
        """Some of the keys at once, if all of them would take longer than a keystroke."""
        return None

    async def leave_view(self) -> None:
        """Go back to the pane's usual list, if it has another."""

    def aim(self, key: str, line: int) -> None:
        """This row is about to be shown, for the sake of this line of its file."""

    def banner(self, query: str) -> list[Line]:
        return []

    def rows(self, keys: Sequence[str]) -> Mapping[str, Item]:
        raise NotImplementedError

    def row(self, item: Item, position: int) -> Row:
        raise NotImplementedError

    def detail(self, item: Item) -> Iterable[Section]:
        raise NotImplementedError

    def guide(self) -> list[Section]:
        """Stands in for the detail when there is no row."""
        if self.query:
            return [Section("What the filter takes", [plain(self.filter_hint, "muted")])]
        return [Section("What appears here", prose(self.purpose))]

    def late(self, item: Item) -> list[Section]:
        """Sections that follow the detail when they are ready."""
        return []

    def offers(self, verb: str, item: Item | None) -> bool:
        """Whether the footer names this action. The key works regardless, and says why not."""
        return item is not None

    def offers_general(self, action_id: str) -> bool:
        """The same for an action that works in every pane."""
        rows = bool(self.listing.keys)
        return {"select": rows, "filter": rows or bool(self.query), "context": False}.get(action_id, True)

    @property
    def heading(self) -> str:
        return self.name.capitalize()

    @property
    def current(self) -> Item:
        item = self.listing.item(self.listing.cursor)
        if item is None:
            raise Refused("There is no row here to act on.")
        return item

    @property
    def chosen(self) -> list[str]:
        if keys := self.listing.chosen:
            return keys
        raise Refused("There is no row here to act on.")

    def key(self, verb: str) -> str:
        return self.app.keymap.key(verb if "." in verb else f"{self.name}.{verb}")

    def matching(self, keys: Sequence[str], query: str, text: Callable[[Item], str]) -> Sequence[str]:
        """A plain filter, for a list that the store does not search."""
        if not query.strip():
            return keys
        pages = (self.rows(keys[start : start + PAGE]) for start in range(0, len(keys), PAGE))
        return [key for page in pages for key, item in page.items() if has_words(text(item), query)]

    def _draw(self, position: int) -> Row:
        try:
            item = self.listing.item(position)
        except Exception as error:  # raised while painting, it would end the program
            self.app.complain(error)
            item = None
        return Row(plain("…", "muted")) if item is None else self.row(item, position)
