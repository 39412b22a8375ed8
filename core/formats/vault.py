"""Vaults (Exomem, Basic Memory, Obsidian): a folder that the person names, mostly notes with headers."""

import re
from collections.abc import Iterable, Iterator
from datetime import tzinfo

from memdesk.core.errors import Unreadable
from memdesk.core.formats import roles
from memdesk.core.formats.base import Format, Tree
from memdesk.core.formats.indexed import has_memory_header
from memdesk.core.formats.notes import read_note
from memdesk.core.formats.traits import Traits, its_folder
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.frontmatter import read_header
from memdesk.core.memory import NOTE, Memory, MemoryFile, Outline, Problem, Reading, Setting, stem
from memdesk.core.moment_parser import parse_moment
from memdesk.core.patterns import compile_late

_EVENT = compile_late(r"^##[ \t]*\[([^\[\]\n]{1,80})\] *([^|\n]{1,80})\|(.+)", re.M)
_SAMPLE = 200


def claim(tree: Tree) -> Iterator[MemoryFile]:
    for home in sorted(tree.named, key=len, reverse=True):
        paths = tree.visible_below(home)
        sample = paths[:: max(1, len(paths) // _SAMPLE)]
        if _is_vault([tree.peek(path) for path in sample], among_code=tree.holds_code and not home):
            for path in paths:
                is_log = path.rpartition("/")[2] == "log.md" and _EVENT.search(tree.peek(path))
                yield MemoryFile(path, roles.VAULT_LOG if is_log else roles.VAULT_NOTE, home)


def _is_vault(texts: list[str], among_code: bool) -> bool:
    """Empty files and the log have no say. Half is enough, so that one plain file hides no other.

    A project's documentation has headers too, so there they must be a memory's.
    """
    notes = [text for text in texts if text and not _EVENT.search(text)]
    logged = len(notes) < sum(map(bool, texts))
    votes = list(map(has_memory_header if among_code and not logged else _has_header, notes))
    return any(votes) and 2 * sum(votes) >= len(votes)


def _has_header(text: str) -> bool:
    try:
        return bool(read_header(Document(text[:50_000]).lines).end)
    except Unreadable:
        return True


def read_log(file: MemoryFile, document: Document, zone: tzinfo | None) -> Reading:
    """Its headings are the history of the notes that they name."""
    events, problems = [], []
    for number, line in enumerate(document.lines, 1):
        if event := _EVENT.match(line):
            when = parse_moment(event[1], zone)
            events.append(Setting(event[3].strip(), f"{when} {event[2].strip()}", number))
            if when.problem:
                problems.append(Problem(file.path, number, when.problem, "bad-time"))
    return Reading(problems=tuple(problems), outline=Outline(len(document.lines), settings=tuple(events)))


def events_of(note: Memory, logs: Iterable[Outline]) -> list[str]:
    """What the logs say of a note, as "TIME op"."""
    if note.file.role != roles.VAULT_NOTE:
        return []
    path, titles = f"/{note.path}".removesuffix(".md"), (note.title, stem(note.path))
    named = (
        (event.key.strip("[]`").removesuffix(".md"), event.value) for log in logs for event in log.settings
    )
    # The log may name a note from a folder above the one that was opened.
    return sorted(v for k, v in named if k in titles or path.endswith(f"/{k}") or k.endswith(path))


FORMAT = Format(
    claim,
    {roles.VAULT_NOTE: read_note, roles.VAULT_LOG: read_log},
    traits={
        roles.VAULT_NOTE: Traits(adds=NOTE, place=its_folder),
        roles.VAULT_LOG: Traits(past=True, claims=True),
    },
)
