"""The subjects in dispute, the pairs that repeat each other, and the person's decision on each."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from types import MappingProxyType

from memdesk.core.conflicts.losing import Way, rest_of, ways
from memdesk.core.conflicts.model import Kind, Pair, Side
from memdesk.core.conflicts.subjects import Subject
from memdesk.core.errors import Refused
from memdesk.core.health.common_fixes import DISMISS
from memdesk.core.memory import CANDIDATE
from memdesk.core.plan import Plan
from memdesk.core.text import counted, has_words
from memdesk.core.timeline.forks import FORK_KEY, Fork
from memdesk.core.timeline.views import ENTRY_KEY
from memdesk.store.index.jobs import Job
from memdesk.tui import dialogs
from memdesk.tui.dialogs.prompts import Field, Option
from memdesk.tui.host import Host
from memdesk.tui.lines import Line, Row, Section, plain
from memdesk.tui.panes import forks, pair_view, subject_view
from memdesk.tui.panes.auditing import Auditing
from memdesk.tui.panes.base import Pane
from memdesk.tui.panes.memory_merging import merge
from memdesk.tui.panes.subject_settling import settle
from memdesk.tui.panes.why import show_why
from memdesk.tui.writing import write_form

_EDIT = "edit"
Item = Subject | Pair | Fork


class ConflictsPane(Pane[Item]):
    name = "conflicts"
    empty = "Nothing is in dispute."
    purpose = (
        "Passages appear here when they disagree about one subject or say the same thing, or when you or an "
        "agent mark them.\n\nThe built-in rules see only plain clashes. An audit has your own agent read the "
        "memory, and finds far more. It asks before anything is sent, and changes no file."
    )
    _recording = _series = False
    _opened: Subject | None = None
    """The subject whose pairs are listed."""
    _subjects: Mapping[str, Subject] = MappingProxyType({})

    @cached_property
    def _auditing(self) -> Auditing:
        return Auditing(self.app)

    @property
    def heading(self) -> str:
        title = f"Pairs on {self._opened.title}" if self._opened else "Conflicts"
        title = "Held back as a series" if self._series else title
        return f"{title} · recording on the timeline" if self._recording else title

    def jobs(self) -> list[Job]:
        return [self.ws.conflicts.job, self.ws.evidence.job, self.ws.drift.job]

    def keys(self, query: str) -> Sequence[str]:
        conflicts = self.ws.conflicts
        if self._series:
            return conflicts.keys(query, series=True)
        if self._opened:
            own = {pair.id for pair in self._opened.pairs}
            return [key for key in conflicts.keys(query) if key in own]
        self._subjects = {s.row_key: s for s in self.ws.subjects.all()}
        return [
            *(FORK_KEY + entry for entry in self.ws.forks.entries(query)),
            *(key for key, subject in self._subjects.items() if has_words(_words(subject), query)),
            *conflicts.keys(query, kind=Kind.DUPLICATE),
        ]

    def rows(self, keys: Sequence[str]) -> Mapping[str, Item]:
        forked = self.ws.forks.named(key.removeprefix(FORK_KEY) for key in keys if key.startswith(FORK_KEY))
        known = {} if self._series or self._opened else self._subjects
        subjects = {key: known[key] for key in keys if key in known}
        others = [key for key in keys if key not in known]
        pairs = {pair.id: pair for pair in self.ws.conflicts.rows(others)} if others else {}
        return {**{FORK_KEY + fork.entry: fork for fork in forked}, **pairs, **subjects}

    def aim(self, key: str, line: int) -> None:
        """A pair other than a subject's first is shown among that subject's pairs."""
        holding = (s for s in self.ws.subjects.all() if key in (pair.id for pair in s.pairs[1:]))
        self._opened, self._series = next(holding, None), False

    def banner(self, query: str) -> list[Line]:
        if query:
            return []
        if self._opened:
            return [plain(f"{self.key('pairs')} goes back to the subjects", "muted")]
        if self._series:
            return [plain(f"Rows of one table, or copies · {self.key('series')} goes back", "muted")]
        held = len(self.ws.conflicts.keys(series=True))
        series = plain(f"{counted(held, 'pair')} held back as a series · {self.key('series')} shows", "muted")
        return self._auditing.banner() + [series] * bool(held)

    def row(self, item: Item, position: int) -> Row:
        if isinstance(item, Subject):
            return subject_view.row(item)
        return forks.row(item) if isinstance(item, Fork) else pair_view.row(item)

    def detail(self, item: Item) -> Iterable[Section]:
        if isinstance(item, Subject):
            return subject_view.detail(item, self.ws.now())
        return forks.detail(item) if isinstance(item, Fork) else pair_view.detail(item, self.ws.now())

    def offers(self, verb: str, item: Item | None) -> bool:
        if isinstance(item, Fork):
            return verb in ("keep_a", "keep_b", "edit")
        if verb in ("audit", "series") or item is None:
            return verb in ("audit", "series")
        if isinstance(item, Pair):
            return verb not in ("settle", "pairs") and (verb != "merge" or item.kind is Kind.DUPLICATE)
        if verb in ("keep_a", "keep_b", "raise", "pairs"):
            return bool(item.pairs) and bool(item.only_pair) != (verb == "pairs")
        return verb != "merge"

    @property
    def _pair(self) -> Pair:
        if isinstance(item := self.current, Fork):
            raise Refused(f"A fork ends in one version: keep either, or {self.key('edit')} merges them.")
        if pair := item.only_pair if isinstance(item, Subject) else item:
            return pair
        raise Refused(f"This subject is more than one pair; {self.key('settle')} settles it.")

    @property
    def _sides(self) -> Sequence[Side]:
        if isinstance(item := self.current, Subject) and not item.only_pair:
            return [m.side._replace(name=subject_view.label(at)) for at, m in enumerate(item.members)]
        return self._pair.sides

    async def do_settle(self) -> None:
        subjects = [item for item in self.rows(self.chosen).values() if isinstance(item, Subject)]
        if not subjects:
            raise Refused(f"This is no subject. {self.key('keep_a')} or {self.key('keep_b')} keeps one side.")
        await settle(self.app, subjects, self._recording)

    async def do_pairs(self) -> None:
        if self._opened:
            self._opened = None
        elif isinstance(item := self.current, Subject) and item.pairs:
            self._opened = item
        else:
            raise Refused("This row has no pairs to list.")
        await self.app.reload()

    async def _keep(self, side: int) -> None:
        if self.listing.selected - {self.listing.key}:
            raise Refused("A winner is chosen one pair at a time; clear the selection first.")
        if isinstance(fork := self.current, Fork):
            return await forks.keep(self.app, fork, side)
        pair = self._pair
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
        items = [item for item in self.rows(self.chosen).values() if not isinstance(item, Fork)] or [
            self._pair
        ]
        proved = [item for item in items if isinstance(item, Subject) and not item.pairs]
        pairs = [pair for item in items for pair in (item.pairs if isinstance(item, Subject) else [item])]
        if pairs:
            ids = [pair.id for pair in pairs]
            await self.app.write(lambda: self.ws.conflicts.plan_dismiss(*ids, record=self._recording))
        else:
            await self.app.write(
                lambda: self.ws.fixes.plan(self.ws.subject_causes.findings_of(proved), DISMISS.name)
            )

    async def _side(self, title: str) -> Side | None:
        options = [Option(side, f"{side.name}: {side.quote.text}") for side in self._sides]
        return await self.app.ask(dialogs.Choice(title, options))

    async def do_edit(self) -> None:
        if isinstance(item := self.current, Fork):
            await forks.merge(self.app, item)
        elif side := await self._side("Edit which sentence?"):
            if isinstance(item, Subject) and not item.only_pair:
                await _ask_for_words(self.app, side, partial(self.ws.subjects.plan_edit, side))
            else:
                await self._edit(self._pair, side)

    async def _edit(self, pair: Pair, side: Side) -> None:
        edit = partial(self.ws.conflicts.plan_edit, pair.id, side.name, record=self._recording)
        await _ask_for_words(self.app, side, edit)

    async def do_merge(self) -> None:
        await merge(self.app, [side.memory.id for side in self._pair.sides])

    async def do_audit(self) -> None:
        await self._auditing.start_or_stop()

    async def do_series(self) -> None:
        self._series, self._opened = not self._series, None
        await self.app.reload()

    async def leave_view(self) -> None:
        if self._series:
            await self.do_series()
        elif self._opened:
            await self.do_pairs()

    async def do_why(self) -> None:
        await show_why(self.app, *((s.memory, s.excerpt.passage if s.excerpt else None) for s in self._sides))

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
        elif side := await self._side("Open which memory?"):
            await self.app.reveal(
                "staging" if side.memory.format == CANDIDATE else "memories", side.memory.id, side.line
            )


async def _ask_for_words(app: Host, side: Side, plan: Callable[[str], Plan]) -> None:
    field = Field("sentence", side.quote.text, "left empty, the sentence is removed", long=True)
    await write_form(
        app, f"Edit one sentence of {side.place}", [field], lambda values: plan(values["sentence"])
    )


def _words(subject: Subject) -> str:
    """What the filter looks in."""
    sides = (member.side for member in subject.members)
    said = (f"{side.memory.id} {side.path} {side.quote.text}" for side in sides)
    return " ".join(
        (subject.id, subject.title, *said, *(f"{p.id} {p.kind} {p.reason}" for p in subject.pairs))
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
