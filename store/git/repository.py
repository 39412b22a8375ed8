"""A repository's history, read from git once and kept by commit."""

import json
import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from memdesk.core.grouping import batched
from memdesk.core.progress import Progress
from memdesk.core.text import digest
from memdesk.store.files.git import GitError, git, git_text
from memdesk.store.files.root import repository_top
from memdesk.store.git.blobs import blob_texts, one_per_line
from memdesk.store.git.log import OPTIONS, Commit, FileChange, Log, parse_log
from memdesk.store.index.tables import Index

MAX_COMMITS = 100_000
_COMMITS_AT_ONCE, _READERS = 250, 4


class Description(NamedTuple):
    author: str
    subject: str


class Repository:
    """Every method may raise GitError."""

    def __init__(self, top: Path, index: Index) -> None:
        self.top, self._index = top, index
        self._turn = threading.Lock()
        self._log, self._logged = Log("", {}), ""
        self._described: dict[str, Description] = {}

    def head(self) -> str:
        """Empty before the first commit."""
        return self.resolve("HEAD")

    def resolve(self, name: str) -> str:
        """The commit that a hash, branch or tag names, or nothing."""
        options = "--quiet", "--verify", "--end-of-options"
        return git_text(self.top, "rev-parse", *options, f"{name}^{{commit}}", ok=(0, 1))

    def state(self) -> str:
        """It differs whenever `log` would."""
        return f"{self.head()} {self._boundary()}"

    def log(self, progress: Progress | None = None) -> Log:
        with self._turn:
            if (state := self.state()) != self._logged:
                head, _, boundary = state.partition(" ")
                self._log, self._logged = self._load(head, boundary, progress), state
            return self._log

    def path_of(self, real: str) -> str:
        return Path(real).relative_to(self.top).as_posix()

    def describe(self, commit: str) -> Description:
        return self.describe_all([commit])[commit]

    def describe_all(self, commits: Sequence[str]) -> Mapping[str, Description]:
        """By full hash. Never stored, since a subject may quote what was forgotten."""
        if missing := set(commits) - self._described.keys():
            options = "-z", "--no-walk", "--format=%H%n%an%n%s", "--stdin"
            found = git(self.top, "log", *options, input=one_per_line(missing)).decode(errors="replace")
            for id, author, subject in (record.split("\n", 2) for record in found.split("\0")[:-1]):
                self._described[id] = Description(author, subject)
        return self._described

    def texts(self, blobs: Sequence[str]) -> Iterator[str | None]:
        return blob_texts(self.top, blobs)

    @cached_property
    def _shallow_file(self) -> Path:
        return self.top / git_text(self.top, "rev-parse", "--git-path", "shallow")

    def _boundary(self) -> str:
        return digest(self._shallow_file.read_text("ascii"), 16) if self._shallow_file.exists() else ""

    def _load(self, head: str, boundary: str, progress: Progress | None) -> Log:
        name = digest(f"{self.top}\0{boundary}", 16)
        rows = self._index.execute("SELECT data FROM commits WHERE repository = ?", name)
        kept = {commit.id: commit for commit in (_decoded(data) for (data,) in rows)}
        missing = self._missing(head, kept) if head and head not in kept else []
        for read in self._batches(missing, progress) if missing else ():
            self._index.many(
                "INSERT OR IGNORE INTO commits VALUES (?, ?, ?)",
                [(name, commit.id, json.dumps(commit)) for commit in read],
            )
            kept |= {commit.id: commit for commit in read}
        order = TopologicalSorter(_ancestry(head, kept)).static_order()
        return Log(head, {id: kept[id] for id in order}, bool(boundary))

    def _missing(self, head: str, kept: dict[str, Commit]) -> list[str]:
        """Parents first, so that an interrupted reading leaves no commit without its ancestors."""
        tips = kept.keys() - {parent for commit in kept.values() for parent in commit.parents}
        options = "--ignore-missing", "--topo-order", "--reverse", f"--max-count={MAX_COMMITS}", "--stdin"
        found = git(self.top, "rev-list", *options, input=one_per_line([head, *(f"^{tip}" for tip in tips)]))
        if found.count(b"\n") == MAX_COMMITS:
            raise GitError(f"the history has more than the {MAX_COMMITS:,} commits that memdesk reads")
        return [id for id in found.decode().split() if id not in kept]

    def _batches(self, commits: Sequence[str], progress: Progress | None) -> Iterator[list[Commit]]:
        """In order. Git looks for renames on one core, so several read at once."""
        from concurrent.futures import ThreadPoolExecutor  # slow to import, and seldom needed

        done = 0
        with ThreadPoolExecutor(_READERS) as readers:
            for together in batched(commits, _READERS * _COMMITS_AT_ONCE):
                yield from map(list, readers.map(self._read, batched(together, _COMMITS_AT_ONCE)))
                done += len(together)
                if progress:
                    progress(done, len(commits))

    def _read(self, commits: Sequence[str]) -> Iterator[Commit]:
        options = *OPTIONS, "--no-walk=unsorted", "--stdin"
        try:
            return parse_log(git(self.top, "log", *options, "-M", input=one_per_line(commits)))
        except GitError:  # a partial clone lacks the contents that inexact renames are found by
            return parse_log(git(self.top, "log", *options, "-M100%", input=one_per_line(commits)))


class Repositories:
    """A memory folder outside the project, or in a submodule, may have a repository of its own."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._opened: dict[Path, Repository] = {}

    def of(self, folder: Path) -> Repository | None:
        top = repository_top(folder)
        return self._opened.setdefault(top, Repository(top, self._index)) if top else None


def _decoded(data: str) -> Commit:
    id, parents, authored, committed, rewritten, changes = json.loads(data)
    return Commit(id, tuple(parents), authored, committed, rewritten, tuple(map(FileChange._make, changes)))


def _ancestry(head: str, commits: dict[str, Commit]) -> dict[str, tuple[str, ...]]:
    graph: dict[str, tuple[str, ...]] = {}
    waiting = [head]
    while waiting:
        if (id := waiting.pop()) in commits and id not in graph:
            graph[id] = commits[id].parents
            waiting += graph[id]
    return graph
