"""Sentences cut from one pattern for different things: "Basic has 3 seats", "Pro has 25 seats"."""

from collections.abc import Collection, Sequence
from difflib import SequenceMatcher

from memdesk.core.conflicts.claims import Claim
from memdesk.core.conflicts.vocabulary import SCHEDULE, Token

_ALIKE = 0.6
_MOST_TOKENS = 60


def are_parallel(a: Claim, b: Claim, disputed: Collection[str]) -> bool:
    """Whether they run word for word but for the `disputed` texts and something else that each has alone.

    One that is reworded differs all over, and one that is corrected differs only in its value.
    """
    ours, theirs = a.tokens[:_MOST_TOKENS], b.tokens[:_MOST_TOKENS]
    matcher = SequenceMatcher(None, _shape(ours, disputed), _shape(theirs, disputed), autojunk=False)
    return matcher.ratio() >= _ALIKE and any(
        _has_own(ours[i:j], b, disputed) and _has_own(theirs[k:m], a, disputed)
        for tag, i, j, k, m in matcher.get_opcodes()
        if tag == "replace"
    )


def _shape(tokens: Sequence[Token], disputed: Collection[str]) -> list[str]:
    return ["" if token.text in disputed else token.text.lower() for token in tokens]


def _has_own(tokens: Sequence[Token], other: Claim, disputed: Collection[str]) -> bool:
    texts = {token.text for token in other.tokens}
    return any(
        token.text not in disputed
        and not any(value.kind == SCHEDULE for value in token.values)
        and (token.term not in other.around if token.term else token.values and token.text not in texts)
        for token in tokens
    )
