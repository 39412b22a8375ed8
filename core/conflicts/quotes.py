"""Sentences with their differing words marked."""

import re
from collections.abc import Iterable

from memdesk.core.conflicts.model import Quote, Span
from memdesk.core.patterns import compile_late
from memdesk.core.text import CJK

_WORD = compile_late(rf"[{CJK}]|[^\W{CJK}]+")


def marked(sentence: str, phrases: Iterable[str]) -> Quote:
    """Marks the first place of each phrase, however it is spaced or hyphenated."""
    spans: list[Span] = []
    for phrase in filter(str.split, phrases):
        words = r"[\s`*-]{0,4}".join(map(re.escape, phrase.split()))
        found = re.search(rf"(?<![A-Za-z0-9]){words}(?![A-Za-z0-9])", sentence) or re.search(words, sentence)
        if found and all(found.end() <= start or end <= found.start() for start, end in spans):
            spans.append(found.span())
    return Quote(sentence, tuple(sorted(spans)))


def differing(a: str, b: str) -> tuple[Quote, Quote]:
    """Marks the words that the other sentence lacks. A diff would also mark those that only moved."""
    return _beyond(a, b), _beyond(b, a)


def _beyond(sentence: str, other: str) -> Quote:
    common = set(_WORD.findall(other.casefold()))
    spans: list[Span] = []
    for word in _WORD.finditer(sentence):
        if word[0].casefold() not in common:
            adjoins = spans and not sentence[spans[-1][1] : word.start()].strip()
            spans.append((spans.pop()[0] if adjoins else word.start(), word.end()))
    return Quote(sentence, tuple(spans))
