"""Getting what matters into the part of MEMORY.md that is loaded."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused, Stale
from memdesk.core.formats.index_lines import add_index_lines, index_file
from memdesk.core.markdown.blocks import Block, Kind, blocks, heading_over
from memdesk.core.markdown.document import Edit
from memdesk.core.markdown.frontmatter import read_header
from memdesk.core.memory import Memory, MemoryFile
from memdesk.core.tidying.cutting import Span
from memdesk.core.tidying.fitting import keeping_room, make_room
from memdesk.core.tidying.moving import Move, move_to_note
from memdesk.core.tidying.names import checked_title, path_for
from memdesk.core.tidying.splitting import default_title


def spans_of(draft: Draft, index: MemoryFile, keys: Iterable[str], targets: Iterable[str]) -> list[Span]:
    """The lines of the entries with these keys, and of the last index line for each of these notes."""
    reading = draft.reading(index)
    entries = {entry.key: (entry.start, entry.end) for entry in reading.memories}
    lines = {link.target: (link.start, link.end) for link in reading.outline.links if link.leads}
    try:
        found = sorted({*(entries[key] for key in keys), *(lines[target] for target in targets)})
    except KeyError:
        raise Stale(f"{index.path} changed; look at it again") from None
    outer: list[Span] = []
    for start, end in found:
        if not outer or start >= outer[-1][1]:
            outer.append((start, end))
    return outer


def move_up(draft: Draft, index: MemoryFile, spans: Sequence[Span]) -> None:
    """To the top of their own section if that is loaded, else of the file. Older lines make room."""
    document = draft.document(index.path)
    found = blocks(document.lines, read_header(document.lines).end)
    headings = [block for block in found if block.kind is Kind.HEADING]
    load = draft.reading(index).outline.load
    cut = len(document.lines) if not load or load.cut is None else load.cut
    places: dict[tuple[int, Block | None], list[str]] = {}
    items = [block.start for block in found if block.kind in (Kind.ITEM, Kind.NUMBERED)]
    inner = [heading for heading in headings if heading is not found[0] and heading.start < cut]
    for start, end in spans:
        place = _place(items, inner, heading_over(headings, start), (start, end), cut)
        places.setdefault(place, []).extend(document.lines[start:end])
    edits = document.removals(spans)
    for (at, heading), lines in places.items():
        title = [*document.lines[heading.start : heading.end], ""] if heading else []
        in_list = document.lines[at].lstrip().startswith(("- ", "* ", "+ "))
        apart = title or not in_list or lines[0][0] not in "-*+"
        if any(edit.start <= at < edit.end for edit in edits):
            raise Refused(
                f"{index.path}:{at + 1}: it is already at the top; shorten it or move it into a note"
            )
        edits.append(Edit(at, at, [*title, *lines, *([""] if apart else [])]))
    draft.edit(index, edits)
    make_room(draft, index, {document.lines[start] for start, _ in spans})


def _place(
    items: Sequence[int], inner: Sequence[Block], heading: Block | None, span: Span, cut: int
) -> tuple[int, Block | None]:
    """The line to go before, and the heading to repeat there, since it gives the entry its context.

    `items` are the first lines of the list items, and `inner` the loaded headings but the file's title.
    """
    above = bisect_left(items, heading.end if heading else 0)
    own = items[above] if above < len(items) else span[0]
    is_section = heading is not None and heading.start == span[0]
    if not is_section and own < span[0] and own + span[1] - span[0] <= cut:
        return own, None
    level = heading.level if heading else 0
    peers = (block.start for block in inner if block.level <= level)
    if (peer := next(peers, cut)) + span[1] - span[0] + 2 <= cut:
        return peer, None if is_section else heading
    if is_section:
        raise Refused("a section cannot go above items that have no heading; move some of those into a note")
    return min([*items[:1], span[0]]), None


def move_into_note(draft: Draft, index: MemoryFile, spans: Sequence[Span], title: str = "") -> Memory:
    moving = {number for span in spans for number in range(*span)}
    entries = [entry for entry in draft.reading(index).memories if entry.start in moving]
    title = checked_title(title) or default_title(entries)
    with keeping_room(draft, index):
        return move_to_note(draft, index, Move(spans, path_for(draft, index, title), title, titled=False))


def list_notes(draft: Draft, notes: Sequence[Memory]) -> None:
    """Gives each an index line that loads."""
    for home in dict.fromkeys(note.file.home for note in notes):
        with keeping_room(draft, index_file(home)):
            add_index_lines(draft, (note for note in notes if note.file.home == home), warn=False)
