"""When two sentences clash: other values for one subject, or one denies what the other says."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import log2
from typing import NamedTuple

from memdesk.core.conflicts.claims import Claim
from memdesk.core.conflicts.subjects import Overlap, Side, agreement, overlap, share_enough
from memdesk.core.conflicts.vocabulary import (
    NAME,
    QUANTITY,
    SCHEDULE,
    SETTING,
    STATUS,
    TOOL,
    TRAIT,
    Value,
    Vocabulary,
)
from memdesk.core.text import clip

# How alike the subjects must be. The more often a kind of value differs by chance, the higher.
_BARS = {TOOL: 0.45, QUANTITY: 0.45, SCHEDULE: 0.45, STATUS: 0.5, SETTING: 0.55, TRAIT: 0.55, NAME: 0.55}
_FAMILY_BARS = {
    "number": 0.5,
    "person": 0.5,
    "channel": 0.45,
    "identifier": 0.7,
    "command": 0.65,
    "name": 0.7,
}
_DENIAL_BAR = 0.55
_DENIAL_COVER = 0.6
_LEAST_SHARED = 0.95
_PER_DOUBLING = 0.02
_FREE_DOUBLINGS = 4
_ONE_RECORD = 0.8
_MOST_CLAUSES = 8


class Clash(NamedTuple):
    """`a` and `b` are the words that differ."""

    score: float
    reason: str
    a: tuple[str, ...]
    b: tuple[str, ...]


def clash(a: Claim, b: Claim, words: Vocabulary) -> Clash | None:
    """The strongest clash between two sentences."""
    if a.record and b.record:
        return None
    # Long memories have many sentences that can look alike by chance, so they must look more alike.
    chance = _PER_DOUBLING * max(0, log2(a.statement.among * b.statement.among) - _FREE_DOUBLINGS)
    found = [
        found._replace(score=round(min(0.99, 0.5 + (found.score - chance) * 0.9), 3))
        for side_a, side_b in product(_sides(a), _sides(b))
        for found in _clashes(side_a, side_b, words)
        if found.score >= chance
    ]
    return max(found, default=None)


def _sides(claim: Claim) -> list[Side]:
    return [Side(claim, clause) for clause in claim.clauses[:_MOST_CLAUSES] if not clause.aside]


def _clashes(a: Side, b: Side, words: Vocabulary) -> Iterator[Clash]:
    """Their scores are margins over the bar, so those below 0 are no clash."""
    close = share_enough(a, b)
    for family, kind in {value.family: value.kind for value in a.clause.values}.items():
        if (close or kind == TOOL) and (found := _other_value(a, b, family, words)):
            yield found
    if close and (found := _denial(a, b)):
        yield found
    if close and (found := _denial(b, a)):
        yield found._replace(a=found.b, b=found.a)


def _other_value(a: Side, b: Side, family: str, words: Vocabulary) -> Clash | None:
    ours, theirs = ([value for value in side.clause.values if value.family == family] for side in (a, b))
    if not theirs or not any(_comparable(x, y, a, b) for x, y in product(ours, theirs)):
        return None
    if _also_given(ours, b.claim) or _also_given(theirs, a.claim):
        return None
    kind = ours[0].kind
    ignored = {term for side in (a, b) for value in _all(side, family) for term in value.terms}
    common = overlap(a, b, ignored)
    if kind == TOOL:
        ignored |= words.about.get(family, frozenset())
        likeness = _tool_likeness(overlap(a, b, ignored), common)
    else:
        likeness = common.cosine if common.shared >= _LEAST_SHARED else 0
    if _gives_up(a, theirs) or _gives_up(b, ours):
        likeness = likeness and likeness + 0.2
    if (a.claim.record or b.claim.record) and kind != STATUS:
        likeness *= _ONE_RECORD
    margin = likeness * agreement(a, b, ignored, family) - _FAMILY_BARS.get(family, _BARS[kind])
    texts_a, texts_b = (tuple(dict.fromkeys(value.text for value in values)) for values in (ours, theirs))
    shown = " against ".join(sorted(clip(", ".join(texts), 60) for texts in (texts_a, texts_b)))
    return Clash(margin, f"different {'status' if kind == STATUS else family}: {shown}", texts_a, texts_b)


def _all(side: Side, family: str) -> list[Value]:
    return [value for value in (*side.clause.values, *side.clause.rejected) if value.family == family]


def _tool_likeness(rest: Overlap, with_topic: Overlap) -> float:
    """Rival tools imply their topic. A claim with no other subject holds for the whole project."""
    if rest.shared < 0.5 and min(rest.only_a, rest.only_b) >= 1:
        return with_topic.cosine
    return rest._replace(shared=rest.shared + 1 + min(1, with_topic.shared - rest.shared)).cosine


def _comparable(x: Value, y: Value, a: Side, b: Side) -> bool:
    """ "3 retries" is no rival of "5 workers", nor Python 3.12 of Node 20."""
    if x.unit == y.unit:
        return True
    if x.family == "date":
        return False
    return (
        (not x.unit or x.unit in b.claim.around)
        and (not y.unit or y.unit in a.claim.around)
        or (x.family == "number" and not (x.unit and y.unit))
    )


def _also_given(values: Sequence[Value], other: Claim) -> bool:
    given = (value for clause in other.clauses if not clause.aside for value in clause.values)
    return any(x.family == y.family and same_value(x, y) for x, y in product(values, given))


def same_value(x: Value, y: Value) -> bool:
    """A version or a path agrees with a more exact one."""
    short, long = sorted((x.key, y.key), key=len)
    if x.family == "version":
        return f"{long}.".startswith(f"{short}.")
    if x.family in ("path", "address", "command"):
        return long.startswith(short) or long.endswith(short)
    return short == long


def _gives_up(side: Side, values: Sequence[Value]) -> bool:
    rejected = (value for clause in side.claim.clauses for value in clause.rejected)
    return any((x.family, x.key) == (y.family, y.key) for x, y in product(rejected, values))


def _denial(no: Side, yes: Side) -> Clash | None:
    denied = no.clause.denied
    if not denied or yes.clause.negation or no.clause.hedged or yes.clause.hedged:
        return None
    if no.claim.record or denied[0] not in yes.clause.terms or _also_denies(yes.claim, denied[0]):
        return None
    phrase = {term: no.clause.terms[term] for term in denied}
    if sum(w for term, w in phrase.items() if term in yes.claim.around) < _DENIAL_COVER * sum(
        phrase.values()
    ):
        return None
    # A narrow ban leaves a wider claim standing, so most of the ban must be in the claim.
    common = overlap(no, yes, ())
    if common.shared < _LEAST_SHARED or common.shared < _DENIAL_COVER * (common.shared + common.only_a):
        return None
    likeness = common.cosine * agreement(no, yes, ()) * (_ONE_RECORD if yes.claim.record else 1)
    said = tuple(token.text for token in yes.claim.tokens if token.term == denied[0])[:1]
    reason = f"one denies what the other says: “{no.clause.negation.lower()}”"
    return Clash(likeness - _DENIAL_BAR, reason, (no.clause.negation,), said)


def _also_denies(claim: Claim, term: str) -> bool:
    return any(
        term in clause.denied or any(term == value.terms[0] for value in clause.rejected)
        for clause in claim.clauses
    )
