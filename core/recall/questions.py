"""Searching with a question in plain words: the words that matter, and the passage that holds most."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import log
from typing import NamedTuple

from Stemmer import Stemmer

from memdesk.core.markdown.passages import Passage
from memdesk.core.markdown.prose import Form
from memdesk.core.patterns import compile_late
from memdesk.core.search import MAX_TERMS, folded
from memdesk.core.text import CJK

_ASKING = {"how", "what", "when", "where", "which", "who", "whom", "whose", "why"}
_SMALL_WORDS = """
    a about after all also am an and any are aren as at be been before being but by can could d did didn do
    does doesn don each ever for from get gets got had has have here i if in into is isn it its just ll m may
    me might must my need no not now of on one only or our please re s shall should so some still t tell than
    that the their them then there these they this those to us ve was wasn we were while will with won would
    you your
"""
_FILLER = {*_ASKING, *_SMALL_WORDS.split()}
_CAMEL = compile_late(r"\b[A-Za-z][a-z\d]+(?:[A-Z][A-Za-z\d]*)+")
_HUMP = compile_late(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_CJK = compile_late(f"[{CJK}]")
# A word counts in full in the passage itself, and for this much in its paragraph, a heading or the title.
_NEARBY, _ABOVE = 0.6, 0.5
_PHRASE = 0.15
"""Added for two words that stand together, as they do in the question."""


class Term(NamedTuple):
    """`stem` stands for every form of a word. `expression` finds them in the full-text index."""

    stem: str
    expression: str


def is_question(query: str) -> bool:
    """Quotes ask for exact words, so a query with them is none."""
    words = folded(query).split()
    asks = query.rstrip().endswith(("?", "？")) or (len(words) > 2 and words[0] in _ASKING)
    return asks and len(words) > 1 and '"' not in query


def terms_of(query: str) -> list[Term]:
    words = [word for word in _words(query) if word not in _FILLER]
    return list({_stem(word): Term(_stem(word), _expression(word)) for word in words}.values())[:MAX_TERMS]


def rarity(holders: int, total: int) -> float:
    """BM25's weight for a word that so many of all the texts hold."""
    return log(1 + (total - holders + 0.5) / (holders + 0.5))


def stems(text: str) -> list[str]:
    """A name in camel case counts whole and by its parts."""
    parts = (_HUMP.sub(" ", name) for name in _CAMEL.findall(text))
    return [_stem(word) for word in _words(" ".join((text, *parts))) if word not in _FILLER]


def best_passage(
    found: Sequence[Passage], title: str, weights: Mapping[str, float]
) -> tuple[float, Passage | None]:
    """With the share of the question's weight that it holds. `weights` are by stem, in the order asked."""
    own = [stems(passage.text) for passage in found]
    described = (passage.text for passage in found if passage.form is Form.DESCRIPTION)
    in_title, phrases = set(stems(" ".join((title, *described)))), set(pairwise(weights))
    best: tuple[float, Passage | None] = 0.0, None
    for number, (passage, words) in enumerate(zip(found, own, strict=True)):
        if not (held := weights.keys() & words):
            continue
        nearby = {stem for other in _neighbours(found, number) for stem in own[other]}
        above = in_title.union(stems(" ".join(passage.headings)))
        score = sum(
            weight * (1 if stem in held else _NEARBY if stem in nearby else _ABOVE * (stem in above))
            for stem, weight in weights.items()
        )
        score += _PHRASE * sum(weights[a] + weights[b] for a, b in phrases.intersection(pairwise(words)))
        score *= 0.8 if passage.form in (Form.HEADING, Form.DESCRIPTION) else 1  # they only point the way
        if score > best[0]:
            best = score, passage
    return best[0] / (sum(weights.values()) or 1), best[1]


def _neighbours(found: Sequence[Passage], number: int) -> Iterator[int]:
    """The sentence or item on either side, unless a blank line lies between."""
    if number and found[number - 1].span.end >= found[number].span.start:
        yield number - 1
    if number + 1 < len(found) and found[number].span.end >= found[number + 1].span.start:
        yield number + 1


def _words(text: str) -> Iterator[str]:
    """Chinese and Japanese have no spaces, so each two characters in a row stand for a word."""
    words = folded(text).split()
    if text.isascii():
        return iter(words)
    return (
        f"{word} {after}" if _CJK.match(word) else word
        for word, after in pairwise([*words, ""])
        if not _CJK.match(word) or _CJK.match(after)
    )


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return str(Stemmer("english", 0).stemWord(word))  # one stemmer cannot serve two threads


def _expression(word: str) -> str:
    """The stem of "libraries" is "librari", which does not start "library"."""
    start = _stem(word).removesuffix("i")
    while not word.startswith(start):
        start = start[:-1]
    return f'"{start}"*' if len(start) > 2 and " " not in word else f'"{word}"'
