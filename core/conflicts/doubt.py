"""How far a clause may be from a plain statement of what holds now.

Long notes and tangled sentences hold many phrases that look alike by chance, so they need more evidence.
"""

from collections.abc import Sequence
from math import log2

from memdesk.core.conflicts.clauses import Clause
from memdesk.core.conflicts.vocabulary import Token

HOPELESS = 0.36
_FREE_SENTENCES, _PER_DOUBLING = 9, 0.14
_MOST_FOR_LENGTH = 0.25
_FREE_TOKENS, _PER_TOKEN = 22, 0.006
_FREE_CODE, _PER_CODE = 2, 0.04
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
    if any(clause.changed for clause in clauses):
        return False
    if any(token.role in ("date", "reference", "past") for token in tokens):
        return True
    opening = [token for token in tokens[:2] if token.role != "speaker"][:1]
    return any(token.text.endswith("ed") for token in opening) and not any(
        token.text in ("is", "are", "must", "should") for token in tokens
    )
