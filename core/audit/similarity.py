"""Which texts are about the same things, by the rare words that they share."""

from collections import Counter
from collections.abc import Sequence
from math import log, sqrt

from memdesk.core.patterns import compile_late
from memdesk.core.text import CJK

# Chinese and Japanese have no spaces, so each two neighbouring characters count as a word.
_WORD = compile_late(rf"(?=([{CJK}]{{2}}))|([^\W_{CJK}]{{2,}})")
_COMMON = 200
_NEAREST = 24


def _words(text: str) -> list[str]:
    return list(dict.fromkeys(pair or word for pair, word in _WORD.findall(text.casefold())))


class SimilarTexts:
    """The cosine of idf weights. Texts are named by their position."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._holders: dict[str, list[int]] = {}
        words = [_words(text) for text in texts]
        for number, held in enumerate(words):
            for word in held:
                self._holders.setdefault(word, []).append(number)
        self._weights = {word: log(1 + len(texts) / len(held)) ** 2 for word, held in self._holders.items()}
        self._lengths = [self._length(held) for held in words]

    def nearest(self, text: str) -> dict[int, float]:
        words = [word for word in _words(text) if word in self._holders]
        shared: dict[int, float] = {}
        for word in words:
            if len(holders := self._holders[word]) <= _COMMON:
                weight = self._weights[word]
                for number in holders:
                    shared[number] = shared.get(number, 0) + weight
        length = self._length(words)
        scores = Counter({number: score / self._lengths[number] / length for number, score in shared.items()})
        return dict(scores.most_common(_NEAREST))

    def _length(self, words: Sequence[str]) -> float:
        return sqrt(sum(self._weights[word] for word in words))
