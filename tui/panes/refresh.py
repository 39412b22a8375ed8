"""The dry run of a refresh: each fact's footer that is out of date, and each note's use across chats."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from memdesk.core.decay.refresh import Change
from memdesk.core.errors import Refused
from memdesk.core.text import counted, has_words
from memdesk.store.index.jobs import Job
from memdesk.tui.diffs import text_diff
from memdesk.tui.lines import Line, Row, Section, brief, facts, join, plain
from memdesk.tui.markup import markdown
from memdesk.tui.panes.base import Pane
from memdesk.tui.pictures import bars, use_chart

if TYPE_CHECKING:
    from memdesk.core.decay.notes import UsedNote

_NOTHING = "Nothing to refresh."
_FOOTER = "A footer is the comment under a fact or note that counts its use."
_STRIP = 12
_TIER_STYLES = {"archive-candidate": "warn", "working": "muted"}


class RefreshPane(Pane["Change | UsedNote"]):
    name = "refresh"
    empty = _NOTHING
    purpose = (
        "Each note, skill and on-demand rule, with the sessions in which an agent opened it. That takes "
        "chats with Claude Code, Codex or Gemini CLI in this project, or a .specstory folder.\n\n"
        f"{_FOOTER} If you use the tool agent-memory, its facts appear here when theirs are out of date."
    )

    def jobs(self) -> list[Job]:
        return [self.ws.decay.job, self.ws.chats.job]

    def keys(self, query: str) -> Sequence[str]:
        """Footers that are out of date come first, then the notes that have gone unopened for longest."""
        notes = [n for n in self.ws.note_use.notes() if has_words(f"{n.path} {n.title} {n.tier}", query)]
        self._notes = {note.path: note for note in sorted(notes, key=lambda n: (not n.is_due, -n.idle))}
        return [*self.ws.decay.keys(query), *self._notes]

    def banner(self, query: str) -> list[Line]:
        read = len(self.ws.chats.sessions())
        return (
            [plain(f"Notes' use is from {counted(read, 'session')} of your chats", "muted")] if read else []
        )

    def rows(self, keys: Sequence[str]) -> Mapping[str, "Change | UsedNote"]:
        changes = self.ws.decay.rows([key for key in keys if key not in self._notes])
        return {
            **{key: self._notes[key] for key in keys if key in self._notes},
            **{c.key: c for c in changes},
        }

    def row(self, item: "Change | UsedNote", position: int) -> Row:
        if not isinstance(item, Change):
            strip = item.chart.buckets(_STRIP)
            uses = plain(f" {item.uses:>2}×", _TIER_STYLES.get(item.tier, "good"))
            return Row(brief(item.title), join(" " * (_STRIP - len(strip)), bars(strip), uses), 14, uses)
        if item.before.tier != item.after.tier:
            aside = plain(f"→ {item.after.tier}", "good" if item.after.tier == "active" else "warn")
        elif item.before.uses != item.after.uses:
            aside = plain(f"uses {item.before.uses} → {item.after.uses}", "muted")
        else:
            aside = plain("last_used", "muted")
        return Row(brief(item.id), aside, 20)

    def detail(self, item: "Change | UsedNote") -> Iterator[Section]:
        if not isinstance(item, Change):
            yield from self._note_detail(item)
            return
        yield Section(f"{item.path}:{item.line}", text_diff(item.old.strip(), item.new.strip()))
        why = facts(("Reason", item.reason), ("Changes", item.describe()))
        yield Section("Why", [*why, plain(_FOOTER, "muted")])
        if fact := self.ws.decay.fact(item):
            yield Section(item.id, markdown(fact.text))
            if chart := self.ws.decay.use(fact):
                yield Section("Use across sessions", use_chart(chart))

    def _note_detail(self, note: "UsedNote") -> Iterator[Section]:
        strip = use_chart(note.chart)[:-1]
        yield Section(
            note.path, [*strip, plain(note.describe()), *facts(("Tier", f"{note.tier}: {note.reason}"))]
        )
        if note.old == note.new:
            yield Section("Its footer is up to date", [plain(note.new.strip()), plain(_FOOTER, "muted")])
        else:
            title = "Its footer" if note.old else f"It has no footer; {self.key('apply')} adds this one"
            yield Section(title, [*text_diff(note.old.strip(), note.new.strip()), plain(_FOOTER, "muted")])

    async def do_apply(self) -> None:
        paths = [key for key in self.chosen if key in self._notes]
        facts = [key for key in self.chosen if key not in self._notes]
        await self.app.write(partial(self.ws.note_use.plan_with_facts, facts, paths), _NOTHING)

    async def do_apply_all(self) -> None:
        await self.app.write(self.ws.note_use.plan_with_facts, _NOTHING)

    async def do_open(self) -> None:
        item = self.current
        memory = self.ws.decay.fact(item) if isinstance(item, Change) else self.ws.note_use.memory(item)
        if memory is None:
            raise Refused("This footer belongs to no memory that could be read.")
        await self.app.reveal("memories", memory.id)
