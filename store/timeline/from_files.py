"""The rows that the files and git add to the timeline, each at its written or its known time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from memdesk.core.adoption import decision_status, file_source, title_of
from memdesk.core.known import GIT, TimeBounds
from memdesk.core.memory import Memory
from memdesk.core.moment import UNDATED, Moment
from memdesk.core.progress import Progress
from memdesk.core.timeline.file_decisions import DecisionVersion, FileDecision, RuleCommit
from memdesk.store.git.times import Evidence
from memdesk.store.index.jobs import Input, Job, JobRunner
from memdesk.store.index.tables import Index
from memdesk.store.record.ledger import Ledger
from memdesk.store.timeline.decisions import Decisions
from memdesk.store.timeline.file_history import FileHistory


@dataclass
class FromFiles:
    _index: Index
    _jobs: JobRunner
    _ledger: Ledger
    _decisions: Decisions
    _history: FileHistory
    _evidence: Evidence

    def __post_init__(self) -> None:
        self.job = self._jobs.add(
            Job("Reading decisions in git", self._read, [Input.MEMORY, Input.SURROUNDINGS])
        )
        self._read_at: object = None
        self._known: dict[str, TimeBounds] = {}
        self._commits: dict[str, RuleCommit] = {}

    def positions(self, words: Sequence[str] = ()) -> list[tuple[int, str]]:
        """The time and id of each uncovered decision or commit to the rules that holds all the words."""
        self._jobs.need(self.job)
        known, found = self._known, self._decisions.positions(words)
        commits = {
            id: commit.at_ms
            for id, commit in self._commits.items()
            if all(word in f"{commit.path} {commit.title} {commit.text}".casefold() for word in words)
        }
        cited = self._ledger.covered_among(list(commits)) if commits else set()
        dated = [(known[id].by * 1000 if id in known else ms, id) for ms, id in found]
        return dated + [(ms, id) for id, ms in commits.items() if id not in cited]

    def all(self) -> list[FileDecision]:
        """Oldest first."""
        return list(filter(None, (self.get(id) for _, id in sorted(self.positions()))))

    def get(self, id: str) -> FileDecision | None:
        """None for a source that was captured, and stands in no file. It runs no git."""
        if decision := self._decisions.in_file(id):
            title, moment = title_of(file_source(id, decision), decision), self._moment(id, decision)
            return FileDecision(id, title, decision.path, moment, decision_status(decision))
        if commit := self._commits.get(id):
            # The commit is itself the decision, so its second is the whole span.
            when = TimeBounds(commit.at_ms // 1000, commit.at_ms // 1000, GIT)
            return FileDecision(id, commit.title, commit.path, when.moment, commit.versions[-1].status)
        return None

    def versions(self, ids: Iterable[str]) -> dict[str, Sequence[DecisionVersion]]:
        """Oldest first. It runs git, so it can be slow."""
        decisions = {id: self._decisions.in_file(id) for id in ids}
        commits = {id: c.versions for id in decisions if (c := self._decisions.rule_commit(id))}
        return {**commits, **self._history.versions({id: found for id, found in decisions.items() if found})}

    def _moment(self, id: str, decision: Memory) -> Moment:
        return self._known[id].moment if self._known.get(id) else decision.stamp.written

    def _read(self, progress: Progress | None) -> None:
        if self._read_at == (state := (self._index.generation, self._history.state())):
            return
        undated, known = dict(self._index.decisions("position = ?", UNDATED.position)), {}
        self._commits = self._decisions.read_rule_commits(progress)
        for id, (first, *_) in self._history.versions(undated).items():
            committed = TimeBounds(None, first.at_ms // 1000, GIT, first.commit)
            if bounds := committed if first.commit else self._evidence.of(undated[id]):
                known[id] = bounds
        self._known, self._read_at = known, state
