"""The timeline's only deletion: purge, by hand or by retention."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from memdesk.core.errors import Refused
from memdesk.core.moment import DAY, milliseconds
from memdesk.core.sharing.files import SharedFile
from memdesk.core.timeline import rules
from memdesk.core.timeline.model import Source, Version
from memdesk.core.timeline.purge import PURGED, Purge, spells_title
from memdesk.core.timeline.wire import Json
from memdesk.store.files.project import Project
from memdesk.store.index.jobs import Input, Job, JobRunner
from memdesk.store.record.durable import Durable, scrub
from memdesk.store.record.ledger import Ledger
from memdesk.store.record.lock import Lock
from memdesk.store.record.shared_cache import SharedCache
from memdesk.store.record.shared_folder import SharedFolder
from memdesk.store.timeline.decisions import Decisions
from memdesk.store.writing.journal import Journal
from memdesk.store.writing.markers import Markers


@dataclass
class Purges:
    _project: Project
    _durable: Durable
    _jobs: JobRunner
    _lock: Lock
    _journal: Journal
    _ledger: Ledger
    _own_ledger: Ledger
    _shared_folder: SharedFolder
    _shared_cache: SharedCache
    _markers: Markers
    _decisions: Decisions

    def __post_init__(self) -> None:
        self.job = self._jobs.add(Job("Applying purges", lambda _: self.catch_up(), [Input.SURROUNDINGS]))

    def catch_up(self) -> None:
        """The deletions that nobody here asks for: a teammate's purge, and retention."""
        self._markers.follow()
        self.apply_retention()

    def preview(self, sources: Sequence[str]) -> Purge:
        for id in sources:
            rules.check_id("sources", id)
        rules.check_set("sources", sources, least=1)
        for id in sources:
            if self._ledger.source(id) is None:
                if decision := self._decisions.in_file(id):
                    raise Refused(f"the timeline has no copy of {id}; it stands only in {decision.place}")
                raise Refused(
                    f"sources: {id} is an unknown source, or is already purged; nothing was removed"
                )
        return replace(
            _reach(self._ledger, sources), shared_files=len(self._markers.doomed(self.shared_files(sources)))
        )

    def purge(self, sources: Sequence[str], confirmed: Purge | None = None) -> Purge:
        """Final. With `confirmed`, it is refused if it would take more than the person was shown."""
        with self._lock:
            self._jobs.moved(Input.SURROUNDINGS)
            found = self.preview(sources)
            if confirmed and not set(found.entries) <= set(confirmed.entries):
                raise Refused("another entry has come to cite these sources; look at the purge again")
            self._markers.remove(self.shared_files(sources))
            self.remove(sources)
            self._scrub()
        return found

    def apply_retention(self) -> None:
        """It passes over what is shared."""
        days = self._project.settings.retention_days
        cutoff = max(milliseconds(self._project.now()) - days * DAY * 1000, 0) if days else 0
        if not (cutoff and self._expired(cutoff)):
            return
        with self._lock:
            gone = self.remove(self._expired(cutoff))
            self._scrub()
        if gone.sources:
            self._project.warnings.append(f"retention_days is {days}: purged {gone.summary}")

    def remove(self, sources: Sequence[str], entries: Sequence[str] = ()) -> Purge:
        """Deletes the store's rows. Their text lingers in free pages until it is scrubbed."""
        own = self._own_ledger
        with own.db.transaction():
            found = _reach(own, sources, entries)
            own.delete(sources, found.entries)
            own.redirect(found.telling, PURGED)
            self._journal.erase_entries(own.project, [*found.entries, *sources])
        return found

    def everything(self) -> tuple[list[Source], list[Version]]:
        """The store keeps its copy of what is shared, which may differ, so both are given."""
        ledgers = {ledger.db: ledger for ledger in (self._own_ledger, self._ledger)}.values()
        sources = [source for ledger in ledgers for source in ledger.sources()]
        return sources, [version for ledger in ledgers for version in ledger.all_versions()]

    def shared_files(
        self, sources: Sequence[str], entries: Sequence[str] = (), picks: Callable[[Json], bool] | None = None
    ) -> list[SharedFile]:
        return self._shared_folder.look().contents.reach(sources, entries, picks)

    def _expired(self, cutoff: int) -> list[str]:
        old = self._own_ledger.source_ids(cutoff)
        return sorted(old and old - self._shared_folder.look().contents.sources.keys())

    def _scrub(self) -> None:
        self._shared_cache.wipe()
        scrub(self._durable)


def _reach(ledger: Ledger, sources: Sequence[str], named: Sequence[str] = ()) -> Purge:
    entries = {*named, *(entry for id in sources for entry in ledger.citing(id))}
    dangling = [(heir, id) for id in sorted(entries) for heir in ledger.successors(id) if heir not in entries]
    telling = (id for id in sorted(entries) if spells_title(ledger.versions(id)))
    stored = filter(None, map(ledger.source, sources))
    return Purge(tuple(stored), tuple(sorted(entries)), tuple(dangling), tuple(telling))
