"""The hits of a search, and how doubt lowers them."""

from collections.abc import Sequence
from typing import NamedTuple

from memdesk.core.memory import Memory
from memdesk.core.search import Match
from memdesk.core.timeline.model import Version

_AS_GOOD = 0.85
"""A hit with this share of the best score answers about as well."""
_WORTH_SHOWING = 0.4


class Hit(NamedTuple):
    """`doubts` are codes. `refuted` tells that a warning is about the matching passage itself."""

    found: Memory | Version
    match: Match
    score: float = 1
    doubts: tuple[str, ...] = ()
    refuted: bool = False


def relevant(hits: Sequence[Hit]) -> list[Hit]:
    """Best first, without those that share no more than a common word with the question."""
    best = max((hit.score for hit in hits), default=0)
    return sorted((hit for hit in hits if hit.score >= _WORTH_SHOWING * best), key=lambda hit: -hit.score)


def sound_first(hits: Sequence[Hit]) -> list[Hit]:
    """A doubt elsewhere in a long note must not bury it under hits that hardly answer."""
    best = max((hit.score for hit in hits), default=0)
    return sorted(hits, key=lambda hit: (hit.refuted, hit.score < _AS_GOOD * best, bool(hit.doubts)))
