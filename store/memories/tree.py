"""Memories as a tree of agent, file and section, in the order of their files."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from heapq import merge
from itertools import starmap

from memdesk.core.formats import roles
from memdesk.core.formats.layouts import NAMES
from memdesk.core.formats.registry import agent_of, traits
from memdesk.core.grouping import grouped
from memdesk.core.memory import CANDIDATE, Memory, MemoryFile
from memdesk.store.index.tables import Index
from memdesk.store.memories.sections import Sections

AGENT, FILE = "agent", "file"
"""The formats of the stand-ins for rows that are no memory."""
_FEW_FILES = 15
_MOST_LINES = 3000
"""A longer file shows its entries without their headings, since it is read at every change."""


@dataclass(frozen=True)
class Folds:
    """What the person opened or closed, by key. `notes` is for all the other notes, if they have said."""

    chosen: Mapping[str, bool] = field(default_factory=dict)
    notes: bool | None = None


@dataclass
class Rows:
    """`parts` are the rows that the index does not hold. A key that `depths` lacks is an entry's."""

    keys: list[str] = field(default_factory=list)
    depths: dict[str, int] = field(default_factory=dict)
    parts: dict[str, Memory] = field(default_factory=dict)
    opened: set[str] = field(default_factory=set)

    def add(self, part: Memory, depth: int, is_open: bool = False) -> bool:
        self.keys.append(part.id)
        self.depths[part.id], self.parts[part.id] = depth, part
        self.opened.update([part.id] if is_open else ())
        return is_open


@dataclass
class Tree:
    _index: Index
    _sections: Sections

    def rows(self, folds: Folds) -> Rows:
        held = defaultdict(list)
        sql = "SELECT path, line, id FROM memories WHERE format != ? ORDER BY line"
        for path, line, id in self._index.execute(sql, CANDIDATE):
            held[path].append((line, id))
        files_read = starmap(MemoryFile, self._index.execute("SELECT path, role, home FROM files"))
        listed = (file for file in files_read if file.path in held or file.role == roles.INDEX)
        by_agent = grouped(listed, agent_of)
        rows = Rows()
        notes_open = len(held) <= _FEW_FILES if folds.notes is None else folds.notes
        for agent, files in sorted(by_agent.items(), key=lambda item: (not item[0], item[0])):
            branch = _agent_row(agent, len(files), sum(len(held[file.path]) for file in files))
            if rows.add(branch, 0, folds.chosen.get(branch.id, True)):
                for file in sorted(files, key=lambda f: (f.home, not traits(f).at_start, f.path)):
                    self._add_file(rows, file, held[file.path], folds, notes_open)
        return rows

    def _add_file(
        self, rows: Rows, file: MemoryFile, held: Sequence[tuple[int, str]], folds: Folds, notes_open: bool
    ) -> None:
        if len(held) == 1 and held[0][1] == file.path:
            rows.keys.append(file.path)
            rows.depths[file.path] = 1
            if folds.chosen.get(file.path, notes_open):
                rows.opened.add(file.path)
                self._add_parts(rows, self._sections.of(file), ())
            return
        branch = Memory(FILE, file, "", 0, 0, file.path, "", fields={"count": str(len(held))})
        if not rows.add(branch, 1, folds.chosen.get(file.path, True)):
            return
        if traits(file).at_start and self._index.line_count(file.path) <= _MOST_LINES:
            self._add_parts(rows, self._sections.of(file), held)
        else:
            rows.keys += (id for _, id in held)

    def _add_parts(self, rows: Rows, sections: Sequence[Memory], entries: Sequence[tuple[int, str]]) -> None:
        by_id = {section.id: section for section in sections}
        above: list[Memory] = []
        for line, id in merge(((section.line, section.id) for section in sections), entries):
            above = [section for section in above if line <= section.end]
            rows.keys.append(id)
            rows.depths[id] = 2 + len(above)
            if id in by_id:
                rows.parts[id] = by_id[id]
                above.append(by_id[id])


def agent_key(file: MemoryFile) -> str:
    return _agent_row(agent_of(file), 0, 0).id


def _agent_row(agent: str, files: int, memories: int) -> Memory:
    """No path holds a NUL, so its key is no memory's."""
    counts = {"files": str(files), "count": str(memories)}
    title = NAMES.get(agent, agent) or "Any agent"
    return Memory(AGENT, MemoryFile(f"\0{agent}", "", ""), "", 0, 0, title, "", fields=counts)
