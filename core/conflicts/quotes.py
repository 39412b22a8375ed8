"""Sentences with their differing words marked."""

import re
from collections.abc import Iterable

from memdesk.core.conflicts.model import Quote, Span
from memdesk.core.diff import changed_words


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
    if b < a:  # a diff is not symmetric, and a pair must look the same from either side
        return differing(b, a)[::-1]
    marks_a, marks_b = changed_words(a, b)
    return Quote(a, tuple(marks_a)), Quote(b, tuple(marks_b))
