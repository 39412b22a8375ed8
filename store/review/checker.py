"""Runs the rules whose inputs have changed, and stores what they find."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from memdesk.core.agents.context import Context
from memdesk.core.formats import roles
from memdesk.core.formats.mentions import mentions
from memdesk.core.health.checking import as_findings, check_folder
from memdesk.core.health.findings import Level
from memdesk.core.progress import Progress
from memdesk.store.agents.contexts import Contexts
from memdesk.store.files.git import GitError
from memdesk.store.files.project import Project
from memdesk.store.git.repository import Repositories
from memdesk.store.git.times import Evidence
from memdesk.store.index.jobs import JobRunner
from memdesk.store.index.tables import Index
from memdesk.store.memories.decay import Decay
from memdesk.store.record.versions import Versions
from memdesk.store.review.drift import Drift
from memdesk.store.review.registry import all_rules
from memdesk.store.review.results import Results, replace_rows
from memdesk.store.review.survey import Surveyor

_MENTION = ["name", "home", "path", "line", "id", "how"]


@dataclass
class Checker:
    """`_store` is handed to the rules that ask for it. The checks against the code are in `drift.py`."""

    _project: Project
    _index: Index
    _jobs: JobRunner
    _versions: Versions
    _git: Repositories
    _decay: Decay
    _evidence: Evidence
    _drift: Drift
    _contexts: Contexts
    _slimming_helps: Callable[[Context], set[str]]
    _store: object

    def before_history(self, progress: Progress | None) -> None:
        """A first look, while git's history is still to be read. It leaves out hints, which rest on times."""
        self._jobs.update(self._decay.job, progress)
        self._agents()
        self._folders(progress, final=False)

    def run(self, progress: Progress | None) -> str:
        """Returns what could not be checked against the code."""
        self._jobs.update(self._decay.job, progress)
        self._jobs.update(self._evidence.job, progress)
        self._agents()
        self._folders(progress, final=True)
        self._jobs.update(self._drift.job, progress)
        self._whole_project()
        return self._drift.limit

    def _whole_project(self) -> None:
        for rule in all_rules().values():
            if rule.in_project:
                results, signature = self._results(rule.code), ""
                if rule.signature:
                    signature = f"{rule.signature(self._store)} {self._project.settings.exclude}"
                if not signature or results.outdated({"": signature}):
                    hits = ((rule, hit) for hit in rule.in_project(self._store))
                    results.store("", as_findings(hits, ""), signature)

    def _agents(self) -> None:
        agents = self._contexts.survey(self._slimming_helps)
        hits = (
            (rule, hit) for rule in all_rules().values() if rule.for_agents for hit in rule.for_agents(agents)
        )
        self._results("agents").store("", as_findings(hits, ""))

    def _folders(self, progress: Progress | None, final: bool) -> None:
        surveyor = Surveyor(self._project, self._index, self._decay, partial(self._former_paths, final))
        results, signatures = self._results("folder"), surveyor.signatures()
        gone = results.homes() - signatures.keys()
        self._index.many("DELETE FROM mentions WHERE home = ?", [(home,) for home in gone])
        for home in results.outdated(signatures):
            self._folder(surveyor, home, signatures[home] if final else None, progress)

    def _folder(
        self, surveyor: Surveyor, home: str, signature: str | None, progress: Progress | None
    ) -> None:
        """A method of its own, so that one folder's memories are let go before the next one's are read."""
        survey, surroundings = surveyor.survey(home)
        rules = [rule for rule in all_rules().values() if signature or rule.level is not Level.HINT]
        found = list(as_findings(check_folder(rules, survey, progress), home))
        links = mentions(survey.files(*roles.INDEXES), survey.memories, survey.ids)
        made = {(name, home, *place) for name, *place in links}
        del survey, links
        with self._index.transaction():
            replace_rows(self._index, "mentions", _MENTION, {"home": home}, made)
            self._results("folder").store(home, found, "" if surroundings.consulted else signature or "")

    def _former_paths(self, with_history: bool) -> list[str]:
        paths = [file.path for file in self._versions.files("1")]
        with suppress(GitError):
            if with_history and (repository := self._git.of(self._project.root.folder)):
                paths += repository.log().paths
        return paths

    def _results(self, round: str) -> Results:
        return Results(self._project, self._index, round)
