"""A sentence as tokens: words, set phrases, numbers and punctuation."""

import re
import unicodedata
from itertools import chain, compress
from operator import attrgetter

from memdesk.core.conflicts.memo import Memo
from memdesk.core.conflicts.vocabulary import Token, Vocabulary, as_key, stem
from memdesk.core.patterns import compile_late
from memdesk.core.text import CJK

_LONGEST_PHRASE = 3
_CHUNK = compile_late(
    rf"`[^`]{{1,200}}+`|(?:!\[[^\[\]]*+)?\]\([^()\s]*+\)|[{CJK}]++|->|[<>]=|(?<= )--?(?= )"
    rf"|[#@./]{{0,2}}+[^\W{CJK}]++(?:(?:[-./:@'’]{{1,3}}+|,(?=\d\d\d\b))[^\W{CJK}]++)*+\+{{0,2}}"
    r"|[,;:=()?—–→%~≈<>≤≥^❌🚫，；：（）？]"
)
_MARKS = {
    **dict.fromkeys((";", "—", "–", "-", "--", "(", ")"), "break"),
    **dict.fromkeys((">", ">=", "≥"), "min"),
    **dict.fromkeys(("<", "<=", "≤"), "max"),
    **{",": "comma", ":": "light", "=": "light", "?": "aside", "→": "arrow", "->": "arrow", "%": "filler"},
    **{"~": "about", "≈": "about", "^": "filler", "❌": "negation", "🚫": "negation"},
}
_NUMBER = compile_late(r"(v?[0-9][0-9,]{0,14}(?:[.:][0-9]{1,9}){0,3}(?:\.x)?\+?)(?:-?([a-zA-Z]{1,7}))?")
_LOCAL_PORT = compile_late(r"(?:\w+://)?(?:localhost|127\.0\.0\.1):([0-9]{2,5})/?")
_CONTRACTION = compile_late(r"(.+?)(n['’]t|['’](?:s|re|ve|ll|d|m))", re.I)
_TEXT = attrgetter("text")
_CJK = compile_late(f"[{CJK}]")


class Tokenizer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._words = vocabulary
        self._chunk = Memo(self._read_chunk, 50_000).__getitem__
        starts = vocabulary.phrase_starts
        self._opens_phrase = Memo(
            lambda text: text == "A" or stem(text.lower()) in starts, 50_000
        ).__getitem__
        known = sorted(filter(_CJK.match, vocabulary.known), key=lambda word: (-len(word), word))
        self._known_cjk = re.compile(f"({'|'.join(map(re.escape, known))})")

    def tokens(self, sentence: str) -> list[Token]:
        tokens = list(chain.from_iterable(map(self._chunk, _CHUNK.findall(sentence))))
        opens = list(map(self._opens_phrase, map(_TEXT, tokens)))
        for at in reversed(list(compress(range(len(tokens)), opens))):
            if tokens[at].text == "A" and at and tokens[at - 1].term:  # as in "Account A"
                tokens[at] = Token("A", term="a")
            for end in range(min(at + _LONGEST_PHRASE, len(tokens)), at + 1, -1):
                if phrase := self._words.phrase([part.text for part in tokens[at:end]]):
                    tokens[at:end] = [phrase]
                    break
        return tokens

    def _read_chunk(self, text: str, as_code: bool = False) -> tuple[Token, ...]:
        if text.isascii() and text.isalpha() and text.lower() not in self._words.numbers:  # most are
            return (self._words.word(text, as_code),)
        text = unicodedata.normalize("NFKC", text)
        if text in _MARKS:
            return (Token(text, _MARKS[text]),)
        if text.startswith(("](", "![")):  # a link's target, or an image
            return ()
        if text.startswith("`"):
            inner = (self._read_chunk(chunk, True) for chunk in _CHUNK.findall(text.strip("`")))
            return tuple(token for token in chain.from_iterable(inner) if token.role != "break")
        if _CJK.match(text):
            return self._characters(text)
        if port := _LOCAL_PORT.fullmatch(text):
            return self._words.word("port"), Token(port[1], "number", port[1])
        if (number := _NUMBER.fullmatch(text)) and (number[2] or "s").lower() in self._words.units:
            unit = (self._words.word(number[2]),) if number[2] else ()
            return Token(number[1], "number", as_key(number[1])), *unit
        if text.lower() in self._words.numbers:
            return (Token(text, "number", str(self._words.numbers[text.lower()])),)
        if short := _CONTRACTION.fullmatch(text):
            return (Token(text, "negation"),) if short[2][0] in "nN" else (self._words.word(short[1]),)
        return (self._words.word(text, as_code),)

    def _characters(self, run: str) -> tuple[Token, ...]:
        """Overlapping pairs of characters stand in for words."""
        tokens = []
        for piece in filter(None, self._known_cjk.split(run)):
            if piece in self._words.known:
                tokens.append(self._words.word(piece))
            else:
                pairs = (piece[at : at + 2] for at in range(max(1, len(piece) - 1)))
                tokens += (Token(pair, term=as_key(pair)) for pair in pairs)
        return tuple(tokens)
