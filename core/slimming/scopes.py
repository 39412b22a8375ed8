"""Whether a passage's citations lie in one part of the tree."""

import posixpath
from collections.abc import Callable, Iterator, Sequence

from memdesk.core.drift.citations import cited_paths
from memdesk.core.grouping import grouped
from memdesk.core.memory import beside
from memdesk.core.patterns import compile_late

_SHARE = 0.8
_MOST_PARTS = 3
_MOST_CHARS_A_CITATION = 3000
# Nearly all work touches one of these, so a part of the tree is a folder within it.
_PART = compile_late(r"(?:(?:src|libs?|apps?|packages|crates|internal|pkg|services)/)*[^/]*")
# A passage cites these to have them read or run, whatever the agent is working on.
_TOOLING = compile_late(r"\.|(?:docs?|scripts?|bin|tools)(?:/|$)")
FolderOf = Callable[[str], str | None]
"""A path if it is a folder of the project, the folder of a file, or None if there is neither."""


def scope(passages: Sequence[Sequence[str]], origin: str, folder_of: FolderOf) -> tuple[str, ...]:
    """The deepest folders that hold nearly all that a heading and the passages under it cite, or none."""
    cited = [list(_cited_folders(lines, origin, folder_of)) for lines in passages]
    sizes = [sum(map(len, lines)) for lines in passages]
    every = [folder for own in cited for folder in own]
    # A path in passing says nothing of the whole: one must stand at the opening, or in most of the text.
    citing = sum(size for size, own in zip(sizes, cited, strict=True) if any(own))
    if not (any(map(any, cited[:2])) or 2 * citing >= sum(sizes)):
        return ()
    parts = grouped(filter(None, every), lambda folder: _PART.findall(folder)[0])
    chosen: list[list[str]] = []
    for own in sorted(parts.values(), key=len, reverse=True)[:_MOST_PARTS]:
        chosen.append(own)
        if (inside := sum(map(len, chosen))) >= _SHARE * len(every):
            folders = sorted(map(posixpath.commonpath, chosen))
            nested = any(other.startswith(f"{one}/") for one in folders for other in folders)
            apart = len(chosen) > 1 and len(own) == 1
            return () if nested or apart or inside * _MOST_CHARS_A_CITATION < sum(sizes) else tuple(folders)
    return ()


def _cited_folders(lines: Sequence[str], origin: str, folder_of: FolderOf) -> Iterator[str]:
    """What speaks against any scope counts as the top of the tree."""
    for citation in cited_paths(lines):
        name = citation.within + citation.text
        path = beside(origin, name) if citation.linked else posixpath.normpath(name)
        is_local = "/" in name and not path.startswith(("/", "..")) and not path.endswith(".md")
        if is_local and (folder := folder_of(path)) is not None:
            yield "" if _TOOLING.match(path) else folder
