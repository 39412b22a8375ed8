"""How much of a file reaches its agent."""

from functools import lru_cache

from memdesk.core.agents.context import Part
from memdesk.core.formats.agent_yaml import LENIENT, agent_header
from memdesk.core.formats.load import MAX_LINES, MAX_UNITS
from memdesk.core.formats.loading import Limit
from memdesk.core.markdown.blocks import Kind, blocks
from memdesk.core.markdown.document import BOM, Document, Edit, split_lines


@lru_cache(maxsize=64)
def stripped(text: str) -> str:
    """Without its header and its block comments, as Claude Code sends it. Raises Unreadable."""
    body = agent_header(text, LENIENT).body
    if "<!--" not in body:
        return body
    document = Document(body)
    return document.edited(Edit(b.start, b.end) for b in blocks(document.lines) if b.kind is Kind.COMMENT)


def within_limit(part: Part, text: str, limit: Limit, used: int = 0) -> Part:
    """`used` of a shared limit has gone to the files above this one."""
    lines = cut = limit.lost(text, used)
    if cut:
        lines = range(len(split_lines(text[: cut.start])) - 1, len(split_lines(text[: cut.stop - 1])))
    why = part.why + (f"; the limit is {limit}" if cut or not limit.cuts else "")
    return part._replace(why=why, chars=len(text.removeprefix(BOM)), cut=len(cut), lost=lines, limit=limit)


def index_cut_at(part: Part, text: str, first: int) -> Part:
    """Claude Code's memory index, which loses all from line `first` on."""
    document = Document(text)
    kept = stripped(document.edited([Edit(first, len(document.lines))]))
    why = f"{part.why}; the limit is {MAX_LINES} lines or {MAX_UNITS:,} UTF-16 units"
    return part._replace(why=why, cut=part.chars - len(kept), lost=range(first, len(document.lines)))


def within_room(parts: list[Part], room: int) -> list[Part]:
    """Each skill and command keeps its name in the list, and its description while there is room."""
    shortest = {p.path: min(len(p.name) + 3, p.listed) for p in parts if p.listed and p.kind != "subagent"}
    room -= sum(shortest.values())
    fitted = []
    for part in parts:
        more = part.listed - shortest.get(part.path, part.listed)
        if more > max(room, 0):
            why = f"{part.why}; the list is full, so only its name is sent"
            fitted.append(part._replace(listed=part.listed - more, why=why))
        else:
            room -= more
            fitted.append(part)
    return fitted
