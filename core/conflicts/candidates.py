"""Which indexed texts are worth comparing with a given one.

A text that shares `needed` of n keys must share one of any n - needed + 1, so only the rarest keys
are looked at. The budgets keep the work per text bounded however large the store is.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

CROWD = 400
"""A key that more texts hold than this tells none of them apart."""
MOST_CANDIDATES = 60
_ENOUGH_KEYS, _ENOUGH_FOR_WHOLE = 4, 3
_BUDGET, _WHOLE_BUDGET = 2000, 300
_SEARCH_COST = 16
"""Finding one text in a sorted list takes about as long as reading this many."""

Holders = Callable[[str], Sequence[int]]
"""The texts that hold a key, in order."""


class Probe(NamedTuple):
    """Asks for the texts that hold at least `needed` of the keys."""

    keys: tuple[str, ...]
    needed: int
    whole: bool = False
    """For a duplicate, which shares most keys, so that fewer need to be read."""


def candidates(probe: Probe, holders: Holders, all_holders: Holders, own: range) -> list[int]:
    """Those with most keys in common first.

    `holders` may stop after CROWD + 1. `own` are the texts of the asking memory.
    """
    lists = sorted(map(holders, probe.keys), key=len)
    read: list[Sequence[int]] = []
    spent, unread, budget = 0, len(lists), _WHOLE_BUDGET if probe.whole else _BUDGET
    for held in lists:
        if len(held) > CROWD or (spent > budget and len(read) >= _ENOUGH_KEYS):
            break
        unread -= 1
        if len(held) > 1 or (held and held[0] not in own):
            read.append(held)
            spent += len(held)
    # Past the budget the exact bound says nothing, but a real match also shares rare keys.
    needed = max(probe.needed - unread, min(probe.needed, 1 + len(read) // _ENOUGH_KEYS))
    if probe.whole and len(read) > 1 and spent > MOST_CANDIDATES:  # too many share one key to try them all
        needed = max(needed, 2)
    best = _held_most(read, needed, own)
    if unread >= probe.needed and len(read) < (_ENOUGH_FOR_WHOLE if probe.whole else _ENOUGH_KEYS):
        best += _with_every_common_key(probe, holders, all_holders, own)
    return list(dict.fromkeys(best))


def _held_most(lists: list[Sequence[int]], needed: int, own: range) -> list[int]:
    hits = Counter(chain.from_iterable(lists))
    repeats = sum(map(len, lists)) - len(hits) - (hits.pop(own.start, 1) - 1 if own else 0)
    if repeats < needed - 1:  # mostly so, which spares the search
        return []
    found = sorted([text for text, count in hits.items() if count >= needed and text not in own])
    return sorted(found, key=hits.__getitem__, reverse=True)[:MOST_CANDIDATES]


def _with_every_common_key(probe: Probe, holders: Holders, all_holders: Holders, own: range) -> list[int]:
    """For a text of common words only. If many hold them all, they are a series or boilerplate."""
    # The later a list is cut off, the rarer its key. A few rare ones mostly rule all out, and quickly.
    common = sorted(
        (key for key in probe.keys if len(holders(key)) > CROWD), key=lambda key: -holders(key)[-1]
    )
    if not common or len(set(holders(common[0])).intersection(*map(holders, common[1:]))) > MOST_CANDIDATES:
        return []
    left = set(all_holders(common[0]))
    for held in map(all_holders, common[1:]):
        if len(held) < _SEARCH_COST * len(left):
            left.intersection_update(held)
        else:
            left = {text for text in left if held[bisect(held, text) - 1] == text}
        if all(text in own for text in left):
            break
    return sorted(text for text in left if text not in own) if len(left) <= MOST_CANDIDATES else []


def nearest(keys: Sequence[str], holders: Holders, own: range) -> list[tuple[int, float]]:
    """Texts by the rarity of the keys that they share, for finding memories on one subject."""
    scores: dict[int, float] = {}
    for held in map(holders, keys):
        for text in held if len(held) <= CROWD else ():
            if text not in own:
                scores[text] = scores.get(text, 0) + 1 / len(held)
    return sorted(scores.items(), key=lambda item: (-item[1], item[0]))[:MOST_CANDIDATES]
