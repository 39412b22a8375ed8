"""Finishing the review of an agent-memory layer: its stamp, and an account of what was done."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from memdesk.core.decay.review import LAST_REVIEW, stamp_state
from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.health.findings import Finding, Harm, Level
from memdesk.core.patterns import compile_late
from memdesk.core.plan import Plan
from memdesk.core.text import counted
from memdesk.store.files.project import Project
from memdesk.store.index.jobs import JobRunner
from memdesk.store.index.tables import Index
from memdesk.store.memories.decay import Decay
from memdesk.store.review.worklist import Health
from memdesk.store.writing.journal import Journal, Operation

_REVIEWED = compile_late(rf"\*\*{LAST_REVIEW}.*", re.I)
_MOST_NAMED = 10


@dataclass
class LayerReview:
    _project: Project
    _index: Index
    _jobs: JobRunner
    _journal: Journal
    _decay: Decay
    _health: Health

    def plan(self) -> Plan:
        draft = self._project.draft()
        return draft.plan(self.finish(draft))

    def finish(self, draft: Draft, settled: Sequence[Finding] = ()) -> str:
        """Stamps every layer. Only the notes, which no journal keeps, repeat other operations."""
        stamps = [stamp_state(draft, home, LAST_REVIEW) for home in self._decay.homes()]
        if not stamps:
            raise Refused("only a continuity.md keeps a review stamp, and there is none here")
        done = self._done()
        earlier = [f"{len(done) - _MOST_NAMED} earlier changes"] if done[_MOST_NAMED:] else []
        draft.notes += [
            f"Done since the last review: {'; '.join([*earlier, *done[-_MOST_NAMED:]]) or 'nothing'}",
            f"Still open: {', '.join(self._left({finding.key for finding in settled})) or 'nothing'}",
        ]
        return f"Finish review: {', '.join(stamps)}"

    def _left(self, settled: set[str]) -> list[str]:
        self._jobs.update(self._health.job)
        left = [f for f in self._health.all() if f.key not in settled and f.harm is not Harm.CLOSING]
        codes = Counter(finding.code for finding in left if finding.level is not Level.HINT)
        footers = sum(finding.harm is Harm.OUTDATED for finding in left)
        named = [f"{count:,} {code}" for code, count in codes.items()]
        return named + [f"{counted(footers, 'footer')} to refresh"] * bool(footers)

    def _done(self) -> list[str]:
        done = []
        for operation in self._journal.rows(self._journal.keys()[:200]):
            if operation.state != "undone" and operation.undoes is None and operation.actor == "person":
                if self._finished_review(operation):
                    break
                done.append(operation.summary)
        return done[::-1]

    def _finished_review(self, operation: Operation) -> bool:
        layers = {file.path for file in self._index.files(roles.CONTINUITY)}
        changes = self._journal.changes(operation.number) if layers.intersection(operation.paths) else []
        return any(_REVIEWED.findall(old or "") != _REVIEWED.findall(new or "") for _, old, new in changes)
