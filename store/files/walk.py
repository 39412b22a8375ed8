"""Listing the files below a folder that some format could claim."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from memdesk.core.formats.base import join
from memdesk.core.formats.layouts import holds_instructions, match
from memdesk.core.formats.registry import endings
from memdesk.core.memory import is_markdown
from memdesk.core.text import is_utf8
from memdesk.store.files.disk import TICK_NS, Disk
from memdesk.store.files.places import Places

SKIPPED = frozenset(
    {"node_modules", "bower_components", "vendor", "venv", "site-packages", "__pycache__", "Pods"}
    | {"build", "dist", "target", "out", "coverage", "third_party"}
    | {".git", ".hg", ".svn", ".venv", ".tox", ".nox", ".cache", ".trash", ".obsidian", ".terraform"}
    | {".next", ".nuxt", ".gradle", ".idea", ".yarn", ".cargo", ".rustup", ".npm", ".pyenv", ".m2"}
    | {".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis", ".pnpm-store", ".memdesk"}
)
LAYOUT_SIGNS = ("MEMORY.md", "continuity.md", "staging.md")
TOOL_FOLDER_SIGNS = frozenset({"pyvenv.cfg", "CACHEDIR.TAG"})


def is_skipped(folder: str) -> bool:
    return folder.rpartition("/")[2] in SKIPPED or folder.endswith(".claude/worktrees")


class Listing(NamedTuple):
    """What matters of a folder. It holds while the folder's own `state` stays, whatever its files do."""

    state: tuple[int, ...] = ()
    files: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    is_top: bool = False
    is_tools: bool = False


@dataclass
class Walk:
    """`listings` are kept from one walk to the next, so that a rescan reads only the folders that changed.

    Of the symlinks, `links` are those to folders, with their targets. `leaving` ones lead out of what was
    opened and are not followed. `broken` ones are listed, so that those among memory can be named.
    """

    disk: Disk
    places: Places
    allowed: list[Path]
    warn: Callable[[str], None]
    listings: dict[str, Listing]
    folders: dict[str, list[str]] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)
    tops: set[str] = field(default_factory=set)
    links: dict[str, str] = field(default_factory=dict)
    linked_files: set[str] = field(default_factory=set)
    leaving: list[str] = field(default_factory=list)
    broken: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._endings = (".md", *endings())
        self._visited = {str(self.places.data), str(self.places.cache)}

    def add(self, start: Path) -> None:
        waiting = [(self.disk.shown(start), os.path.realpath(start), False)]
        # Links come last, so that a folder is listed under its own name when it has one.
        linked: list[tuple[str, str, bool]] = []
        while waiting or linked:
            folder, real, in_memory = (waiting or linked).pop()
            listing = self._listing(folder, real)
            if listing.is_tools and folder:
                continue
            if listing.is_top:
                self.tops.add(folder)
            followed = [name for name in listing.links if self._follows(join(folder, name))]
            to_folders = [name for name in followed if join(folder, name) in self.links]
            files = [*listing.files, *(name for name in followed if name not in to_folders)]
            # Inside a memory folder, `build` is a topic and not a build folder.
            in_memory = in_memory or ("MEMORY.md" in files and not listing.is_top)
            for name in (*listing.folders, *to_folders):
                path = join(folder, name)
                if not is_skipped(path) or (in_memory and name in ("build", "coverage", "target")):
                    if name in to_folders:
                        linked.append((path, self.disk.real(path), in_memory))
                    else:
                        waiting.append((path, real + os.sep + name, in_memory))
            if files:
                self._keep(folder, files)

    def _keep(self, folder: str, names: list[str]) -> None:
        for name in () if is_utf8(folder + "".join(names)) else names[:]:
            if not is_utf8(folder + name):
                self.warn(f"{join(folder, name)}: the file's name is not UTF-8; rename it")
                names.remove(name)
        self.folders[folder] = sorted(filter(is_markdown, names))
        if len(self.folders[folder]) < len(names):
            self.others += sorted(join(folder, name) for name in names if not is_markdown(name))

    def _listing(self, folder: str, real: str) -> Listing:
        if real in self._visited and folder:
            return Listing()
        self._visited.add(real)
        try:
            found = os.stat(real)
            state = found.st_mtime_ns, found.st_ctime_ns, found.st_ino
            if (known := self.listings.get(real)) and known.state == state:
                return known
            settled = time.time_ns() - max(state[:2]) > TICK_NS
            with os.scandir(real) as entries:
                self.listings[real] = self._sorted_out(list(entries), state if settled else ())
            return self.listings[real]
        except (FileNotFoundError, NotADirectoryError):
            return Listing()
        except OSError as error:
            self.warn(f"{folder or '.'}: {error.strerror}; the folder was not searched")
            return Listing()

    def _sorted_out(self, entries: list[os.DirEntry[str]], state: tuple[int, ...]) -> Listing:
        names = {entry.name for entry in entries}
        folders = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
        links = [entry.name for entry in entries if entry.is_symlink()]
        files = [name for name in names.difference(folders, links) if name.lower().endswith(self._endings)]
        is_tools = not names.isdisjoint(TOOL_FOLDER_SIGNS)
        return Listing(state, tuple(files), tuple(folders), tuple(links), ".git" in names, is_tools)

    def _follows(self, path: str) -> bool:
        wanted = path.lower().endswith(self._endings)
        if not self.disk.exists(path):
            self.broken.add(path)
            return wanted
        target = Path(self.disk.real(path))
        if not any(target.is_relative_to(folder) for folder in self.allowed):
            signs = path.endswith(LAYOUT_SIGNS) or any(os.path.exists(target / sign) for sign in LAYOUT_SIGNS)
            if signs or match(path) or holds_instructions(path):
                self.leaving.append(path)
            return False
        if target.is_dir():
            self.links[path] = self.disk.shown(target)
            return True
        self.linked_files.add(path)
        return wanted
