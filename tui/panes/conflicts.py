"""Pairs of passages that may disagree, and the person's decision on each."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from memdesk.core.conflicts.losing import Way, rest_of, ways
from memdesk.core.conflicts.model import Kind, Pair, Side
from memdesk.core.errors import Refused
from memdesk.core.memory import CANDIDATE
from memdesk.core.text import counted
from memdesk.core.timeline.forks import FORK_KEY, Fork
from memdesk.core.timeline.views import ENTRY_KEY
from memdesk.store.index.jobs import Job
from memdesk.tui import dialogs
from memdesk.tui.dialogs.prompts import Field, Option
from memdesk.tui.lines import Line, Row, Section, plain
from memdesk.tui.panes import forks, pair_view
from memdesk.tui.panes.auditing import Auditing
from memdesk.tui.panes.base import Pane
from memdesk.tui.panes.memory_merging import merge
from memdesk.tui.panes.why import show_why
from memdesk.tui.writing import write_form

_EDIT = "edit"


class ConflictsPane(Pane[Pair | Fork]):
    name = "conflicts"
    empty = "No open pairs."
    purpose = (
        "Two passages appear here when they seem to disagree or to say the same thing, or when you or an "
        "agent mark them.\n\nThe built-in rules see only plain clashes. An audit has your own agent read the "
        "memory, and finds far more. It asks before anything is sent, and changes no file."
    )
    _recording = _series = False

    @cached_property
    def _auditing(self) -> Auditing:
        return Auditing(self.app)

    @property
    def heading(self) -> str:
        title = "Held back as a series" if self._series else "Conflicts"
        return f"{title} · recording on the timeline" if self._recording else title

    def jobs(self) -> list[Job]:
        return [self.ws.conflicts.job, self.ws.evidence.job]

    def keys(self, query: str) -> Sequence[str]:
        if self._series:
            return self.ws.conflicts.keys(query, series=True)
        return [*(FORK_KEY + entry for entry in self.ws.forks.entries(query)), *self.ws.conflicts.keys(query)]

    def rows(self, keys: Sequence[str]) -> Mapping[str, Pair | Fork]:
        forked = self.ws.forks.named(key.removeprefix(FORK_KEY) for key in keys if key.startswith(FORK_KEY))
        pairs = {pair.id: pair for pair in self.ws.conflicts.rows(keys)}
        return {**{FORK_KEY + fork.entry: fork for fork in forked}, **pairs}

    def banner(self, query: str) -> list[Line]:
        if query:
            return []
        if self._series:
            return [plain(f"Rows of one table, or copies · {self.key('series')} goes back", "muted")]
        held = len(self.ws.conflicts.keys(series=True))
        series = plain(f"{counted(held, 'pair')} held back as a series · {self.key('series')} shows", "muted")
        return self._auditing.banner() + [series] * bool(held)

    def row(self, item: Pair | Fork, position: int) -> Row:
        return forks.row(item) if isinstance(item, Fork) else pair_view.row(item)

    def detail(self, item: Pair | Fork) -> Iterable[Section]:
        return forks.detail(item) if isinstance(item, Fork) else pair_view.detail(item, self.ws.now())

    def offers(self, verb: str, item: Pair | Fork | None) -> bool:
        if isinstance(item, Fork):
            return verb in ("keep_a", "keep_b", "edit")
        if verb == "merge":
            return item is not None and item.kind is Kind.DUPLICATE
        return verb in ("audit", "series") or item is not None

    @property
    def _pair(self) -> Pair:
        if isinstance(item := self.current, Fork):
            raise Refused(f"A fork ends in one version: keep either, or {self.key('edit')} merges them.")
        return item

    async def _keep(self, side: int) -> None:
        pair = self.current
        if self.listing.selected - {self.listing.keys[self.listing.cursor]}:
            raise Refused("A winner is chosen one pair at a time; clear the selection first.")
        if isinstance(pair, Fork):
            return await forks.keep(self.app, pair, side)
        winner = pair.sides[side]
        loser = pair.facing(winner)
        offered = ways(loser, winner)
        if offered == [Way.RETIRE]:
            way: Way | str | None = Way.RETIRE
        else:
            title = f"Keep {winner.name}. What becomes of {loser.name}?"
            way = await self.app.ask(dialogs.Choice(title, _options(loser, offered)))
        if isinstance(way, Way):
            await self.app.write(
                lambda: self.ws.conflicts.plan_resolve(pair.id, winner.name, self._recording, way)
            )
        elif way == _EDIT:
            await self._edit(pair, loser)

    async def do_keep_a(self) -> None:
        await self._keep(0)

    async def do_keep_b(self) -> None:
        await self._keep(1)

    async def do_keep_both(self) -> None:
        ids = [key for key in self.chosen if not key.startswith(FORK_KEY)] or [self._pair.id]
        await self.app.write(lambda: self.ws.conflicts.plan_dismiss(*ids, record=self._recording))

    async def _side(self, title: str, pair: Pair) -> Side | None:
        options = [Option(side, f"{side.name}: {side.quote.text}") for side in pair.sides]
        return await self.app.ask(dialogs.Choice(title, options))

    async def do_edit(self) -> None:
        if isinstance(pair := self.current, Fork):
            await forks.merge(self.app, pair)
        elif side := await self._side("Edit which sentence?", pair):
            await self._edit(pair, side)

    async def _edit(self, pair: Pair, side: Side) -> None:
        await write_form(
            self.app,
            f"Edit one sentence of {side.place}",
            [Field("sentence", side.quote.text, "left empty, the sentence is removed", long=True)],
            lambda values: self.ws.conflicts.plan_edit(
                pair.id, side.name, values["sentence"], self._recording
            ),
        )

    async def do_merge(self) -> None:
        await merge(self.app, [side.memory.id for side in self._pair.sides])

    async def do_audit(self) -> None:
        await self._auditing.start_or_stop()

    async def do_series(self) -> None:
        self._series = not self._series
        await self.app.reload()

    async def leave_view(self) -> None:
        if self._series:
            await self.do_series()

    async def do_why(self) -> None:
        await show_why(
            self.app, *((s.memory, s.excerpt.passage if s.excerpt else None) for s in self._pair.sides)
        )

    async def do_raise(self) -> None:
        pair = self._pair
        await self.app.write(lambda: self.ws.conflicts.plan_raise(pair.id))

    async def do_record(self) -> None:
        self._recording = not self._recording
        self.app.redraw()
        self.app.say(
            f"Decisions made here are {'now' if self._recording else 'no longer'} put on the timeline too."
        )

    async def do_open(self) -> None:
        if isinstance(pair := self.current, Fork):
            await self.app.reveal("timeline", ENTRY_KEY + pair.entry)
        elif side := await self._side("Open which memory?", pair):
            await self.app.reveal(
                "staging" if side.memory.format == CANDIDATE else "memories", side.memory.id, side.line
            )


def _options(loser: Side, offered: Sequence[Way]) -> list[Option[Way | str]]:
    rest = rest_of(loser)
    options: dict[Way | str, tuple[str, str]] = {
        Way.FIX: ("Use the model's fix", loser.fix.new if loser.fix else ""),
        Way.REMOVE: ("Remove just that passage", ""),
        _EDIT: ("Edit that passage", ""),
        Way.RETIRE: (
            "Retire the whole memory",
            f"with {counted(len(rest), 'more character')}" if rest else "",
        ),
    }
    return [Option(way, *words) for way, words in options.items() if way in (*offered, _EDIT)]
