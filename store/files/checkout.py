"""The files of a repository, with those that a sparse checkout or an empty submodule leaves off the disk."""

import os
from contextlib import suppress
from pathlib import Path

from memdesk.store.files.git import GitError, git
from memdesk.store.files.root import repository_top

_SUBMODULE, _TRACKED, _SKIP_WORKTREE = "160000", "H", "S"


class Checkout:
    """Paths are from `top`. Making one may raise GitError."""

    def __init__(self, top: Path) -> None:
        self.top = top
        self.files: set[str] = set()
        """Tracked or not ignored, those in submodules too."""
        self.blobs: dict[str, str] = {}
        """What is staged, for the files whose changes `git status` would show and for the sparse ones."""
        self.sparse: set[str] = set()
        """Tracked, and kept off the disk."""
        self.submodules: set[str] = set()
        self.empty_submodules: set[str] = set()
        self._read("")

    def leaves_out(self, path: str) -> bool:
        """Whether a file or folder that is not on the disk may be in the repository all the same."""
        folder = f"{path.rstrip('/')}/"
        if path in self.sparse or any(folder.startswith(f"{each}/") for each in self.empty_submodules):
            return True
        return any(file.startswith(folder) for file in self.sparse)

    def _read(self, folder: str) -> None:
        options = "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard"
        for entry in os.fsdecode(git(self.top / folder, "ls-files", *options)).split("\0")[:-1]:
            tag, rest = entry[0], entry[2:]
            about, _, name = ("", "", rest) if tag == "?" else rest.partition("\t")
            self.files.add(path := folder + name.rstrip("/"))
            if about.startswith(_SUBMODULE):
                self._read_submodule(path)
            elif tag == _SKIP_WORKTREE and not os.path.lexists(self.top / path):
                self.sparse.add(path)
                self.blobs[path] = about.split()[1]
            elif tag == _TRACKED and not folder:
                self.blobs[path] = about.split()[1]

    def _read_submodule(self, path: str) -> None:
        self.submodules.add(path)
        with suppress(GitError):
            if not (self.top / path).is_symlink() and (self.top / path / ".git").exists():
                self._read(f"{path}/")
                return
        self.empty_submodules.add(path)


class Checkouts:
    """For a check that is about to call a file missing. It asks git once for each repository."""

    def __init__(self) -> None:
        self._read: dict[Path, Checkout] = {}

    def leave_out(self, real: Path) -> bool:
        """Whether git has this path, which is not on the disk, or may have it in an empty submodule."""
        path = Path(os.path.normpath(real))
        if not (top := repository_top(next(folder for folder in path.parents if os.path.isdir(folder)))):
            return False
        with suppress(GitError, ValueError):
            if top not in self._read:
                self._read[top] = Checkout(top)
            return self._read[top].leaves_out(path.relative_to(top).as_posix())
        return False

    def names_left_out(self, folder: Path) -> list[Path]:
        """The files below a folder that a sparse checkout keeps off the disk."""
        self.leave_out(folder / "-")
        paths = (checkout.top / path for checkout in self._read.values() for path in checkout.sparse)
        return [path for path in paths if path.is_relative_to(folder)]
