"""Sections, read from their file when they are asked for, and the passage that a search found."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from memdesk.core.formats.note_sections import find_section, section_memories
from memdesk.core.formats.registry import traits
from memdesk.core.markdown.document import Document, line_starts
from memdesk.core.memory import Memory, MemoryFile
from memdesk.core.search import Match, best_match
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index
from memdesk.store.record.versions import Versions


@dataclass
class _Kept:
    """A text with the starts of its lines, which takes half the room of the lines."""

    signature: str = ""
    read: tuple[str, Sequence[int]] = ("", ())


@dataclass
class Sections:
    _project: Project
    _index: Index
    _versions: Versions

    def __post_init__(self) -> None:
        # Each letter typed finds hits in the same few files.
        self._kept = lru_cache(maxsize=128)(lambda _path: _Kept())

    def find(self, id: str) -> Memory | None:
        """Also where it went with a split or a rename. Refused if several headings share the slug."""
        path, _, name = id.rpartition("#")
        if not (path and name) or "\0" in id:
            return None
        path = self._project.disk.shown(path)
        if found := self._in(path, name):
            return found
        moved = self._versions.alias(path, name) or (path, name)
        renamed = self._versions.alias(moved[0], "")
        return self._in(*moved) or (self._in(renamed[0], moved[1]) if renamed else None)

    def of(self, file: MemoryFile) -> list[Memory]:
        found = section_memories(file, self._lines(file.path), self._project.zone)
        return self._with_status(found, file.path)

    def added_to(self, memories: Iterable[Memory]) -> Iterator[Memory]:
        """Each note is followed by its sections, and an index's first entry by those of the index."""
        seen = set()
        for memory in memories:
            yield memory
            if memory.path not in seen and (not memory.key or traits(memory.file).at_start):
                seen.add(memory.path)
                yield from self.of(memory.file) if memory.key or "\n" in memory.text else ()

    def match(self, memory: Memory, query: str) -> Match:
        return best_match(memory, self.lines_of(memory), query)

    def _in(self, path: str, name: str) -> Memory | None:
        file = self._index.file(path) if name else None
        found = find_section(file, self._lines(path), name, self._project.zone) if file else None
        return self._with_status([found], path)[0] if found else None

    def _with_status(self, found: list[Memory], path: str) -> list[Memory]:
        """A section stands or falls with its note, unless it is a decision with a status of its own."""
        note = self._index.at(path, "") if found else None
        if not note:
            return found
        decisions = {decision.key: decision for _, decision in self._index.decisions("path = ?", path)}
        return [decisions.get(section.key) or replace(section, status=note.status) for section in found]

    def lines_of(self, memory: Memory) -> list[str]:
        disk, kept = self._project.disk, self._kept(memory.path)
        signature = disk.signature(memory.path)
        if not (signature and kept.signature == signature):
            text = disk.readable_text(memory.path) or ""
            kept.read = text, kept.read[1] if kept.read[0] == text else array("q", line_starts(text))
            kept.signature = signature
        text, starts = kept.read
        return [
            text[first:after].rstrip("\r\n")
            for first, after in pairwise(starts[memory.start : memory.end + 1])
        ]

    def _lines(self, path: str) -> list[str]:
        return Document(self._project.disk.readable_text(path) or "").lines
