"""Brings uncovered decisions onto the timeline, one draft or a whole selection at a time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from memdesk.core.adoption import (
    Answers,
    Proposal,
    Question,
    Unanswered,
    earlier_entries,
    link_successors,
    propose,
    propose_rules,
    successor_question,
)
from memdesk.core.errors import Refused
from memdesk.core.formats.record_status import by_number
from memdesk.core.memory import NOTE, RECORD, Memory
from memdesk.core.moment import UNDATED, Moment
from memdesk.core.plan import Plan
from memdesk.core.text import counted
from memdesk.core.timeline.form import entry_of
from memdesk.core.timeline.model import Entry, Version, Write
from memdesk.store.files.project import Project
from memdesk.store.git.first_commits import FirstCommits
from memdesk.store.index.tables import Index
from memdesk.store.record.ledger import Ledger
from memdesk.store.timeline.decisions import Decisions
from memdesk.store.timeline.from_files import FromFiles
from memdesk.store.timeline.planner import Planner


@dataclass
class Adoption:
    _project: Project
    _index: Index
    _ledger: Ledger
    _decisions: Decisions
    _planner: Planner
    _first_commits: FirstCommits
    _from_files: FromFiles

    def draft(self, source: str) -> Proposal:
        """A form to finish and save. Runs git if the decision has no date."""
        proposal = self._proposal(source, self._first_commit)
        for old, new in self._successions():
            if new == source and (earlier := self._covering(old)):
                return replace(proposal, form=replace(proposal.form, supersedes=earlier.entry.id))
        return proposal

    def questions(self, sources: Sequence[str]) -> list[Question]:
        """What must be answered before these can be adopted."""
        proposals = (self._proposal(id, self._first_commit) for id in self._uncovered(sources))
        return [
            *(q for proposal in proposals for q in proposal.questions),
            *self._unclear_successors(sources),
        ]

    def plan(self, sources: Sequence[str], answers: Answers | None = None) -> Plan:
        """An entry for each uncovered decision, with its history as its versions. Raises Unanswered."""
        answers = answers or {}
        proposals = [self._proposal(id, lambda _: UNDATED) for id in self._uncovered(sources)]
        if not proposals:
            return Plan("Nothing to adopt")
        unclear = self._unclear_successors(sources)
        unanswered = [q for p in proposals for q in p.questions if not answers.get(q.key, "").strip()]
        if unanswered := unanswered + [q for q in unclear if answers.get(q.key) not in q.choices]:
            raise Unanswered(unanswered)
        entries: dict[str, Entry] = {}
        arriving: dict[str, Version] = {}
        now, zone = self._project.now(), self._project.zone
        for proposal in proposals:
            form = proposal.answered(answers)
            entry, _ = entry_of(form, now, zone, head=lambda id: arriving.get(id) or self._ledger.head(id))
            entries[proposal.source.id], arriving[entry.id] = entry, Version(entry, 1, 0)
        pairs = [pair for pair in self._successions() if pair[0] in entries or pair[1] in entries]
        pairs += [(q.source, new) for q in unclear if (new := self._decisions.source_at(answers[q.key]))]
        standing = {id: head for pair in pairs for id in pair if (head := self._covering(id))}
        known = entries | {id: head.entry for id, head in standing.items()}
        linked, notes = link_successors(known, [pair for pair in pairs if known.keys() >= set(pair)])
        writes = {
            entry.id: Write(entry, standing[id].number if id in standing else None)
            for id, entry in linked.items()
            if id in entries or entry != known[id]
        }
        summary = f"Adopt {counted(len(entries), 'decision')} onto the timeline"
        cap = self._project.settings.content_cap
        earlier = {
            linked[id].id: earlier_entries(linked[id], versions, cap)
            for id, versions in self._from_files.versions(entries).items()
        }
        if count := sum(map(len, earlier.values())):
            summary += f", with {counted(count, 'earlier version')} from git"
        return self._planner.plan(summary, list(writes.values()), notes=notes, earlier=earlier)

    def _uncovered(self, sources: Iterable[str]) -> Sequence[str]:
        return [id for id in dict.fromkeys(sources) if not self._ledger.citing(id, in_head=True)]

    def _proposal(self, id: str, offer: Callable[[Memory], Moment]) -> Proposal:
        source, decision = self._decisions.source(id), self._decisions.in_file(id)
        if source is None:
            raise Refused(f"there is no source {id}", remedy="`memdesk timeline uncovered` shows the ids")
        now, cap = self._project.now(), self._project.settings.content_cap
        if commit := self._decisions.rule_commit(id):
            return propose_rules(source, commit, cap)
        memory = self._index.at(decision.path, decision.key) if decision else None
        return propose(source, decision, memory.id if memory else "", now, cap, offer)

    def _covering(self, source: str) -> Version | None:
        return next(map(self._ledger.head, self._ledger.citing(source, in_head=True)), None)

    def _successions(self) -> list[tuple[str, str]]:
        """The source ids of each record or note that names its successor, and of that successor."""
        at = self._decisions.source_at
        replaced = self._index.memories("format IN (?, ?) AND status != 'live' ORDER BY id", RECORD, NOTE)
        logged = self._index.decisions("instr(data, 'superseded_by')")
        sections = (decision for _, decision in logged if decision.key)
        pairs = [(at(old.id), at(old.get("superseded_by"))) for old in (*replaced, *sections)]
        return [(old, new) for old, new in pairs if old and new]

    def _unclear_successors(self, sources: Sequence[str]) -> list[Question]:
        decisions = {id: found for id in self._uncovered(sources) if (found := self._decisions.in_file(id))}
        unnamed = {
            id: d for id, d in decisions.items() if d.get("successor_number") and not d.get("superseded_by")
        }
        numbered = by_number(self._index.memories("format = ?", RECORD)) if unnamed else {}
        questions = []
        for id, old in unnamed.items():
            rivals = (
                old.get("successors").splitlines()
                if old.key
                else numbered.get((old.file.home, old.get("successor_number")), [])
            )
            if len(rivals) > 1:
                questions.append(successor_question(id, old, [rival for rival in rivals if rival != old.id]))
        return questions

    def _first_commit(self, decision: Memory) -> Moment:
        try:
            return self._first_commits.stamp(decision).written
        except Refused:
            return UNDATED
