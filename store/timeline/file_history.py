"""What git tells of decisions: the versions of those in files, and the commits to standing rules."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice

from memdesk.core.evidence.steps import Step
from memdesk.core.formats.registry import traits
from memdesk.core.grouping import grouped
from memdesk.core.history.decision_versions import decision_versions
from memdesk.core.history.rule_commits import rule_commits
from memdesk.core.history.snapshots import GIT, Snapshot
from memdesk.core.memory import Memory, MemoryFile, stem
from memdesk.core.progress import Progress
from memdesk.core.timeline.file_decisions import DecisionVersion, RuleCommit
from memdesk.store.files.git import GitError
from memdesk.store.files.project import Project
from memdesk.store.git.repository import Repositories, Repository
from memdesk.store.git.stream import commit_stream
from memdesk.store.git.tracked import Files, Tracked
from memdesk.store.history.committed import Committed


@dataclass
class FileHistory:
    """Nothing of it is stored, and what was forgotten is left out."""

    _project: Project
    _git: Repositories
    _tracked: Tracked
    _committed: Committed

    def __post_init__(self) -> None:
        self._rules: tuple[object, list[RuleCommit]] = None, []

    def state(self) -> str:
        """It differs after a commit, a checkout or a fetch."""
        try:
            repository = self._git.of(self._project.root.folder)
            return repository.state() if repository else ""
        except GitError as error:
            return str(error)

    def versions(self, decisions: Mapping[str, Memory]) -> dict[str, list[DecisionVersion]]:
        """By source id, oldest first. The last is the decision as it stands."""
        by_file = grouped(decisions, lambda id: decisions[id].path)
        commits: dict[str, list[tuple[Step, Snapshot]]] = {}
        for repository, files in self._tracked.present(by_file)[0].items():
            try:
                commits |= dict(self._commits(repository, files)) if files else {}
            except GitError as error:
                self._committed.warn(error)
        found: dict[str, list[DecisionVersion]] = {}
        for path, ids in by_file.items():
            versions = decision_versions(
                [decisions[id] for id in ids], commits.get(path, ()), self._project.zone
            )
            found.update(zip(ids, versions, strict=True))
        return found

    def rule_commits(self, progress: Progress | None = None) -> list[RuleCommit]:
        """In the project's own repository, oldest first."""
        if not (repository := self._git.of(self._project.root.folder)):
            return []
        try:
            repository.log(progress)
            ever = self._tracked.ever(repository, self._tracked.present()[0][repository])
            files = {path: file for path, file in ever.items() if _holds_rules(file)}
            today = [self._project.disk.readable_text(file.path) or "" for file in files.values()]
            if self._rules[0] != (
                signature := (repository.state(), files, today, self._committed.forgotten())
            ):
                self._rules = (
                    signature,
                    list(
                        rule_commits(
                            self._history(repository, files, progress), today, partial(_subjects, repository)
                        )
                    ),
                )
        except GitError as error:
            self._committed.warn(error)
            return []
        return self._rules[1]

    def _history(
        self, repository: Repository, files: Files, progress: Progress | None
    ) -> Iterator[tuple[Step, list[tuple[Snapshot, Snapshot]]]]:
        stream, scrub = commit_stream(repository, files), self._committed.scrubber()
        steps = sorted(stream.news(with_boundary=True), key=lambda step: step.at_ms)
        for done, (step, sides) in enumerate(stream.differences(steps), 1):
            yield step, [(scrub(old), scrub(new)) for old, new in sides]
            if progress:
                progress(done, len(steps))

    def _commits(
        self, repository: Repository, files: Files
    ) -> Iterator[tuple[str, list[tuple[Step, Snapshot]]]]:
        """Each file's texts, newest first."""
        stream, scrub = commit_stream(repository, files), self._committed.scrubber()
        versions = {
            path: sorted(stream.versions_on_any_branch(path), key=lambda v: -v[0].at_ms) for path in files
        }
        texts = stream.texts([change.blob or "" for own in versions.values() for _, change in own])
        for path, own in versions.items():
            copies = (scrub(Snapshot(files[path], text, GIT, 0)) for text in islice(texts, len(own)))
            yield files[path].path, [(step, copy) for (step, _), copy in zip(own, copies, strict=True)]


def _subjects(repository: Repository, commits: list[str]) -> dict[str, str]:
    return {id: each.subject for id, each in repository.describe_all(commits).items()}


def _holds_rules(file: MemoryFile) -> bool:
    """An imported README was written for people, and a skill from elsewhere is not the project's."""
    own = traits(file)
    return (
        own.instructions and not own.installed and stem(file.path).upper() not in ("README", "CONTRIBUTING")
    )
