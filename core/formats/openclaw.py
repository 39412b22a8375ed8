"""OpenClaw: a workspace with MEMORY.md, and a note a day in memory/.

The limit is that of `src/agents/embedded-agent-helpers/bootstrap.ts` in openclaw/openclaw.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import tzinfo

from memdesk.core.formats import indexed, retired, roles
from memdesk.core.formats.base import Format, Outside, Tree, join
from memdesk.core.formats.index_lines import INDEX_NAME
from memdesk.core.formats.layouts import OPENCLAW_LIMIT
from memdesk.core.formats.notes import read_note
from memdesk.core.formats.traits import Traits, its_folder
from memdesk.core.markdown.blocks import blocks
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.frontmatter import read_header
from memdesk.core.memory import ENTRY, NOTE, MemoryFile, Reading, Stamp, stem
from memdesk.core.moment_parser import parse_moment
from memdesk.core.patterns import compile_late

LIMIT = OPENCLAW_LIMIT
_HOME = Outside("~/.openclaw", ("*.md", "memory/**/*.md"), "OPENCLAW_STATE_DIR", "workspace", shared=False)
_DAY = compile_late(r"\d{4}-\d\d-\d\d(?:-.*)?\.md", re.I)


def claim(tree: Tree) -> Iterator[MemoryFile]:
    """A workspace takes the same files as any other MEMORY.md would, so that no listing loses one."""
    homes = {home for home in {"", *tree.holding(INDEX_NAME)} if _has_daily_notes(tree, home)}
    homes.update(home for home in tree.holding(INDEX_NAME) if home == tree.homes.get(_HOME))
    # An agent that has written no daily note yet is known by its persona file.
    homes.update(home for home in tree.holding(INDEX_NAME) if "SOUL.md" in tree.folders[home])
    if not (homes := homes - tree.claude_homes):
        return
    owners = {path: home for path, _, home in reversed(list(indexed.claim(tree)))}
    owners = dict.fromkeys(tree.below("memory") if "" in homes else (), "") | owners
    # A second MEMORY.md in memory/ keeps its notes, but they are the workspace's.
    workspaces = {join(home, "memory"): home for home in homes} | {home: home for home in homes}
    for path, home in owners.items():
        if home in workspaces and home not in tree.claude_homes:
            yield MemoryFile(path, _role(path, workspaces[home]), home)


def _has_daily_notes(tree: Tree, home: str) -> bool:
    """With an index of its own and none above it, memory/ is a Claude Code folder."""
    names = tree.folders.get(join(home, "memory"), ())
    is_claudes = INDEX_NAME in names and INDEX_NAME not in tree.folders.get(home, ())
    return not is_claudes and any(map(_DAY.fullmatch, names))


def _role(path: str, home: str) -> str:
    name = path.rpartition("/")[2]
    if path.startswith(join(home, "memory/")) and _DAY.fullmatch(name):
        return roles.OPENCLAW_DAILY
    return {INDEX_NAME: roles.OPENCLAW_INDEX, retired.NAME: roles.RETIRED}.get(name, roles.OPENCLAW_NOTE)


def read_long_term(file: MemoryFile, document: Document, zone: tzinfo | None) -> Reading:
    found = blocks(document.lines, read_header(document.lines).end)
    return indexed.read_listing(file, document.lines, found, zone)


def read_daily(file: MemoryFile, document: Document, zone: tzinfo | None) -> Reading:
    reading, day = read_note(file, document, zone), Stamp(parse_moment(stem(file.path)[:10], zone))
    note, *decisions = (replace(m, stamp=m.stamp.over(day)) for m in (*reading.memories, *reading.decisions))
    return replace(reading, memories=(note,), decisions=tuple(decisions))


def _notes_beside(index: MemoryFile) -> MemoryFile:
    return its_folder(index._replace(role=roles.OPENCLAW_NOTE))


FORMAT = Format(
    claim,
    {roles.OPENCLAW_INDEX: read_long_term, roles.OPENCLAW_DAILY: read_daily, roles.OPENCLAW_NOTE: read_note},
    traits={
        roles.OPENCLAW_INDEX: Traits(
            "openclaw", at_start=True, limit=LIMIT, claims=True, adds=ENTRY, place=_notes_beside
        ),
        roles.OPENCLAW_DAILY: Traits("openclaw", past=True, stamped=False),
        roles.OPENCLAW_NOTE: Traits("openclaw", adds=NOTE),
    },
    outside=(_HOME,),
)
