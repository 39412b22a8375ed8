"""The one owner of derived results. An area declares a job, and whoever reads its result gets it fresh."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto

from memdesk.core.progress import Progress
from memdesk.store.index.tables import Index


class Input(Enum):
    MEMORY = auto()
    """What the index holds of the memory files."""
    SURROUNDINGS = auto()
    """Git, other files, the store and the date. Any scan or write may find them changed."""


@dataclass(eq=False)
class Job:
    """`run` does only what is left to do, and can be stopped through its progress callback."""

    label: str
    run: Callable[[Progress | None], object]
    inputs: Sequence[Input]
    after: Sequence["Job"] = ()
    seen: object = None
    running: bool = False
    turn: threading.RLock = field(default_factory=threading.RLock)


class _OnThisThread(threading.local):
    def __init__(self) -> None:
        self.running: list[Progress | None] = []
        """The progress callback of each job under way, the innermost last."""
        self.as_they_stand = False


class JobRunner:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._moves: Counter[Input] = Counter()
        self.added: list[Job] = []
        """Those of the areas in use."""
        self.progress: Progress | None = None
        self.doing = ""
        """The label of the job under way."""
        self._here = _OnThisThread()
        self.in_background = False
        """Set by a front end that calls `update` on a thread of its own, so that no read waits."""

    def add(self, job: Job) -> Job:
        self.added.append(job)
        return job

    def moved(self, what: Input) -> None:
        self._moves[what] += 1

    def need(self, job: Job) -> None:
        """For an area, before it reads the job's result."""
        if self._here.as_they_stand:
            return
        if self._here.running:  # one job reads what another makes
            self.update(job, self._here.running[-1])
        elif not self.in_background:
            self.update(job, self.progress)

    @contextmanager
    def as_they_stand(self) -> Iterator[None]:
        """Within this, a read on this thread runs no job."""
        before, self._here.as_they_stand = self._here.as_they_stand, True
        try:
            yield
        finally:
            self._here.as_they_stand = before

    def update(self, job: Job, progress: Progress | None = None) -> None:
        for earlier in job.after:
            self.update(earlier, progress)
        with job.turn:
            inputs = [self._state(what) for what in job.inputs]
            if inputs == job.seen or job.running:  # a job may read its own result
                return
            job.running, outer, self.doing = True, self.doing, job.label
            self._here.running.append(progress)
            try:
                job.run(progress)
                job.seen = inputs
            finally:
                self._here.running.pop()
                job.running, self.doing = False, outer

    def is_fresh(self, job: Job) -> bool:
        return job.seen == [self._state(what) for what in job.inputs]

    def _state(self, what: Input) -> object:
        return self._moves[what], self._index.generation if what is Input.MEMORY else None
