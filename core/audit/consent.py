"""How the question before an audit words its cost and its files."""

import posixpath
from collections.abc import Collection, Iterator

from memdesk.core.agents.context import CHARS_PER_TOKEN
from memdesk.core.text import counted

_ALL_NAMED, _NAMED_IN_A_FOLDER = 60, 5


def in_tokens(characters: int) -> str:
    return f"about {counted(round(characters / CHARS_PER_TOKEN), 'token')}"


def file_lists(paths: Collection[str], ignored: Collection[str], outside: Collection[str]) -> Iterator[str]:
    ordinary = set(paths).difference(ignored, outside)
    for title, own in (("Files", ordinary), ("Ignored by git", ignored), ("Outside the project", outside)):
        if own:
            yield f"{title}: {', '.join(_named(own))}"


def _named(paths: Collection[str]) -> Iterator[str]:
    """In a long list a full folder is given by its name, so that an odd file stands out."""
    folders: dict[str, list[str]] = {}
    for path in sorted(paths):
        folders.setdefault(posixpath.dirname(path), []).append(path)
    for folder, own in folders.items():
        if len(paths) > _ALL_NAMED and len(own) > _NAMED_IN_A_FOLDER:
            yield f"{counted(len(own), 'file')} in {folder or '.'}/"
        else:
            yield from own
