"""Everything that the checks found, as one worklist."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from memdesk.core.errors import Refused
from memdesk.core.health.common_fixes import DISMISS, SNOOZE, UNHIDE
from memdesk.core.health.findings import Finding, Level
from memdesk.core.health.fix import Fix
from memdesk.core.memory import Memory
from memdesk.store.index.jobs import Job
from memdesk.store.review.registry import all_rules, fix_named
from memdesk.tui import dialogs
from memdesk.tui.copies_view import copies_diff
from memdesk.tui.dialogs.prompts import Field, Option
from memdesk.tui.lines import Line, Row, Section, brief, facts, join, labelled, plain
from memdesk.tui.panes import drift_view, memory_view
from memdesk.tui.panes.base import Pane
from memdesk.tui.panes.memory_editing import edit_in_editor
from memdesk.tui.panes.why import why_at
from memdesk.tui.wrapping import elided
from memdesk.tui.writing import write_form

_COLUMN = 19
_SYMBOLS = {Level.ERROR: ("✗", "bad"), Level.WARNING: ("!", "warn"), Level.HINT: ("·", "muted")}


def _path_end(path: str) -> str:
    """The name, with as many of its folders as fit."""
    while len(path) > _COLUMN and "/" in path.rstrip("/"):
        path = path.partition("/")[2]
    return path


class HealthPane(Pane[Finding]):
    name = "health"
    filter_hint = "words, a code such as overdue, or error, warning or hint"
    _hidden = False

    @property
    def heading(self) -> str:
        return "Snoozed and dismissed" if self._hidden else "Health"

    @property
    def empty(self) -> str:  # type: ignore[override]
        if self._hidden:
            return f"Nothing is snoozed or dismissed. {self.key('hidden')} goes back."
        return "Nothing found."

    @property
    def purpose(self) -> str:  # type: ignore[override]
        if self._hidden:
            return "Findings that you snooze or dismiss wait here, and can be brought back."
        return (
            "Citations of code that is gone, overdue facts, dead links, notes missing from their index "
            "and lines past the load limit are listed here, each with its fix."
        )

    def jobs(self) -> list[Job]:
        return [self.ws.health.job]

    def shows(self, job: Job) -> bool:
        return job in (self.ws.inbox.early_job, self.ws.health.job)

    def banner(self, query: str) -> list[Line]:
        return [plain(f"Note: {self.ws.health.limit}.", "muted")] if self.ws.health.limit else []

    def keys(self, query: str) -> Sequence[str]:
        return self.ws.health.keys(query, hidden=self._hidden)

    def rows(self, keys: Sequence[str]) -> Mapping[str, Finding]:
        return {finding.key: finding for finding in self.ws.health.rows(keys)}

    def row(self, item: Finding, position: int) -> Row:
        symbol, style = _SYMBOLS[item.level]
        if item.removed:
            fate = "renamed" if item.cited.now or item.suggestion else "removed"
            where = item.place.rpartition("/")[2]
            text = join((f"{symbol} {fate} ", style), brief(_path_end(item.target)))
            return Row(text, plain(where, "muted"), short_aside=plain(elided(where, _COLUMN), "muted"))
        # An entry's id is a hash, which says nothing.
        is_hash = "#" in item.id or item.code == "candidate"
        entry = self.ws.health.memory(item) if is_hash and item.code != "secret-material" else None
        subject = entry.title if entry else (item.id or item.place).rpartition("/")[2]
        return Row(join((f"{symbol} {item.code:15} ", style), brief(subject)))

    def _fixes(self, item: Finding) -> tuple[Fix, ...]:
        return (UNHIDE,) if self._hidden else tuple(fix_named(name, item) for name in item.fixes)

    def offers(self, verb: str, item: Finding | None) -> bool:
        if self._hidden:
            return verb == "fix" and item is not None
        if item is None or verb == "finish":
            return verb == "finish"
        if verb == "why":
            return bool(item.id)
        if verb == "other_fix":
            return any(fix != item.usual for fix in item.fixes)
        return bool(item.usual) or verb not in ("fix", "fix_kind")

    def detail(self, item: Finding) -> Iterator[Section]:
        lines = [plain(item.message[:2000], _SYMBOLS[item.level][1] if item.level is not Level.HINT else "")]
        fixes, usual = self._fixes(item), self._usual(item)
        if usual:
            lines.append(join((self.key("fix"), "key"), f" {usual.label}"))
        if others := "; ".join(fix.label for fix in fixes if fix is not usual):
            lines.append(join((self.key("other_fix"), "key"), f" {others}"))
        if (memory := self.ws.health.memory(item)) and not fixes:
            lines.append(join((self.key("editor"), "key"), " edit it in $EDITOR"))
        lines.append(plain(all_rules()[item.code].explanation, "muted"))
        if item.removed:
            yield drift_view.cited_line(self.ws, item)
        yield Section(f"{item.level.capitalize()}: {item.code}", lines)
        if item.removed:
            yield drift_view.context(self.ws, item)
        elif item.code == "copies-differ":
            yield copies_diff(self.ws, item)
        elif memory is None or item.code == "secret-material":
            yield Section(
                "Where", facts(("File", item.place), ("Link", item.target), ("Perhaps", item.suggestion))
            )
        else:
            yield memory_view.text_section(memory)
            yield from memory_view.use_sections(self.ws, memory)
            links = [
                labelled(link.how, link.id or f"{link.path}:{link.line}")
                for link in self.ws.health.links_to(memory)
            ]
            yield Section("What links to it", links or [plain("Nothing.", "muted")])
            yield memory_view.about_section(self.ws, memory)
        if item.code == "not-loaded":
            yield from memory_view.load_sections(self.ws, item.home)

    def _usual(self, item: Finding) -> Fix | None:
        return UNHIDE if self._hidden else fix_named(item.usual, item) if item.usual else None

    async def _apply(self, keys: Sequence[str], fix: Fix | None) -> None:
        plan = partial(self.ws.fixes.plan_fix, keys, fix.name if fix else None)
        if fix and fix.asks:
            field = Field("text", self.ws.fixes.proposed(self.current, fix.name), long=fix.one_place)
            await write_form(self.app, fix.asks, [field], lambda values: plan(values["text"]))
        else:
            await self.app.write(plan)

    async def do_fix(self) -> None:
        item, usual = self.current, self._usual(self.current)
        if self.listing.selected and not self._hidden:
            await self._apply(self.chosen, None)
        elif usual and item.removed and item.suggestion and not self._hidden:
            alike = await self.app.work("Looking", partial(self.ws.health.all, item.code))
            await self._apply(
                [f.key for f in alike if (f.target, f.usual) == (item.target, item.usual)], usual
            )
        elif usual:
            await self._apply(self.chosen, usual)
        elif item.fixes:
            await self.do_other_fix()
        else:
            raise Refused(f"{item.code} has no automatic fix; edit {item.place}, or snooze or dismiss it.")

    async def _alike(self) -> list[str]:
        code = self.current.code
        return await self.app.work(
            "Looking", lambda: self.ws.health.keys(self.query, code, hidden=self._hidden)
        )

    async def do_fix_kind(self) -> None:
        usual = self._usual(self.current)
        await self._apply(await self._alike(), usual if usual and (usual.asks or self._hidden) else None)

    async def do_select_kind(self) -> None:
        self.listing.selected.update(await self._alike())
        self.app.redraw()

    async def do_other_fix(self) -> None:
        keys = self.chosen
        first = self.rows(keys[:1]).get(keys[0]) or self.current
        options = [Option(fix, fix.label) for fix in (*self._fixes(first), SNOOZE, DISMISS)]
        if fix := await self.app.ask(dialogs.Choice(f"Fix {first.code}", options)):
            await self._apply(keys, fix)

    async def do_snooze(self) -> None:
        await self._apply(self.chosen, SNOOZE)

    async def do_dismiss(self) -> None:
        await self._apply(self.chosen, DISMISS)

    async def do_finish(self) -> None:
        await self.app.write(self.ws.layer_review.plan)

    async def do_hidden(self) -> None:
        self._hidden = not self._hidden
        await self.app.reload()

    async def leave_view(self) -> None:
        if self._hidden:
            await self.do_hidden()

    @property
    def _memory(self) -> Memory:
        if (memory := self.ws.health.memory(self.current)) is None:
            raise Refused(f"This finding is about {self.current.place}, not about one memory.")
        return memory

    @property
    def _line(self) -> int:
        """Of the finding, if it stands in its memory's own file."""
        return self.current.line * (self.current.path == self._memory.path)

    async def do_open(self) -> None:
        await self.app.reveal("memories", self._memory.id, self._line)

    async def do_why(self) -> None:
        await why_at(self.app, self._memory, self._line)

    async def do_editor(self) -> None:
        await edit_in_editor(self.app, self._memory, self._line)
