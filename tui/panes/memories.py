"""Every memory: as a tree, in time order, or by how well it matches a search."""

from collections.abc import Iterator, Sequence

from memdesk.core.formats import roles
from memdesk.core.formats.load import fullest
from memdesk.core.formats.note_sections import NAMED_SECTION
from memdesk.core.memory import Memory
from memdesk.core.moment import AsOf, Moment, as_of, uncertain
from memdesk.core.moment_parser import parse_moment
from memdesk.core.text import counted
from memdesk.store.index.jobs import Job
from memdesk.store.memories.tree import AGENT, FILE
from memdesk.tui import dialogs
from memdesk.tui.dialogs.prompts import Field
from memdesk.tui.lines import Line, Row, Section, brief, join, labelled, plain
from memdesk.tui.panes import memory_view
from memdesk.tui.panes.memory_actions import MemoryActions
from memdesk.tui.pictures import meter


class MemoriesPane(MemoryActions):
    name = "memories"
    filter_hint = "words, format:note, type:feedback, status:live, source:git"
    _as_of: Moment | None = None

    @property
    def heading(self) -> str:
        if self._as_of:
            return f"Memories as of {self._as_of}"
        return "Memories in time order" if self.in_time_order else "Memories"

    @property
    def empty(self) -> str:  # type: ignore[override]
        if self._as_of:
            return f"Nothing was known by then. {self.app.keymap.key('back')} lists everything again."
        return f"No memories yet. {self.key('add')} writes the first."

    @property
    def purpose(self) -> str:  # type: ignore[override]
        return "Every fact, note, entry and decision record that the agents keep, by file or by time."

    def jobs(self) -> list[Job]:
        return [self.ws.evidence.job]

    def keys(self, query: str) -> Sequence[str]:
        if tree := self.tree_keys(not (query.strip() or self._as_of or self.in_time_order)):
            return tree
        keys = self.ws.memories.keys(query)
        return self.ws.memories.known_by(self._as_of, keys) if self._as_of else keys

    def first_keys(self, query: str) -> Sequence[str] | None:
        return None if self._as_of else self.ws.memories.first_keys(query)

    async def leave_view(self) -> None:
        if self._as_of:
            self._as_of = None
            await self.app.reload()

    async def do_as_of(self) -> None:
        field, problem = Field("when", hint="a date or a time; blank lists everything"), ""
        while (
            values := await self.app.ask(dialogs.Form("What was known as of", [field], problem))
        ) is not None:
            when = parse_moment(values["when"], self.ws.settings.zone)
            if not when.problem:
                self._as_of = when if when.known else None
                return await self.app.reload()
            field, problem = field._replace(value=values["when"]), when.problem

    def banner(self, query: str) -> list[Line]:
        """The meter of the fullest MEMORY.md, in the measure that runs out first."""
        measure = None if query else fullest(self.ws.memories.loads().values())
        return [meter(*measure, "MEMORY.md ")] if measure else []

    def _unsure(self, item: Memory, position: int) -> bool:
        """A search is in order of relevance, so its neighbours say nothing about time."""
        if self.words or self.is_tree:
            return False
        neighbours = filter(None, map(self.listing.item, (position - 1, position + 1)))
        return uncertain(item.dated, *(other.dated for other in neighbours))

    def row(self, item: Memory, position: int) -> Row:
        flag, dated = self._flag(item), item.dated
        day = str(dated.day or (str(dated)[:10] if item.stamp.written.known else dated))
        if match := self.match(item):
            row = self.hit_row(item, match)
        elif self.is_tree:
            row = self.tree_row(item, day if dated.known else "")
        else:
            mark = "? " if self._unsure(item, position) else "  "
            when = join((f"{day:>13}", "muted"), (mark, "warn" if dated.known else "muted"))
            row = Row(
                join(when, brief(item.title, "" if item.live else "muted")), plain(item.format, "muted"), 50
            )
        return Row(row.text, plain(*flag), 12) if flag else row

    def _flag(self, item: Memory) -> tuple[str, str] | None:
        """What matters more than a row's usual aside, with its style."""
        if self._as_of and as_of(item.dated, self._as_of) is AsOf.CANNOT_TELL:
            return "cannot tell", "warn"
        if not item.live:
            return item.status, "muted"
        return ("not loaded", "bad") if self.ws.memories.past_limit(item) else None

    def offers(self, verb: str, item: Memory | None) -> bool:
        if verb == "fit":
            return any(load.cut is not None for load in self.ws.memories.loads().values())
        if item is None or verb in ("add", "order"):
            return verb == "add" or item is not None
        if verb == "fold" or item.format in (AGENT, FILE):
            return verb == "fold" and self.is_tree
        if verb == "move_to_note":
            return item.live and (item.format == NAMED_SECTION or item.file.role == roles.INDEX)
        return item.live != (verb == "reactivate") or verb == "history"

    def detail(self, item: Memory) -> Iterator[Section]:
        if item.format in (AGENT, FILE):
            yield from self.branch_detail(item)
            return
        yield from self.opening(item)
        yield memory_view.text_section(item)
        yield memory_view.about_section(self.ws, item)
        yield from memory_view.use_sections(self.ws, item)
        if item.file.role in (roles.INDEX, roles.INDEXED_NOTE):
            yield from memory_view.load_sections(self.ws, item.file.home)

    def late(self, item: Memory) -> list[Section]:
        if item.format in (AGENT, FILE):
            return []
        ws = self.ws
        pairs, revisions = ws.conflicts.open_for(item.id), ws.history.revisions(item.id)
        found: dict[str, list[Line]] = {
            "In open pairs with": [
                memory_view.mention(p.other(item), plain(f"{p.kind:11}", "muted")) for p in pairs[:8]
            ],
            "Related memories": [
                memory_view.mention(m, plain("• ", "accent")) for m in ws.conflicts.related(item)
            ],
            f"History: {counted(len(revisions), 'version')}": [
                labelled(r.origin, r.when) for r in revisions[-8:]
            ],
        }
        return [
            *memory_view.source_sections(ws, item),
            *(Section(*part) for part in found.items() if part[1]),
        ]
