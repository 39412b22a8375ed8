"""Blocks that mean something only together: the steps of a list, or a lead-in and what it leads to."""

from collections.abc import Sequence
from typing import NamedTuple

from memdesk.core.markdown.blocks import Block, Kind
from memdesk.core.markdown.sections import body_blocks
from memdesk.core.patterns import compile_late

_LEAD_IN = compile_late(r"[:：][*_]*+\s*+$|^(\*\*|__)[^*_]{1,80}\1\s*+$")


class Unit(NamedTuple):
    """`lead_in_end` is the line after an opening such as `Never do these:`, or else 0."""

    blocks: tuple[Block, ...]
    lead_in_end: int = 0

    @property
    def start(self) -> int:
        return self.blocks[0].start

    @property
    def end(self) -> int:
        return self.blocks[-1].end


def units(lines: Sequence[str]) -> list[Unit]:
    """All blocks but headings and rules, in order."""
    groups: list[list[Block]] = []
    for block in body_blocks(lines):
        last = groups[-1][-1] if groups else None
        if last and block.kind not in (Kind.HEADING, Kind.RULE) and _continues(lines, groups[-1], block):
            groups[-1].append(block)
        else:
            groups.append([block])
    content = (group for group in groups if group[0].kind not in (Kind.HEADING, Kind.RULE))
    return [Unit(tuple(own), own[0].end if own[1:] and _leads_in(lines, own[0]) else 0) for own in content]


def _continues(lines: Sequence[str], group: Sequence[Block], block: Block) -> bool:
    last = group[-1]
    if last.kind is block.kind is Kind.ITEM:
        return len(group) > 1
    if last.kind is Kind.NUMBERED:
        # Agents often leave a step's code or bullets unindented.
        below = _is_code(lines, block) or lines[block.start][0].isspace() or _ends_open(lines, last)
        return block.kind is Kind.NUMBERED or below
    if block.kind is Kind.NUMBERED and any(own.kind is Kind.NUMBERED for own in group):
        return not lines[block.start].lstrip().startswith(("1.", "1)"))
    return _leads_in(lines, last)


def _leads_in(lines: Sequence[str], block: Block) -> bool:
    return block.kind is Kind.PROSE and _ends_open(lines, block)


def _ends_open(lines: Sequence[str], block: Block) -> bool:
    return bool(_LEAD_IN.search(lines[block.end - 1][-200:]))


def _is_code(lines: Sequence[str], block: Block) -> bool:
    return lines[block.start].lstrip().startswith(("```", "~~~"))
