"""Standing instructions: CLAUDE.md, AGENTS.md, editors' rules, and what they import."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import tzinfo
from itertools import filterfalse, groupby

from memdesk.core.draft import Draft
from memdesk.core.errors import Message
from memdesk.core.formats.base import Format, Tree
from memdesk.core.formats.declaring import Layout
from memdesk.core.formats.entries import PROSE, entry_of, item_entry, read_entries
from memdesk.core.formats.entry_editor import EntryEditor, appended_item
from memdesk.core.formats.installed import installed_skills
from memdesk.core.formats.layouts import IMPORTS, INSTRUCTIONS, is_standing_name, match
from memdesk.core.formats.matching import is_literal, matches, other_endings, outside_place
from memdesk.core.formats.skills import SKILL
from memdesk.core.formats.traits import Traits
from memdesk.core.markdown.blocks import Block, Kind, blocks
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.frontmatter import read_header
from memdesk.core.markdown.words import item_lines, usual_bullet
from memdesk.core.memory import (
    ENTRY,
    INSTRUCTION,
    Memory,
    MemoryFile,
    Outline,
    Reading,
    Stamp,
    Status,
    number_twins,
)

IMPORTED = {agent: f"{agent}-import" for agent in IMPORTS}
"""By agent, the role of a file that is an instruction only because another imports it."""
_INSTALLED = "-installed"
_STANDING = Traits(instructions=True, at_start=True, stamped=False, claims=True, adds=INSTRUCTION)


def _traits(layout: Layout) -> Traits:
    own = _STANDING._replace(agent=layout.agent, limit=layout.limit, read_only=layout.read_only)
    own = own._replace(users_own=bool(layout.home), installed=bool(layout.home and layout.kind))
    return own._replace(kind=layout.kind, at_start=False, bulk=1) if layout.kind else own


_TRAITS = {layout.role: _traits(layout) for layout in INSTRUCTIONS}
_TRAITS |= {
    role + _INSTALLED: own._replace(installed=True) for role, own in _TRAITS.items() if own.kind == SKILL
}
_TRAITS |= {role: _STANDING._replace(agent=agent) for agent, role in IMPORTED.items()}


def claim(tree: Tree) -> Iterator[MemoryFile]:
    found = list(matches(tree, INSTRUCTIONS, match))
    installed = installed_skills(tree, [m for m in found if m.layout.kind == SKILL and not m.layout.home])
    for path, layout, top, _ in found:
        # A rules folder can also hold a memory bank, or a layout with an index.
        names = tree.folders.get(path.rpartition("/")[0], ())
        if is_literal(layout.glob.rpartition("/")[2]) or {"MEMORY.md", "continuity.md"}.isdisjoint(names):
            yield MemoryFile(path, layout.role + _INSTALLED * (path in installed), top)
    for names in tree.folders.values():
        names[:] = filterfalse(is_standing_name, names)


def read_instructions(file: MemoryFile, document: Document, zone: tzinfo | None) -> Reading:
    """Each top-level list item is one, and so is each run of prose, so that no text is left out.

    So is the description of a skill, which the agent has in every session.
    """
    lines, header = document.lines, read_header(document.lines)
    first = 0 if "".join(lines[: header.start]).strip() else header.end
    entries: list[Memory] = []
    if first and _TRAITS[file.role].kind and not header.flow and (about := header.first("description")):
        entries.append(entry_of(file, lines, [Block(Kind.PROSE, about.start, about.end, ())], PROSE, zone))
    if _TRAITS[file.role].installed:  # nobody here reviews it line by line, and there can be hundreds
        start = next((n for n in range(first, len(lines)) if not document.blank(n)), first)
        whole = Block(Kind.PROSE, start, document.content_end(start), ())
        entries += [entry_of(file, lines, [whole], PROSE, zone)] if whole.end > start else []
        first = len(lines)
    for kind, run in groupby(blocks(lines, first), lambda block: block.kind):
        if kind is Kind.PROSE:
            entries += read_entries(file, lines, list(run), zone)
        elif kind in (Kind.ITEM, Kind.NUMBERED):
            entries += (item_entry(file, lines, block, zone) for block in run)
    memories = (
        entry if entry.under("gemini added memories") else replace(entry, format=INSTRUCTION)
        for entry in entries
        if entry.text.strip()
    )
    return Reading(number_twins(memories), outline=Outline(len(lines)))


class InPlaceEditor(EntryEditor):
    """For files beside which no superseded.md may appear, since the agent could load it as a rule."""

    def add(self, draft: Draft, place: MemoryFile, text: str, stamp: Stamp, type: str) -> Memory:
        lines = item_lines(text, usual_bullet(draft.document(place.path).lines))
        return draft.edit(place, [appended_item(draft, place, lines)], adds=1)[0]

    def supersede(self, draft: Draft, memory: Memory, successor: Memory) -> Memory:
        self.archive(draft, [memory])
        return replace(memory, status=Status.SUPERSEDED)

    def archive(self, draft: Draft, memories: Sequence[Memory], reason: str = "") -> None:
        # From the end, so that each twin still has its number when its turn comes.
        for memory in sorted(memories, key=lambda memory: -memory.start):
            self.remove(draft, memory)
            draft.notes.append(Message(memory, f" leaves {memory.path}; the history keeps it for a restore"))


FORMAT = Format(
    claim,
    dict.fromkeys(_TRAITS, read_instructions),
    dict.fromkeys((INSTRUCTION, ENTRY), InPlaceEditor()),
    _TRAITS,
    endings=other_endings(INSTRUCTIONS),
    outside=tuple(dict.fromkeys(filter(None, map(outside_place, INSTRUCTIONS)))),
)
