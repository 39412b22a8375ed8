"""The first screen: the inbox, with the chosen item's proof and diff beside it."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from memdesk.core.errors import MemdeskError
from memdesk.core.inbox_item import Item
from memdesk.core.overview import Figures, Start
from memdesk.core.text import clip, has_words
from memdesk.store.index.jobs import Job
from memdesk.tui.lines import Line, Row, Section, brief, join, plain
from memdesk.tui.panes import review_end
from memdesk.tui.panes.base import Pane
from memdesk.tui.panes.inbox_actions import MOST_PREVIEWED, InboxActions
from memdesk.tui.pictures import size_bar

if TYPE_CHECKING:
    from memdesk.tui.host import Host

_SYMBOLS = {"error": ("✗", "bad"), "warning": ("!", "warn"), "hint": ("·", "muted")}


class OverviewPane(InboxActions, Pane[Item]):
    name = "overview"
    opens = "overview.more"
    reading_time = 0.7
    """Seconds after which the person may have read a row, so that no other may take its place."""

    def __init__(self, app: "Host") -> None:
        super().__init__(app)
        self.badges: Counter[str] = Counter()
        self._items: dict[str, Item] = {}
        self._figures, self._first_starts = Figures(), list[Start]()
        self._checked = self._has_memory = False
        self._first_shown: float | None = None

    @property
    def heading(self) -> str:
        if self.opened:
            return clip(self.opened.title, 60)
        done = len(self.answered_ids() - self._items.keys())
        return "Needs you" + f" · {done} of {done + len(self._items)} done" * bool(done)

    @property
    def empty(self) -> str:  # type: ignore[override]
        return "" if self._has_memory else "No agent memory was found."

    def jobs(self) -> list[Job]:
        """Until history has been read once, an action does not wait for it."""
        inbox, figures = self.ws.inbox, self.ws.figure_jobs
        return [inbox.job if self.ws.overview.checked else inbox.early_job, figures.starts]

    def shows(self, job: Job) -> bool:
        return job in (self.ws.inbox.early_job, self.ws.inbox.job, *vars(self.ws.figure_jobs).values())

    def keys(self, query: str) -> Sequence[str]:
        if (self.settled or self.rewritten) and self.ws.jobs.is_fresh(self.jobs()[0]):
            self.settled, self.rewritten = set(), set()
        overview = self.ws.overview
        items, self._checked, self._figures = overview.items(), bool(overview.checked), overview.figures()
        items = [item for item in items if item.id not in self.settled]
        self._has_memory = not self.ws.index.empty
        if not self.answers:
            self._first_starts = list(self._figures.starts)
        self.badges = Counter([self.name] * len(items) + [item.pane for item in items])
        parts = self.ws.inbox.parts(self.opened) if self.opened else []
        self.opened = self.opened if parts else None
        self._items = {item.id: item for item in items}
        self.listed = {item.id: item for item in parts or items}
        return self._steady([id for id, item in self.listed.items() if has_words(_searched(item), query)])

    def _steady(self, keys: list[str]) -> list[str]:
        """While findings come in, the rows down to the cursor stay as they are."""
        if keys and self._first_shown is None:
            self._first_shown = time.monotonic()
        looked = self.app.placed or time.monotonic() - (self._first_shown or 0) > self.reading_time
        if self.app.scanned:
            return keys
        fixed = [key for key in self.listing.keys[: self.listing.cursor + 1] if looked and key in keys]
        return [*fixed, *(key for key in keys if key not in fixed)]

    def banner(self, query: str) -> list[Line]:
        if self.audit_asked and (running := self.auditing().progress()):
            return running
        if self._has_memory and not self._checked:
            return [plain("Still reading git's history. More may follow.", "muted")] if self._items else []
        return [plain("✓ Nothing needs you.", "good")] if self._has_memory and not self._items else []

    def rows(self, keys: Sequence[str]) -> Mapping[str, Item]:
        return self.listed

    def row(self, item: Item, position: int) -> Row:
        symbol, style = _SYMBOLS[item.level]
        return Row(
            join((f"{symbol} ", style), brief(item.title)), plain("sure", "good") if item.sure else None, 20
        )

    def offers(self, verb: str, item: Item | None) -> bool:
        if verb == "sure":
            return any(each.sure for each in self.listed.values())
        if verb == "audit":
            return item is None and bool(self._figures.unaudited)
        if item is None:
            return False
        return {"apply": bool(item.usual), "list": len(item.keys) > 1}.get(verb, True)

    def offers_general(self, action_id: str) -> bool:
        if action_id == "context":
            return bool(self._figures.starts)
        return action_id not in ("select", "filter")

    def detail(self, item: Item) -> Iterator[Section]:
        from memdesk.tui.panes import inbox_view

        yield inbox_view.summary(item, self.key)

    def late(self, item: Item) -> list[Section]:
        from memdesk.tui.panes import inbox_view

        if not self.rewritten.isdisjoint(item.paths):
            return [Section("Proof", [plain("Its file has just changed. Checking again…", "muted")])]
        findings = self.ws.health.rows(item.keys[:MOST_PREVIEWED])
        proof = inbox_view.proof(self.ws, item, findings, self.key("list"))
        sections = [proof] if proof.lines else []
        if item.usual and len(item.keys) > MOST_PREVIEWED:
            return [
                *sections,
                Section("The fix", [join((self.key("apply"), "key"), " shows its diff first")]),
            ]
        try:
            plans = [self.previewed(item)] if item.usual else []
            return [*sections, *(inbox_view.preview(plan, self.key("apply")) for plan in plans)]
        except MemdeskError as error:
            return [*sections, Section("The fix cannot be made", [plain(self.app.explain(error), "warn")])]

    def guide(self) -> list[Section]:
        if self.query:
            return super().guide()
        if not self.app.scanned:
            return []
        if not self._has_memory:
            return review_end.no_memory(self._figures, self.ws.discovery.places(), self.key)
        return list(review_end.outcome(self._figures, self._first_starts, self.tally(), self.key))

    def status(self) -> Text:
        starts, unseen = (
            sorted(self._figures.starts, key=lambda start: -start.chars)[:2],
            self._figures.unseen,
        )
        largest = max((start.chars + start.cut for start in starts), default=0)
        sizes = (
            join(f"{name} ", size_bar(chars, cut, largest, 9), f" {_short(chars)}   ")
            for name, chars, cut in starts
        )
        changes = join((self.key("go.changes"), "key"), (f" {unseen:,} unseen", "muted")) if unseen else ""
        return join(*sizes, changes)


def _searched(item: Item) -> str:
    return " ".join((item.title, item.loads, *item.paths[:50]))


def _short(chars: int) -> str:
    return f"{chars / 1000:.0f}k" if chars >= 1000 else str(chars)
