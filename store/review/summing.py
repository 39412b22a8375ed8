"""One job for each part of the Overview, so that it fills in as results arrive."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from memdesk.core.moment import day_of, instant
from memdesk.core.overview import Recent, Start
from memdesk.core.text import clip, squeeze
from memdesk.store.agents.contexts import Contexts
from memdesk.store.audit.audit import Audit
from memdesk.store.chats.staging import Staging
from memdesk.store.conflicts.pairs import Conflicts
from memdesk.store.git.times import Evidence
from memdesk.store.history.changes import Changes
from memdesk.store.history.periods import LATEST, Periods
from memdesk.store.index.jobs import Input, Job, JobRunner
from memdesk.store.memories.decay import Decay
from memdesk.store.review.drift import Drift
from memdesk.store.review.proposals import Proposals
from memdesk.store.review.summaries import Summaries, Topic
from memdesk.store.review.worklist import Health
from memdesk.store.timeline.entries import Timeline
from memdesk.store.timeline.forks import Forks

_MOST_RECENT = 12


@dataclass
class Summing:
    _jobs: JobRunner
    _summaries: Summaries
    _contexts: Contexts
    _audit: Audit
    _staging: Staging
    _proposals: Proposals
    _decay: Decay
    _timeline: Timeline
    _forks: Forks
    _changes: Changes
    _periods: Periods
    _evidence: Evidence
    _health: Health
    _drift: Drift
    _conflicts: Conflicts

    def __post_init__(self) -> None:
        self.jobs = [
            self._job("Measuring what loads", self._starts),
            self._job("Counting", self._queues, self._decay.job),
            self._job("Checking", self._findings, self._health.job, self._drift.job),
            self._job("Comparing memories", self._pairs, self._conflicts.job, self._evidence.job),
            self._job("Reading history", self._lately, self._evidence.job),
        ]

    def _job(self, label: str, run: Callable[[], None], *after: Job) -> Job:
        return self._jobs.add(Job(label, lambda _: run(), tuple(Input), after))

    def _starts(self) -> None:
        starts = [Start(context.name, context.chars, context.cut) for context in self._contexts.summary()]
        audit = self._audit.coverage()
        counts = {
            "memories": audit.memories,
            "never audited": audit.never,
            "changed since audit": audit.changed,
        }
        self._summaries.put(Topic.STARTS, counts, starts=starts)

    def _queues(self) -> None:
        counts = {
            **Counter(f"{staged.state} candidates" for staged in self._staging.candidates()),
            "proposals": self._proposals.count(),
            "footers": self._decay.count(),
            "forks": len(self._forks.entries()),
            "decisions": self._timeline.uncovered_count(),
            "unseen": self._changes.count(own=False),
        }
        self._summaries.put(Topic.QUEUES, counts)

    def _lately(self) -> None:
        per_day, counts, changes = self._periods.activity()
        recent = [
            Recent(
                str(day_of(instant(each.at_ms // 1000).date())),
                each.change,
                clip(squeeze(each.title), 200),
                each.path.rpartition("/")[2],
            )
            for each in (changes or [past.change for past in self._periods.changes(LATEST)])[:_MOST_RECENT]
        ]
        self._summaries.put(Topic.LATELY, counts, per_day=per_day, recent=recent)

    def _findings(self) -> None:
        health, counts = self._health, self._health.counts()
        gone = health.rows([*health.keys(code="missing-path"), *health.keys(code="missing-name")])
        counts["findings"] = health.count()
        counts["citing"] = len({finding.id or finding.path for finding in gone})
        counts["renamed"] = len({each.id or each.path for each in gone if each.cited.now})
        self._summaries.put(Topic.FINDINGS, counts)

    def _pairs(self) -> None:
        conflicts, with_instructions = self._conflicts.disagreements()
        duplicates = self._conflicts.count() - conflicts
        counts = {"conflicts": conflicts, "with instructions": with_instructions, "duplicates": duplicates}
        self._summaries.put(Topic.PAIRS, counts)
