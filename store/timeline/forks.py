"""Entries with several heads, and the plans that settle them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from memdesk.core.errors import Refused
from memdesk.core.plan import Plan
from memdesk.core.text import has_words
from memdesk.core.timeline import lineage
from memdesk.core.timeline.forks import Fork
from memdesk.core.timeline.form import Form
from memdesk.core.timeline.model import Version
from memdesk.store.files.project import Project
from memdesk.store.record.ledger import Ledger
from memdesk.store.record.team import Team
from memdesk.store.timeline.entries import Timeline
from memdesk.store.timeline.planner import Planner


@dataclass
class Forks:
    _project: Project
    _ledger: Ledger
    _planner: Planner
    _timeline: Timeline
    _team: Team

    def entries(self, query: str = "") -> list[str]:
        """With a query, those that hold all its words."""
        found = self._ledger.forked()
        return [fork.entry for fork in self.named(found) if has_words(fork.words, query)] if query else found

    def named(self, entries: Iterable[str]) -> list[Fork]:
        """Entries that have been settled since are left out."""
        histories = filter(None, map(self._ledger.versions, entries))
        forked = (history for history in histories if history[-1].forked)
        return [Fork([self._credited(v) if v.id in own[-1].heads else v for v in own]) for own in forked]

    def get(self, entry: str) -> Fork:
        self._timeline.head(entry)
        for fork in self.named([entry]):
            return fork
        raise Refused(f"entry {entry} is not forked, so there is nothing to settle")

    def merged(self, fork: Fork) -> Version:
        """Not yet written. It can be kept like a head."""
        if not (entry := fork.merged):
            raise Refused(
                f"both sides changed the same field of {fork.entry}; keep one, and edit it as you do"
            )
        return replace(fork.last, entry=entry, id="")

    def plan_settle(self, fork: Fork, keep: Version, edited: Form) -> Plan:
        """A version that follows every head, with the content of `keep` as the form has it."""
        entry, captures = self._timeline.read_form(edited, keep)
        if entry.id != fork.entry:
            raise Refused(f"an entry keeps its id, {fork.entry}; supersede it to use another")
        if self._timeline.head(fork.entry).heads != fork.last.heads:
            raise Refused(f"the heads of {fork.entry} have changed since; look at the fork again")
        (write,) = lineage.after_all(fork.history, [entry])
        # Against the kept head its links count as inherited; against another, the preview shows a change.
        summary = f"Settle timeline entry {fork.entry}"
        plan = self._planner.plan(summary, [replace(write, before=keep.entry)], captures)
        other = next(head.entry for head in fork.heads if head.entry != keep.entry)
        change = plan.timeline and replace(plan.timeline, writes=(replace(write, before=other),))
        return replace(plan, timeline=change)

    def _credited(self, version: Version) -> Version:
        if version.author:
            return version
        shared = not version.private and self._project.shared_path.is_dir()
        return replace(version, author=self._team.committer(version.id) if shared else "this store")
