"""Where the programs keep their transcripts, which of those are this project's, and which notes they name."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from memdesk.core.chats.sessions import SPECSTORY
from memdesk.store.files import claude
from memdesk.store.files.root import Root, work_tree_top


class ChatPlaces:
    def __init__(self, root: Root) -> None:
        self._root = root
        self.project = root.main_tree

    @cached_property
    def _trees(self) -> list[Path]:
        """The main work tree and those linked to it."""
        linked = []
        for pointer in self.project.glob(".git/worktrees/*/gitdir"):
            with suppress(OSError):
                linked.append((pointer.parent / os.fsdecode(pointer.read_bytes()).strip()).resolve().parent)
        return list(dict.fromkeys([self.project, self._root.top or self.project, *linked]))

    def candidates(self) -> Iterator[tuple[Path, str]]:
        """Each with its format. Only its first rows can tell whether one is this project's."""
        slugs = [claude.project_slug(tree) for tree in self._trees]
        slugs += filter(None, [os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")])
        for folder in _folders(claude.config_folder() / "projects"):
            if any(f"{folder.name}-".startswith(f"{slug}-") for slug in slugs):
                yield from _found(folder, "claude", "*.jsonl", "*/subagents/**/agent-*.jsonl")
        codex = Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser()
        yield from _found(codex, "codex", "sessions/**/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl")
        for folder in _folders(_gemini_home() / "tmp"):
            if self._holds(self._gemini_project(folder)):
                yield from _found(folder, "gemini", "chats/session-*.jsonl", "chats/*/*.jsonl")
        top = self._root.top or self._root.folder
        for path, format in _found(top, SPECSTORY, ".specstory/history/*.md"):
            if path.resolve().is_relative_to(top):  # a clone may link to anything
                yield path, format

    def working_folder(self, path: Path, format: str, stated: str) -> Path | None:
        """Where the chat took place, or None if that is another project."""
        if format == SPECSTORY:
            return self._root.top or self._root.folder
        if format == "gemini":
            stated = self._gemini_project(next(up for up in path.parents if up.name == "chats").parent)
        if self._holds(stated):
            return Path(stated)
        if format != "claude":
            return None
        # Two paths can have one slug. Rows that name a path with another slug came along in a move.
        name = path.relative_to(claude.config_folder() / "projects").parts[0]
        is_ours = any(name == claude.project_slug(tree) for tree in self._trees)
        return self.project if is_ours and name != claude.project_slug(Path(stated)) else None

    def note(self, written: str, folder: Path, format: str) -> str | None:
        """The real path of a file as a transcript names it."""
        if "\0" in written or len(written) > 4096:
            return None
        path = folder / os.path.expanduser(written)
        if format == SPECSTORY and not os.path.isfile(path):
            return self._by_ending(written, folder)
        return (
            self.in_main_tree(os.path.realpath(path))
            if os.path.isabs(written) or os.path.isfile(path)
            else None
        )

    def in_main_tree(self, real: str) -> str:
        """A note is the same note in every work tree."""
        for tree in self._trees[1:]:
            if real.startswith(f"{tree}{os.sep}"):
                return f"{self.project}{real.removeprefix(str(tree))}"
        return real

    def _by_ending(self, written: str, folder: Path) -> str | None:
        """A committed chat has the paths of its author's machine. A bare name would match too easily."""
        parts = [part for part in re.split(r"[\\/]", written) if part not in ("", ".", "..")]
        for start in range(len(parts)):
            is_telling = start < len(parts) - 1 or parts[start - 1] == folder.name
            if is_telling and os.path.isfile(path := folder.joinpath(*parts[start:])):
                return self.in_main_tree(os.path.realpath(path))
        return None

    def _holds(self, folder: str) -> bool:
        """A repository inside the project is another project, and so is all that lies below a home folder."""
        if not os.path.isabs(folder) or "\0" in folder:
            return False
        real = Path(os.path.realpath(folder))
        if real in self._trees:
            return True
        inside = any(real.is_relative_to(tree) for tree in self._trees)
        return (
            inside
            and not Path.home().is_relative_to(self.project)
            and work_tree_top(real) in (None, *self._trees)
        )

    def _gemini_project(self, folder: Path) -> str:
        with suppress(OSError):
            return os.fsdecode((folder / ".project_root").read_bytes()).strip()
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            names = json.loads((_gemini_home() / "projects.json").read_bytes())["projects"]
            return str({name: path for path, name in names.items()}[folder.name])
        hashed = (str(tree) for tree in self._trees if sha256(bytes(tree)).hexdigest() == folder.name)
        return next(hashed, "")


def _gemini_home() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or "~", ".gemini").expanduser()


def _folders(parent: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(parent.iterdir())
    return []


def _found(folder: Path, format: str, *globs: str) -> Iterator[tuple[Path, str]]:
    return ((path, format) for glob in globs for path in sorted(folder.glob(glob)))
