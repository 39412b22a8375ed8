"""The folder that was opened, and the project that it belongs to."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from memdesk.core.errors import NoMemoryFound, Refused
from memdesk.core.patterns import compile_late
from memdesk.core.text import digest
from memdesk.store.files.git import GitError, git_text

UNKNOWN_PROJECT = "unknown"
_REMOTE = compile_late(r"(?:[a-z+]+://)?(?:[^/]*@)?([^/:@]{2,})(?::\d+(?=/))?[:/]+(.+?)(?:\.git)?/*", re.I)


@dataclass(frozen=True)
class Root:
    """`only` is the file's name when one file was opened. `named` tells that the person gave the path."""

    folder: Path
    top: Path | None
    only: str | None = None
    named: bool = False
    everywhere: bool = False
    chosen_project: str | None = None
    warnings: list[str] = field(default_factory=list, compare=False)

    @classmethod
    def at(cls, path: Path | None, project: str | None = None, everywhere: bool = False) -> "Root":
        given = (path or Path.cwd()).expanduser().absolute()
        if not given.exists():
            raise NoMemoryFound(f"{given} does not exist; check the path, or try `memdesk demo`")
        folder = (given if given.is_dir() else given.parent).resolve()
        top = work_tree_top(folder)
        only = None if given.is_dir() else given.name
        return cls(folder if path else top or folder, top, only, path is not None, everywhere, project)

    @property
    def key(self) -> str:
        """Names the index, which holds what this way of opening the folder finds."""
        return digest(f"{self.folder}\0{self.only}\0{self.everywhere}", 20)

    @property
    def prefix(self) -> str:
        """Where the folder lies in its work tree."""
        return self.folder.relative_to(self.top).as_posix() if self.top else ""

    @cached_property
    def main_tree(self) -> Path:
        """Linked work trees share the main one's Claude Code folder and timeline."""
        if self.top and (self.top / ".git").is_file():
            # Read as gitrepository-layout(5) has it, so that the answer is the same when git refuses.
            with suppress(OSError):
                own = self.top / _path_in(self.top / ".git").removeprefix("gitdir: ")
                common = (own / _path_in(own / "commondir")).resolve()
                return common.parent if common.name == ".git" else self.top
        return self.top or self.folder

    @cached_property
    def project(self) -> str:
        """UNKNOWN_PROJECT, with a warning, if git cannot be asked for the remotes."""
        try:
            return self.chosen_project or self._remote() or f"path:{self.main_tree}"
        except GitError as error:
            self.warnings.append(f"the project id is unknown, so its timeline is not shown: {error}")
            return UNKNOWN_PROJECT

    def require_project(self) -> None:
        if self.project == UNKNOWN_PROJECT:
            try:
                self._remote()
            except GitError as error:
                raise Refused(f"the project id is unknown; mend git or give --project: {error}") from None
            raise Refused("the project id was unknown when memdesk started; start it again")

    def _remote(self) -> str | None:
        if not repository_top(self.folder):
            return None
        git_text(self.folder, "rev-parse", "--git-dir")  # `config` would pass over a refusal in silence
        found = git_text(self.folder, "config", "-z", "--get-regexp", r"^remote\..*\.url$", ok=(0, 1))
        urls = dict(entry.partition("\n")[::2] for entry in found.split("\0"))
        wanted = (urls.get(f"remote.{remote}.url", "").strip() for remote in ("upstream", "origin"))
        return next(filter(None, map(remote_project, wanted)), None)


def work_tree_top(folder: Path) -> Path | None:
    return next((place for place in (folder, *folder.parents) if (place / ".git").exists()), None)


def repository_top(folder: Path) -> Path | None:
    """An empty `.git` folder marks the top of a project, but is no repository."""
    top = work_tree_top(folder)
    return top if top and ((top / ".git").is_file() or (top / ".git" / "HEAD").exists()) else None


def _path_in(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).strip()


def remote_project(url: str) -> str | None:
    """One id for the ssh and https spellings of a remote, without credentials. A local path is none."""
    found = _REMOTE.fullmatch(re.split("[?#]", url)[0]) if ":" in url and url[0] not in "./" else None
    return f"repo:{found[1].lower()}/{found[2]}" if found and not url.startswith("file:") else None
