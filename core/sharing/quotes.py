"""Knows a forgotten memory's sentences by short hashes, so that a merge cannot bring them back unseen."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from memdesk.core.markdown.prose import sentence_spans
from memdesk.core.patterns import compile_late
from memdesk.core.text import digest
from memdesk.core.timeline.model import Source, Version

# The number of words, a hash of the first word to find it quickly, and a hash of them all.
_QUOTE = compile_late(r"quote:(\d{1,2}):([0-9a-f]{2}):[0-9a-f]{8}")
_MOST_WORDS, _SHORTEST_SENTENCE, _SHORTEST_TEXT = 12, 20, 12


class Quotes:
    """`hashes` are what `quote_hashes` and `exemptions` made. Any others are passed over."""

    def __init__(self, hashes: Iterable[str] = ()) -> None:
        self._hashes = set(hashes)
        self._lengths: dict[str, set[int]] = {}
        for found in filter(None, map(_QUOTE.fullmatch, self._hashes)):
            self._lengths.setdefault(found[2], set()).add(int(found[1]))

    def __bool__(self) -> bool:
        return bool(self._lengths)

    def in_item(self, item: Source | Version) -> set[str]:
        """The hashes of the sentences that it repeats, but for those that it is allowed to."""
        text = item.content if isinstance(item, Source) else f"{item.entry.title}\n{item.entry.summary}"
        words = _words(text) if self else []
        found = {
            _hash(words[start : start + length])
            for start, word in enumerate(words)
            for length in self._lengths.get(_first(word), ())
        }
        return {quote for quote in found & self._hashes if _exemption(quote, item) not in self._hashes}

    def exemptions(self, items: Iterable[Source | Version]) -> set[str]:
        """Hashes that let these sources and entries keep the sentences which they hold."""
        return {_exemption(quote, item) for item in items for quote in self.in_item(item)}


def quote_hashes(texts: Iterable[str]) -> set[str]:
    return {_hash(words[:_MOST_WORDS]) for text in texts for part in _parts(text) if (words := _words(part))}


def _parts(text: str) -> Iterator[str]:
    """Anything shorter could be anybody's words."""
    yield from [text] * (len(text) >= _SHORTEST_TEXT)
    for line in text.splitlines():
        sentences = (line[start:end].strip() for start, end in sentence_spans(line))
        yield from (each for each in sentences if len(" ".join(_words(each))) >= _SHORTEST_SENTENCE)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


@lru_cache(maxsize=50_000)
def _first(word: str) -> str:
    return digest(word, 2)


def _hash(words: list[str]) -> str:
    return f"quote:{len(words)}:{_first(words[0])}:{digest(' '.join(words), 8)}"


def _exemption(quote: str, item: Source | Version) -> str:
    name = f"source {item.id}" if isinstance(item, Source) else f"entry {item.entry.id}"
    return f"kept:{digest(f'{quote} {name}', 16)}"
