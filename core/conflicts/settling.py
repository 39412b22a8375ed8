"""Settling a subject: how each passage that is not kept is corrected."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain, takewhile
from typing import NamedTuple

from memdesk.core.conflicts.deciding import Outcome
from memdesk.core.conflicts.model import Rewording, Side
from memdesk.core.conflicts.placing import Page
from memdesk.core.conflicts.subjects import Member, Subject
from memdesk.core.conflicts.verdicts import agreeing
from memdesk.core.draft import Draft
from memdesk.core.errors import Refused, Stale
from memdesk.core.markdown.passages import Passage, Span, find_quote, replaced
from memdesk.core.markdown.prose import Form, sentence_spans
from memdesk.core.memory import Memory
from memdesk.core.patterns import compile_late
from memdesk.core.rewording import quote_replaced, reword
from memdesk.core.text import clip

_SHORT_SENTENCE = 120
_QUOTED = 200
_BULLET = compile_late("[-*+] ")

LoadedWith = Callable[[str, str], bool]
"""Whether every agent that loads the first file has the second one too."""


class Correction(NamedTuple):
    """Of the member with this number. With no `changes`, nothing shows how to correct it."""

    number: int
    changes: Sequence[Rewording]


def kept_with(subject: Subject, chosen: Collection[int]) -> list[int]:
    """Those that the person keeps, and the others that say the same or are as true."""
    members = subject.members
    kept = [members[number] for number in chosen]
    rivals = {rival for member in kept for rival in member.rivals}

    def stays(number: int, member: Member) -> bool:
        if any(agreeing(member, other) for other in kept):
            return True
        if number in rivals:
            return False
        if member.claims:
            return bool(member.holds) and all(other.holds for other in kept)
        # One that disputes only what is to go is on the same side, unless it gives a third value.
        return not member.value and bool(member.rivals) and rivals.issuperset(member.rivals)

    return [*chosen, *(at for at, member in enumerate(members) if at not in chosen and stays(at, member))]


def corrections(
    subject: Subject, keep: Sequence[int], by_verdict: bool, loaded_with: LoadedWith
) -> Iterator[Correction]:
    """The gentlest that is known: the right value, a model's fix, and last the words of the kept passage."""
    members = subject.members
    kept = members[keep[0]] if keep else None
    overruled = any(members[number].holds is False for number in keep)
    for at, member in (each for each in enumerate(members) if each[0] not in keep):
        proved = [] if overruled else [claim.fix for claim in member.claims if claim.fix and not claim.holds]
        rival = next((members[number] for number in keep if number in member.rivals), kept)
        valued = _as_its_like(member, members) * by_verdict or (_with_value(member, kept) if kept else [])
        proposed = [member.fixes[number] for number in keep if number in member.fixes][:1]
        changes = (proved or valued) if by_verdict else (valued or proved)
        yield Correction(at, changes or proposed or (_restated(member, rival, loaded_with) if rival else []))


def _as_its_like(member: Member, members: Sequence[Member]) -> list[Rewording]:
    """The fix that the code gives for the same words in another passage."""
    fixes = (
        claim.fix for other in members if agreeing(member, other) for claim in other.claims if claim.value
    )
    return [fix for fix in fixes if fix and any(find_quote([member.side.quote.text], fix.old))][:1]


def _with_value(member: Member, kept: Member) -> list[Rewording]:
    if not (member.value and kept.value):
        return []
    if stated := [claim.words for claim in member.claims if claim.value]:
        return [Rewording(words, kept.value.join(words.rsplit(member.value, 1))) for words in stated]
    places = list(find_quote([member.side.excerpt.passage.text], member.value)) if member.side.excerpt else []
    return [Rewording(member.value, kept.value)] * (len(places) == 1)


def _restated(member: Member, kept: Member, loaded_with: LoadedWith) -> list[Rewording]:
    """Only a short sentence is replaced whole, since a longer one is likely to say true things too."""
    if not (_is_short_sentence(member.side) and _is_short_sentence(kept.side)):
        return []
    repeats = _is_bullet(member.side) and loaded_with(member.side.path, kept.side.path)
    return [Rewording(member.side.quote.text, "" if repeats else kept.side.quote.text)]


