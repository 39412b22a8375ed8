"""A sentence as tokens: words, set phrases, numbers, punctuation and pieces of code."""

import re
import unicodedata
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from memdesk.core.conflicts.vocabulary import NAME, QUANTITY, TOOL, Token, Value, Vocabulary, as_key
from memdesk.core.text import CJK

_LONGEST_PHRASE = 3
_CHUNK = re.compile(
    rf"`[^`]{{1,200}}+`|\]\([^()\s]*+\)|\[\[[^\[\]]*+\]\]|[{CJK}]++"
    rf"|(?:[#@~/.]|--){{0,3}}+[^\W{CJK}]++(?:(?:[-./:@'’=&~]{{1,3}}+|,(?=\d\d\d\b))[^\W{CJK}]++)*+(?:/|\+\+|#)?"
    r"|[,;:()?—–→%$€£，；：（）？]|->|(?<= )--?(?= )"
)
_PUNCTUATION = {
    **dict.fromkeys((";", "—", "–", "-", "--", "→", "->"), "break"),
    **{",": "comma", ":": "colon", "(": "open", ")": "close", "?": "doubt"},
    **dict.fromkeys("%$€£", "sign"),
}
_SHAPES = re.compile(
    r"(?P<date>\d{4}-\d\d(?:-\d\d\S*)?|\d{1,4}/\d\d?/\d{1,4})"
    r"|(?P<reference>#\d+\S*|(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}|[A-Z]{1,10}-\d+)"
    r"|(?P<number>v?\d[\d,]*(?:[.:]\d+)*(?:\.x)?)(?P<suffix>[^\W\d_]{1,7})?"
)
_NAMES = re.compile(
    r"(?P<channel>#[a-z][\w-]*)"
    r"|(?P<person>@[\w-]+)"
    r"|(?P<address>[\w.-]+@[\w.-]+|\w+://\S+|(?:[\w-]+\.)+(?:com|org|net|io|dev|app|internal|local|co)(?:/\S*)?)"
    r"|(?P<region>[a-z]{2,6}-(?:north|south|east|west|central)[a-z]*-?\d)"
    r"|(?P<path>[~./]\S*[^\W\d]\S*|\S+/|\S*[^\W\d]\S*\.[a-z]{1,5})"
    r"|(?P<variable>[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)"
    r"|(?P<identifier>\S*[_=]\S*|--\S+|\w+(?:(?:\.|::)\w\w+)+)"
)
_PORT = re.compile(r"(?:\w+://)?(localhost|[\d.]{7,15})?:(\d{2,5})(?:/\S*)?")
_SETTING = re.compile(r"([\w.-]+) ?[=:] ?([\w.]+)")
_PART = re.compile(r"[A-Z][^\W\dA-Z_]+|[^\W\dA-Z_]{2,}|[A-Z]{2,}(?![a-z])")
_CONTRACTION = re.compile(r"(.+?)(n['’]t|['’](?:s|re|ve|ll|d|m))", re.I)
_PREFIXED = re.compile(r"(co|re|e|de|sub|un)-([a-z]+)", re.I)
_CJK = re.compile(f"[{CJK}]")


