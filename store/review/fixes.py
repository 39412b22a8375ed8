"""Turns findings and the fixes chosen for them into one plan."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from memdesk.core.decay import moves
from memdesk.core.decay.review import LAST_INVARIANT_CHECK, LAST_REVIEW, stamp_state
from memdesk.core.draft import Draft
from memdesk.core.errors import Message, Refused, Stale
from memdesk.core.formats import roles
from memdesk.core.formats.continuity.editor import close_threads
from memdesk.core.formats.mentions import link_name
from memdesk.core.formats.note_editor import mend_headers
from memdesk.core.formats.registry import editor
from memdesk.core.grouping import grouped
from memdesk.core.health import hiding, room
from memdesk.core.health.choosing import fix_summary, fixable, grouped_by_fix, review_summary
from memdesk.core.health.findings import Finding, Fix
from memdesk.core.health.link_fixes import fix_links
from memdesk.core.health.mending import edit_passage, passage_as_written, remove_passages, rewrite_paths
from memdesk.core.memory import FACT, Memory, MemoryFile, beside, relative
from memdesk.core.plan import Plan
from memdesk.core.tidying.fitting import fit
from memdesk.store.files.project import Project
from memdesk.store.index.jobs import JobRunner
from memdesk.store.index.tables import Index
from memdesk.store.memories.decay import Decay
from memdesk.store.memories.lookup import Memories
from memdesk.store.memories.stamping import Stamping
from memdesk.store.review.survey import Surveyor
from memdesk.store.review.worklist import Health
from memdesk.store.timeline.outdated_entries import OutdatedEntries
from memdesk.store.writing.journal import Journal, Operation

_REVIEWED = re.compile(rf"\*\*{LAST_REVIEW}.*", re.I)


@dataclass
class Fixes:
    _project: Project
    _index: Index
    _jobs: JobRunner
    _journal: Journal
    _memories: Memories
    _stamping: Stamping
    _decay: Decay
    _health: Health
    _outdated_entries: OutdatedEntries

    def plan_fix(self, keys: Sequence[str], fix: Fix | str | None = None, argument: str = "") -> Plan:
        """One plan for all of them: with `fix`, or each with its usual one.

        `argument` is a link's new target, a new note's title or the days to snooze.
        """
        findings = self._health.rows(list(dict.fromkeys(keys)))
        if not findings or len(findings) < len(set(keys)):
            raise Refused("that finding is no longer there", remedy="`memdesk check` lists those that are")
        draft, argument = self._project.draft(), argument.strip()
        chosen = Fix(fix) if fix else None
        findings, draft.notes = fixable(findings, chosen)
        groups = grouped_by_fix(findings, chosen)
        names = cache(lambda: Surveyor(self._project, self._index, self._decay).names)
        if Fix.STAMP in groups:
            return self._stamping.plan([finding.id for finding in groups[Fix.STAMP]])
        if list(groups) == [Fix.FINISH_REVIEW]:
            return self.plan_review()
        steps: dict[Fix, Callable[[list[Finding]], object]] = {
            Fix.REFRESH: partial(self._refresh, draft),
            Fix.ARCHIVE: lambda own: moves.archive(draft, self._subjects(own)),
            Fix.REACTIVATE: lambda own: moves.reactivate(draft, self._subjects(own)),
            Fix.PIN: lambda own: moves.pin(draft, self._subjects(own)),
            Fix.DROP_COPY: partial(self._drop_copies, draft),
            Fix.UPDATE_RECORD: partial(self._outdated_entries.update_records, draft),
            Fix.UPDATE_ENTRY: lambda _: None,  # it changes no file; see below
            Fix.CLOSE: lambda own: close_threads(draft, self._subjects(own)),
            Fix.CONFIRM: partial(self._confirm, draft),
            Fix.MEND_HEADER: lambda own: mend_headers(draft, (self._file(f.path) for f in own)),
            Fix.REWRITE: partial(self._in_each_file, draft, rewrite_paths),
            Fix.EDIT_PASSAGE: partial(self._in_each_file, draft, partial(edit_passage, text=argument)),
            Fix.REMOVE_PASSAGE: partial(self._in_each_file, draft, remove_passages),
            Fix.ADD_LINE: lambda own: room.list_notes(draft, self._subjects(own)),
            Fix.REMOVE_LINK: lambda own: self._fix_links(draft, own, lambda _: ""),
            Fix.RETARGET: lambda own: self._fix_links(draft, own, partial(self._new_target, argument, names)),
            Fix.MOVE_UP: partial(self._move_up, draft),
            Fix.MOVE_TO_NOTE: lambda own: [
                room.move_into_note(draft, *at, argument) for at in self._spans(draft, own)
            ],
            Fix.FIT: lambda own: [fit(draft, self._file(path)) for path in sorted({f.path for f in own})],
            Fix.FINISH_REVIEW: lambda own: [stamp_state(draft, f.home, LAST_REVIEW) for f in own],
            Fix.SNOOZE: lambda own: self._mark(
                draft, own, lambda f: hiding.snooze(f, draft.now, self._days(argument))
            ),
            Fix.DISMISS: lambda own: self._mark(draft, own, hiding.dismissal),
            Fix.UNHIDE: lambda own: draft.marks.extend({hiding.mark_of(f, None) for f in own}),
        }
        for name, own in groups.items():
            steps[name](own)
        entries = self._outdated_entries.updated_entries(groups.get(Fix.UPDATE_ENTRY, ()))
        return replace(draft.plan(fix_summary(groups)), timeline=entries)

    def proposed(self, finding: Finding, fix: Fix) -> str:
        """What to start from, when a fix asks for its argument."""
        if fix is Fix.EDIT_PASSAGE:
            return passage_as_written(self._project.draft().document(finding.path), finding)
        return finding.suggestion if fix is Fix.RETARGET else ""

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

    def plan_review(self) -> Plan:
        """Stamps every layer. The plan's notes say what was done since the last review and what is left."""
        draft = self._project.draft()
        stamps = [stamp_state(draft, home, LAST_REVIEW) for home in self._decay.homes()]
        if not stamps:
            raise Refused("only a continuity.md keeps a review stamp, and there is none here")
        self._jobs.update(self._health.job)
        done = []
        for operation in self._journal.rows(self._journal.keys()[:200]):
            if operation.state != "undone" and operation.undoes is None and operation.actor == "person":
                if self._finished_review(operation):
                    break
                done.append(operation.summary)
        summary, notes = review_summary(stamps, done[::-1], self._health.counts(), self._decay.count())
        draft.notes += notes
        return draft.plan(summary)

    def _finished_review(self, operation: Operation) -> bool:
        layers = {file.path for file in self._index.files(roles.CONTINUITY)}
        changes = self._journal.changes(operation.number) if layers.intersection(operation.paths) else []
        return any(_REVIEWED.findall(old or "") != _REVIEWED.findall(new or "") for _, old, new in changes)

    def _subjects(self, findings: Sequence[Finding]) -> list[Memory]:
        found = [self._health.memory(finding) for finding in findings]
        if None in found:
            raise Stale(f"{findings[found.index(None)].id} is gone")
        return list({memory.id: memory for memory in found if memory}.values())

    def _file(self, path: str) -> MemoryFile:
        if not (file := self._index.file(path)):
            raise Stale(f"{path} is gone")
        return file

    def _by_file(self, findings: Sequence[Finding]) -> list[tuple[MemoryFile, list[Finding]]]:
        return [(self._file(path), own) for path, own in grouped(findings, lambda f: f.path).items()]

    def _in_each_file(
        self, draft: Draft, mend: Callable[[Draft, MemoryFile, list[Finding]], None], findings: list[Finding]
    ) -> None:
        for file, own in self._by_file(findings):
            mend(draft, file, own)

    def _refresh(self, draft: Draft, findings: list[Finding]) -> None:
        keys = [f"{fact.path}#{fact.key}" for fact in self._subjects(findings)]
        self._decay.refresh(draft, sorted({finding.home for finding in findings}), keys)

    def _move_up(self, draft: Draft, findings: list[Finding]) -> None:
        for index, spans in self._spans(draft, findings):
            room.move_up(draft, index, spans)

    def _drop_copies(self, draft: Draft, findings: list[Finding]) -> None:
        for copy in reversed(self._subjects(findings)):
            layer = (file for file in self._index.files() if file.home == copy.file.home)
            live = (file for file in layer if file.role in (roles.CONTINUITY, roles.THREAD))
            others = (fact for file in live for fact in draft.reading(file).memories)
            wording = draft.current(copy).wording
            twins = [m for m in others if (m.format, m.bare_key, m.wording) == (FACT, copy.bare_key, wording)]
            if all((twin.path, twin.key) == (copy.path, copy.key) for twin in twins):
                raise Stale(copy, " no longer has an identical copy")
            editor(copy).remove(draft, copy)

    def confirm_memories(self, draft: Draft, memories: Sequence[Memory]) -> None:
        """Each finding on them that a confirmation clears."""
        findings = (f for m in memories for f in self._health.rows(self._health.keys(m.id)) if f.id == m.id)
        self._confirm(draft, [finding for finding in findings if Fix.CONFIRM in finding.fixes])

    def _confirm(self, draft: Draft, findings: list[Finding]) -> None:
        """Confirming a layer's last invariant also stamps the file, for teammates to see."""
        days = self._project.settings.stale_days
        for home, own in grouped(findings, lambda finding: finding.home).items():
            confirmation = partial(hiding.confirmation, draft.now, days, self._decay.usage(home))
            self._mark(draft, own, confirmation)
        confirmed = {key for key, hidden in self._health.hidden().items() if hidden.how == Fix.CONFIRM}
        confirmed.update(finding.key for finding in findings)
        due = [key for away in (False, True) for key in self._health.keys(code="invariants-due", hidden=away)]
        waiting = {f.home for f in self._health.rows([key for key in due if key not in confirmed])}
        for home in {finding.home for finding in findings if finding.code == "invariants-due"} - waiting:
            stamp_state(draft, home, LAST_INVARIANT_CHECK)

    def _mark(self, draft: Draft, findings: list[Finding], how: Callable[[Finding], hiding.Hiding]) -> None:
        draft.marks += dict.fromkeys(how(finding).mark(finding) for finding in findings)

    def _days(self, argument: str) -> int:
        days = argument or str(hiding.SNOOZE_DAYS)
        if not (days.isdecimal() and len(days) < 9 and int(days)):
            raise Refused(f'"{days}" is not a number of days to snooze')
        return int(days)

    def _fix_links(self, draft: Draft, findings: list[Finding], target: Callable[[Finding], str]) -> None:
        for file, own in self._by_file(findings):
            fix_links(draft, file, [(finding, target(finding)) for finding in own])

    def _new_target(self, argument: str, names: Callable[[], set[str]], finding: Finding) -> str:
        new, role = argument or finding.suggestion, self._file(finding.path).role
        if not new:
            raise Refused(f"{finding.place}: say what the link should name instead of {finding.target}")
        if role in roles.INDEXES:
            named = (self._project.disk.shown(path) for path in (beside(finding.path, new), new))
            found = next(filter(self._index.file, named), None)
            new = relative(found, finding.path) if found else ""
        elif link_name(new) not in names() or any(mark in new for mark in "[]|"):
            new = ""
        if not new:
            raise Refused(f"{finding.place}: {argument or finding.suggestion} names nothing either")
        return new

    def _spans(self, draft: Draft, findings: list[Finding]) -> list[tuple[MemoryFile, list[tuple[int, int]]]]:
        places = []
        for file, own in self._by_file(findings):
            keys = (entry.key for entry in self._subjects([f for f in own if not f.target]))
            places.append((file, room.spans_of(draft, file, keys, (f.target for f in own if f.target))))
        return places
