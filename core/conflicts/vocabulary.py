"""What single words and set phrases mean, from words.toml, choices.toml and the user's own choices."""

import re
import threading
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import Stemmer

from memdesk.core.patterns import compile_late

Choices = tuple[tuple[str, ...], ...]
_NOT_KEY = compile_late(r"[\W_]+")
_stemmers = threading.local()


class Token(NamedTuple):
    """A word, phrase, number or mark. A `term` bears on the subject, a `role` on the grammar.

    A `product` can have a version, and is an option of each of its `families`.
    """

    text: str = ""
    role: str = ""
    term: str = ""
    product: bool = False
    families: tuple[str, ...] = ()


def stem(word: str) -> str:
    language = "russian" if "а" <= word[:1] <= "я" else "english"
    if not hasattr(_stemmers, language):  # a stemmer must stay in its thread
        setattr(_stemmers, language, Stemmer.Stemmer(language, 0))
    return str(getattr(_stemmers, language).stemWord(word))


def as_key(text: str) -> str:
    """Letters and digits only, so that any index can hold it."""
    return _NOT_KEY.sub("", text.replace("+", "p").replace("#", "s")).lower()[:40]


class Vocabulary:
    def __init__(self, choices: Choices = ()) -> None:
        words, groups = _load("words.toml"), _load("choices.toml")
        self._entries: dict[str, Token] = {}
        self._capitalised: dict[str, Token] = {}
        self._synonyms = {
            stem(spelling): as_key(stem(line.split()[0]))
            for line in words["synonyms"].splitlines()
            for spelling in line.split()
        }
        self.scopes: dict[str, str] = {}
        for group, members in words["scopes"].items():
            for first, spelling in _spellings(members):
                self._entries[spelling], self.scopes[first] = Token(term=first), group
        for role, spellings in words["roles"].items():
            self._entries |= dict.fromkeys(spellings.split(), Token(role=role))
        self._add_products((), words["versioned"])
        for family, group in groups.items():
            self._add_products((family,), group["options"])
        for names in choices:
            options = " ".join("_".join(re.findall(r"[^\s_-]+", name.lower())) for name in names)
            self._add_products((f"choice among {', '.join(names)}",), options)
        self.about = {family: self._terms(f"{group['about']} {family}") for family, group in groups.items()}
        self.weak, self.measures = self._terms(words["weak"]), self._terms(words["measures"])
        headings = "|".join(words["muted_headings"].split()).replace("_", " ")
        self.muted_heading = re.compile(rf"^\W*(?:{headings})\b", re.I)
        self.numbers: dict[str, int] = words["numbers"]
        self.units: dict[str, tuple[str, float]] = {
            spelling: (family, size)
            for family, sizes in words["units"].items()
            for spellings, size in sizes.items()
            for spelling in spellings.split()
        }
        self.known = frozenset((*self._entries, *self.units))
        phrases = (spelling for spelling in (*self._entries, *self._synonyms) if "_" in spelling)
        self.phrase_starts = frozenset(stem(phrase.partition("_")[0]) for phrase in phrases)

    def word(self, text: str, as_code: bool = False) -> Token:
        low = text.lower().replace("-", "_")
        token = self._capitalised.get(low) if as_code or not text.islower() else None
        token = token or self._entries.get(low)
        return token._replace(text=text) if token else Token(text, term=self._term(low))

    def phrase(self, parts: list[str]) -> Token | None:
        """Synonyms match in any inflection, and names in the plural."""
        text, low = " ".join(parts), "_".join(parts).lower()
        if token := self._entries.get(low) or self._entries.get(low.removesuffix("s")):
            return token._replace(text=text)
        term = self._synonyms.get(stem("_".join((stem(parts[0].lower()), *parts[1:])).lower()))
        return Token(text, term=term) if term else None

    def _term(self, word: str) -> str:
        root = stem(word)
        return self._synonyms.get(root) or as_key(root)

    def _terms(self, words: str) -> frozenset[str]:
        return frozenset(map(self._term, words.lower().split()))

    def _add_products(self, families: tuple[str, ...], options: str) -> None:
        for first, spelling in _spellings(options):
            table, low = self._entries if spelling.islower() else self._capitalised, spelling.lower()
            earlier = table.get(low, Token()).families
            table[low] = Token(term=as_key(first), product=True, families=(*earlier, *families))


@lru_cache(maxsize=4)
def vocabulary(choices: Choices = ()) -> Vocabulary:
    return Vocabulary(choices)


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((files("memdesk.core.conflicts") / name).read_text(encoding="utf-8"))


def _spellings(options: str) -> Iterator[tuple[str, str]]:
    for option in options.split():
        spellings = option.split("|")
        yield from ((spellings[0], spelling) for spelling in spellings)
