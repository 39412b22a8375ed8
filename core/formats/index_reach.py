"""How much of its folder a MEMORY.md makes memory. A product's manual may have a page of that name."""

import re
from collections.abc import Collection, Sequence
from enum import Enum, auto

from memdesk.core.formats.base import Tree
from memdesk.core.markdown.blocks import Block, Kind
from memdesk.core.patterns import compile_late

_KEPT_BY_AGENTS = compile_late(
    r"(?:^|/)(?:agent-memory[^/]*/[^/]+|[^/]*memor(?:y|ies)[^/]*|\.?mem|notes)$", re.I
)
_MANUAL = compile_late(
    r"(?:^|/)(?:docs?|documentation|manuals?|guides?|wiki|(?:web)?site|book|pages|content|help|reference)(?:/|$)",
    re.I,
)
_SEE_ALSO = compile_late(r"see also|related|further|next|references|links|more", re.I)
_FEW_UNLISTED = 5


class Reach(Enum):
    FOLDER = auto()
    LISTED = auto()
    """Itself, the notes that it lists, and those with a memory's header."""
    ITSELF = auto()
    NOTHING = auto()


def is_memory_folder(tree: Tree, home: str) -> bool:
    """By its place alone."""
    if home in tree.tops or (not home and tree.holds_code):
        return False
    known = not home or home in tree.claude_homes or home in tree.named or home in tree.homes.values()
    return known or (bool(_KEPT_BY_AGENTS.search(home)) and not _MANUAL.search(home))


def reach(
    tree: Tree, home: str, found: Sequence[Block], index_lines: Collection[int], listed: int, others: int
) -> Reach:
    """`index_lines` are list items and table rows that link a neighbour.

    Of the `others` in its folder, `listed` are linked or have a memory's header.
    """
    content = [block for block in found if block.kind in (Kind.PROSE, Kind.ITEM, Kind.NUMBERED)]
    linking = [block for block in content if any(n in index_lines for n in range(block.start, block.end))]
    items = [block for block in content if block.kind is Kind.ITEM]
    prose = sum(block.kind is Kind.PROSE and block not in linking for block in content)
    is_aside = bool(linking) and all(_SEE_ALSO.search("".join(block.headings[-1:])) for block in linking)
    is_index = len(index_lines) >= max(2 * prose - 1, 1) and not (is_aside and prose)
    named_for_memory = bool(_KEPT_BY_AGENTS.search(home))
    if is_index or (named_for_memory and listed):
        few = others - listed <= max(_FEW_UNLISTED, 2 * listed)
        return Reach.FOLDER if named_for_memory or few else Reach.LISTED
    hidden = "/." in f"/{home}"
    is_list = len(items) - len(index_lines) >= max(2 * prose - 1, 1)
    is_new = not content and others <= _FEW_UNLISTED
    if (is_new or (is_list and not tree.holds_code)) and not (hidden or _MANUAL.search(home)):
        return Reach.FOLDER
    return Reach.ITSELF if is_list or hidden or not others else Reach.NOTHING
