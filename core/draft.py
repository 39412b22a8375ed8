"""Builds a plan step by step, reading each step back so that no other memory is harmed."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime, tzinfo
from functools import lru_cache
from typing import Protocol

from memdesk.core.errors import Refused, Unreadable, gone
from memdesk.core.markdown.document import Document, Edit
from memdesk.core.memory import Memory, MemoryFile, Reading
from memdesk.core.plan import Alias, FileChange, Mark, Plan, Transfer
from memdesk.core.read_back import check_header, is_old_prose, new_memories
from memdesk.core.text import digest, squeeze
from memdesk.core.transfers import transfers

MERGE_MARKER = re.compile(r"^\ufeff?(?:<{7}|>{7})(?: |\r?$)", re.M)
Read = Callable[[MemoryFile, str, tzinfo | None], Reading]


class Source(Protocol):
    """The files as they are now."""

    def text(self, path: str) -> str | None:
        """None if there is no such file; raises Unreadable."""

    def names(self, folder: str) -> tuple[str, ...]:
        """The Markdown files in a folder, sorted."""


class Privacy(Protocol):
    """Who can read the files: their modes, and what git ignores."""

    def more_private(self, paths: Collection[str], other: str) -> set[str]:
        """Those whose words would gain readers in the file `other`."""

    def guarded(self, plan: Plan, transfers: Sequence[Transfer]) -> Plan:
        """The plan with what it takes to keep the moved text as private as it was. Raises Refused."""


def merge_marker_line(text: str) -> int | None:
    found = MERGE_MARKER.search(text) if "<<<<<<<" in text or ">>>>>>>" in text else None
    return text.count("\n", 0, found.start()) + 1 if found else None


class Draft:
    def __init__(
        self,
        source: Source,
        read: Read,
        now: datetime,
        zone: tzinfo | None = None,
        privacy: Privacy | None = None,
    ) -> None:
        self.now, self.zone, self._privacy = now, zone, privacy
        self._carried: list[tuple[str, str]] = []
        self.marks: list[Mark] = []
        self.aliases: list[Alias] = []
        self.notes: list[str] = []
        self.guard: Callable[[Plan], Plan] = lambda plan: plan
        """May change or refuse the finished plan."""
        self._source, self._read_file = source, read
        self._inputs: dict[str, str | None] = {}
        self._listings: dict[str, tuple[str, ...]] = {}
        self._original: dict[str, str | None] = {}
        self._written: dict[str, str | None] = {}
        self._readings: dict[str, dict[MemoryFile, Reading]] = {}
        self._files: set[MemoryFile] = set()
        self._first_readings: dict[str, Reading] = {}
        self._keyed: tuple[Reading | None, dict[tuple[str, str], Memory]] = None, {}
        self._document = lru_cache(maxsize=2)(Document)

    def text(self, path: str, keep: bool = True) -> str | None:
        """The file as the draft has left it. It becomes an input; `keep=False` saves holding it."""
        if path in self._written:
            return self._written[path]
        if path in self._original:
            return self._original[path]
        try:
            text = self._source.text(path)
        except Unreadable as error:
            raise Refused(f"{path}:{error.line}: {error}") from error
        self._inputs.setdefault(path, None if text is None else digest(text))
        if keep:
            self._original[path] = text
        return text

    def names(self, folder: str) -> tuple[str, ...]:
        if folder not in self._listings:
            self._listings[folder] = self._source.names(folder)
        return self._listings[folder]

    def document(self, path: str) -> Document:
        return self._document(self.text(path) or "")

    def reading(self, file: MemoryFile) -> Reading:
        known = self._readings.setdefault(file.path, {})
        if file not in known:
            known[file] = self._read(file, self.text(file.path))
            self._files.add(file)
            self._first_readings.setdefault(file.path, known[file])
        return known[file]

    def current(self, memory: Memory) -> Memory:
        """The memory where it stands now, after the draft's earlier steps."""
        if (reading := self.reading(memory.file)) is not self._keyed[0]:
            self._keyed = reading, {(m.format, m.key): m for m in reading.memories}
        if found := self._keyed[1].get((memory.format, memory.key)):
            return found
        raise gone(memory)

    def check_merged(self, path: str) -> None:
        if line := merge_marker_line(self.text(path) or ""):
            raise Refused(f"{path}:{line}: the file has merge markers; finish the merge first")

    def edit(
        self, file: MemoryFile, edits: Iterable[Edit], replaces: Sequence[Memory] = (), adds: int = 0
    ) -> list[Memory]:
        return self.write(file, self.document(file.path).edited(edits), replaces, adds)

    def write(
        self, file: MemoryFile, text: str | None, replaces: Sequence[Memory] = (), adds: int = 0
    ) -> list[Memory]:
        """Set a file's text, or delete it. Returns the `adds` memories that now stand there anew.

        Refused unless every memory but those in `replaces` reads back with the same wording.
        """
        self.check_merged(file.path)
        if merge_marker_line(text or ""):
            raise Refused("a line of the text would read as a merge marker; indent it or put it in backticks")
        before, after = self.reading(file), self._read(file, text)
        new = new_memories(before, after, replaces)
        if len(new) > adds:
            old_text = squeeze(self.text(file.path) or "")
            new = [memory for memory in new if not is_old_prose(memory, old_text)]
        if len(new) != adds:
            raise Refused(
                f"{file.path}: the text would not read back as written; "
                "take any footer, stamp, heading or leading link out of it"
            )
        if text is not None and any(not memory.key for memory in before.memories):
            check_header(file.path, self.document(file.path), self._document(text))
        self.put_back(file.path, text)
        self._readings[file.path] = {file: after}
        self.notes += _inherited_ids(before, after, replaces)
        return new

    def replace(self, path: str, text: str | None) -> None:
        """Set a file's text without reading it back: for bytes that it held before, or no memories."""
        self.check_merged(path)
        self.put_back(path, text)

    def put_back(self, path: str, text: str | None) -> None:
        """With no check at all: for a file that still holds exactly what memdesk wrote."""
        self.text(path)
        self._written[path] = text
        self._readings.pop(path, None)

    def moved(self, old: Memory, new: Memory) -> None:
        if (old.path, old.key) != (new.path, new.key):
            self.aliases.append(Alias(old.path, old.key, new.path, new.key))

    def carry(self, source: str, target: str) -> None:
        """Note that text is copied into another file, to keep it as private. `moved` implies this."""
        self._carried.append((source, target))

    def more_private(self, paths: Collection[str], other: str) -> set[str]:
        """Those whose words would gain readers in the file `other`. A new file counts as its source."""
        origin = {new: old for old, new in self._carried if self._original.get(new, "") is None}
        origins = {path: origin.get(path, path) for path in paths}
        found = self._privacy.more_private({*origins.values()}, other) if self._privacy and paths else set()
        return {path for path in paths if origins[path] in found}

    def plan(self, summary: str, results: Iterable[Memory] = ()) -> Plan:
        plan = self.guard(self._unguarded(summary, results))
        moved = transfers(plan, self._carried, self._files)
        return self._privacy.guarded(plan, moved) if self._privacy and moved else plan

    def _unguarded(self, summary: str, results: Iterable[Memory]) -> Plan:
        changes = [FileChange(path, self._original[path], text) for path, text in self._written.items()]
        # Files that shrink go last, so that a crash can duplicate a memory but cannot lose one.
        changes.sort(key=lambda change: len(change.after or "") < len(change.before or ""))
        last_readings = (reading for known in self._readings.values() for reading in known.values())
        return Plan(
            summary,
            tuple(change for change in changes if change.before != change.after),
            dict(self._inputs),
            dict(self._listings),
            tuple(self.marks),
            tuple(self.aliases),
            results=tuple(results),
            notes=tuple(self.notes),
            readings=(*self._first_readings.values(), *last_readings),
        )

    def _read(self, file: MemoryFile, text: str | None) -> Reading:
        try:
            return Reading() if text is None else self._read_file(file, text, self.zone)
        except Unreadable as error:
            raise Refused(f"{file.path}:{error.line}: {error}") from error


def _inherited_ids(before: Reading, after: Reading, gone: Sequence[Memory]) -> list[str]:
    """Only their order tells twins apart, so when one goes, the next takes its id."""
    numbered = [memory for memory in before.memories if "~" in memory.key]
    now = {memory.key: memory for memory in after.memories} if numbered else {}
    thinned = {memory.bare_key for memory in numbered if memory.key not in now}
    return [
        f"the id {memory.id} passes to its twin at {now[memory.key].place}, so a repeat would act on that one"
        for memory in gone
        if memory.bare_key in thinned and memory.key in now
    ]
