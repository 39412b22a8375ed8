"""A project's curated record of decisions, as the pane, the commands and the server use it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from memdesk.core.adoption import outcome_entry, passage_source, title_of
from memdesk.core.errors import Refused
from memdesk.core.memory import Memory
from memdesk.core.moment import milliseconds
from memdesk.core.plan import Plan
from memdesk.core.timeline import paging, rules, views
from memdesk.core.timeline.form import Form, entry_of
from memdesk.core.timeline.model import (
    Conflict,
    Entry,
    EntryStatus,
    Source,
    TimelineChange,
    Version,
    Write,
)
from memdesk.core.timeline.views import ENTRY_KEY, EVERYTHING, SOURCE_KEY, UNCOVERED, Row, TimelineFilter
from memdesk.core.timeline.wire import Json
from memdesk.store.files.project import Project
from memdesk.store.record.ledger import Ledger
from memdesk.store.timeline.decisions import UNDATED_MS, Decisions
from memdesk.store.timeline.planner import Planner
from memdesk.store.timeline.purges import Purges

if TYPE_CHECKING:
    from memdesk.store.timeline.from_files import FromFiles


@dataclass
class Timeline:
    _project: Project
    _ledger: Ledger
    _decisions: Decisions
    _planner: Planner
    _purges: Purges
    _get_from_files: Callable[[], "FromFiles"]

    def __post_init__(self) -> None:
        self.job = self._purges.job

    @property
    def project(self) -> str:
        return self._ledger.project

    def count(self) -> int:
        """Entries and uncovered decisions."""
        return self._ledger.count() + self.uncovered_count()

    def uncovered_count(self) -> int:
        return len(self._decisions.positions())

    def keys(self, wanted: TimelineFilter | str = EVERYTHING) -> list[str]:
        """Oldest first and the undated last. A string is parsed as a filter."""
        return [key for _, key in sorted(self._positions(wanted))]

    def rows(self, keys: Iterable[str]) -> list[Row]:
        """Keys that have gone since are left out."""
        return [row for key in keys if (row := self._row(key))]

    def activity(self, stretches: int, wanted: TimelineFilter | str = EVERYTHING) -> views.Activity:
        return views.activity([ms for ms, _ in self._positions(wanted) if ms != UNDATED_MS], stretches)

    def head(self, id: str) -> Version:
        rules.check_id("entry", id)
        if (head := self._ledger.head(id)) is None:
            raise Refused(
                f"there is no entry {id} in {self.project}", remedy="`memdesk timeline list` shows the ids"
            )
        return head

    def versions(self, id: str) -> list[Version]:
        return self._ledger.versions(id)

    def chain(self, id: str) -> list[views.ChainLink]:
        return views.chain(id, self._ledger.head, self._ledger.successors)

    def source(self, id: str) -> Source | None:
        return self._decisions.source(id)

    def broken_links(self, entry: Entry) -> list[tuple[str, str]]:
        """The field and the id of each link whose target is gone."""
        return [link for link in rules.links(entry) if not self._planner.exists(*link)]

    def page(self, query: paging.Query, budget: int | None = paging.RESPONSE_BYTES) -> Json:
        after, fetched = query.after(), query.limit and query.limit + 1
        if query.entry is None:
            found = self._ledger.heads(query.statuses, query.descending, after, fetched)
        else:
            found = self._ledger.versions(query.entry, after[0] if after else 0, fetched)
        uncovered = self._decisions.uncovered(paging.MOST_UNCOVERED + 1) if query.lists_uncovered else []
        return paging.page(query, found, uncovered, budget)

    def plan_capture(self, source: Source) -> Plan:
        rules.check_source(source, self._project.settings.content_cap)
        if known := self._decisions.source(source.id):
            rules.check_recapture(source, known)
            if not self._ledger.withdrawn(source.id):
                return Plan(f"Already captured {source.id}")
        stamped = replace(source, recorded_at_ms=milliseconds(self._project.now()))
        return Plan(f"Capture source {source.id}", timeline=TimelineChange(captures=(stamped,)))

    def plan_write(self, entry: Entry, expected_version: int | None = None) -> Plan:
        """Exactly one write, as an agent sends it."""
        return self._planner.plan(_summary(entry, expected_version), [Write(entry, expected_version)])

    def read_form(self, form: Form, base: Version | None = None) -> tuple[Entry, tuple[Source, ...]]:
        now, zone = self._project.now(), self._project.zone
        return entry_of(form, now, zone, base.entry if base else None, self._ledger.head)

    def plan_save(self, form: Form, base: Version | None = None, disclose: bool = False) -> Plan:
        """A new entry, or an edit of `base`. A successor and its predecessor are written together."""
        before = base.entry if base else None
        entry, captures = self.read_form(form, base)
        if before and entry.id != before.id:
            raise Refused(f"an entry keeps its id, {before.id}; supersede it to use another")
        head = self._ledger.head(entry.id)
        if base and base.id and head and head.id != base.id and head.entry != entry:
            raise Conflict(entry.id, base.number, head)  # another branch may have as many versions
        writes = [Write(entry, base.number if base else None)]
        summary = _summary(entry, writes[0].expected_version)
        if rules.displaces(entry, before) and (old := self._ledger.head(entry.supersedes or "")):
            writes.append(Write(old.entry.restated(EntryStatus.SUPERSEDED), old.number))
            summary += f", superseding {old.entry.id}"
        return self._planner.plan(summary, writes, captures, disclose=disclose)

    def plan_supersede(self, old: str, new: str) -> Plan:
        """Both are on the timeline already. For a new successor, save a form that names `supersedes`."""
        writes = rules.supersede(self.head(old), self.head(new))
        return self._planner.plan(f"Supersede {old} by {new}", writes)

    def plan_status(self, seen: Sequence[Version], status: EntryStatus) -> Plan:
        """Reverts or retracts entries, as the person saw them."""
        writes = [rules.restate(version, status) for version in seen]
        what = seen[0].entry.id if len(seen) == 1 else f"{len(seen)} entries"
        return self._planner.plan(f"Mark {what} as {status}", writes)

    def base(self, id: str, expected_version: int | None) -> Version:
        """The version that an edit starts from: the head, unless the editor saw another."""
        head = self.head(id)
        if (expected_version or 0) > head.number:
            raise Conflict(id, expected_version, head)
        return self._ledger.versions(id, expected_version - 1, 1)[0] if expected_version else head

    def outcome(
        self, title: str, summary: str, memories: Sequence[Memory], evidence: Iterable[tuple[str, str]] = ()
    ) -> TimelineChange:
        """Records a settled conflict, citing each `PATH:LINE` and quote of `evidence`.

        Links go unchecked, as the same plan may be writing the memories.
        """
        now, cap = self._project.now(), self._project.settings.content_cap
        cited = {s.id: s for s in (passage_source(*each, now, cap) for each in evidence if each[1].strip())}
        entry, source = outcome_entry(title, summary, memories, now, cap, self._ledger.head, list(cited))
        rules.check_entry(entry, now, cap)
        return TimelineChange((Write(entry),), (source, *(cited[id] for id in entry.sources[1:])))

    def _positions(self, wanted: TimelineFilter | str) -> list[tuple[int, str]]:
        wanted = TimelineFilter.parse(wanted) if isinstance(wanted, str) else wanted
        found = [(ms, ENTRY_KEY + id) for ms, id in self._ledger.positions(wanted)]
        if wanted.wants_uncovered:
            found += [(ms, SOURCE_KEY + id) for ms, id in self._get_from_files().positions(wanted.words)]
        return found

    def _row(self, key: str) -> Row | None:
        id = key.partition(":")[2]
        if key.startswith(ENTRY_KEY):
            head = self._ledger.head(id)
            return Row(key, head.entry.title, head.entry.occurred, head.entry.status, head) if head else None
        if (source := self._decisions.source(id)) is None:
            return None
        if told := self._get_from_files().get(id):
            return Row(key, told.title, told.moment, UNCOVERED, decision=source, told=told)
        return Row(key, title_of(source, None), source.moment, UNCOVERED, decision=source)


def _summary(entry: Entry, expected_version: int | None) -> str:
    return f"{'Record' if expected_version is None else 'Revise'} timeline entry {entry.id}"
