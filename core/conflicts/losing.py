"""What becomes of the side that loses."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum, auto

from memdesk.core.conflicts.model import Rewording, Side
from memdesk.core.draft import Draft
from memdesk.core.errors import Refused, Stale
from memdesk.core.formats.registry import traits
from memdesk.core.history.snapshots import WHOLE_FILE
from memdesk.core.markdown.document import split_lines
from memdesk.core.markdown.passages import find_quote, passages, replaced
from memdesk.core.markdown.prose import Form
from memdesk.core.memory import ENTRY, Memory
from memdesk.core.rewording import quote_replaced, reword
from memdesk.core.text import canonical, words_of


class Way(Enum):
    FIX = auto()
    """Its passage is reworded as a model proposed."""
    REMOVE = auto()
    """Its passage goes."""
    RETIRE = auto()
    """Its whole memory is superseded, or rejected if it is only staged."""


def rest_of(side: Side) -> str:
    """What its memory says besides."""
    said = (p.wording for p in passages(split_lines(side.memory.text)) if p.form is not Form.HEADING)
    rest = " ".join(said).replace(canonical(side.quote.text), "").strip()
    return rest if re.search(r"[^\W_]", rest) else ""


def ways(loser: Side, winner: Side) -> list[Way]:
    """Those worth offering, the gentlest first."""
    retires = _can_retire(loser, winner) and not traits(loser.memory.file).instructions
    removes = bool(rest_of(loser)) or not retires
    return [Way.FIX] * bool(loser.fix) + [Way.REMOVE] * removes + [Way.RETIRE] * retires


def change_for(way: Way, loser: Side, winner: Side) -> Rewording | None:
    """None if the whole memory is to be retired."""
    removal = Rewording(loser.quote.text, "")
    if way is Way.FIX:
        if loser.fix is None:
            raise Refused(f"no fix was proposed for {loser.place}", remedy="use --passage, or edit it")
        return loser.fix
    if way is Way.REMOVE:
        # A note or a fact without its only passage would be an empty husk.
        return removal if loser.memory.format == ENTRY or Way.REMOVE in ways(loser, winner) else None
    if loser.memory.format == WHOLE_FILE:
        return removal
    if not _can_retire(loser, winner):
        raise Refused(f"{winner.place} is no other memory to replace ", loser.memory, remedy="use --passage")
    return None


def reworded(draft: Draft, side: Side, change: Rewording) -> list[Memory]:
    """Changes words of the side's passage and no other byte. Returns what is left of its memory."""
    if side.excerpt is None:
        raise Refused(f"{side.place}: that sentence was not found as written; edit the whole memory instead")
    if change.new == change.old:
        raise Refused("the sentence is unchanged")
    document, (passage, top, lines) = draft.document(side.path), side.excerpt
    if document.lines[top : top + len(lines)] != lines:
        raise Stale(f"{side.path} has changed around line {side.line}")
    if change.old == passage.text:
        edits = replaced(document, passage, change.new)
    else:
        start, end, column, _ = passage.span
        spans = find_quote([*[""] * start, *document.lines[start:end]], change.old)
        span = next((span for span in spans if (span.start, span.column) >= (start, column)), None)
        if span is None:
            raise Refused(f"{side.place}: those words were not found as written; edit the passage instead")
        edits = quote_replaced(document, span, change.new)
    file, listed = side.memory.file, _listed(draft, side)
    left = reword(draft, file, edits)
    draft.notes += (
        f"{file.path} will no longer list {path}" for path in sorted(listed - _listed(draft, side))
    )
    return left


def _listed(draft: Draft, side: Side) -> set[str]:
    return {link.target for link in draft.reading(side.memory.file).outline.links}


def _can_retire(loser: Side, winner: Side) -> bool:
    return (
        WHOLE_FILE not in (loser.memory.format, winner.memory.format) and loser.memory.id != winner.memory.id
    )


def note_sources(
    draft: Draft, loser: Side, changes: Iterable[Rewording], kept: Sequence[Side], proof: str = ""
) -> None:
    """Words that a correction takes from a kept passage must stay as private as they were there."""
    taken = {word for change in changes for word in words_of(change.new)}
    taken -= words_of(f"{loser.quote.text} {proof}")
    private = draft.more_private([side.path for side in kept], loser.path)
    for side in sorted(kept, key=lambda side: side.path in private):
        own = words_of(side.excerpt.passage.text if side.excerpt else side.quote.text)
        if taken & own:
            draft.carry(side.path, loser.path)
            taken -= own
