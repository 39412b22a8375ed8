"""What a dead link may have meant."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import count

from memdesk.core.formats.mentions import link_name, typed_names
from memdesk.core.memory import stem

# A misspelling is compared with every name, so a folder gets only so many comparisons.
_MAX_COMPARISONS = 20_000_000


def guesser(names: Iterable[str]) -> Callable[[str], str]:
    """Gives the name that differs only in spelling or in a prefix such as `feedback_`, or nothing."""
    guesses = count(1)

    @cache
    def known() -> dict[str, str]:
        plain = {_plain(name): name for name in names}
        return {words.partition(" ")[2]: name for words, name in plain.items() if " " in words} | plain

    @cache
    def guess(dead: str) -> str:
        from rapidfuzz import fuzz, process

        words = _plain(dead)
        if words in known() or next(guesses) * len(known()) > _MAX_COMPARISONS:
            return known().get(words, "")
        near = process.extractOne(words, list(known()), scorer=fuzz.ratio, score_cutoff=90)
        return known()[near[0]] if near else ""

    return guess


def differs_only_in_form(dead: str, name: str) -> bool:
    """In letter case, `-` for `_`, or a type prefix: then no judgement is needed."""
    return link_name(stem(dead)) in typed_names(stem(name))


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", stem(name[:200]).casefold()))
