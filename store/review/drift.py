"""Keeps the checks of memory against the code up to date."""

from collections.abc import Callable
from dataclasses import dataclass

from memdesk.core.health.checking import as_findings
from memdesk.core.health.survey import CodeSurvey
from memdesk.core.memory import is_outside
from memdesk.core.progress import Progress
from memdesk.store.files.git import GitError
from memdesk.store.files.project import Project
from memdesk.store.git.repository import Repositories
from memdesk.store.git.times import Evidence
from memdesk.store.index.jobs import Input, Job, JobRunner
from memdesk.store.index.tables import Index
from memdesk.store.memories.decay import Decay
from memdesk.store.review.codebase import GitCodebase
from memdesk.store.review.registry import all_rules
from memdesk.store.review.results import Results
from memdesk.store.review.survey import Surveyor

_UNCHECKED = "cited files and names were not checked against the code"


@dataclass
class Drift:
    _project: Project
    _index: Index
    _jobs: JobRunner
    _git: Repositories
    _decay: Decay
    _evidence: Evidence

    def __post_init__(self) -> None:
        self.limit = ""
        """What the last update could not check, and why."""
        self._results = Results(self._project, self._index, "code")
        self._code: GitCodebase | None = None
        self.repository_moved: Callable[[], bool] = lambda: False
        """Since the last update."""
        inputs = Input.MEMORY, Input.SURROUNDINGS
        self.job = self._jobs.add(
            Job("Reading the code", self._update, inputs, after=[self._decay.job, self._evidence.job])
        )

    def _update(self, progress: Progress | None) -> None:
        self.repository_moved = lambda: False
        try:
            self.limit = self._check(progress)
        except GitError as error:
            self.limit = f"{_UNCHECKED}: {error}"
            self._results.outdated({})

    def _check(self, progress: Progress | None) -> str:
        if not (repository := self._git.of(self._project.root.folder)):
            raise GitError("this folder is in no git repository")
        code = GitCodebase(self._project, self._index, repository, progress)
        self.repository_moved = code.moved
        if self._code and self._code.signature == code.signature:
            code, self._code.progress = self._code, progress
        self._code, surveyor = code, Surveyor(self._project, self._index, self._decay)
        signatures = {
            home: f"{own} {code.signature}"
            for home, own in surveyor.signatures().items()
            if not (is_outside(home) and self._project.root.everywhere)  # it may be another project's
        }
        outdated = self._results.outdated(signatures)
        for home in outdated:
            survey, rules = CodeSurvey(surveyor.survey(home)[0], code), all_rules().values()
            hits = ((rule, hit) for rule in rules if rule.against_code for hit in rule.against_code(survey))
            self._results.store(home, as_findings(hits, home), signatures[home])
        if outdated:
            self._index.set_state("drift limit", code.limit)
        return self._index.state("drift limit") or code.limit
