"""The detector's front: what to index, what to look up, and the verdict on what is found.

A verdict depends on the two memories alone, so pairs can be kept up to date one memory at a time.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from memdesk.core.conflicts import duplicates, index_summaries
from memdesk.core.conflicts.candidates import Probe
from memdesk.core.conflicts.claims import Claim, ClaimReader, Statement, statements
from memdesk.core.conflicts.disputed import disputed_values
from memdesk.core.conflicts.facts import Fact, facts, is_plain, stance
from memdesk.core.conflicts.model import Kind, Quote, Verdict
from memdesk.core.conflicts.outlines import is_outlined
from memdesk.core.conflicts.quotes import differing, marked
from memdesk.core.conflicts.rules import clash, fewest_shared
from memdesk.core.conflicts.vocabulary import Choices, as_key, vocabulary
from memdesk.core.formats.registry import traits
from memdesk.core.memory import Memory
from memdesk.core.past import is_log
from memdesk.core.patterns import compile_late
from memdesk.core.text import CJK, clip, digest, squeeze

# A key begins with what it stands for: a term of the whole memory, its opening, a sentence that affirms,
# one that denies, or a family of values.
_WHOLE, _OPENING, _AFFIRMED, _DENIED = "w_", "o_", "y_", "n_"
_FEW = 2 + duplicates.MOST_ADDED
_MOST_COMPARED = 200
_QUOTED = 400
_PAUSE = compile_late(rf"(?<=[{CJK}])[ ,.!;:，。！；：、]+")
_is_log = lru_cache(maxsize=64)(is_log)
_flat = lru_cache(maxsize=4)(squeeze)


class Text(NamedTuple):
    """`setting` is the title and headings that the words stand under. `logged` words tell of the past."""

    words: str
    setting: str = ""
    logged: bool = False
    outlined: bool = False

    @classmethod
    def of(cls, memory: Memory) -> "Text":
        title = () if memory.key else (re.sub("[-_]", " ", memory.title),)
        logged = traits(memory.file).past or _is_log(memory.path, memory.headings)
        return cls(memory.text, "; ".join((*title, *memory.headings[-2:])), logged, is_outlined(memory))


class Indexed(NamedTuple):
    """The space-separated keys of a whole text, and of each of its statements in turn."""

    keys: str
    sentences: list[str]


def takes_part(memory: Memory) -> bool:
    """A closed thread tells of finished work, and an installed skill of other projects."""
    return memory.live and memory.get("thread") != "closed" and not traits(memory.file).installed


class Detector:
    def __init__(self, choices: Choices = ()) -> None:
        self._words = vocabulary(choices)
        self._reader = ClaimReader(self._words)
        self._whole = lru_cache(maxsize=1024)(self._read_whole)

    def wording(self, text: Text) -> str:
        """Texts with one wording are duplicates outright, and only one of them needs comparing."""
        scopes = sorted(self._reader.scopes(text.setting))
        words = squeeze(text.words).casefold()
        words = (words if words.isascii() else _PAUSE.sub("", words)).rstrip(".!")
        return digest(f"{scopes} {text.setting * text.logged} {words}", 20)

    def index(self, text: Text) -> Indexed:
        said = statements(*text)
        sentences, whole = [], set[str]()
        for statement in said:
            if is_plain(statement) or (own := self._reader.terms_if_inert(statement.text)) is None:
                claim = self._reader.read(statement)
                sentences.append(" ".join(self._sentence_keys(claim)))
                whole |= claim.terms
            else:
                sentences.append("")
                whole |= own
        terms = sorted(whole - self._words.weak)
        openings = {digest(duplicates.plain(each.text), 10) for each in said[:1] if len(said) <= _FEW}
        return Indexed(
            "" if text.logged else f"{_keys(_WHOLE, terms)} {_keys(_OPENING, openings)}", sentences
        )

    def probes(self, keys: str, statement: Statement, for_denials: bool = True) -> Iterator[Probe]:
        """Looking `for_denials` can be left out when every denial will look for this sentence itself."""
        if keys.startswith(_DENIED) or (for_denials and keys.startswith(_AFFIRMED)):
            opposite = _AFFIRMED if keys.startswith(_DENIED) else _DENIED
            yield Probe((opposite + keys.partition(" ")[0][len(opposite) :],), 1)
        if _gives_value(keys):
            for fact in facts(self._reader.read(statement), self._words):
                yield Probe(_fact_keys(fact), 1 + fewest_shared(fact, statement))

    def conflict(self, a: Statement, b: Statement) -> Verdict | None:
        if b < a:
            found = self.conflict(b, a)
            return found and found.swapped()
        clashing = clash(self._reader.read(a), self._reader.read(b), self._words)
        if clashing is None:
            return None
        quotes = marked(a.text, clashing.a), marked(b.text, clashing.b)
        return Verdict(Kind.CONFLICT, clashing.score, clashing.reason, *quotes, subject=clashing.subject)

    def disputed_values(self, a: Quote, b: Quote) -> tuple[str, str] | None:
        return disputed_values(a, b, self._reader)

    def hook_clash(self, line: str, note: Memory) -> Verdict | None:
        return None if Text.of(note).logged else index_summaries.hook_clash(line, note, self._reader)

    def duplicate(self, a: Text, b: Text) -> Verdict | None:
        ours, theirs = self._whole(a), self._whole(b)
        if not (ours and theirs and (share := duplicates.likeness(ours, theirs, self._words))):
            return None
        reason = f"they seem to say the same thing ({share:.0%} of their words are shared)"
        return Verdict(Kind.DUPLICATE, min(share, 0.99), reason, *self.closest_quotes(a.words, b.words))

    def closest_quotes(self, a: str, b: str) -> tuple[Quote, Quote]:
        """The sentences that clash or, failing that, those that have most in common."""
        ours, theirs = (
            [*map(self._reader.read, islice(statements(text), _MOST_COMPARED))] for text in (a, b)
        )
        if not (ours and theirs):
            return _opening(a), _opening(b)
        near = sorted(product(ours, theirs), key=_closeness, reverse=True)[:_MOST_COMPARED]
        for x, y in near:
            if found := self.conflict(x.statement, y.statement):
                return found.a, found.b
        return differing(near[0][0].statement.text, near[0][1].statement.text)

    def _read_whole(self, text: Text) -> duplicates.Whole | None:
        return duplicates.whole([self._reader.read(statement) for statement in statements(*text)])

    def _sentence_keys(self, claim: Claim) -> Iterator[str]:
        if clause := stance(claim):
            yield (_DENIED if clause.negation else _AFFIRMED) + digest(" ".join(sorted(clause.terms)), 10)
        for fact in facts(claim, self._words):
            yield from _fact_keys(fact)


def is_cued(keys: str) -> bool:
    """Whether a sentence gives a value or denies something."""
    return keys.startswith(_DENIED) or _gives_value(keys)


def _gives_value(keys: str) -> bool:
    return len(keys.split(maxsplit=1)) > keys.startswith((_AFFIRMED, _DENIED))


def whole_probes(keys: str) -> tuple[Probe, Probe]:
    """For texts with many of the same terms, and for short ones that open with the same sentence."""
    terms = whole_terms(keys)
    alike = Probe(tuple(terms), duplicates.common_needed(len(terms)), whole=True)
    return alike, Probe(tuple(keys[len(" ".join(terms)) :].split()), 1)


def whole_terms(keys: str) -> list[str]:
    return keys.partition(f" {_OPENING}")[0].split()


def said_by_both(finding: Verdict, a: Text, b: Text) -> bool:
    """A clash between two sentences of one memory is none with a copy of that memory."""
    return finding.a.text in _flat(b.words) or finding.b.text in _flat(a.words)


def same_words(a: Memory, b: Memory) -> Verdict:
    return Verdict(Kind.DUPLICATE, 1.0, "they have the same words", _opening(a.text), _opening(b.text))


def _opening(text: str) -> Quote:
    first = statements(text[: 4 * _QUOTED])[:1]
    return Quote(first[0].text if first else clip(squeeze(text[: 2 * _QUOTED]), _QUOTED))


def _closeness(pair: tuple[Claim, Claim]) -> tuple[bool, float, list[str]]:
    a, b = pair
    common, texts = len(a.terms & b.terms), sorted((a.statement.text, b.statement.text))
    return common > 0 and texts[0] != texts[1], common**2 / (len(a.terms | b.terms) + 1), texts


def _keys(block: str, terms: Iterable[str]) -> str:
    joined = f" {block}".join(terms)
    return joined and block + joined


def _fact_keys(fact: Fact) -> tuple[str, ...]:
    family = f"{as_key(fact.family)}_"
    return family, *(family + term for term in sorted(fact.subject))
