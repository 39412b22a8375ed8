"""The first screen: what needs the person, what each agent starts with, and what changed lately."""

from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from memdesk.core.overview import Summary
from memdesk.core.text import clip
from memdesk.store.index.jobs import Job
from memdesk.tui.lines import Hanging, Line, Row, Section, join, plain, prose
from memdesk.tui.panes.base import Pane
from memdesk.tui.panes.need_advice import advice
from memdesk.tui.panes.needs import QUIET, Need, needs
from memdesk.tui.pictures import CHANGE_LOOKS, bars, starting_sizes

_SOUGHT = (
    "CLAUDE.md, AGENTS.md and other agents' rules, MEMORY.md, memory banks, Serena's memories, "
    "continuity.md and decision records."
)


class OverviewPane(Pane[Need]):
    name = "overview"
    opens = "overview.go"
    empty = "No agent memory was found."
    _summary = Summary({}, [], [], [], False)
    _needs: Mapping[str, Need] = {}

    @property
    def heading(self) -> str:
        return "Needs you"

    def jobs(self) -> list[Job]:
        return self.ws.summing.jobs

    def keys(self, query: str) -> Sequence[str]:
        summary = self.ws.summaries.latest()
        self._summary, self._needs = summary, {need.key: need for need in needs(summary)}
        return self.matching(list(self._needs), query, lambda need: need.words)

    def banner(self, query: str) -> list[Line]:
        if not self._needs:
            return []
        if not self._summary.complete:
            return [plain("Still checking…", "muted")]
        if "memories" in self._needs and all(need.look is QUIET for need in self._needs.values()):
            return [plain("✓ The checks and the audit leave nothing open.", "good")]
        return []

    def rows(self, keys: Sequence[str]) -> Mapping[str, Need]:
        return self._needs

    def row(self, item: Need, position: int) -> Row:
        symbol, style = item.look
        aside = join((self.key("audit"), "key"), " audit") if item.key == "audit" else None
        return Row(join((f"{symbol} ", style), item.words), aside, len(item.words) + 3)

    def offers(self, verb: str, item: Need | None) -> bool:
        return "audit" in self._needs if verb == "audit" else item is not None

    def offers_general(self, action_id: str) -> bool:
        return bool(self._summary.starts) if action_id == "context" else action_id not in ("select", "filter")

    def detail(self, item: Need) -> Iterator[Section]:
        summary = self._summary
        yield Section("What this means", [advice(item.key, self.app.keymap.key)])
        if summary.starts:
            yield Section("What each agent starts with, in characters", [starting_sizes(summary.starts)])
        if summary.per_day:
            yield Section(f"Last {len(summary.per_day)} days", [_lately(summary)])

    def guide(self) -> list[Section]:
        if self.query:
            return super().guide()
        if not self.app.scanned:
            return []
        ways = {
            f"{self.key('go.memories')} then {self.key('memories.add')}": "write the first memory",
            "memdesk --all": "open your other projects",
            "memdesk demo": "try a sample project",
            "memdesk check": "find memory left behind by a rename",
        }
        if self._summary.recent:
            ways = {self.key("go.changes"): "see the memory that was here, and restore it", **ways}
        return [
            Section("Where memdesk looked", [plain(str(place)) for place in self.ws.discovery.places()]),
            Section("For what", prose(_SOUGHT)),
            Section(
                "What you can do",
                [Hanging(plain(f"{way:15}", "key"), plain(end)) for way, end in ways.items()],
            ),
        ]

    async def do_go(self) -> None:
        await self.app.go(self.current.action, self.current.query)

    async def do_audit(self) -> None:
        await self.app.go("conflicts.audit")


def _lately(summary: Summary) -> Line:
    def draw(width: int) -> Iterator[Text]:
        counts = [f"{summary.counts[kind]:,} {kind}" for kind in CHANGE_LOOKS if kind in summary.counts]
        none = plain("No change." + " Before that:" * bool(summary.recent), "muted")
        yield join(bars(summary.per_day), "  ", ", ".join(counts)) if counts else none
        for day, change, title, file in summary.recent:
            symbol, style = CHANGE_LOOKS[change]
            line = join((f"{day} ", "muted"), (f"{symbol} ", style), title)
            where = plain(f" {clip(file, width // 4)}", "muted")
            line.truncate(width - where.cell_len, overflow="ellipsis", pad=True)
            yield join(line, where)

    return draw
