"""Telling the workbench which memory files changed, as it happens.

Folders are watched one by one, since a recursive watch would take in every dependency folder.
"""

import os
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import watchfiles

from memdesk.core.formats.layouts import match
from memdesk.core.formats.registry import endings
from memdesk.store.files.discovery import Discovery
from memdesk.store.files.project import Project
from memdesk.store.files.walk import TOOL_FOLDER_SIGNS, is_skipped
from memdesk.store.index.tables import Index

EVERYTHING = ""
"""The root's own path. It names no file, so a scan that is given it looks at them all."""

# Beyond this many, only folders that already hold memory are watched.
_MAX_OTHER_FOLDERS = 2000
_QUIET_MS, _LONGEST_MS, _WAKE_MS = 20, 250, 100


@dataclass
class Watcher:
    _project: Project
    _index: Index
    _discovery: Discovery

    def watch(self, stop_event: threading.Event) -> Iterator[set[str]]:
        """Sets of paths for `scanner.scan`. Each new watch begins with EVERYTHING, for what it missed."""
        polling = None
        while not stop_event.is_set():
            try:
                yield from self._until_folders_change(self.folders(), stop_event, polling)
            except FileNotFoundError:
                stop_event.wait(_WAKE_MS / 1000)  # a folder went before its watch was set
            except (OSError, RuntimeError):
                if polling:
                    raise
                polling = True  # the system has run out of watches

    def folders(self) -> set[str]:
        holding = {file.path.rpartition("/")[0] for file in self._index.files()}
        folders = {self._project.disk.real(folder) for folder in holding}
        waiting = [str(folder.resolve()) for folder in self._discovery.folders()]
        for folder in waiting:
            folders.add(folder)
            if len(waiting) < _MAX_OTHER_FOLDERS:
                waiting += (
                    inner for inner in _subfolders(folder) if not self._project.places.holds(Path(inner))
                )
        # Claude Code makes its folder when it first remembers something.
        if (claude := self._discovery.claude_folder()) and not claude.is_dir():
            folders.update(str(parent.resolve()) for parent in claude.parents[:2])
        return set(filter(os.path.isdir, folders))

    def _until_folders_change(
        self, folders: set[str], stop_event: threading.Event, polling: bool | None
    ) -> Iterator[set[str]]:
        if not folders:
            raise FileNotFoundError(self._project.root.folder)
        batches = watchfiles.watch(
            *folders,
            watch_filter=None,
            debounce=_LONGEST_MS,
            step=_QUIET_MS,
            stop_event=stop_event,
            rust_timeout=_WAKE_MS,
            yield_on_timeout=True,
            raise_interrupt=False,
            force_polling=polling,
            recursive=False,
            ignore_permission_denied=True,
        )
        for count, events in enumerate(batches):
            if any(_is_folder_change(kind, path, folders) for kind, path in events):
                return
            # A folder made while the watch was being set has sent no event.
            if count == 0 and not self.folders() <= folders:
                return
            paths = set(filter(self._may_be_memory, {self._project.disk.shown(path) for _, path in events}))
            if paths or count == 0:
                yield paths if count else {EVERYTHING}

    def _may_be_memory(self, path: str) -> bool:
        if path.endswith((".txt", ".toml")):  # most of those are the project's own, and some change often
            return bool(match(path))
        return path.lower().endswith((".md", *endings()))


def _is_folder_change(kind: watchfiles.Change, path: str, folders: set[str]) -> bool:
    if kind is watchfiles.Change.deleted:
        return path in folders
    return kind is watchfiles.Change.added and os.path.isdir(path) and not is_skipped(Path(path).as_posix())


def _subfolders(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as found:
            entries = list(found)
    except OSError:
        return []
    if any(entry.name in TOOL_FOLDER_SIGNS for entry in entries):
        return []
    inner = (entry.path for entry in entries if entry.is_dir(follow_symlinks=False))
    return [path for path in inner if not is_skipped(path.replace(os.sep, "/"))]
