"""The jobs that work out the Overview's figures: what each agent starts with, and what changed lately."""

from dataclasses import dataclass

from memdesk.core.moment import day_of, instant
from memdesk.core.overview import Recent, Start
from memdesk.core.progress import Progress
from memdesk.core.text import clip, squeeze
from memdesk.store.agents.contexts import Contexts
from memdesk.store.audit.audit import Audit
from memdesk.store.git.times import Evidence
from memdesk.store.history.changes import Changes
from memdesk.store.history.periods import LATEST, Periods
from memdesk.store.index.jobs import Input, Job, JobRunner
from memdesk.store.review.overview import LATELY, STARTS, Overview

_MOST_RECENT = 12


@dataclass
class FigureJobs:
    _jobs: JobRunner
    _overview: Overview
    _contexts: Contexts
    _audit: Audit
    _changes: Changes
    _periods: Periods
    _evidence: Evidence

    def __post_init__(self) -> None:
        self.starts = self._jobs.add(Job("Measuring what loads", self._starts, tuple(Input)))
        self.lately = self._jobs.add(Job("Reading history", self._lately, tuple(Input), [self._evidence.job]))

    def _starts(self, _: Progress | None) -> None:
        starts = [Start(context.name, context.chars, context.cut) for context in self._contexts.summary()]
        audit = self._audit.coverage()
        figures = {"starts": starts, "memories": audit.memories, "unaudited": audit.never + audit.changed}
        self._overview.put(STARTS, figures)

    def _lately(self, _: Progress | None) -> None:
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
        unseen = self._changes.count(own=False)
        self._overview.put(
            LATELY, {"per_day": per_day, "changes": counts, "recent": recent, "unseen": unseen}
        )
