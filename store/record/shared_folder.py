"""Reads `.memdesk/`. Its files come from other people, so each is checked, and a bad one only named."""

import os
import stat
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from memdesk.core.errors import Malformed, MemdeskError, Refused
from memdesk.core.memory import Problem
from memdesk.core.plan import FileChange
from memdesk.core.sharing import files
from memdesk.core.sharing.contents import Contents
from memdesk.core.sharing.files import (
    FIXED_FILES,
    FORMAT,
    FORMAT_FILE,
    KINDS,
    MARKERS,
    SOURCES,
    VERSIONS,
    SharedFile,
    subject,
)
from memdesk.core.text import is_utf8
from memdesk.core.timeline.lineage import unqualified
from memdesk.core.timeline.model import SHORT_ID
from memdesk.store.files.project import Project
from memdesk.store.record.durable import Durable

Listing = dict[str, tuple[int, ...]]
"""By name within the folder: mode, size and times."""

DAMAGED, HIDDEN = "shared-damaged", "shared-hidden"
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini", ".memdesk-")  # the last begins the writer's spares


Named = Callable[[Collection[str]], Collection[str]]
"""Gives the names of the files with these subjects."""


class Look(NamedTuple):
    listing: Listing
    contents: Contents
    problems: dict[str, Problem]
    """By name within the folder."""
    subjects: dict[str, str]
    """What each file is about, by its name: see `files.subject`."""


class Standing(NamedTuple):
    """Whether the files can be read, and what forbids writing. Both are falsy without the folder."""

    readable: bool = False
    obstacle: str = ""


@dataclass
class SharedFolder:
    _project: Project
    _durable: Durable
    _named: Named

    def __post_init__(self) -> None:
        self.path = self._project.shared_path
        self.top = self.path.parent
        self._last = Look({}, Contents(()), {}, {})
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

    def names(self) -> set[str]:
        """Those of the listing, in a tenth of the time."""
        return {name for name, _ in self._entries()}

    def listing(self) -> Listing:
        found: Listing = {}
        for name, entry in self._entries():
            with suppress(FileNotFoundError):  # git is at work just now
                found[name] = _status(entry.stat(follow_symlinks=False)) if entry else (0,)
        return found

    def _entries(self) -> Iterator[tuple[str, os.DirEntry[str] | None]]:
        """None for a folder that cannot be read."""
        waiting = [""] if self.standing().readable else []
        for folder in waiting:
            try:
                entries = list(os.scandir(self.path / folder))
            except OSError:
                entries = []
                yield folder, None
            for entry in entries:
                if (name := folder + entry.name) in KINDS and entry.is_dir(follow_symlinks=False):
                    waiting.append(f"{name}/")
                elif name not in FIXED_FILES and not entry.name.startswith(_LITTER):
                    yield name, entry

    def own_quotes(self) -> list[str]:
        sql = "SELECT hash FROM forgotten_quotes WHERE project = ? ORDER BY hash"
        return [quote for (quote,) in self._durable.connection.execute(sql, [self._project.root.project])]

    def look(self) -> Look:
        """The folder as it is now. Only files that are new to this process are read."""
        listing, quotes = self.listing(), self.own_quotes()
        if (listing, quotes) != (self._last.listing, self._quotes):
            self._known = {key: self._known[key] for key in listing.items() if key in self._known}
            self._last, self._quotes = self.read(listing), quotes
        return self._last

    def look_at(self, subjects: Collection[str], named: Named | None = None) -> Look:
        """As `look`, but reading only the files with these subjects, the sources they cite, and markers."""
        named = named or self._named
        listing = self._statuses(named([*subjects, MARKERS]))
        versions = (file for file in map(self._file, listing.items()) if isinstance(file, SharedFile))
        cited = {id for file in versions if file.kind == VERSIONS for id in file.data["sources"]}
        ids = cited | {name.partition(" ")[2] for name in subjects if name.startswith(SOURCES)}
        sources = [subject(SOURCES, name) for id in ids for name in {id, unqualified(id)}]
        return self.read(listing | self._statuses(named(sources)))

    def read(self, listing: Listing) -> Look:
        read = {key[0]: self._file(key) for key in listing.items()}
        sound = {name: file for name, file in read.items() if isinstance(file, SharedFile)}
        contents = Contents(sound.values(), self.own_quotes())
        damaged = {name: problem for name, problem in read.items() if isinstance(problem, Problem)}
        subjects = {name: file.subject for name, file in sound.items()}
        return Look(listing, contents, damaged | dict(self._hidden(contents)), subjects)

    def _statuses(self, names: Collection[str]) -> Listing:
        found: Listing = {}
        for name in names:
            with suppress(FileNotFoundError):
                found[name] = _status(os.lstat(f"{self.path}/{name}"))
        return found

    def _hidden(self, contents: Contents) -> Iterator[tuple[str, Problem]]:
        for file in contents.hidden.values():
            cause = "is hidden, with all that came from work on what was purged; `memdesk share` removes them"
            yield file.name, Problem(self.shown(file.name), 1, cause, HIDDEN)
        for id, file in contents.quoting.items():
            cause = (
                "is hidden, since it repeats a forgotten memory or builds on a file that does; "
                f"`memdesk share --drop {id[:SHORT_ID]}` removes it, and `--include {id[:SHORT_ID]}` shows it"
            )
            yield file.name, Problem(self.shown(file.name), 1, cause, HIDDEN)

    def _file(self, key: tuple[str, tuple[int, ...]]) -> SharedFile | Problem:
        return self._known.get(key) or self._known.setdefault(key, self._read(*key))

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


def _status(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns
