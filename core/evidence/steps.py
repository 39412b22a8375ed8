"""One step in the history of some files: a commit, or a scan that found them changed."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from memdesk.core.known import TimeBounds

FOUND = "F"
"""The status of a file at the first scan, which says nothing of when it came."""


class FileChange(NamedTuple):
    """`status` is git's A, M, D or R, or FOUND. `old_path` differs only for a rename.

    A blob names a text in git or in the store, and is None where no file is.
    """

    status: str
    path: str
    old_path: str
    blob: str | None
    old_blob: str | None


class Step(NamedTuple):
    """`changes` are against the first parent. `origin` is git, scan or memdesk."""

    id: str
    parents: Sequence[str]
    changes: Sequence[FileChange]
    origin: str = ""
    at_ms: int = 0
    authored_ms: int = 0
    original: bool = True
    """False for a merge or a shallow clone's oldest commit, whose changes were made somewhere else."""
    bounds: Mapping[str, TimeBounds] = {}
    """By path, when a wording that is new in that file came. Only known times ask for them."""
    takes_back: Collection[str] = ()
    """The paths in which, as after an undo, a wording that stood anywhere before keeps its age."""

    @property
    def contents(self) -> dict[str, str | None]:
        """What each changed file now holds."""
        left: dict[str, str | None] = {change.old_path: None for change in self.changes}
        return left | {change.path: change.blob for change in self.changes}


def holding(path: str, blob: str | None) -> FileChange:
    return FileChange("M", path, path, blob, None)
