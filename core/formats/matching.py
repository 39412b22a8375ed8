"""Which row of the table of layouts a path belongs to."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from memdesk.core.formats.base import Outside, Tree, join, within
from memdesk.core.formats.declaring import Layout
from memdesk.core.memory import is_outside
from memdesk.core.patterns import compile_late

# What lies there is test data, or was written for or by another project.
_NOT_OUR_OWN = compile_late(
    r"(?:^|/)(?:(?:[^/]*[-_.])?(?:fixtures?|templates?|snapshots|mocks)_*|test[-_]?data|scaffolds?|skeleton"
    r"|boilerplates?|_?vendor(?:ed|s)?|(?:third|3rd)[-_]?party|externals?|_?deps|skills|\.[^/]+"
    r"|[^/]*\{\{[^/]*|(?:examples?|samples?)/[^/]+)(?:/|$)",
    re.I,
)
_FOR_PEOPLE = compile_late(
    r"(?:^|/)(?:_|readme|changelog|license|contributing|index\b|[^/]*template)[^/]*$|/(?:_|archive|docs?/)",
    re.I,
)


class Match(NamedTuple):
    """`top` is the folder at which the layout's glob starts. Unless `exact`, the name's case differs."""

    path: str
    layout: Layout
    top: str
    exact: bool = True

    @property
    def inner(self) -> str:
        return self.path.removeprefix(join(self.top, ""))


def is_literal(glob: str) -> bool:
    return _lead(glob) == glob


@cache
def _lead(glob: str) -> str:
    """Up to its first wildcard."""
    return re.split(r"[*?{\[]", glob, maxsplit=1)[0]


@cache
def _matcher(glob: str) -> Callable[[str], bool]:
    if is_literal(glob):
        return glob.__eq__
    from wcmatch import glob as globbing

    flags = globbing.GLOBSTAR | globbing.DOTGLOB | globbing.BRACE | globbing.FORCEUNIX
    return globbing.compile(glob, flags=flags).match


def fit(layout: Layout, path: str, home: str | None = None) -> Match | None:
    """A file's name may be in any case at the top, where it can have been meant as nothing else."""
    lead, lowered = _lead(layout.glob), path.lower()
    if lead.lower() not in lowered or (not within(path, home or "")):
        return None
    if home is not None or layout.top_only:
        starts = [len(join(home or "", ""))]
    else:
        starts = [0, *(at + 1 for at, char in enumerate(path) if char == "/")]
    for start in starts:
        top, inner = path[: max(start - 1, 0)], path[start:]
        if not lowered.startswith(lead.lower(), start) or any(f"/{name}/" in inner for name in layout.but):
            continue
        exact = _matcher(layout.glob)(inner)
        if exact or (not start and _matcher(layout.glob.lower())(inner.lower())):
            return (
                Match(path, layout, top, exact) if home is not None or not _NOT_OUR_OWN.search(top) else None
            )
    return None


def best_fit(layouts: Iterable[Layout], path: str, homes: Mapping[Outside, str]) -> Match | None:
    """The first that explains most of the path: `.claude/CLAUDE.md` is no subfolder's file."""
    fits = (fit(row, path, homes[row.home] if row.home else None) for row in layouts)
    return min(filter(None, fits), key=lambda each: 0 if each.layout.home else len(each.top), default=None)


def is_for_people(path: str) -> bool:
    """A README, a template or an archive among an agent's files is not meant to load."""
    return bool(_FOR_PEOPLE.search(path))


def outside_place(layout: Layout) -> Outside | None:
    return layout.home._replace(globs=(layout.glob,)) if layout.home and not layout.setting else None


def other_endings(layouts: Iterable[Layout]) -> tuple[str, ...]:
    """Those that these rows' files can have, besides Markdown's."""
    written = (row.glob.rpartition(".")[2] for row in layouts if not row.setting)
    endings = (f".{each}" for ending in written for each in ending.strip("{}").split(","))
    return tuple(ending for ending in dict.fromkeys(endings) if ending != ".md")


def matches(tree: Tree, layouts: Sequence[Layout], match: Callable[[str], Match | None]) -> Iterator[Match]:
    for layout in layouts:
        if (place := outside_place(layout)) and (top := tree.homes.get(place)) is not None:
            below = tree.below(top) if tree.exists(top) else ()
            yield from filter(None, (fit(layout, path, top) for path in below))
    roles = {layout.role for layout in layouts}
    yield from (each for each in map(match, _candidates(tree, layouts)) if each and each.layout.role in roles)


def _candidates(tree: Tree, layouts: Sequence[Layout]) -> Iterator[str]:
    """Few of a large project's files, since matching is slow."""
    globs = [row.glob for row in layouts if not (row.home or row.setting)]
    exact = {glob.rpartition("/")[2].lower() for glob in globs if is_literal(glob)}
    likely = re.compile(
        "|".join(re.escape(_lead(glob).rstrip("/")) for glob in globs if not is_literal(glob))
    )
    yield from (
        path for path in tree.others if likely.search(path) or path.rpartition("/")[2].lower() in exact
    )
    for folder, names in tree.folders.items():
        if likely.search(folder):
            yield from () if is_outside(folder) else tree.inside(folder)
        elif exact:
            yield from (join(folder, name) for name in names if name.lower() in exact)
    for link, target in tree.links.items():  # the walk lists a folder once, under its own name
        if any(glob.startswith(f"{link}/") for glob in globs) or likely.search(link):
            paths = (*tree.below(target), *(path for path in tree.others if within(path, target)))
            yield from (link + path.removeprefix(target) for path in paths)
