"""Indexed notes, as Claude Code and its subagents keep them: MEMORY.md and the notes around it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import tzinfo

from memdesk.core.draft import Draft
from memdesk.core.errors import Unreadable
from memdesk.core.formats import retired, roles
from memdesk.core.formats.base import Addition, Format, Tree, join, within
from memdesk.core.formats.entries import entries_reading, read_entries
from memdesk.core.formats.entry_editor import EntryEditor, append_entries
from memdesk.core.formats.index_lines import INDEX_NAME, add_index_lines, index_file, warn_if_not_loaded
from memdesk.core.formats.index_links import index_links
from memdesk.core.formats.index_reach import Reach, is_memory_folder, reach
from memdesk.core.formats.layouts import NOTES, match
from memdesk.core.formats.load import measure_load
from memdesk.core.formats.note_editor import NoteEditor, summary
from memdesk.core.formats.notes import read_note
from memdesk.core.formats.traits import Traits, its_folder
from memdesk.core.markdown.blocks import Block, blocks
from memdesk.core.markdown.document import Document, split_lines
from memdesk.core.markdown.frontmatter import Header, read_header
from memdesk.core.markdown.stamps import text_stamp
from memdesk.core.memory import (
    ENTRY,
    NO_STAMP,
    NOTE,
    Memory,
    MemoryFile,
    Outline,
    Reading,
    Stamp,
    is_reserved,
    stamp_problems,
)
from memdesk.core.patterns import compile_late
from memdesk.core.text import slug

_KEEP_IT = compile_late(r"\b(?:update|append|record|write|remember|sessions?|lessons?|decisions?)\b", re.I)


def claim(tree: Tree) -> Iterator[MemoryFile]:
    # The nearest index has a note, so deeper folders claim first.
    for home in sorted({*tree.holding(INDEX_NAME), *tree.claude_homes}, key=len, reverse=True):
        own = replace(tree, folders={f: names for f, names in tree.folders.items() if _belongs(f, home)})
        for path in own.below(home) if is_memory_folder(tree, home) else _among_other_files(own, home):
            name = path.rpartition("/")[2]
            role = roles.INDEX if name == INDEX_NAME else roles.RETIRED if name == retired.NAME else None
            yield MemoryFile(path, role or roles.INDEXED_NOTE, home)
    for home in tree.holding(retired.NAME):
        if retired.MARKER.search(tree.peek(join(home, retired.NAME))):
            yield MemoryFile(join(home, retired.NAME), roles.RETIRED, home)


def _belongs(folder: str, home: str) -> bool:
    """Not if it is another agent's, which only happens to lie below the index."""
    if not within(folder, home):
        return False
    found = match(join(folder, "note.md"))
    return not (found and found.layout in NOTES and within(found.top, home))


def _among_other_files(tree: Tree, home: str) -> list[str]:
    """Where no agent is known to keep memory, most Markdown is the project's documentation."""
    index, below = index_file(home), dict.fromkeys(tree.below(home))
    try:
        lines = Document(tree.peek(index.path)).lines
        found = blocks(lines, read_header(lines).end)
        links = [link for link in index_links(index.path, lines, found) if link.target in below]
    except Unreadable:
        lines, found, links = [], [], []
    linked = {link.target for link in links}
    notes = {path for path in tree.inside(home) if has_memory_header(tree.peek(path))}
    itself = notes | {index.path, join(home, retired.NAME)}
    if home in tree.tops or not home:
        wanted = itself | linked | set(tree.below(join(home, "memory")))
    else:
        rows = {
            link.start for link in links if re.match(r"\s*(?:[-+|\[]|\*+[ \[]|\d+[.)])", lines[link.start])
        }
        how = reach(tree, home, found, rows, len(linked | notes), len(below) - 1)
        if how is Reach.NOTHING and (notes or _is_named_by_instructions(tree, index.path)):
            how = Reach.ITSELF
        wanted = {Reach.FOLDER: set(below), Reach.LISTED: itself | linked, Reach.ITSELF: itself}.get(
            how, set()
        )
    return [path for path in below if path in wanted]


