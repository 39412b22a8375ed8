"""What single words and set phrases mean, from words.toml, choices.toml and the user's own choices."""

import re
import threading
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import Stemmer

Choices = tuple[tuple[str, ...], ...]
TOOL, SETTING, TRAIT, STATUS = "tools", "settings", "traits", "statuses"
SCHEDULE, QUANTITY, NAME = "schedules", "quantities", "names"
_NOT_KEY = re.compile(r"[\W_]+")
_QUIET_ROLES = ("filler", "light", "speaker", "preposition", "purpose")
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
    """A word, phrase, number or piece of code. A `term` bears on the subject, a `role` on the grammar."""

    text: str = ""
    stem: str = ""
    role: str = ""
    term: str = ""
    parts: tuple[str, ...] = ()
    values: tuple[Value, ...] = ()
    scopes: tuple[tuple[str, str], ...] = ()


NO_TOKEN = Token()


def near(tokens: Sequence[Token], at: int) -> Token:
    """An empty token beyond either end."""
    return tokens[at] if 0 <= at < len(tokens) else NO_TOKEN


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
        self._listed: dict[str, str] = {}
        self._entries: dict[str, Token] = {}
        self._capitalised: dict[str, tuple[str, tuple[Value, ...]]] = {}
        self._phrases: dict[tuple[str, ...], Token] = {}
        self.about: dict[str, frozenset[str]] = {}
        self._read_words(words)
        self._read_choices(choices)
        self.series, self.acronyms = (frozenset(words["classes"][n].split()) for n in ("series", "acronyms"))
        self.weak, self.verbs, self.measures, self.duties, self.deadlines, self.filing = (
            frozenset(map(self.term, words["classes"][name].split()))
            for name in ("weak", "verbs", "measures", "duties", "deadlines", "filing")
        )
        headings = "|".join(words["classes"]["muted_headings"].split()).replace("_", " ")
        self.muted_heading = re.compile(rf"^\W*(?:{headings})\b", re.I)
        self.numbers: dict[str, int] = words["numbers"]
        self.units: dict[str, tuple[str, float]] = {
            spelling: (family, size)
            for family, sizes in words["units"].items()
            for spellings, size in sizes.items()
            for spelling in spellings.split()
        }
        self.phrase_starts = frozenset(
            (*(stems[0] for stems in self._phrases), *(_stems(key)[0] for key in self._entries if "_" in key))
        )
        self.known = frozenset((*self._entries, *self._capitalised, *self.units))
        self.cues = frozenset(
            word
            for word in (*self.known, *self.numbers, "single")
            if word not in self._entries or self._entries[word].role not in _QUIET_ROLES
        ) | set(words["classes"]["idioms"].split())

    def term(self, word: str) -> str:
        if "_" in word:
            phrase = self._phrases.get(_stems(word))
            return phrase.term if phrase and phrase.term else as_key(word)
        root = stem(word)
        return self._listed.get(word) or self._synonyms.get(root) or as_key(root)

    def phrase(self, tokens: Sequence[Token]) -> Token | None:
        """Names match in any inflection, but "going to" must not be found in "go to"."""
        exact = self._entries.get("_".join(token.text for token in tokens).lower())
        return exact or self._phrases.get(tuple(token.stem for token in tokens))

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
                    self._phrases[_stems(spelling)] = Token(term=term)
                else:
                    self._listed[spelling] = term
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
                term = first if token.term and group in ("environment", "side") else token.term
                self._put(spelling, replace(token, term=term, scopes=(*token.scopes, (group, first))))

    def _read_choices(self, choices: Choices) -> None:
        for family, group in self._groups[TOOL].items():
            self.about[family] = frozenset(map(self.term, group["about"].split()))
            self._add_options(TOOL, family, group["options"])
        for family, about in self._groups[NAME].items():
            self.about[family] = frozenset(map(self.term, about.split()))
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
        return self._entries.get(spelling) or Token(term=self.term(spelling))

    def _put(self, spelling: str, token: Token) -> None:
        if "_" in spelling and not token.role and all(value.kind != STATUS for value in token.values):
            self._phrases[_stems(spelling)] = token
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
