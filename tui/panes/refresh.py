"""The dry run of a refresh: each footer that is out of date, and why."""

from collections.abc import Iterator, Mapping, Sequence

from memdesk.core.decay.refresh import Change
from memdesk.core.errors import Refused
from memdesk.store.index.jobs import Job
from memdesk.tui.diffs import text_diff
from memdesk.tui.lines import Row, Section, brief, facts, plain
from memdesk.tui.markup import markdown
from memdesk.tui.panes.base import Pane
from memdesk.tui.pictures import use_chart

_NOTHING = "Nothing to refresh."


class RefreshPane(Pane[Change]):
    name = "refresh"
    empty = _NOTHING
    purpose = (
        "In an agent-memory layer (continuity.md and its session logs), a fact appears here "
        "when its footer no longer matches the logs."
    )

    def jobs(self) -> list[Job]:
        return [self.ws.decay.job]

    def keys(self, query: str) -> Sequence[str]:
        return self.ws.decay.keys(query)

    def rows(self, keys: Sequence[str]) -> Mapping[str, Change]:
        return {change.key: change for change in self.ws.decay.rows(keys)}

    def row(self, item: Change, position: int) -> Row:
        if item.before.tier != item.after.tier:
            aside = plain(f"→ {item.after.tier}", "good" if item.after.tier == "active" else "warn")
        elif item.before.uses != item.after.uses:
            aside = plain(f"uses {item.before.uses} → {item.after.uses}", "muted")
        else:
            aside = plain("last_used", "muted")
        return Row(brief(item.id), aside, 20)

    def detail(self, item: Change) -> Iterator[Section]:
        yield Section(f"{item.path}:{item.line}", text_diff(item.old.strip(), item.new.strip()))
        yield Section("Why", facts(("Reason", item.reason), ("Changes", item.describe())))
        if fact := self.ws.decay.fact(item):
            yield Section(item.id, markdown(fact.text))
            if chart := self.ws.decay.use(fact):
                yield Section("Use across sessions", use_chart(chart))

    async def do_apply(self) -> None:
        keys = self.chosen
        await self.app.write(lambda: self.ws.decay.plan_refresh(keys), _NOTHING)

    async def do_apply_all(self) -> None:
        await self.app.write(self.ws.decay.plan_refresh, _NOTHING)

    async def do_open(self) -> None:
        if (fact := self.ws.decay.fact(self.current)) is None:
            raise Refused("This footer belongs to no fact that could be read.")
        await self.app.reveal("memories", fact.id)
