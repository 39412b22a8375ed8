"""Notes with no index: the table's layouts of notes, and any folder of Markdown that the person names."""

from collections.abc import Iterator
from functools import partial

from memdesk.core.formats import loading
from memdesk.core.formats.base import Format, Tree, join
from memdesk.core.formats.declaring import Layout
from memdesk.core.formats.layouts import NOTES, REGENERATED, match
from memdesk.core.formats.matching import matches, other_endings, outside_place
from memdesk.core.formats.notes import read_note
from memdesk.core.formats.traits import Traits, its_folder
from memdesk.core.memory import NOTE, MemoryFile

NAMED_NOTE = "plain-note"
# These agents keep headers themselves. The others would read a stamp as part of the note.
_WITH_HEADERS = ("basic-memory", "unindexed")


def claim_layouts(layouts: tuple[Layout, ...], tree: Tree) -> Iterator[MemoryFile]:
    for path, layout, top, _ in matches(tree, layouts, match):
        yield MemoryFile(path, layout.role, join(top, layout.glob.partition("*")[0]).rstrip("/"))


def claim_named(tree: Tree) -> Iterator[MemoryFile]:
    """In a project, or where another layout was found, the Markdown around it is not memory."""
    for home in sorted(tree.named, key=len, reverse=True):
        is_project = any(tree.exists(join(home, sign)) for sign in (".claude", "src"))
        if not (is_project or (tree.holds_code and not home) or tree.has_claims(home)):
            paths = tree.visible_below(home)
            if any(not path.lower().endswith("readme.md") for path in paths):
                yield from (MemoryFile(path, NAMED_NOTE, home) for path in paths)


def _traits(layout: Layout) -> Traits:
    return Traits(
        layout.agent,
        at_start=layout.when is loading.always,
        stamped=layout.role in _WITH_HEADERS,
        read_only=layout.read_only,
        adds=NOTE,
        place=None if layout.read_only else its_folder,
        last_resort=True,
    )


def _format(layouts: tuple[Layout, ...]) -> Format:
    return Format(
        partial(claim_layouts, layouts),
        {layout.role: read_note for layout in layouts},
        traits={layout.role: _traits(layout) for layout in layouts},
        endings=other_endings(layouts),
        outside=tuple(filter(None, map(outside_place, layouts))),
    )


REGENERATED_FORMAT, AGENTS_FORMAT = _format(REGENERATED), _format(NOTES)
NAMED_FORMAT = Format(
    claim_named,
    {NAMED_NOTE: read_note},
    traits={NAMED_NOTE: Traits(adds=NOTE, place=its_folder, last_resort=True)},
)
