"""How small a start should become, and which moves get it there."""

from collections.abc import Callable, Iterable, Sequence

from memdesk.core.agents.context import HEADROOM
from memdesk.core.slimming.model import Offer, Rank, Start, Way

_UNDER_HALF = 0.47


def goal(start: Start, budget: int) -> int:
    """A start that is over the budget is halved, so that it does not soon come back."""
    if start.chars > budget:
        return min(budget, int(start.chars * _UNDER_HALF))
    return start.chars - max(map(start.context.room_for, start.context.parts), default=0)


def choose(
    start: Start, offers: Sequence[Offer], chars: int, goal: int, exact: bool, real: Callable[[str], str]
) -> list[Offer]:
    """The start has `chars` by now. What is headed as mandatory moves only for half, or an `exact` goal."""
    willing = [offer for offer in offers if exact or offer.rank is not Rank.MANDATORY]
    chosen: list[Offer] = []
    for part in (part for part in start.context.at_start if part.cut and part.limit):
        own = (offer for offer in willing if offer.piece.path == real(part.path))
        chosen += _enough(own, part.cut + int((part.chars - part.cut) * HEADROOM) - (start.chars - chars))
    chosen += _enough(_others(willing, chosen), chars - saved(chosen) - goal)
    least = max(goal, int(start.chars * _UNDER_HALF))
    if chars - saved(chosen) <= least:
        return chosen
    return _enough([*chosen, *_others(offers, chosen)], chars - least)


def saved(offers: Iterable[Offer]) -> int:
    return sum(offer.saves for offer in offers)


def _others(offers: Iterable[Offer], chosen: Iterable[Offer]) -> list[Offer]:
    taken = set(chosen)
    return [offer for offer in offers if offer not in taken]


def _enough(offers: Iterable[Offer], excess: int) -> list[Offer]:
    """The first that together save so much, less any on demand that a larger one makes needless."""
    chosen: list[Offer] = []
    for offer in offers:
        if excess > 0:
            chosen.append(offer)
            excess -= offer.saves
    for offer in chosen[::-1]:
        if offer.way not in (Way.DROP, Way.SCOPE) and offer.saves <= -excess:
            chosen.remove(offer)
            excess += offer.saves
    return chosen
