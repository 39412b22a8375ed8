"""When two whole memories say the same thing."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from memdesk.core.conflicts.claims import Claim, is_lead_in
from memdesk.core.conflicts.rules import scopes_differ
from memdesk.core.conflicts.values import Value, agree
from memdesk.core.conflicts.vocabulary import Vocabulary

_SHARE, _PARAGRAPH_SHARE = 0.8, 0.55
_PARAGRAPH = 12
"""Terms. Two tellings of a paragraph share fewer of them than two of a sentence."""
_FEWEST_IN_POINT = 3
_MOST_VALUES = 40
MOST_ADDED = 2
"""A text that repeats another and adds more sentences than this is a note of its own."""


class Whole(NamedTuple):
    """A memory as one bag of terms and values, with the claim that opens it."""

    opening: Claim
    terms: frozenset[str]
    values: Sequence[Value]
    sentences: frozenset[str]


def whole(claims: Sequence[Claim]) -> Whole | None:
    terms = frozenset[str]().union(*(claim.terms for claim in claims))
    values = [value for claim in claims for clause in claim.clauses for value in clause.values]
    sentences = frozenset(plain(claim.statement.text) for claim in claims)
    return Whole(claims[0], terms, values[:_MOST_VALUES], sentences) if terms else None


def plain(sentence: str) -> str:
    return "".join(filter(str.isalnum, sentence.casefold()))


def common_needed(terms: int) -> int:
    """The fewest of its terms that a text shares with a duplicate."""
    share = _PARAGRAPH_SHARE if terms >= _PARAGRAPH else _SHARE
    return ceil(terms * share / (2 - share))


def may_repeat(a: set[str], b: Sequence[str]) -> bool:
    """A quick test on terms alone. Texts that open with the same sentence are compared without it."""
    common, fewest = len(a.intersection(b)), min(len(a), len(b))
    return common == fewest if fewest < _PARAGRAPH else 2 * common >= _PARAGRAPH_SHARE * (len(a) + len(b))


def likeness(a: Whole, b: Whole, words: Vocabulary) -> float:
    """The share of their terms that two memories have in common, or 0 if they are no duplicates."""
    common = a.terms & b.terms
    share = round(2 * len(common) / (len(a.terms) + len(b.terms)), 3)
    if scopes_differ(a.opening.scopes, b.opening.scopes, words) or (
        _other_value(a, b) and _other_value(b, a)
    ):
        return 0
    if _only_adds(a, b) or _only_adds(b, a):
        return share
    if min(len(a.terms), len(b.terms)) >= _PARAGRAPH:
        return share if share >= _PARAGRAPH_SHARE else 0
    openings = a.opening.statement, b.opening.statement
    if any(map(is_lead_in, openings)) or (
        any(o.outlined for o in openings) and len(common) < _FEWEST_IN_POINT
    ):
        return 0
    # Short texts that each have a word of their own are cut from one pattern for two things.
    parallel = all(side.opening.terms - common - words.weak for side in (a, b))
    alike = share >= _SHARE or (a.opening.terms == b.opening.terms and share >= _PARAGRAPH_SHARE)
    rivals = _other_value(a, b) or _other_value(b, a)
    return share if alike and not (parallel or rivals) and _denies(a) == _denies(b) else 0


def _other_value(a: Whole, b: Whole) -> bool:
    rivals = ((x, [y for y in b.values if y.family == x.family]) for x in a.values)
    return any(others and not any(agree(x, y) for y in others) for x, others in rivals)


def _denies(text: Whole) -> bool:
    return any(clause.negation for clause in text.opening.clauses[:1])


def _only_adds(short: Whole, long: Whole) -> bool:
    """Whether the long text repeats the short one word for word, and adds little."""
    repeats = short.sentences < long.sentences and len(long.sentences - short.sentences) <= MOST_ADDED
    return repeats and short.opening.statement.text.endswith((".", "!", "。"))
