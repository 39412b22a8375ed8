"""Hermes: MEMORY.md and USER.md, with entries between lines of `§`.

See `tools/memory_tool.py` and `tools/memory_tool_store.py` in NousResearch/hermes-agent.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from itertools import groupby

from memdesk.core.draft import Draft
from memdesk.core.formats.base import Format, Outside, Tree, join
from memdesk.core.formats.instructions import InPlaceEditor
from memdesk.core.formats.loading import Limit
from memdesk.core.formats.traits import Traits, same_file
from memdesk.core.markdown.document import Document, Edit, split_lines
from memdesk.core.memory import ENTRY, Memory, MemoryFile, Outline, Reading, Stamp, number_twins
from memdesk.core.patterns import compile_late
from memdesk.core.text import canonical, digest, headline

SEPARATOR = "§"
_SEPARATED = compile_late(r"^[ \t]*§[ \t]*\r?$", re.M)
_HOME = Outside("~/.hermes", ("MEMORY.md", "USER.md"), "HERMES_HOME", "memories", shared=False)
_ROLES = {"MEMORY.md": "hermes-memory", "USER.md": "hermes-user"}
_LIMITS = {"hermes-memory": Limit(2200, cuts=False), "hermes-user": Limit(1375, cuts=False)}


def claim(tree: Tree) -> Iterator[MemoryFile]:
    for home in {home for name in _ROLES for home in tree.holding(name)} - tree.claude_homes:
        own = {join(home, name): role for name, role in _ROLES.items() if name in tree.folders[home]}
        known = home == tree.homes.get(_HOME) or home.endswith(".hermes/memories")
        if known or any(SEPARATOR in text and _SEPARATED.search(text) for text in map(tree.peek, own)):
            yield from (MemoryFile(path, role, home) for path, role in own.items())


def read(file: MemoryFile, document: Document, zone: tzinfo | None) -> Reading:
    lines, entries = document.lines, []
    for separating, run in groupby(range(len(lines)), lambda number: lines[number].strip() == SEPARATOR):
        if filled := [number for number in run if not separating and lines[number].strip()]:
            start, end = filled[0], filled[-1] + 1
            text = "\n".join(line.rstrip() for line in lines[start:end])
            entries.append(Memory(ENTRY, file, digest(canonical(text), 8), start, end, headline(text), text))
    return Reading(number_twins(entries), outline=Outline(len(lines)))


class HermesEditor(InPlaceEditor):
    def add(self, draft: Draft, place: MemoryFile, text: str, stamp: Stamp, type: str) -> Memory:
        return _inserted(draft, place, split_lines(text), draft.reading(place).memories)

    def revise(self, draft: Draft, memory: Memory, text: str) -> Memory:
        draft.edit(memory.file, [Edit(memory.start, memory.end, split_lines(text))], [memory], adds=1)
        return _checked(draft, memory.file, memory.start)

    def remove(self, draft: Draft, memory: Memory) -> None:
        """One separator goes with it."""
        memory = draft.current(memory)
        entries = draft.reading(memory.file).memories
        at = entries.index(memory)
        if at + 1 < len(entries):
            cut = Edit(memory.start, entries[at + 1].start)
        else:
            cut = Edit(entries[at - 1].end if at else memory.start, memory.end)
        draft.edit(memory.file, [cut], [memory])

    def put_back(self, draft: Draft, file: MemoryFile, memory: Memory, copy: Sequence[Memory]) -> Memory:
        earlier = {other.key for other in copy if other.start < memory.start}
        above = [entry for entry in draft.reading(file).memories if entry.key in earlier]
        return _inserted(draft, file, split_lines(memory.text), above)


def _inserted(draft: Draft, file: MemoryFile, lines: list[str], above: Sequence[Memory]) -> Memory:
    if above:
        edit = Edit(above[-1].end, above[-1].end, [SEPARATOR, *lines])
    else:
        edit = Edit(0, 0, [*lines, SEPARATOR] if draft.reading(file).memories else lines)
    draft.edit(file, [edit], adds=1)
    return _checked(draft, file, edit.start)


def _checked(draft: Draft, file: MemoryFile, line: int) -> Memory:
    """The entry that was written at this line."""
    if (limit := _LIMITS[file.role]).measure((draft.text(file.path) or "").strip()) > limit.size:
        draft.notes.append(f"{file.path} is past its limit of {limit}, so Hermes will add nothing to it")
    return next(entry for entry in draft.reading(file).memories if entry.end > line)


_TRAITS = Traits("hermes", at_start=True, stamped=False, claims=True, adds=ENTRY, last_resort=True)
FORMAT = Format(
    claim,
    dict.fromkeys(_LIMITS, read),
    {ENTRY: HermesEditor()},
    {
        role: _TRAITS._replace(limit=limit, place=same_file if role == "hermes-memory" else None)
        for role, limit in _LIMITS.items()
    },
    outside=(_HOME,),
)
