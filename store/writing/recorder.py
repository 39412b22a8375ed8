"""Applies a change to the timeline in the durable store, and takes one back."""

from collections.abc import Iterable
from dataclasses import dataclass

from memdesk.core.errors import Refused
from memdesk.core.moment import milliseconds
from memdesk.core.timeline import lineage, rules
from memdesk.core.timeline.model import SOURCE_ONLY, Source, TimelineChange, Version, Write
from memdesk.store.files.project import Project
from memdesk.store.record.ledger import Ledger

Receipt = tuple[str, int]
"""An entry and the version that it gained, or a source and SOURCE_ONLY."""


@dataclass
class Recorder:
    _project: Project
    _ledger: Ledger
    _own_ledger: Ledger

    def commit(self, change: TimelineChange) -> list[Receipt]:
        """Checks again whatever a rival may have changed since the plan: heads, and sources."""
        self._project.root.require_project()
        with self._own_ledger.db.transaction():
            alone = not change.writes
            saved = [source.id for source in change.captures if self._capture(source, alone)]
            for source in change.withdrawals:
                self._own_ledger.set_withdrawn(source.id, True)
                saved.append(source.id)
            appended = [receipt for write in change.writes if (receipt := self._append(write))]
        return [(source, SOURCE_ONLY) for source in saved] if alone else appended

    def undo_change(self, receipts: Iterable[Receipt]) -> TimelineChange:
        numbers: dict[str, list[int]] = {}
        restored: list[Source] = []
        withdrawn: list[Source] = []
        for id, number in receipts:
            if number != SOURCE_ONLY:
                numbers.setdefault(id, []).append(number)
            elif source := self._own_ledger.source(id):
                (restored if self._own_ledger.withdrawn(id) else withdrawn).append(source)
        writes = []
        for id, gained in numbers.items():
            if len(own := lineage.linked(self._own_ledger.versions(id))) < max(gained):
                raise Refused(f"entry {id} is no longer on this project's timeline")
            before, after = lineage.heads(own[: min(gained) - 1]), lineage.heads(own[: max(gained)])
            writes += lineage.undo(self._ledger.versions(id), before, after)  # it may be shared by now
        return TimelineChange(tuple(writes), tuple(restored), tuple(withdrawn))

    def _capture(self, source: Source, alone: bool) -> bool:
        known = self._own_ledger.source(source.id)
        if known is None:
            self._own_ledger.add_sources([source])
            return True
        rules.check_recapture(source, known)
        if revived := alone and self._own_ledger.withdrawn(source.id):
            self._own_ledger.set_withdrawn(source.id, False)
        return revived

    def _append(self, planned: Write) -> Receipt | None:
        head = self._own_ledger.head(planned.entry.id)
        write = rules.settle(planned, head)
        if write is None:
            return None
        for source in set(write.entry.sources) - self._own_ledger.stored_among(write.entry.sources):
            raise rules.unknown_link("sources", source)
        now, number = milliseconds(self._project.now()), head.number + 1 if head else 1
        if (head and head.id) or write.parents not in (None, (number - 1,) if head else ()):
            history = lineage.linked(self._own_ledger.versions(write.entry.id))
            self._own_ledger.replace(lineage.appended(history, write, now))
        else:
            recorded = now if write.recorded_at_ms is None else write.recorded_at_ms
            self._own_ledger.append(
                Version(write.entry, number, recorded), head.entry.sources if head else ()
            )
        return write.entry.id, number
