"""File names for notes."""

import posixpath
import re
from collections.abc import Iterable
from itertools import count

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.memory import Memory, MemoryFile, beside, is_reserved, stem
from memdesk.core.patterns import compile_late
from memdesk.core.text import has_control, slug, squeeze

_NAME = compile_late(r"\w[\w .+-]{0,119}")


def checked_title(title: str) -> str:
    if has_control(title := squeeze(title)):
        raise Refused("a title cannot hold control characters")
    return title


def path_for(draft: Draft, source: MemoryFile, title: str) -> str:
    """A free path beside `source` for a note of this title."""
    indexed = source.role in (roles.INDEX, roles.INDEXED_NOTE)
    base = f"project_{slug(title).replace('-', '_')}" if indexed else slug(title)
    paths = (beside(source.path, f"{base}_{n}.md" if n > 1 else f"{base}.md") for n in count(1))
    return next(path for path in paths if not (_taken(draft, path) or is_reserved(stem(path))))


def path_named(draft: Draft, neighbour: str, name: str) -> str:
    """The path that the person asks for, in the folder of `neighbour`. Refused unless it is free."""
    folder, name = posixpath.split(name.strip())
    if folder not in ("", ".", posixpath.dirname(neighbour)) or not _NAME.fullmatch(stem(name)):
        raise Refused("a note's name takes letters, digits, `-` and `_`, and it stays in its folder")
    path = beside(neighbour, f"{stem(name)}.md")
    if _taken(draft, path):
        raise Refused(f"{path} is taken; choose another name")
    if is_reserved(stem(name)):
        raise Refused(f"{stem(name)}.md has a meaning of its own; choose another name")
    return path


def check_unused(name: str, notes: Iterable[Memory]) -> None:
    """A `[[link]]` finds a note by its file's stem, its name or its title, so each must stay its own."""
    for note in notes:
        if plain_name(name) in map(plain_name, (stem(note.path), note.title, note.get("name"))):
            raise Refused(f'the name "{name}" is taken by {note.path}; choose another')


def plain_name(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name.casefold())


def _taken(draft: Draft, path: str) -> bool:
    """In any letter case, since some file systems ignore it."""
    folder, name = posixpath.split(path)
    return name.casefold() in map(str.casefold, draft.names(folder)) or draft.text(path) is not None
