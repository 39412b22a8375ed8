"""Keeps the checks of memory against the code up to date."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memdesk.core.drift.line import Line
from memdesk.core.drift.stated import Stated
from memdesk.core.health.checking import as_findings
from memdesk.core.health.code_entries import TIMELINE, TimelineSurvey, placed
from memdesk.core.health.findings import Finding
from memdesk.core.health.survey import CodeSurvey, Survey
from memdesk.core.memory import is_outside
from memdesk.core.progress import Progress
from memdesk.core.timeline.model import EntryStatus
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

if TYPE_CHECKING:
    from memdesk.store.record.ledger import Ledger

_UNCHECKED = "cited files and names were not checked against the code"


@dataclass
class Drift:
    _project: Project
    _index: Index
    _jobs: JobRunner
    _git: Repositories
    _decay: Decay
    _evidence: Evidence
    _get_ledger: "Callable[[], Ledger]"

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

    def stated(self) -> list[Stated]:
        """Each version and package manager that a memory file states and the repository decides."""
        self._jobs.need(self.job)
        homes = self._results.homes() - {TIMELINE}
        rows = (json.loads(own) for home, own in self._index.rows("SELECT * FROM stated") if home in homes)
        found = (Stated(*row) for own in rows for row in own)
        return [
            each._replace(proof=Line(*each.proof))
            for each in found
            if not self._project.settings.excludes(each.path)
        ]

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
        signatures[TIMELINE] = f"{self._get_ledger().signature()} {code.signature}"
        outdated = self._results.outdated(signatures)
        for home in outdated:
            folder = surveyor.survey(home)[0]
            found = self._of_entries(folder, code) if home == TIMELINE else self._of_files(folder, code)
            self._results.store(home, found, signatures[home])
        if outdated:
            self._index.set_state("drift limit", code.limit)
        return self._index.state("drift limit") or code.limit

    def _of_files(self, folder: Survey, code: GitCodebase) -> list[Finding]:
        from memdesk.core.health.code_mistakes import statements

        survey = CodeSurvey(folder, code)
        stated = [
            s._replace(proof=s.proof._replace(path=code.shown(s.proof.path)))
            for _, s in survey.shared(statements)
        ]
        self._index.many("REPLACE INTO stated VALUES (?, ?)", [(folder.home, json.dumps(stated))])
        return _findings(survey)

    def _of_entries(self, folder: Survey, code: GitCodebase) -> list[Finding]:
        """One that was adopted from a file is as dated as its record, or is checked where it stands."""
        ledger, shared = self._get_ledger(), self._project.shared_path
        heads = ledger.heads([EntryStatus.ADOPTED, EntryStatus.PROPOSED])
        entries = {TIMELINE + head.entry.id: head.entry for head in heads if not head.forked}
        place = self._project.disk.shown(shared) if shared.is_dir() else "."
        found = (
            (f, entries[f.path])
            for f in _findings(TimelineSurvey(folder, code, entries=[*entries.values()]))
            if f.path in entries
        )
        return [
            placed(finding, entry, place)
            for finding, entry in found
            if not any(source and source.from_file for source in map(ledger.source, entry.sources))
        ]


def _findings(survey: CodeSurvey) -> list[Finding]:
    rules = all_rules().values()
    hits = ((rule, hit) for rule in rules if rule.against_code for hit in rule.against_code(survey))
    return list(as_findings(hits, survey.folder.home))
