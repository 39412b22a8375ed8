"""The check `timeline-behind`, and its fix in either direction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from memdesk.core.draft import Draft
from memdesk.core.errors import Stale
from memdesk.core.health.findings import Finding
from memdesk.core.health.outdated_entries import restate_record, status_of
from memdesk.core.memory import RECORD, Memory
from memdesk.core.timeline.model import Entry, EntryStatus, TimelineChange, Version, Write
from memdesk.store.index.tables import Index
from memdesk.store.record.ledger import Ledger
from memdesk.store.timeline.decisions import Decisions


@dataclass
class OutdatedEntries:
    _index: Index
    _ledger: Ledger
    _decisions: Decisions

    def all(self) -> Iterator[tuple[Memory, EntryStatus, list[Version]]]:
        """Each record whose entry has another status, with its own status and the versions of the entry."""
        for record in list(self._index.memories("format = ?", RECORD)) if self._ledger.count() else ():
            status, heads = status_of(record), self._entries(record.path)
            if status and heads and not any(head.forked or head.entry.status is status for head in heads):
                yield record, status, list(self._ledger.versions(heads[0].entry.id))

    def update_records(self, draft: Draft, findings: Sequence[Finding]) -> None:
        for record, _, head in map(self._sides, findings):
            heirs = filter(None, map(self._ledger.head, self._ledger.successors(head.entry.id)))
            decisions = filter(None, (self._decisions.in_file(heir.entry.sources[0]) for heir in heirs))
            successor = next((decision for decision in decisions if decision.format == RECORD), None)
            restate_record(draft, record, head.entry.status, successor)

    def updated_entries(self, findings: Sequence[Finding]) -> TimelineChange | None:
        """The successor that a record names points back too, if it has an entry that replaces no other."""
        heads: dict[str, Version] = {}
        entries: dict[str, Entry] = {}
        for record, status, head in map(self._sides, findings):
            id = head.entry.id
            entries[id] = entries.get(id, heads.setdefault(id, head).entry).restated(status)
            named = record.get("superseded_by") if status is EntryStatus.SUPERSEDED else ""
            for heir in self._entries(named)[:1]:
                entry = entries.get(heir.entry.id, heir.entry)
                if entry.supersedes is None and entry.id != id and not heir.forked:
                    heads[entry.id], entries[entry.id] = heir, replace(entry, supersedes=id)
        writes = (Write(entry, heads[id].number, heads[id].entry) for id, entry in entries.items())
        return TimelineChange(tuple(writes)) or None

    def _entries(self, path: str) -> list[Version]:
        """Those that have the record as their first source. Others only cite it as evidence."""
        source = self._decisions.source_at(path)
        citing = self._ledger.citing(source, in_head=True) if source else ()
        heads = (head for head in map(self._ledger.head, citing) if head and head.entry.sources[0] == source)
        return [head for head in heads if head.entry.status is not EntryStatus.RETRACTED]

    def _sides(self, finding: Finding) -> tuple[Memory, EntryStatus, Version]:
        record, head = self._index.at(finding.path, ""), self._ledger.head(finding.target)
        if not (record and head and (status := status_of(record))):
            raise Stale(f"{finding.path} or its entry {finding.target} has changed")
        return record, status, head
