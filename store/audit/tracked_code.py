"""The files of the repository that an audit may read: those that git tracks, less memory and `exclude`."""

import os
import posixpath
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache

from memdesk.core.answers import echoed
from memdesk.core.masking import masked
from memdesk.core.sharing import FOLDER
from memdesk.core.text import is_utf8
from memdesk.store.files.git import GitError, git, ignored
from memdesk.store.files.project import Project
from memdesk.store.files.root import repository_top
from memdesk.store.index.tables import Index

_LARGEST = 2_000_000
# They quote the memory or hold chats, which have a question of their own.
_RECORDS = (f"/{FOLDER}/", "/.specstory/", "/.aider.")
_WORDS_APART = re.sub(rb"\W", b" ", bytes(range(256)))
_PLAIN_FILE, _SKIPPED = "100", "S"


class TrackedCode:
    """A `Code`, as the work tree stands when it is made. Without a repository it has no files."""

    def __init__(self, project: Project, index: Index, checking: bool = False) -> None:
        """`checking` is for proofs alone, which send nothing, in a tree that git may have no index for."""
        self._project, self._index, self._checking = project, index, checking
        self.top = repository_top(project.root.folder)
        self._real = project.disk.real_paths()
        self._text, self._masked = lru_cache(200)(self._read), lru_cache(500)(self._mask)

    @cached_property
    def files(self) -> list[str]:
        return sorted(path for path in self._code if not self._is_excluded(path))

    def shown(self, path: str) -> str:
        return self._project.disk.shown(self._full(path))

    def refusal(self, path: str) -> str:
        reason = self._why_not(path)
        return reason and f"{echoed(path)} {reason}"

    def _why_not(self, path: str) -> str:
        if os.path.isabs(path) or path.startswith("~") or ".." in path.replace("\\", "/").split("/"):
            return "is no path within the project"
        if path not in self._tracked:
            return "is no file of code that git tracks: it is ignored, untracked, missing or a folder"
        if self._is_memory(path):
            return "is memory"
        if self._is_excluded(path):
            return "is named by the setting `exclude`"
        if not self._tracked[path] or self._real(self._full(path)) != self._full(path):
            return "is a link, a submodule or kept from git's sight"
        return ""

    def text(self, path: str) -> str:
        return self._text(path)

    def masked(self, path: str) -> str:
        return self._masked(path)

    def naming(self, name: str) -> list[str]:
        return self._files_by_word.get(name.encode(), [])

    def has_path(self, path: str) -> bool:
        return f"/{path}/" in self._all_paths

    def is_private(self, path: str) -> bool:
        with suppress(GitError):
            return os.path.lexists(self._full(path)) or bool(
                self.top and ignored(self.top, [path, f"{path}/-"])
            )
        return True

    def holding(self, words: Collection[str], excluded_too: bool = False) -> Mapping[str, list[str]]:
        found: dict[str, list[str]] = {each: [] for each in words}
        wanted = [(each.encode(errors="replace").lower(), paths) for each, paths in found.items()]
        for path in (self._code if excluded_too else self.files) if wanted else ():
            content = self._bytes(path).lower()
            for each, paths in wanted:
                if each in content:
                    paths.append(path)
        return found

    def _mask(self, path: str) -> str:
        return masked(self.text(path))

    def _read(self, path: str) -> str:
        return "" if self._why_not(path) else self._bytes(path).decode("utf-8-sig", errors="replace")

    def _bytes(self, path: str) -> bytes:
        """Nothing for a file that is binary, huge, gone or reached through a link."""
        full = self._full(path)
        with suppress(OSError):
            if self._real(full) == full and os.path.isfile(full) and os.path.getsize(full) <= _LARGEST:
                with open(full, "rb") as file:
                    start = file.read(8000)
                    return b"" if b"\0" in start else start + file.read()
        return b""

    @cached_property
    def _tracked(self) -> dict[str, bool]:
        """Whether each is a plain file. People keep local secrets in those that git is told to pass over."""
        if not self.top:
            return {}
        entries = os.fsdecode(git(self.top, "ls-files", "-z", "-v", "--stage")).split("\0")[:-1]
        if self._checking and not entries:
            return dict.fromkeys(os.fsdecode(git(self.top, "ls-files", "-z", "-o")).split("\0")[:-1], True)
        rows = (entry.partition("\t")[::2] for entry in entries)
        return {
            path: about[2:5] == _PLAIN_FILE and about[0].isupper() and about[0] != _SKIPPED
            for about, path in rows
            if is_utf8(path) and (about[0] == _SKIPPED or os.path.lexists(self._full(path)))
        }

    @cached_property
    def _code(self) -> list[str]:
        return [path for path, plain in self._tracked.items() if plain and not self._is_memory(path)]

    @cached_property
    def _files_by_word(self) -> dict[bytes, list[str]]:
        found: dict[bytes, list[str]] = {}
        for path in self.files:
            for word in set(self._bytes(path).translate(_WORDS_APART).split()):
                found.setdefault(word, []).append(path)
        return found

    @cached_property
    def _all_paths(self) -> str:
        return "".join(f"/{path}/\n" for path in self._tracked)

    @cached_property
    def _memory(self) -> set[str]:
        return {self._real(file.path) for file in (*self._index.files(), *self._index.second_names())}

    def _is_memory(self, path: str) -> bool:
        return self._full(path) in self._memory or any(name in f"/{path}" for name in _RECORDS)

    def _is_excluded(self, path: str) -> bool:
        settings = self._project.settings
        return bool(settings.exclude) and (settings.excludes(self.shown(path)) or settings.excludes(path))

    def _full(self, path: str) -> str:
        return os.path.join(self.top or "", posixpath.normpath(path).replace("/", os.sep))