class Tokenizer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._words = vocabulary
        self._chunk = lru_cache(maxsize=50_000)(self._read_chunk)
        known = sorted(filter(_CJK.match, vocabulary.known), key=lambda word: (-len(word), word))
        self._known_cjk = re.compile(f"({'|'.join(map(re.escape, known))})")

    def tokens(self, sentence: str) -> list[Token]:
        tokens = list(chain.from_iterable(map(self._chunk, _CHUNK.findall(sentence))))
        starts = self._words.phrase_starts
        return self._with_phrases(tokens) if any(token.stem in starts for token in tokens) else tokens

    def _with_phrases(self, tokens: list[Token]) -> list[Token]:
        joined, at = [], 0
        while at < len(tokens):
            token, length = tokens[at], 1
            if token.stem in self._words.phrase_starts:
                for size in range(min(_LONGEST_PHRASE, len(tokens) - at), 1, -1):
                    if phrase := self._words.phrase(tokens[at : at + size]):
                        text = " ".join(part.text for part in tokens[at : at + size])
                        token, length = replace(phrase, text=text), size
                        break
            joined.append(token)
            at += length
        return joined

    def _read_chunk(self, chunk: str) -> tuple[Token, ...]:
        text = unicodedata.normalize("NFKC", chunk)
        if text in _PUNCTUATION:
            return (Token(text, role=_PUNCTUATION[text]),)
        if text.startswith(("](", "[[")):
            return ()
        if text.startswith("`"):
            return self._code(text.strip("` "))
        if _CJK.match(text):
            return self._characters(text)
        return self._plain(text.strip("_")[:200])

    def _plain(self, text: str) -> tuple[Token, ...]:
        if text.isalpha() or text.lower() in self._words.known:
            return (self._words.word(text),)
        if shaped := self._shaped(text):
            return shaped
        if text.endswith(".js") and text[:-3].istitle():
            return (replace(self._words.word(text[:-3]), text=text),)
        if name := _NAMES.fullmatch(text):
            return (self._name(text, str(name.lastgroup)),)
        if short := _CONTRACTION.fullmatch(text):
            if short[2].lower().startswith("n"):
                return (Token(text, "not", "negation"),)
            word = self._words.word(short[1])
            return (word, Token(short[2], role="possessive")) if word.term else (word,)
        if prefixed := _PREFIXED.fullmatch(text):
            return (replace(self._words.word("".join(prefixed.groups())), text=text),)
        pieces = re.split(r"[-/:&~.@'’]+", text)
        if len(pieces) > 1:
            return tuple(chain.from_iterable(map(self._plain, filter(None, pieces))))
        return (self._words.word(text),) if as_key(text) else ()

    def _shaped(self, text: str) -> tuple[Token, ...]:
        if port := _PORT.fullmatch(text):
            value = Token(port[2], role="value", term="port", values=(Value(QUANTITY, "port", port[2]),))
            return (self._words.word("localhost"), value) if port[1] == "localhost" else (value,)
        shape = _SHAPES.fullmatch(text)
        if not shape:
            return ()
        if not shape["number"]:
            return (Token(text, role=str(shape.lastgroup)),)
        number = Token(shape["number"], shape["number"], "number")
        return (number, self._words.word(shape["suffix"])) if shape["suffix"] else (number,)

    def _code(self, text: str) -> tuple[Token, ...]:
        if not as_key(text):
            return ()
        if (word := self._words.word(text, as_code=True)).values:
            return (word,)
        if shaped := self._shaped(text):
            return shaped
        if setting := _SETTING.fullmatch(text):
            return self._name(setting[1], "setting", valued=False), *self._code(setting[2])
        if " " not in text:
            name = None if text.startswith("@") else _NAMES.fullmatch(text)  # in code, an annotation
            return (
                self._name(text, str(name.lastgroup) if name else "path" if "/" in text else "identifier"),
            )
        program = self._words.word(text.split()[0], as_code=True)
        tools = (program,) if any(value.kind == TOOL for value in program.values) else ()
        return *tools, self._name(text, "command")

    def _name(self, text: str, family: str, valued: bool = True) -> Token:
        key = as_key(text) if family != "path" else as_key(text[-40:])
        words = (self._words.word(part) for part in _PART.findall(text)[:8])
        parts = tuple(dict.fromkeys(word.term for word in words if word.term))
        term = parts[0] if text.strip("/#@").isalpha() and len(parts) == 1 else key
        values = (Value(NAME, family, text.removeprefix("./").strip("/@").lower()),) if valued else ()
        return Token(text, role="code", term=term, parts=parts, values=values)

    def _characters(self, run: str) -> tuple[Token, ...]:
        """Overlapping pairs of characters stand in for words."""
        tokens = []
        for piece in filter(None, self._known_cjk.split(run)):
            if piece in self._words.known:
                tokens.append(self._words.word(piece))
            else:
                pairs = (piece[at : at + 2] for at in range(max(1, len(piece) - 1)))
                tokens += (Token(pair, pair, term=as_key(pair)) for pair in pairs if as_key(pair))
        return tuple(tokens)
