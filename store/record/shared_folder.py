"""Reads `.memdesk/`. Its files come from other people, so each is checked, and a bad one only named."""

import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from memdesk.core.errors import Malformed, MemdeskError, Refused
from memdesk.core.memory import Problem
from memdesk.core.plan import FileChange
from memdesk.core.sharing import files
from memdesk.core.sharing.contents import Contents
from memdesk.core.sharing.files import FIXED_FILES, FORMAT, FORMAT_FILE, KINDS, SharedFile
from memdesk.core.text import is_utf8
from memdesk.core.timeline.model import SHORT_ID
from memdesk.store.files.project import Project
from memdesk.store.record.durable import Durable

Listing = dict[str, tuple[int, ...]]
"""By name within the folder: mode, size and times."""

DAMAGED, HIDDEN = "shared-damaged", "shared-hidden"
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini", ".memdesk-")  # the last begins the writer's spares


class Look(NamedTuple):
    listing: Listing
    contents: Contents
    problems: list[Problem]


class Standing(NamedTuple):
    """Whether the files can be read, and what forbids writing. Both are falsy without the folder."""

    readable: bool = False
    obstacle: str = ""


@dataclass
class SharedFolder:
    _project: Project
    _durable: Durable

    def __post_init__(self) -> None:
        self.path = self._project.shared_path
        self.top = self.path.parent
        self._last = Look({}, Contents(()), [])
        self._known: dict[tuple[str, tuple[int, ...]], SharedFile | Problem] = {}
        self._quotes: list[str] = []

    def shown(self, name: str) -> str:
        """The path that plans and messages use."""
        return self._project.disk.shown(self.path / name)

    def name_of(self, real: str) -> str | None:
        path = Path(real)
        return path.relative_to(self.path).as_posix() if path.is_relative_to(self.path) else None

    def created(self, texts: Mapping[str, str]) -> tuple[FileChange, ...]:
        """A damaged file of the same name is mended, since the name says what it held."""
        paths = {self.shown(name): text for name, text in texts.items()}
        return tuple(FileChange(path, self._project.disk.readable_text(path), paths[path]) for path in paths)

    def standing(self) -> Standing:
        parts = [self.path / name for name in (FORMAT_FILE, *KINDS)]
        if not (self.path.is_symlink() or any(map(os.path.lexists, parts))):
            return Standing()
        if link := next(filter(os.path.islink, (self.path, *parts)), None):
            where = self._project.disk.shown(link)
            return Standing(link != self.path, f"{where} is a link, which could lead anywhere; replace it")
        try:
            number = files.format_of(self._project.disk.text(self.shown(FORMAT_FILE)) or "")
        except MemdeskError:
            return Standing(True, f"{self.shown(FORMAT_FILE)} is missing or damaged; restore it with git")
        if number > FORMAT:
            cause = f"has format {number}, from a newer memdesk, and is left untouched; upgrade memdesk"
            return Standing(False, f"{self.shown('')} {cause}")
        return Standing(True)

    def check_writable(self) -> None:
        if obstacle := self.standing().obstacle:
            raise Refused(f"{obstacle}. Nothing was written")

    def pulse(self) -> list[int]:
        """It differs once a file has come or gone, and is cheap enough to ask every second."""
        return [path.stat().st_mtime_ns for kind in ("", *KINDS) if (path := self.path / kind).exists()]

    def listing(self) -> Listing:
        found: Listing = {}
        waiting = [""] if self.standing().readable else []
        for folder in waiting:
            try:
                entries = list(os.scandir(self.path / folder))
            except OSError:
                entries, found[folder] = [], (0,)
            for entry in entries:
                with suppress(FileNotFoundError):  # git is at work just now
                    status, name = entry.stat(follow_symlinks=False), folder + entry.name
                    if name in KINDS and stat.S_ISDIR(status.st_mode):
                        waiting.append(f"{name}/")
                    elif name not in FIXED_FILES and not entry.name.startswith(_LITTER):
                        found[name] = status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return found

    def own_quotes(self) -> list[str]:
        sql = "SELECT hash FROM forgotten_quotes WHERE project = ? ORDER BY hash"
        return [quote for (quote,) in self._durable.connection.execute(sql, [self._project.root.project])]

    def look(self) -> Look:
        """The folder as it is now. Only files that are new to this process are read."""
        last, listing, quotes = self._last, self.listing(), self.own_quotes()
        if (listing, quotes) != (last.listing, self._quotes):
            read = self._known = {key: self._known.get(key) or self._read(*key) for key in listing.items()}
            contents = Contents((file for file in read.values() if isinstance(file, SharedFile)), quotes)
            damaged = sorted(problem for problem in read.values() if isinstance(problem, Problem))
            last = self._last = Look(listing, contents, [*damaged, *self._hidden(contents)])
            self._quotes = quotes
        return last

    def _hidden(self, contents: Contents) -> Iterator[Problem]:
        for file in contents.hidden.values():
            cause = "is hidden, with all that came from work on what was purged; `memdesk share` removes them"
            yield Problem(self.shown(file.name), 1, cause, HIDDEN)
        for id, file in contents.quoting.items():
            cause = (
                "is hidden, since it repeats a forgotten memory or builds on a file that does; "
                f"`memdesk share --drop {id[:SHORT_ID]}` removes it, and `--include {id[:SHORT_ID]}` shows it"
            )
            yield Problem(self.shown(file.name), 1, cause, HIDDEN)

    def _read(self, name: str, status: tuple[int, ...]) -> SharedFile | Problem:
        try:
            if not stat.S_ISREG(status[0]):
                raise Malformed("it is not a regular file, or cannot be read")
            files.parse_name(name)  # first, so that a large foreign file is not read
            return files.decode(name, self._project.disk.text(f"{self.path}/{name}") or "")
        except MemdeskError as error:
            return Problem(
                self.shown(name if is_utf8(name) else ascii(name)), 1, f"is passed over: {error}", DAMAGED
            )
