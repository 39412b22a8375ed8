"""What a sentence gives for the rules to compare: values with their subjects, and a yes or a no."""

from collections.abc import Iterator
from typing import NamedTuple

from memdesk.core.conflicts.claims import Claim, Clause, Statement
from memdesk.core.conflicts.values import CHOICE, FIGURE, VERSION, Value, near
from memdesk.core.conflicts.vocabulary import Vocabulary
from memdesk.core.grouping import grouped

_PLAIN_MEMORY = 3
"""Sentences."""
_MEANS = ("with", "by", "via", "through", "on", "in")
_STATING = ("light", "always", "change")


class Fact(NamedTuple):
    """What a clause gives for one family of values. `subject` is what for, and `head` its first word.

    The `unit` is the words that only say what is counted, as after the figure in "Effort: 4 points".
    """

    kind: str
    family: str
    values: list[Value]
    subject: frozenset[str]
    head: str
    unit: frozenset[str]
    in_main_clause: bool


def facts(claim: Claim, words: Vocabulary) -> Iterator[Fact]:
    for clause in claim.asserted:
        for family, values in grouped(clause.values, lambda value: value.family).items():
            if not _is_stated(claim, clause, values, words):
                continue
            kind, earlier = values[0].kind, claim.clauses[: claim.clauses.index(clause)]
            subject = _subject(clause, family, kind, words)
            if kind != VERSION or not subject:  # "Search (22 tests)" is about the search
                subject = subject.union(*(_subject(each, family, kind, words) for each in earlier))
            head = next((token.term for token in clause.tokens if token.term and not token.product), "")
            unit = _unit(clause, values[0])
            yield Fact(kind, family, values, subject, head if head.isalpha() else "", unit, not earlier)


def stance(claim: Claim) -> Clause | None:
    """The main clause, if it can deny or be denied. A bare point may stand in a list of what to avoid."""
    if not claim.asserted or not (clause := claim.asserted[0]).terms:
        return None
    firm = clause.negation or is_plain(claim.statement) or any(t.role == "always" for t in clause.tokens)
    return clause if firm and not any(other.terms for other in claim.clauses[1:] if other.negation) else None


def is_plain(statement: Statement) -> bool:
    """Whether it stands in a short memory of its own, and so says all that it is about."""
    return not statement.outlined and statement.among <= _PLAIN_MEMORY


def _is_stated(claim: Claim, clause: Clause, values: list[Value], words: Vocabulary) -> bool:
    """Whether the values are the clause's point, and hold now."""
    if clause.tokens[0].role == "pronoun":
        return False
    if values[0].kind == CHOICE:
        return _chooses(clause, values[0].family, words)
    reports = claim.clauses[0].tokens[0].text.endswith("ed") and not is_plain(claim.statement)
    return not (values[1:] or claim.statement.logged or (reports and values[0].kind == FIGURE))


def _unit(clause: Clause, value: Value) -> frozenset[str]:
    labelled = any(token.text == ":" for token in clause.tokens[: value.at.start])
    return frozenset([value.family, *(token.term for token in clause.tokens[value.at.stop :] if labelled)])


def _chooses(clause: Clause, family: str, words: Vocabulary) -> bool:
    """A name that is only mentioned, or offered beside another, is no choice."""
    if any(token.text == "or" for token in clause.tokens):
        return False
    about = words.about.get(family) or clause.terms
    by_means = any(near(clause.tokens, value.at.start - 1).text in _MEANS for value in clause.values)
    return by_means or any(token.role in _STATING or token.term in about for token in clause.tokens)


def _subject(clause: Clause, family: str, kind: str, words: Vocabulary) -> frozenset[str]:
    """A list of products with their versions is about the project, and not about each other."""
    spelling = {
        at
        for value in (*clause.values, *clause.rejected)
        if value.family == family or (kind != FIGURE and value.kind == VERSION)
        for at in value.at
    }
    tokens = (token for at, token in enumerate(clause.tokens) if at not in spelling)
    terms = {token.term for token in tokens if token.term and not (kind == VERSION and token.product)}
    return frozenset(terms - words.weak - words.about.get(family, frozenset()))
