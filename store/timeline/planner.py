"""Checks a change to the timeline against the store, and makes a plan of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from memdesk.core.moment import milliseconds
from memdesk.core.plan import Plan
from memdesk.core.timeline import rules
from memdesk.core.timeline.model import Entry, Source, TimelineChange, Write
from memdesk.store.files.project import Project
from memdesk.store.history.revisions import History
from memdesk.store.memories.lookup import Memories
from memdesk.store.record.ledger import Ledger
from memdesk.store.timeline.decisions import Decisions
from memdesk.store.writing.routing import Routing


@dataclass
class Planner:
    _project: Project
    _memories: Memories
    _ledger: Ledger
    _decisions: Decisions
    _history: History
    _routing: Routing

    def plan(
        self,
        summary: str,
        writes: Sequence[Write],
        captures: Iterable[Source] = (),
        notes: Sequence[str] = (),
        disclose: bool = False,
        earlier: Mapping[str, Sequence[tuple[Entry, int]]] = {},
    ) -> Plan:
        """Holds each write, one per entry, to every rule. Those already recorded drop out.

        `earlier` has, by the id of a new entry, the versions to put before it, each with its time.
        """
        for write in writes:
            rules.check_entry(write.entry, self._project.now(), self._project.settings.content_cap)
        settled = [new for write in writes if (new := rules.settle(write, self._ledger.head(write.entry.id)))]
        if not settled:
            return Plan("Already recorded; nothing to write")
        sources = {source.id: source for source in captures}
        arriving = {write.entry.id for write in settled}
        for name, target in (link for write in settled for link in rules.introduced_links(write)):
            if name == "sources":
                if (source := sources.get(target) or self._decisions.source(target)) is None:
                    raise rules.unknown_link(name, target)
                sources[target] = source
            elif not ((name == "supersedes" and target in arriving) or self.exists(name, target)):
                raise rules.unknown_link(name, target)
        now = milliseconds(self._project.now())
        copies = [replace(s, recorded_at_ms=now) for s in sources.values() if not self._ledger.source(s.id)]
        warnings = [warning for write in settled for warning in self._warnings(write)]
        steps = (each for write in settled for each in _after(write, earlier.get(write.entry.id, ())))
        change = TimelineChange(tuple(steps), tuple(copies), disclose=disclose)
        return Plan(summary, timeline=change, notes=(*notes, *warnings, *self._routing.private_notes(change)))

    def exists(self, name: str, target: str) -> bool:
        """Whether a link in the field `name` leads anywhere."""
        if name == "memories":
            return self._memories.find(target) is not None
        if name == "revisions":
            return self._history.revision_exists(target)
        return bool(self._ledger.head(target) if name == "supersedes" else self._ledger.source(target))

    def _warnings(self, write: Write) -> list[str]:
        id = write.entry.id
        warnings = [f"{id}: {warning}" for warning in rules.credential_warnings(write.entry)]
        if write.before is None and (heirs := self._ledger.successors(id)):
            warnings.append(
                f"{id} is the id of a purged entry that {', '.join(heirs)} superseded; "
                "a new entry under it inherits that link"
            )
        return warnings


def _after(write: Write, earlier: Sequence[tuple[Entry, int]]) -> Iterator[Write]:
    """Naming the parent keeps a version whose change lies outside the entry's summary."""
    if write.before or not earlier:
        yield write
        return
    before = None
    for count, (entry, at_ms) in enumerate([*earlier, (write.entry, None)]):
        yield Write(entry, count or None, before, at_ms, (count,) if count else ())
        before = entry
