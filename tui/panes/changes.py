"""What changed since the person last looked or in a period, and below it memdesk's own journal."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from memdesk.core.errors import MemdeskError, Refused
from memdesk.core.moment import second_at
from memdesk.core.timeline.views import ENTRY_KEY
from memdesk.store.history.changes import ENTRY, PAST, Change
from memdesk.store.history.entry_changes import EntryChange
from memdesk.store.history.periods import LATEST, Past, Since
from memdesk.store.index.jobs import Job
from memdesk.store.writing.journal import Operation
from memdesk.tui import dialogs
from memdesk.tui.dialogs.prompts import Field
from memdesk.tui.diffs import file_sections, text_diff, wording_diff
from memdesk.tui.lines import Line, Row, Section, brief, facts, join, plain
from memdesk.tui.panes.base import Pane
from memdesk.tui.pictures import CHANGE_LOOKS
from memdesk.tui.writing import forget

_JOURNAL = "journal:"
_MOST_LATEST = 50
_OWN = "memdesk"
_STATES = {"done": "done", "undone": "undone", "final": "cannot be undone"}


class ChangesPane(Pane[Change | Operation]):
    name = "changes"
    empty = "Nothing has changed since you last looked."
    purpose = (
        "Memories that an agent adds, edits or removes appear "
        "here and can be restored. With nothing unseen, the latest changes from git stand here. "
        "Your own writes are listed below them and can be undone."
    )
    _period: tuple[str, Since] | None = None
    _past: Mapping[str, Past] = {}
    """The listed changes that are not unseen ones, by their keys."""
    _entries: Mapping[str, EntryChange] = {}

    @property
    def heading(self) -> str:
        if self._period:
            return f"Changes since {self._period[0]}"
        return "Latest changes · nothing unseen" if self._past else "Changes"

    def jobs(self) -> list[Job]:
        return [self.ws.evidence.job]

    def keys(self, query: str) -> Sequence[str]:
        entries = (
            self.ws.entry_changes.since(self._period[1]) if self._period else self.ws.entry_changes.unseen()
        )
        self._entries = {each.change.key: each for each in entries}
        unseen = [] if self._period else [*self._entries, *self.ws.changes.keys()]
        past = [] if unseen else self.ws.periods.changes(self._period[1] if self._period else LATEST)
        self._past = {each.change.key: each for each in (past if self._period else past[:_MOST_LATEST])}
        journal = [] if self._period else self.ws.journal.keys()
        dated = [each.change for each in (*self._past.values(), *(entries if self._period else ()))]
        past_keys = [change.key for change in sorted(dated, key=lambda change: -change.at_ms)]
        return self.matching([*unseen, *past_keys, *(_JOURNAL + key for key in journal)], query, _searched)

    async def do_period(self) -> None:
        field, problem = Field("since", hint="7d, a date, or a commit or tag; blank lists what is unseen"), ""
        while (
            values := await self.app.ask(dialogs.Form("What changed since", [field], problem))
        ) is not None:
            typed = values["since"].strip()
            try:
                self._period = (
                    (typed, await self.app.work("Reading", partial(self.ws.periods.since, typed)))
                    if typed
                    else None
                )
                return await self.app.reload()
            except MemdeskError as error:
                field, problem = field._replace(value=typed), self.app.explain(error)

    async def leave_view(self) -> None:
        if self._period:
            self._period = None
            await self.app.reload()

    def banner(self, query: str) -> list[Line]:
        return [plain(f"! {warning}", "warn") for warning in self.ws.changes.warnings()]

    def rows(self, keys: Sequence[str]) -> Mapping[str, Change | Operation]:
        numbers = [key.removeprefix(_JOURNAL) for key in keys if key.startswith(_JOURNAL)]
        changes = self.ws.changes.rows([key for key in keys if not key.startswith((_JOURNAL, PAST, ENTRY))])
        changes += [each.change for key in keys if (each := self._past.get(key) or self._entries.get(key))]
        operations = self.ws.journal.rows(numbers)
        return {**{c.key: c for c in changes}, **{f"{_JOURNAL}{o.number}": o for o in operations}}

    def row(self, item: Change | Operation, position: int) -> Row:
        if isinstance(item, Change):
            symbol, style = CHANGE_LOOKS[item.change]
            own = plain("by you", "muted") if item.origin == _OWN else None
            own = plain(str(second_at(item.at_ms).day), "muted") if item.key.startswith(PAST) else own
            return Row(
                join(
                    (f"{symbol} {item.change:8}", style),
                    ("entry: " * item.is_entry, "muted"),
                    brief(item.title),
                ),
                own,
                16,
            )
        aside = "agent" if item.actor == "agent" and item.state == "done" else item.state
        summary = brief(item.summary, "" if item.state == "done" else "muted")
        return Row(join((f"# {item.number:<8}", "accent"), summary), plain(aside, "muted"), 16)

    def offers(self, verb: str, item: Change | Operation | None) -> bool:
        if verb == "period":
            return True
        if isinstance(item, Change) and item.key.startswith(PAST) and verb in ("seen", "seen_all"):
            return False
        if isinstance(item, Change) and item.is_entry and verb in ("restore", "forget"):
            return False
        if isinstance(item, Operation):
            return verb == "undo" and item.state == "done"
        return (
            item is not None
            and verb != "undo"
            and (verb != "restore" or item.change not in ("added", "moved"))
        )

    def detail(self, item: Change | Operation) -> Iterator[Section]:
        when = str(second_at(item.at_ms))
        if isinstance(item, Change) and (entry := self._entries.get(item.key)):
            yield Section(f"Timeline entry {item.change}", text_diff(*entry.texts))
            yield Section("About", facts(("Entry", item.id), ("By", item.author), ("Recorded", when)))
        elif isinstance(item, Change):
            id, by = "" if item.id == item.path else item.id, "you, in memdesk" * (item.origin == _OWN)
            time = ("Commit", f"{item.commit[:7]}, {when}") if item.commit else ("Noticed", when)
            told = Section("About", facts(("File", item.path), ("Id", id), ("By", by), time))
            if past := self._past.get(item.key):
                yield from (told, Section(item.change.capitalize(), wording_diff(*past.texts)))
            else:
                yield from (
                    Section(item.change.capitalize(), wording_diff(*self.ws.changes.texts(item.key))),
                    told,
                )
        else:
            about = facts(("When", when), ("By", item.actor), ("State", _STATES[item.state]))
            yield Section(f"Operation {item.number} of the journal", [brief(item.summary, "strong"), *about])

    def late(self, item: Change | Operation) -> list[Section]:
        if isinstance(item, Operation):
            return list(file_sections(self.ws.journal.changes(item.number)))
        if not item.commit:
            return []
        author, subject = self.ws.committed.describe(item.path, item.commit)
        return [Section(f"Commit {item.commit[:7]}", facts(("Author", author), ("Subject", subject)))]

    @property
    def _change(self) -> Change:
        if isinstance(item := self.current, Operation):
            raise Refused(f"This row is one of memdesk's own writes; {self.key('undo')} undoes it.")
        return item

    @property
    def _changes(self) -> list[str]:
        return [key for key in self.chosen if not key.startswith(_JOURNAL)] or [self._change.key]

    def _check_no_entry(self) -> None:
        if not self._entries.keys().isdisjoint(self._changes):
            raise Refused(f"This is a timeline entry; {self.key('open')} opens it there.")

    def _mark_seen(self, keys: list[str]) -> None:
        self.ws.changes.mark_seen(keys)
        self.ws.entry_changes.mark_seen(keys)

    async def do_restore(self) -> None:
        self._check_no_entry()
        if past := [self._past[key] for key in self._changes if key in self._past]:
            await self.app.write(partial(self.ws.periods.plan_restore, past))
        else:
            await self.app.write(partial(self.ws.changes.plan_restore, self._changes))

    async def do_seen(self) -> None:
        if self._past or self._period:
            raise Refused("There is no unseen change in this list.")
        await self.app.work("Marking", partial(self._mark_seen, self._changes))
        await self.app.reload()

    async def do_seen_all(self) -> None:
        """Only those in the list: one that has arrived since was not seen."""
        listed = [key for key in self.listing.keys if not key.startswith((_JOURNAL, PAST))]
        if not listed:
            raise Refused("There is no unseen change.")
        await self.app.work("Marking", partial(self._mark_seen, listed))
        await self.app.reload()

    async def do_undo(self) -> None:
        if isinstance(item := self.current, Change):
            raise Refused(f"memdesk did not make this change; {self.key('restore')} restores what was there.")
        await self.app.write(partial(self.ws.journal.plan_undo, item.number))

    async def do_open(self) -> None:
        if self._change.is_entry:
            return await self.app.reveal("timeline", ENTRY_KEY + self._change.id)
        if (memory := self.ws.memories.find(self._change.id)) is None:
            raise Refused(f"This memory is gone; {self.key('restore')} brings it back.")
        await self.app.reveal("memories", memory.id)

    async def do_forget(self) -> None:
        self._check_no_entry()
        await forget(self.app, self._change.id)


def _searched(item: Change | Operation) -> str:
    if isinstance(item, Change):
        return f"{item.change} {item.path} {item.title}"
    return f"journal {item.state} {item.actor} {item.summary}"