def _is_named_by_instructions(tree: Tree, path: str) -> bool:
    """As the agent's own memory, which it is told to keep, and not as one more page to look up."""
    texts = (tree.peek(name) for name in ("CLAUDE.md", "AGENTS.md", "GEMINI.md") if name in tree.claimed)
    return any(path in line and _KEEP_IT.search(line) for text in texts for line in split_lines(text))


def has_memory_header(text: str) -> bool:
    try:
        keys = read_header(Document(text).lines).fields.keys()
    except Unreadable:
        return False
    signs = {"written_at", "source_event", "originsessionid", "superseded_by", "index_line"}
    return bool(keys & signs) or ("type" in keys and bool(keys & {"name", "description", "permalink"}))


def read_index(file: MemoryFile, document: Document, zone: tzinfo | None) -> Reading:
    found = blocks(document.lines, read_header(document.lines).end)
    reading = read_listing(file, document.lines, found, zone)
    return replace(reading, outline=replace(reading.outline, load=measure_load(document.lines, found)))


def read_listing(
    file: MemoryFile, lines: Sequence[str], found: Sequence[Block], zone: tzinfo | None
) -> Reading:
    """Entries and index lines, which may stand side by side."""
    links = tuple(index_links(file.path, lines, found))
    leading = [link for link in links if link.leads]
    entries = read_entries(file, lines, found, zone, frozenset(link.start for link in leading))
    reading = entries_reading(entries, Outline(len(lines), links=links))
    stamps = {link: text_stamp(lines[link.start : link.end], zone) for link in leading}
    stamps = {link: stamp for link, stamp in stamps.items() if stamp is not NO_STAMP}
    problems = [p for link, stamp in stamps.items() for p in stamp_problems(stamp, file.path, link.start + 1)]
    lent = {link.target: stamp for link, stamp in stamps.items()}
    return replace(reading, problems=(*reading.problems, *problems), stamps=lent)


def add_note(
    draft: Draft, home: str, text: str, stamp: Stamp, type: str, role: str = roles.INDEXED_NOTE
) -> Memory:
    """A note in Claude Code's own form, which has no index line yet."""
    name = slug(text)
    base = f"{slug(type)}_{name.replace('-', '_')}" if role in roles.INDEX_OF and type else name
    names = (f"{base}_{count}" if count > 1 else base for count in range(1 + is_reserved(base), 10**6))
    path = next(path for path in (join(home, f"{n}.md") for n in names) if draft.text(path) is None)
    values = {
        "name": name,
        "description": summary(text),
        "type": type,
        "written_at": stamp.written.text,
        "source_event": stamp.sources,
    }
    (header,) = Header().set({key: value for key, value in values.items() if value})
    lines = [*header.lines, *split_lines(text.strip())]
    line_end = "\r\n" if "\r\n" in (draft.text(index_file(home).path) or "") else "\n"
    (note,) = draft.write(MemoryFile(path, role, home), line_end.join([*lines, ""]), adds=1)
    return note


class NoteAdder(NoteEditor):
    def add(self, draft: Draft, place: MemoryFile, text: str, stamp: Stamp, type: str) -> Memory:
        return self.add_all(draft, place, [(text, stamp, type)])[0]

    def add_all(self, draft: Draft, place: MemoryFile, additions: Sequence[Addition]) -> list[Memory]:
        notes = [add_note(draft, place.home, *addition, place.role) for addition in additions]
        add_index_lines(draft, notes)
        return notes


class EntryAdder(EntryEditor):
    def add(self, draft: Draft, place: MemoryFile, text: str, stamp: Stamp, type: str) -> Memory:
        added = append_entries(draft, place, [(text, stamp, type)])[0]
        warn_if_not_loaded(draft, place)
        return added


def _notes_beside(index: MemoryFile) -> MemoryFile:
    return its_folder(index._replace(role=roles.INDEXED_NOTE))


FORMAT = Format(
    claim,
    {roles.INDEX: read_index, roles.INDEXED_NOTE: read_note, roles.RETIRED: retired.read_retired},
    {NOTE: NoteAdder(), ENTRY: EntryAdder()},
    {
        roles.INDEX: Traits("claude", at_start=True, claims=True, bulk=1, adds=ENTRY, place=_notes_beside),
        roles.INDEXED_NOTE: Traits("claude", adds=NOTE),
        roles.RETIRED: Traits(past=True),
    },
)
