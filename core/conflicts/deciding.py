"""The steps of a decision on a pair, and the words that record it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memdesk.core.conflicts.model import Pair, Side
from memdesk.core.dismissal import Dismissal
from memdesk.core.draft import Draft
from memdesk.core.editing import revise
from memdesk.core.errors import Message, Refused
from memdesk.core.formats.continuity.editor import close_threads
from memdesk.core.formats.index_lines import retitle_index_lines
from memdesk.core.formats.note_editor import set_keys
from memdesk.core.formats.registry import editor, traits
from memdesk.core.memory import CANDIDATE, FACT, Memory, Stamp
from memdesk.core.moment import second_of
from memdesk.core.plan import Plan
from memdesk.core.text import clip, counted, squeeze

_QUOTED = 240


class Outcome(NamedTuple):
    title: str
    summary: str


def keep_both(draft: Draft, pairs: Sequence[Pair]) -> None:
    """The same as dismissing their findings, whose codes are the pairs' kinds."""
    for pair in pairs:
        draft.marks += Dismissal().marks(f"{pair.kind}:{pair.key}", (pair.a.path, pair.b.path))


def dismissal(draft: Draft, pairs: Sequence[Pair]) -> Plan:
    keep_both(draft, pairs)
    if len(pairs) == 1:
        return draft.plan(Message("keep both ", pairs[0].a, " and ", pairs[0].b))
    return draft.plan(f"keep both sides of {counted(len(pairs), 'pair')}")


def reword(draft: Draft, memory: Memory, old: str, new: str) -> Memory:
    """Replace one sentence, however it is wrapped, and leave the rest of the memory alone."""
    memory, new = draft.current(memory), squeeze(new)
    if new == old:
        raise Refused("the sentence is unchanged")
    text, description = (
        _replaced(memory.body, old, new),
        _replaced(memory.get("description"), old, new),
    )
    if text is None and description is None:
        raise Refused(
            f"{memory.place}: that sentence was not found as written; edit the whole memory instead"
        )
    if text is not None and not text.strip():
        raise Refused("that is the only sentence of ", memory, "; keep the other memory instead")
    if description is not None:
        memory = _redescribed(draft, memory, squeeze(description))
    return memory if text is None else revise(draft, memory, text, False)


def close_threads_on(draft: Draft, threads: Sequence[Memory], pair: Pair) -> None:
    """A thread that asked which side holds is answered. One that is itself a side shares that side's fate."""
    asking = [t for t in threads if t.format == FACT and t.id not in (pair.a.id, pair.b.id)]
    close_threads(draft, asking)
    draft.notes += (f"this closes the Contradiction thread {thread.id}" for thread in asking)


def _replaced(text: str, old: str, new: str) -> str | None:
    found = re.search(r"\s[\s>]*".join(map(re.escape, old.split())), text) if old else None
    if not found:
        return None
    before, after = text[: found.start()], text[found.end() :]
    return before + new + after if new else _closed_up(before, after)


def _redescribed(draft: Draft, note: Memory, description: str) -> Memory:
    if description:
        retitle_index_lines(draft, note, note.get("description"), description)
    note = set_keys(draft, note, {"description": description or None})
    stamp = Stamp(revised=second_of(draft.now))
    return editor(note).stamp(draft, note, stamp) if traits(note.file).stamped else note


def _closed_up(before: str, after: str) -> str:
    """The text around a removed sentence, without a doubled space or an empty bullet."""
    above, newline, line = before.rpartition("\n")
    rest, _, below = after.partition("\n")
    if rest.strip():
        return before + after.lstrip(" \t")
    if line.strip(" \t-*+>.)0123456789"):
        return before.rstrip(" \t") + after
    return above + newline + below


def kept_summary(winner: Memory, loser: Memory) -> str:
    return Message("keep ", winner, "; reject " if loser.format == CANDIDATE else "; supersede ", loser)


def kept_outcome(pair: Pair, winner: Side) -> Outcome:
    return Outcome(f"Kept: {winner.quote.text}", f"Kept {_cited(winner)} over {_cited(pair.facing(winner))}.")


def both_outcome(pair: Pair) -> Outcome:
    return Outcome(f"Kept both: {pair.title}", f"Both hold: {_cited(pair.side_a)} and {_cited(pair.side_b)}.")


def edited_outcome(pair: Pair, side: Side, sentence: str) -> Outcome:
    change = f"to “{clip(squeeze(sentence), _QUOTED)}”" if sentence.strip() else "by removing that sentence"
    summary = f"Changed {_cited(side)} {change}, in view of {_cited(pair.facing(side))}."
    return Outcome(f"Corrected: {side.memory.title}", summary)


def _cited(side: Side) -> str:
    return f"“{clip(side.quote.text, _QUOTED)}” ({side.memory.id})"