def _is_bullet(side: Side) -> bool:
    return bool(side.excerpt and _BULLET.match(side.excerpt.lines[side.line - 1 - side.excerpt.top].lstrip()))


def _is_short_sentence(side: Side) -> bool:
    text = side.quote.text
    plain = side.excerpt and side.excerpt.passage.form in (Form.PROSE, Form.ITEM) and "](" not in text
    return (
        bool(plain)
        and len(text) <= _SHORT_SENTENCE
        and not text[next(iter(sentence_spans(text)))[1] :].strip()
    )


def correct(draft: Draft, side: Side, changes: Sequence[Rewording]) -> list[Memory]:
    """Changes those words of the passage, and no other byte. Returns what is left of its memory."""
    file, left = side.memory.file, list[Memory]()
    page = Page(draft.text(side.path) or "")
    if (passage := standing(page, side)) is None:
        raise Stale(f"{side.path} has changed around line {side.line}")
    spans: dict[Span, str] = {}
    for old, new in changes:
        inside = (span for span in find_quote(page.lines, old) if _within(span, passage.span))
        if span := next((span for span in inside if not any(_meet(span, other) for other in spans)), None):
            spans[span] = new
    if not spans:
        raise Refused("its words were not found as written")
    for span in sorted(spans, key=_start, reverse=True):
        left = reword(draft, file, quote_replaced(draft.document(side.path), span, spans[span]))
    return _without_repeat(draft, side, passage) or left


def standing(page: Page, side: Side) -> Passage | None:
    """Its passage, wherever earlier changes have moved it. None if they have changed it."""
    if side.excerpt is None:
        return None
    was = side.excerpt.passage
    headings = was.headings[-1:] or side.memory.headings[-1:]
    found = [*page.quoting(was.text), *(each for each in page.within(0, None) if each.text == was.text)]
    # The same words in another section may be about something else.
    same = (p for p in found if p.text == was.text and (p.line == was.line or p.headings[-1:] == headings))
    return min(same, key=lambda passage: abs(passage.line - was.line), default=None)


def _without_repeat(draft: Draft, side: Side, was: Passage) -> list[Memory]:
    """A corrected bullet goes if its own list now has it twice. A step may have to be done twice."""
    page, row = Page(draft.text(side.path) or ""), was.span.start
    line = page.lines[row] if row < len(page.lines) else ""
    beside = (takewhile(_BULLET.match, rows) for rows in (page.lines[:row][::-1], page.lines[row + 1 :]))
    if _BULLET.match(line) and line in chain(*beside) and len(side.lines) == 1:
        now = (passage for passage in page.within(0, None) if _start(passage.span) == _start(was.span))
        for passage in now:
            return reword(draft, side.memory.file, replaced(draft.document(side.path), passage, ""))
    return []


def _start(span: Span) -> tuple[int, int]:
    return span.start, span.column


def _end(span: Span) -> tuple[int, int]:
    return span.end - 1, span.end_column


def _within(inner: Span, outer: Span) -> bool:
    return _start(outer) <= _start(inner) and _end(inner) <= _end(outer)


def _meet(one: Span, other: Span) -> bool:
    return _start(one) < _end(other) and _start(other) < _end(one)


def settled_outcome(subject: Subject, keep: Sequence[int], by_verdict: bool) -> Outcome:
    kept = [subject.members[number].side for number in keep]
    wrong = [member.side for at, member in enumerate(subject.members) if at not in keep]
    proof = subject.verdict.proof if subject.verdict and by_verdict else None
    sentences = [
        f"Kept {_cited(kept)}." * bool(kept),
        f"Found wrong: {_cited(wrong)}." * bool(wrong),
        f"Proof: “{clip(proof.quote, _QUOTED)}” ({proof.place})." if proof else "",
    ]
    value = subject.members[keep[0]].value if keep else ""
    title = f"{subject.title}: {value}" if value and "…" not in subject.title else f"Settled: {subject.title}"
    return Outcome(title, " ".join(filter(None, sentences)))


def _cited(sides: Sequence[Side]) -> str:
    more = f", and {len(sides) - 5} more" * (len(sides) > 5)
    return ", ".join(f"“{clip(side.quote.text, _QUOTED)}” ({side.place})" for side in sides[:5]) + more
