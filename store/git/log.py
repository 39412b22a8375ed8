"""A repository's commits, with the files that each one changed."""

import os
from collections.abc import Iterator, KeysView, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from memdesk.core.evidence.steps import FileChange as FileChange

OPTIONS = (
    *("-z", "--raw", "--no-abbrev", "--diff-merges=first-parent"),
    "--format=%H %P%x00%at %ct%x00%an <%ae>%x00%cn <%ce>%x00%s",
)
# What `git merge --squash` suggests. Nothing else tells such a commit from a plain one.
_SQUASHED = "Squashed commit of the following"
_LAST_SECOND = 253_370_764_799  # of the year 9998, as for written times


class Commit(NamedTuple):
    """A merge has its changes against the first parent. `rewritten` is rebased, squashed or the like."""

    id: str
    parents: tuple[str, ...]
    authored: int
    committed: int
    rewritten: bool
    changes: tuple[FileChange, ...]

    @property
    def time(self) -> int:
        return max(self.authored, self.committed)


@dataclass(frozen=True)
class Log:
    """`commits` are the head and its ancestors, parents first. `shallow` says that older ones are missing."""

    head: str
    commits: Mapping[str, Commit]
    shallow: bool = False

    @property
    def paths(self) -> KeysView[str]:
        return self._by_path.keys()

    def touching(self, path: str) -> list[tuple[Commit, FileChange]]:
        """Oldest first, whether the path is the new name or the old."""
        return self._by_path.get(path, [])

    def blob_at(self, path: str, commit: str) -> str | None:
        changes = {each.id: change for each, change in self.touching(path)}
        while changes and commit in self.commits:
            if change := changes.get(commit):
                return change.blob if change.path == path else None
            commit = next(iter(self.commits[commit].parents), "")
        return None

    @cached_property
    def _by_path(self) -> dict[str, list[tuple[Commit, FileChange]]]:
        found: dict[str, list[tuple[Commit, FileChange]]] = {}
        for commit in self.commits.values():
            for change in commit.changes:
                for path in {change.path, change.old_path}:
                    found.setdefault(path, []).append((commit, change))
        return found


def parse_log(output: bytes) -> Iterator[Commit]:
    """Reads what OPTIONS print. The lines of changes are under "Raw output format" in git-diff(1)."""
    fields = iter(os.fsdecode(output).split("\0"))
    field = next(fields)
    while field:
        id, *parents = field.split()
        times, author, committer, subject = (next(fields) for _ in range(4))
        # A damaged commit may have no readable time.
        authored, committed = (
            min(int(time), _LAST_SECOND) if time.isdecimal() else 0 for time in times.split(" ")
        )
        changes = []
        while (field := next(fields, "").lstrip("\n")).startswith(":"):
            *_, old_blob, blob, score = field.split()
            status, old_path = score[0].replace("T", "M"), next(fields)
            path = next(fields) if status == "R" else old_path
            changes.append(FileChange(status, path, old_path, _real(blob), _real(old_blob)))
        rewritten = authored != committed or author != committer or subject.startswith(_SQUASHED)
        yield Commit(id, tuple(parents), authored, committed, rewritten, tuple(changes))


def _real(blob: str) -> str | None:
    return blob if blob.strip("0") else None
