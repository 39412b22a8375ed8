"""The project's repository as it is now, for checking memory against it."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import chain
from pathlib import PurePosixPath

from memdesk.core.drift.codebase import Earlier
from memdesk.core.drift.definitions import is_code
from memdesk.core.drift.line import Line
from memdesk.core.drift.manifests import Manifests
from memdesk.core.drift.paths import Paths, Removal
from memdesk.core.memory import Memory, is_outside
from memdesk.core.progress import Progress
from memdesk.core.text import clip, digest, is_utf8
from memdesk.store.files.checkout import Checkout
from memdesk.store.files.git import GitError, git, git_text, ignored
from memdesk.store.files.project import Project
from memdesk.store.git.log import FileChange
from memdesk.store.git.repository import Repository
from memdesk.store.index.tables import Index
from memdesk.store.review.commit_order import CommitOrder
from memdesk.store.review.removed_names import removed_names, uncommitted_names
from memdesk.store.review.source import Source

_SHALLOW = (
    "this clone is shallow, so files and names removed before its first commit cannot be found; "
    "`git fetch --unshallow` gets the rest"
)
_BULK = 5
"""A commit that adds so many memory files says nothing of when they were written."""
_EMPTY_BLOBS = ("e69de29bb2d1", "473a0f4c3be8")  # in SHA-1 and in SHA-256


@dataclass
class GitCodebase:
    """Making one is cheap. What it reads later it keeps, so it serves while `signature` stays."""

    _project: Project
    _index: Index
    _repository: Repository
    progress: Progress | None

    def __post_init__(self) -> None:
        self._top = self._repository.top
        asked = git_text(self._top, "rev-parse", "--is-shallow-repository", "--absolute-git-dir")
        shallow, _, self._git_folder = asked.partition("\n")
        self.limit = _SHALLOW if shallow == "true" else ""
        """What it cannot tell."""
        self._removed_names: tuple[int, dict[str, list[Removal]]] | None = None
        self._disowned: dict[str, bool] = {}
        self._seen = self._git_state()
        self._uncommitted = list(self._status())
        touched = [
            (state, path, _is_read(path) and _stat(os.path.join(self._top, path)))
            for state, path, _ in self._uncommitted
            if _is_read(path) or state.strip() != "M"
        ]
        self.signature = digest(f"{self._repository.state()} {touched}")

    def moved(self) -> bool:
        """Whether git has committed, staged or checked out since. It runs nothing, so it can be polled."""
        return self._git_state() != self._seen

    @cached_property
    def paths(self) -> Paths:
        removals = [
            Removal(
                commit.id, change.old_path, change.path if change.status == "R" else "", _is_exact(change)
            )
            for commit in self._history.own
            for change in commit.changes
            if change.status in "DR"
        ]
        for state, path, old_path in self._uncommitted:
            removals += [Removal("", old_path, path, exact=True)] if "R" in state else []
            removals += (
                [Removal("", path)] if "D" in state and "A" not in state and path not in self._files else []
            )
        removals = [each for each in removals if each.new or each.commit not in self._near_submodules]
        removals = [removal for removal in removals if is_utf8(removal.path + removal.new)]
        return Paths(self._top.as_posix(), set(filter(is_utf8, self._files)), removals)

    @cached_property
    def manifests(self) -> Manifests:
        return Manifests(self._files, self.text)

    @property
    def has_empty_submodules(self) -> bool:
        return bool(self._checkout.empty_submodules)

    def text(self, path: str) -> str | None:
        return self._source.text(path)

    def is_tracked(self, path: str) -> bool:
        return path in self._checkout.blobs

    def search(self, words: str, any_case: bool = False) -> Iterator[Line]:
        return self._source.search(words, any_case)

    def removed_names(self, files: Collection[str]) -> dict[str, list[Removal]]:
        since = self._first_written(files)
        if self._removed_names is None or since < self._removed_names[0]:
            self._removed_names = since, self._names_removed_since(since)
        return self._removed_names[1]

    def may_have_moved(self, commit: str) -> bool:
        return commit in self._near_submodules or commit in self._near_unread

    def _first_written(self, files: Collection[str]) -> int:
        """The place in history before which `texts_before` finds them all empty."""
        firsts = [
            versions[0] for file in files if (versions := self._history.versions(self._tracked_as(file)))
        ]
        if len(firsts) < len(files) or any(self._imports[commit.id] >= _BULK for commit, _ in firsts):
            return 0
        if None in self._repository.texts([blob for _, blob in firsts]):
            return 0
        return min((self._history.places[commit.id] for commit, _ in firsts), default=0)

    def _names_removed_since(self, since: int) -> dict[str, list[Removal]]:
        commits = [commit for commit in self._history.own if self._history.places[commit.id] >= since]
        changed = (old or path for state, path, old in self._uncommitted if state[0] not in "A?")
        removals: dict[str, list[Removal]] = {}
        try:
            committed = removed_names(self._repository, commits, self._index, self.progress)
            for name, removal in chain(committed, uncommitted_names(self._repository, changed, self._source)):
                removals.setdefault(name, []).append(removal)
        except GitError as error:  # a partial clone has the paths but not their contents
            self.limit = f"cited names were not checked against the code: {error}"
            return {}
        return removals

    def bases(self, file: str) -> list[str]:
        root = self._project.root.prefix.removeprefix(".")
        folders = (self._tracked_as(file) or f"{root}/").split("/")[:-1]
        return ["/".join(folders[:depth]) for depth in range(len(folders), -1, -1)]

    def shown(self, path: str) -> str:
        return self._project.disk.shown(self._top / path)

    def disowned(self, paths: Collection[str]) -> set[str]:
        new = {path for path in paths if path not in self._disowned}
        there = {path for path in new if os.path.lexists(self._top / path) or self._lies_beyond(path)}
        # A pattern such as build/ matches a folder that is gone only by way of a file in it.
        asked = [each for path in new - there for each in (path, f"{path}/-")]
        there.update(path.removesuffix("/-") for path in ignored(self._top, asked, even_if_tracked=True))
        self._disowned |= {path: path in there for path in new}
        return {path for path in paths if self._disowned[path]}

    def _lies_beyond(self, path: str) -> bool:
        """Beyond a link or in a submodule, where this repository's history says nothing."""
        folders = [folder.as_posix() for folder in PurePosixPath(path).parents[:-1]]
        return any(each in self._checkout.submodules or os.path.islink(self._top / each) for each in folders)

    def texts_before(self, file: str, commits: Collection[str]) -> dict[str, Earlier]:
        if not (versions := self._history.versions(path := self._tracked_as(file))):
            return {}
        first, imported = versions[0]
        blobs = {
            commit: self._history.blob_before(path, self._history.places[commit])
            for commit in commits
            if commit
        }
        in_bulk = not all(blobs.values()) and self._imports[first.id] >= _BULK
        wanted = list({blob or imported for blob in blobs.values()})
        texts = dict(zip(wanted, self._repository.texts(wanted), strict=True))
        found = {}
        for commit, blob in blobs.items():
            if (text := texts[blob or imported]) is not None:
                found[commit] = Earlier(text if blob or in_bulk else "", bool(blob))
        return found

    def blobs_since(self, memory: Memory, path: str) -> tuple[str, str] | None:
        versions = self._history.versions(path)
        if memory.known.commit in self._history.places:
            then = self._history.blob_before(path, self._history.places[memory.known.commit] + 1)
        else:
            by = min(memory.known.by, memory.stated.end) if memory.stated.known else memory.known.by
            then = next((blob for commit, blob in reversed(versions) if commit.time <= by), "")
        return (then, versions[-1][1]) if then and then != versions[-1][1] else None

    def texts(self, blobs: Sequence[str]) -> Iterator[str | None]:
        return self._repository.texts(blobs)

    def describe(self, commit: str) -> str:
        day = datetime.fromtimestamp(
            self._history.log.commits[commit].time, self._project.settings.zone or UTC
        ).date()
        return f'{commit[:7]} ({day}, "{clip(self._repository.describe(commit).subject, 100)}")'

    @cached_property
    def _history(self) -> CommitOrder:
        return CommitOrder(self._repository.log(self.progress))

    @cached_property
    def _checkout(self) -> Checkout:
        return Checkout(self._top)

    @cached_property
    def _files(self) -> set[str]:
        return self._checkout.files - {path for state, path, _ in self._uncommitted if state[1] == "D"}

    @cached_property
    def _source(self) -> Source:
        changed = {path for _, path, _ in self._uncommitted}
        return Source(self._checkout, self._files, changed, self._index)

    @cached_property
    def _near_unread(self) -> set[str]:
        return self._history.near(id for path in self._source.unread for id in self._history.touching(path))

    @cached_property
    def _near_submodules(self) -> set[str]:
        """The commits that may have moved code into a submodule. "" stands for what is not committed."""
        if not (submodules := sorted(self._checkout.submodules)):
            return set()
        empty = sorted(self._checkout.empty_submodules)
        changed = self._history.touching(".gitmodules")
        if empty and changed:  # before that, a folder of plain files may have had the name
            changed += git_text(self._top, "rev-list", f"{changed[0]}..HEAD", "--", *empty).split()
        staged = any(path in (".gitmodules", *submodules) for _, path, _ in self._uncommitted)
        return self._history.near([*changed, *[""] * staged])

    @cached_property
    def _imports(self) -> Counter[str]:
        """By commit, how many of today's memory files it added."""
        histories = (self._history.versions(self._tracked_as(file.path)) for file in self._index.files())
        return Counter(versions[0][0].id for versions in histories if versions)

    def _tracked_as(self, file: str) -> str:
        path = os.path.relpath(self._project.disk.real(file), self._top).replace(os.sep, "/")
        return "" if path.startswith("../") or is_outside(path) else path

    def _git_state(self) -> list[object]:
        return [_stat(os.path.join(self._git_folder, name)) for name in ("HEAD", "index", "logs/HEAD")]

    def _status(self) -> Iterator[tuple[str, str, str]]:
        """The two letters, path and old path of git-status(1), "Porcelain Format Version 1"."""
        output = git(self._top, "status", "--porcelain", "-z", "--untracked-files=all", "--renames")
        fields = iter(os.fsdecode(output).split("\0")[:-1])
        for field in fields:
            yield field[:2], field[3:], next(fields) if {"R", "C"} & {*field[:2]} else ""


def _is_read(path: str) -> bool:
    """Whether a check may read its contents: code, a list of requirements or a lock file."""
    return is_code(path) or "requirements" in path or "lock" in path.rpartition("/")[2]


def _is_exact(change: FileChange) -> bool:
    """Any two empty files are alike."""
    return change.blob == change.old_blob and not (change.blob or "").startswith(_EMPTY_BLOBS)


def _stat(path: str) -> tuple[int, int] | None:
    with suppress(OSError):
        found = os.lstat(path)
        return found.st_size, found.st_mtime_ns
    return None
