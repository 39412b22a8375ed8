"""Holds back runs of pairs that are cut from one pattern."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from memdesk.core.conflicts.model import Kind, Verdict
from memdesk.core.conflicts.outlines import is_outlined
from memdesk.core.memory import Memory

MOST_RIVALS = 8
_MOST_COPIED = 4
_MOST_RIVAL_COUNTS, _COUNTS = 5, ("different number", "different duration")
Found = tuple[Memory, Memory, Verdict]


def in_series(found: Sequence[Found]) -> list[bool]:
    """Sentences that each pair up with many of the others are rows of one table, and not rivals.

    One that contradicts many stays, since each of those has only the one rival, unless it is a count
    or a duration: those recur in a formula that each note fills in.
    Many points that one document repeats from another are one matter, and a series too.
    """
    sides = [
        ((a.id, finding.kind, finding.a.text), (b.id, finding.kind, finding.b.text))
        for a, b, finding in found
    ]
    rivals = Counter(chain.from_iterable(sides))
    files = [_copied_between(*pair) for pair in found]
    copied = Counter(filter(None, files))
    return [
        min(rivals[a], rivals[b]) > MOST_RIVALS
        or (max(rivals[a], rivals[b]) > _MOST_RIVAL_COUNTS and verdict.reason.startswith(_COUNTS))
        or copied[between] > _MOST_COPIED
        for (a, b), between, (*_, verdict) in zip(sides, files, found, strict=True)
    ]


def _copied_between(a: Memory, b: Memory, verdict: Verdict) -> frozenset[str]:
    copied = verdict.kind is Kind.DUPLICATE and a.path != b.path and (is_outlined(a) or is_outlined(b))
    return frozenset((a.path, b.path) if copied else ())
