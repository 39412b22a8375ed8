"""What single words and set phrases mean, from words.toml, choices.toml and the user's own choices."""

import re
import threading
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import Stemmer

Choices = tuple[tuple[str, ...], ...]
TOOL, SETTING, TRAIT, STATUS = "tools", "settings", "traits", "statuses"
SCHEDULE, QUANTITY, NAME = "schedules", "quantities", "names"
_NOT_KEY = re.compile(r"[\W_]+")
_stemmers = threading.local()


class Value(NamedTuple):
    """Values of one `family` exclude each other. `terms` are those that only spell the value."""

    kind: str
    family: str
    key: str
    text: str = ""
    unit: str = ""
    terms: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Token:
    """A word, phrase, number or piece of code. One with a `term` bears on the subject; others have a `role`."""

    text: str = ""
    stem: str = ""
    role: str = ""
    term: str = ""
    parts: tuple[str, ...] = ()
    values: tuple[Value, ...] = ()
    scopes: tuple[tuple[str, str], ...] = ()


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
        words, self._groups = _load("words.toml"), _load("choices.toml")
        self._synonyms: dict[str, str] = {}
        self._entries: dict[str, Token] = {}
        self._capitalised: dict[str, tuple[str, tuple[Value, ...]]] = {}
        self.phrases: dict[tuple[str, ...], Token] = {}
        self.about: dict[str, frozenset[str]] = {}
        self._read_words(words)
        self._read_choices(choices)
        self.weak, self.verbs, self.series, self.duties, self.deadlines = (
            frozenset(map(self.term, words["classes"][name].split()))
            for name in ("weak", "verbs", "series", "duties", "deadlines")
        )
        self.numbers: dict[str, int] = words["numbers"]
        self.units: dict[str, tuple[str, float]] = {
            spelling: (family, size)
            for family, sizes in words["units"].items()
            for spellings, size in sizes.items()
            for spelling in spellings.split()
        }
        self.phrase_starts = frozenset(phrase[0] for phrase in self.phrases)
        self.known = frozenset((*self._entries, *self._capitalised, *self.units))

    def term(self, word: str) -> str:
        if "_" in word:
            phrase = self.phrases.get(_stems(word))
            return phrase.term if phrase and phrase.term else as_key(word)
        root = stem(word)
        return self._synonyms.get(root) or as_key(root)

    def word(self, text: str, as_code: bool = False) -> Token:
        low = text.lower()
        token = self._entries.get(low) or Token(term=self.term(low))
        spelling, values = self._capitalised.get(low, ("", ()))
        if values and (as_code or text == spelling or text.isupper()):
            token = Token(term=values[0].key, values=(*token.values, *values), scopes=token.scopes)
        return Token(text, stem(low), token.role, token.term, (), token.values, token.scopes)

    def _read_words(self, words: dict[str, Any]) -> None:
        for line in words["synonyms"].splitlines():
            term = as_key(stem(line.split()[0]))
            for spelling in line.split():
                if "_" in spelling:
                    self.phrases[_stems(spelling)] = Token(term=term)
                else:
                    self._synonyms.setdefault(stem(spelling), term)
        for role, spellings in (*words["roles"].items(), *words["chinese"].items()):
            for spelling in spellings.split():
                self._put(spelling, Token(role=role))
        for spelling, denied in words["denials"].items():
            self._put(spelling, Token(role="negation", term=self.term(denied)))
        for group, members in words["scopes"].items():
            for first, spelling in _spellings(members):
                token = self._get(spelling)
                # "Locally" and "in development" are one subject as well as one scope.
                term = self.term(first) if token.term and group in ("environment", "side") else token.term
                self._put(spelling, replace(token, term=term, scopes=(*token.scopes, (group, first))))

    def _read_choices(self, choices: Choices) -> None:
        for family, group in self._groups[TOOL].items():
            self.about[family] = frozenset(map(self.term, group["about"].split()))
            self._add_options(TOOL, family, group["options"])
        for kind in (SETTING, TRAIT, STATUS, SCHEDULE):
            for family, options in self._groups[kind].items():
                self._add_options(kind, family, options)
        for names in choices:
            options = " ".join("_".join(re.findall(r"[^\s_-]+", name.lower())) for name in names)
            self._add_options(TOOL, f"choice among {', '.join(names)}", options)

    def _add_options(self, kind: str, family: str, options: str) -> None:
        for first, spelling in _spellings(options):
            value, low = Value(kind, family, as_key(first)), spelling.lower()
            if spelling != low:
                self._capitalised[low] = spelling, (*self._capitalised.get(low, ("", ()))[1], value)
                continue
            token = self._get(spelling)
            term = token.term if token.values else value.key
            self._put(spelling, replace(token, role="", term=term, values=(*token.values, value)))

    def _get(self, spelling: str) -> Token:
        found = self.phrases.get(_stems(spelling)) if "_" in spelling else self._entries.get(spelling)
        return found or Token(term=self.term(spelling))

    def _put(self, spelling: str, token: Token) -> None:
        if "_" in spelling:
            self.phrases[_stems(spelling)] = token
        self._entries[spelling] = token


@lru_cache(maxsize=4)
def vocabulary(choices: Choices = ()) -> Vocabulary:
    return Vocabulary(choices)


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((files("memdesk.core.conflicts") / name).read_text(encoding="utf-8"))


def _stems(phrase: str) -> tuple[str, ...]:
    return tuple(map(stem, phrase.split("_")))


def _spellings(options: str) -> Iterator[tuple[str, str]]:
    for option in options.split():
        spellings = option.split("|")
        yield from ((spellings[0], spelling) for spelling in spellings)
