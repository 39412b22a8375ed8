"""How far a clause may be from a plain statement of what holds now.

Long notes and tangled sentences hold many phrases that look alike by chance, so they need more evidence.
"""

from collections.abc import Sequence
from math import log2

from memdesk.core.conflicts.clauses import GONE, Clause
from memdesk.core.conflicts.vocabulary import Token

HOPELESS = 0.36
_FREE_SENTENCES, _PER_DOUBLING = 9, 0.14
_MOST_FOR_LENGTH = 0.25
_FREE_TOKENS, _PER_TOKEN = 22, 0.006
_FREE_CODE, _PER_CODE = 2, 0.04
_VERB_WITHIN = 6
_PRESENT = (
    *("is", "are", "must", "should", "can", "may", "has", "have", "do", "does", "never", "always"),
    *("don't", "doesn't", "can't", "isn't", "aren't"),
)
_NEWS = {"to", "from", "now", "currently", "replaced", "replaces", "adopted", "as of", "forward", "на"}
_REASON = ("**Why", "Why:")
_FRAGMENT, _SUBORDINATE, _PASSING_DENIAL = 0.1, 0.06, 0.14


def sentence_doubt(text: str, tokens: Sequence[Token], among: int) -> float:
    code = sum(token.role in ("code", "open", "reference") for token in tokens)
    unfinished = among > 2 and not text.rstrip('*_"”’)').endswith((".", "!", "。", "！"))
    return (
        min(_MOST_FOR_LENGTH, _PER_DOUBLING * max(0, log2(among / _FREE_SENTENCES)))
        + _PER_TOKEN * max(0, len(tokens) - _FREE_TOKENS)
        + _PER_CODE * max(0, code - _FREE_CODE)
        + _FRAGMENT * (unfinished + text.startswith(_REASON))
        + HOPELESS * (among > 1 and len(tokens) < 3)
    )


def clause_doubt(clause: Clause) -> float:
    return clause.subordinate * (_SUBORDINATE + _PASSING_DENIAL * bool(clause.denied))


def is_record(tokens: Sequence[Token], clauses: Sequence[Clause]) -> bool:
    """Whether a sentence tells of one event. News of a change says what holds now, and is no record."""
    if any(clause.changed for clause in clauses) and any(
        {token.text.lower(), *token.text.lower().split()} & _NEWS for token in tokens
    ):
        return False
    if any(value.key in GONE for clause in clauses[:1] for value in clause.values):
        return False
    if any(token.role == "date" for token in tokens) or (clauses and clauses[0].past):
        return True
    if any(token.text.lower().partition(" ")[0] in _PRESENT for token in tokens):
        return False
    return any(token.role in ("reference", "past") for token in tokens) or _opens_in_the_past(tokens)


def _opens_in_the_past(tokens: Sequence[Token]) -> bool:
    """The first thing that could be a verb tells the tense."""
    for at, token in enumerate(tokens[:_VERB_WITHIN]):
        if token.role in ("light", "negation", "condition") or (at and token.text.endswith("s")):
            break
        if token.text.endswith("ed") and not token.text.endswith("eed") and not token.text.startswith("un"):
            return not at or tokens[at - 1].role != "filler"
    return False
