"""A repository's history, read from git once and kept by commit."""

import json
import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from memdesk.core.evidence.steps import FileChange
from memdesk.core.grouping import batched
from memdesk.core.progress import Progress
from memdesk.core.text import digest
from memdesk.store.files.git import GitError, git, git_text
from memdesk.store.files.root import repository_top
from memdesk.store.git.blobs import blob_texts, one_per_line
from memdesk.store.git.log import OPTIONS, Commit, Log, parse_log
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
        self._log, self._logged = Log("", {}), ("", "")
        self._described: dict[str, Description] = {}

    def head(self) -> str:
        """Empty before the first commit."""
        return self.resolve("HEAD")

    def resolve(self, name: str) -> str:
        """The commit that a hash, branch or tag names, or nothing."""
        options = "--quiet", "--verify", "--end-of-options"
        return git_text(self.top, "rev-parse", *options, f"{name}^{{commit}}", ok=(0, 1))

    def state(self) -> str:
        """It differs whenever `log` or `side_commits` would, and when missing contents have arrived."""
        head, *refs = git_text(self.top, "rev-parse", "--revs-only", "HEAD", "--all").split() or [""]
        return f"{head} {self._gaps()} {digest(' '.join(sorted({head, *refs})), 16)}"

    @property
    def partial(self) -> bool:
        """Whether it was cloned with a filter, so that old contents may be missing."""
        return any(name.endswith(".promisor") for name in self._packs())

    def log(self, progress: Progress | None = None) -> Log:
        with self._turn:
            if (state := (self.head(), self._gaps())) != self._logged:
                self._log, self._logged = self._load(*state, progress), state
            return self._log

    def side_commits(self, places: Iterable[str]) -> list[Commit]:
        """Those to these files or folders that the head lacks: on branches, in stashes and in reflogs."""
        paths = [place for place in places if "\n" not in place]
        if not (paths and (head := self.log().head)):
            return []
        options = "--all", "--reflog", "--ignore-missing", "--full-history", "--no-renames", "--stdin"
        asked = os.fsencode("\n".join([f"^{head}", "--", *paths, ""]))
        return list(parse_log(git(self.top, "log", *OPTIONS, *options, input=asked)))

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
    def _git_paths(self) -> list[Path]:
        found = git_text(self.top, "rev-parse", "--git-path", "shallow", "--git-path", "objects/pack")
        return [self.top / path for path in found.split("\n")]

    def _packs(self) -> list[str]:
        return sorted(path.name for path in self._git_paths[1].glob("*"))

    def _gaps(self) -> str:
        """Names what a shallow or partial clone lacks, so that what was read of it is not kept longer."""
        shallow = self._git_paths[0]
        gaps = [shallow.read_text("ascii")] if shallow.exists() else []
        gaps += self._packs() if self.partial else []
        return digest(" ".join(gaps), 16) if gaps else ""

    def _load(self, head: str, gaps: str, progress: Progress | None) -> Log:
        place = digest(str(self.top), 16)
        name = f"{place} {gaps}"
        rows = self._index.execute("SELECT data FROM commits WHERE repository = ?", name)
        kept = {commit.id: commit for commit in (_decoded(data) for (data,) in rows)}
        missing = self._missing(head, kept) if head and head not in kept else []
        if missing and not kept:
            self._index.execute("DELETE FROM commits WHERE repository GLOB ?", f"{place} *")
        for read in self._batches(missing, progress) if missing else ():
            self._index.many(
                "INSERT OR IGNORE INTO commits VALUES (?, ?, ?)",
                [(name, commit.id, json.dumps(commit)) for commit in read],
            )
            kept |= {commit.id: commit for commit in read}
        order = TopologicalSorter(_ancestry(head, kept)).static_order()
        return Log(head, {id: kept[id] for id in order}, self._git_paths[0].exists())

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
