"""Turns findings and the fixes chosen for them into one plan."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from memdesk.core.decay import moves
from memdesk.core.decay.usage import Usage
from memdesk.core.dismissal import CONFIRMED
from memdesk.core.draft import Draft
from memdesk.core.errors import Message, Refused
from memdesk.core.formats import roles
from memdesk.core.health import room
from memdesk.core.health.checking import as_findings
from memdesk.core.health.choosing import fix_summary, fixable, following, grouped_by_fix, selected
from memdesk.core.health.common_fixes import CONFIRM, UNHIDE
from memdesk.core.health.findings import Finding
from memdesk.core.health.fix import Repair
from memdesk.core.memory import Memory, MemoryFile
from memdesk.core.plan import Plan
from memdesk.core.timeline.model import TimelineChange
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index
from memdesk.store.memories.decay import Decay
from memdesk.store.memories.lookup import Memories
from memdesk.store.review.registry import all_rules, fix_named
from memdesk.store.review.survey import Surveyor
from memdesk.store.review.worklist import Health


@dataclass
class Fixes:
    """`_store` is handed to the fixes that ask for it."""

    _project: Project
    _index: Index
    _memories: Memories
    _decay: Decay
    _health: Health
    _store: object

    def plan_named(self, names: Sequence[str], fix: str | None = None, argument: str = "") -> Plan:
        """For the findings that these codes, ids, paths, places and keys select."""
        rules, listed = all_rules(), self._health.all(hidden=fix == UNHIDE.name)
        for rule in (rules[name] for name in dict.fromkeys(names) if name in rules):
            if rule.also_fixes and (fix is None or any(fix == own.name for own in rule.fixes)):
                listed += as_findings(((rule, hit) for hit in rule.also_fixes(self._store)), "")
        chosen = selected(listed, names, fix, rules.keys())
        return self.plan(chosen, fix, argument) if chosen else self._project.draft().plan("nothing to fix")

    def plan_fix(self, keys: Sequence[str], fix: str | None = None, argument: str = "") -> Plan:
        findings = self._health.rows(list(dict.fromkeys(keys)))
        if not findings or len(findings) < len(set(keys)):
            raise Refused("that finding is no longer there", remedy="`memdesk check` lists those that are")
        return self.plan(findings, fix, argument)

    def plan(self, findings: Sequence[Finding], fix: str | None = None, argument: str = "") -> Plan:
        """One plan for all of them: with `fix`, or each with its usual one."""
        draft, timeline = self._project.draft(), list[TimelineChange]()
        findings, draft.notes = fixable(findings, fix)
        summary = self._apply(draft, findings, fix, argument.strip(), timeline)
        together = TimelineChange(
            tuple(write for change in timeline for write in change.writes),
            tuple(source for change in timeline for source in change.captures),
        )
        return replace(draft.plan(summary), timeline=together or None)

    def proposed(self, finding: Finding, fix: str) -> str:
        """What to start from, when a fix asks for its argument."""
        start = fix_named(fix, finding).proposed
        return start(self._project.draft(), finding) if start else ""

    def confirm_memories(self, draft: Draft, memories: Sequence[Memory]) -> None:
        """Each finding on them that a confirmation clears."""
        findings = (f for m in memories for f in self._health.rows(self._health.keys(m.id)) if f.id == m.id)
        self._apply(draft, [f for f in findings if CONFIRM.name in f.fixes], CONFIRM.name, "", [])

    def plan_move_to_note(self, ids: Sequence[str], title: str = "") -> Plan:
        """Makes room in MEMORY.md with any of its entries, loaded or not."""
        draft, entries = self._project.draft(), [self._memories.get(name) for name in ids]
        for entry in entries:
            if entry.file.role != roles.INDEX or entry.file != entries[0].file:
                raise Refused(entry, " cannot move into a note: only entries of one MEMORY.md can")
        if not entries:
            raise Refused("name at least one entry")
        spans = room.spans_of(draft, entries[0].file, (entry.key for entry in entries), ())
        note = room.move_into_note(draft, entries[0].file, spans, title)
        return draft.plan(Message("Move ", moves.named(entries), f" into {note.path}"), [note])

    def _apply(
        self,
        draft: Draft,
        findings: Sequence[Finding],
        name: str | None,
        argument: str,
        timeline: list[TimelineChange],
    ) -> str:
        lookups, done = _Lookups(self._project, self._index, self._decay, self._health), list[str]()
        for fix, own in grouped_by_fix(findings, name, fix_named).items():
            own = following(own, draft.plan("").changes) if done else own
            said = fix.apply(Repair(draft, own, argument, lookups, self._store, findings, timeline))
            done.append(said or fix_summary(fix, own))
        summary = done[0] if len(done) == 1 else ", ".join(done)
        return summary if isinstance(summary, Message) else summary[:1].upper() + summary[1:]


@dataclass
class _Lookups:
    _project: Project
    _index: Index
    _decay: Decay
    _health: Health

    @property
    def stale_days(self) -> int:
        return self._project.settings.stale_days

    def memory(self, finding: Finding) -> Memory | None:
        return self._health.memory(finding)

    def file(self, path: str) -> MemoryFile | None:
        indexed, disk = self._index.file, self._project.disk
        return indexed(path) or indexed(disk.shown(path)) or indexed(disk.unlinked(path))

    def files(self) -> Iterable[MemoryFile]:
        return self._index.files()

    def usage(self, home: str) -> Usage:
        return self._decay.usage(home)

    def link_names(self) -> set[str]:
        return self._surveyor.names

    def unconfirmed(self, code: str) -> list[Finding]:
        put_off = self._health.hidden()
        hidden = (f for f in self._health.all(code, hidden=True) if put_off[f.key].how != CONFIRMED)
        return [*self._health.all(code), *hidden]

    @cached_property
    def _surveyor(self) -> Surveyor:
        return Surveyor(self._project, self._index, self._decay)
