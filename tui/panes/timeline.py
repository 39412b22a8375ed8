"""The decision timeline: entries, and dimmed among them what the files and git tell."""

from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from memdesk.core.moment import Precision, second_at, uncertain
from memdesk.core.text import counted
from memdesk.core.timeline import views
from memdesk.core.timeline.file_decisions import DecisionVersion
from memdesk.core.timeline.model import Source, Version
from memdesk.store.index.jobs import Job
from memdesk.tui.diffs import text_diff
from memdesk.tui.lines import Line, Row, Section, brief, facts, join, labelled, one_line, plain
from memdesk.tui.markup import markdown, refilled
from memdesk.tui.panes.timeline_actions import TimelineActions
from memdesk.tui.pictures import activity

_SYMBOLS = {
    "adopted": ("●", "good"),
    "proposed": ("◐", "warn"),
    "superseded": ("→", "accent"),
    "reverted": ("↩", "bad"),
    "retracted": ("✗", "bad"),
    views.UNCOVERED: ("○", "muted"),
}
_STRETCHES = 240


def _status(status: str) -> Text:
    symbol, style = _SYMBOLS[status]
    return plain(f"{symbol} {status}", style)


class TimelinePane(TimelineActions):
    name = "timeline"
    empty = "No decisions yet."
    purpose = (
        "Decision records, decisions in notes and commits that changed the rules of CLAUDE.md or AGENTS.md "
        "appear here, ready to adopt, and so does what an agent records through `memdesk mcp`."
    )
    filter_hint = "words, status:adopted, status:uncovered, tag:NAME"

    def jobs(self) -> list[Job]:
        return [self.ws.timeline.job, self.ws.from_files.job]

    def keys(self, query: str) -> Sequence[str]:
        return self.ws.timeline.keys(query)

    def banner(self, query: str) -> list[Line]:
        found = self.ws.timeline.activity(_STRETCHES, query)
        legend = join(("● ", "good"), ("entry  ", "muted"), ("○ from files or git  ? order unknown", "muted"))
        picture: list[Line] = [activity(*found)] if found.first != found.last else []
        return [*picture, one_line(legend)] if found.counts or self.ws.timeline.count() else []

    def rows(self, keys: Sequence[str]) -> Mapping[str, views.Row]:
        return {row.key: row for row in self.ws.timeline.rows(keys)}

    def _unsure(self, item: views.Row, position: int) -> bool:
        neighbours = filter(None, map(self.listing.item, (position - 1, position + 1)))
        return uncertain(item.moment, *(row.moment for row in neighbours))

    def row(self, item: views.Row, position: int) -> Row:
        symbol, style = _SYMBOLS[item.status]
        day = str(item.moment.day or item.moment.last_day or item.moment)
        day = f"by {day}" if item.moment.precision is Precision.BOUNDED else day
        mark = "?" if self._unsure(item, position) else " "
        title = brief(item.title, "" if item.head else "muted")
        text = join(
            (f"{day:>13}", "muted"), (mark, "warn"), (f" {symbol} ", style), *_flags(item.head), title
        )
        status = item.told.status or "no status" if item.told else item.status
        return Row(text, plain(status, style), 60 if status == "adopted" or item.head else 24)

    def offers(self, verb: str, item: views.Row | None) -> bool:
        if verb == "add" or item is None:
            return verb == "add"
        return (verb in ("draft", "adopt")) == (item.head is None)

    def detail(self, item: views.Row) -> Iterator[Section]:
        when = facts(("Decided", item.moment.describe()))
        if self._unsure(item, self.listing.cursor):
            when.append(labelled("", plain("? its order against a neighbour is indeterminate", "warn")))
        if item.head:
            yield from self._entry(item.head, when)
        elif item.decision:
            keys = f"{self.key('adopt')} adopts it with its history; {self.key('draft')} drafts an entry."
            status = (item.told.status or "none that is clear") if item.told else ""
            about = facts(
                ("Status", status), ("Found in", item.decision.origin), ("Source", item.decision.id)
            )
            yield Section(
                "Not an entry yet", [plain(item.title, "strong"), *when, *about, plain(keys, "muted")]
            )
            if not item.told:
                yield Section("Text", markdown(item.decision.content))

    def late(self, item: views.Row) -> list[Section]:
        if not (item.told and item.decision):
            return []
        versions = self.ws.from_files.versions([item.told.source]).get(item.told.source, ())
        history = Section(counted(len(versions), "version"), list(_file_versions(versions)))
        return [Section("Text", markdown(item.decision.content)), history][:: -1 if len(versions) > 1 else 1]

    def _entry(self, head: Version, when: list[Line]) -> Iterator[Section]:
        entry, timeline = head.entry, self.ws.timeline
        broken = {target for _, target in timeline.broken_links(entry)}
        links = [
            labelled(label, join(target, (" ✗ broken link" if target in broken else "", "bad")))
            for label, targets in (("Memory", entry.memories), ("Revision", entry.revisions))
            for target in targets
        ]
        yield Section("Entry", [plain(entry.title, "strong"), *markdown(entry.summary)])
        forked = f"edited apart; {self.key('edit')} shows both versions" if head.forked else ""
        private = f"only in your store; {self.key('share')} shares it" if head.private else ""
        about = facts(
            ("Forked", forked), ("Private", private), ("Id", entry.id), ("Tags", " ".join(entry.tags))
        )
        yield Section("About", [*facts(("Status", _status(entry.status))), *when, *about, *links])
        if len(chain := timeline.chain(entry.id)) > 1:
            yield Section("Supersession", [_link(link, entry.id) for link in chain])
        versions = timeline.versions(entry.id)
        yield Section(counted(len(versions), "version"), _versions(versions))
        for name in entry.sources:
            yield Section(f"Source {name}", _source(timeline.source(name)))


def _flags(head: Version | None) -> list[tuple[str, str]]:
    return [("forked: ", "warn")] * head.forked + [("private: ", "muted")] * head.private if head else []


def _link(link: views.ChainLink, current: str) -> Text:
    if link.head is None:
        return plain(f"  ✗ {link.entry} (broken link)", "bad")
    here = link.entry == current
    title = plain(f" {link.head.entry.title}", "strong" if here else "")
    return join(("▸ " if here else "  ", "key"), _status(link.head.entry.status), title)


def _versions(versions: Sequence[Version]) -> Iterator[Line]:
    """Newest first, each with what it changed."""
    for number, version in reversed(list(enumerate(versions))):
        before = versions[number - 1] if number else version
        when, by = (f"{version.recorded} ", "muted"), (f" {version.author}", "muted")
        yield join(
            (f"v{version.number} ", "accent"), when, version.entry.status, *([by] if version.author else [])
        )
        if before.entry != version.entry:
            yield from text_diff(before.entry.describe(), version.entry.describe(), context=0)


def _file_versions(versions: Sequence[DecisionVersion]) -> Iterator[Line]:
    for number, version in reversed(list(enumerate(versions))):
        before = versions[number - 1] if number else version
        when = f"{second_at(version.at_ms).day} {version.commit[:7]}" if version.commit else "not committed"
        change = f"{before.status or 'no status'} → " * (before.status != version.status)
        yield join((f"v{number + 1} ", "accent"), (f"{when} ", "muted"), change + (version.status or ""))
        if before.text != version.text:
            yield from text_diff(refilled(before.text), refilled(version.text), context=0)


def _source(source: Source | None) -> Iterator[Line]:
    if source is None:
        yield plain("✗ This source is gone.", "bad")
    else:
        yield plain(f"{source.kind} · {source.origin}", "muted")
        yield from markdown(source.content)
