"""When two sentences clash: they say the same but for one value, or one denies just what the other says.

Looser matches are nearly all false in real memory, where neighbouring notes share most of their words.
"""

from itertools import product
from typing import NamedTuple

from memdesk.core.conflicts.claims import Claim, Statement
from memdesk.core.conflicts.facts import Fact, facts, is_plain, stance
from memdesk.core.conflicts.values import CHOICE, FIGURE, VERSION, agree
from memdesk.core.conflicts.vocabulary import Vocabulary
from memdesk.core.text import clip

_MOST_EXTRA = {FIGURE: 1, CHOICE: 2, VERSION: 3}
"""How many words one subject may have besides all those of the other."""
_COVER = 0.6
_SCORE, _PER_EXTRA, _LEAST_SCORE = 0.98, 0.1, 0.5
_SHORT_MEMORY, _LONG_NOTE = 5, 12
"""In sentences."""


class Clash(NamedTuple):
    """`a` and `b` are the words that differ, and `subject` names the fact if its family does."""

    score: float
    reason: str
    a: tuple[str, ...]
    b: tuple[str, ...]
    subject: str = ""


def fewest_shared(fact: Fact, statement: Statement) -> int:
    """How many words of its subject any rival has."""
    fewest = max(len(fact.subject) - _MOST_EXTRA[fact.kind], fact.kind == FIGURE)
    return min(fewest, 2) if is_plain(statement) else fewest


def clash(a: Claim, b: Claim, words: Vocabulary) -> Clash | None:
    """The strongest clash between two sentences."""
    if scopes_differ(a.scopes, b.scopes, words):
        return None
    pairs = ((x, y) for x, y in product(facts(a, words), facts(b, words)) if x.family == y.family)
    found = [_other_value(a, x, b, y, words) for x, y in pairs]
    return max(filter(None, (*found, _denial(a, b))), default=None)


def scopes_differ(a: frozenset[str], b: frozenset[str], words: Vocabulary) -> bool:
    """Whether both name members of one group, such as environments, and share none."""
    ours, theirs, both = ({words.scopes[member] for member in members} for members in (a, b, a & b))
    return bool(ours & theirs - both)


def _other_value(a: Claim, x: Fact, b: Claim, y: Fact, words: Vocabulary) -> Clash | None:
    extra = x.subject ^ y.subject
    if extra & words.scopes.keys() or not _same_subject(a, x, b, y) or _gives(a, y) or _gives(b, x):
        return None
    texts = [tuple(dict.fromkeys(value.text for value in fact.values)) for fact in (x, y)]
    shown = " against ".join(sorted(clip(", ".join(each), 60) for each in texts))
    reason = f"different {VERSION if x.kind == VERSION else x.family}: {shown}"
    score = round(max(_SCORE - _PER_EXTRA * len(extra), _LEAST_SCORE), 2)
    return Clash(score, reason, texts[0], texts[1], _name(x, y))


def _name(x: Fact, y: Fact) -> str:
    if x.kind == VERSION:
        return f"{min(x.values[0].product, y.values[0].product)} version"
    return x.family if x.kind == CHOICE and x.family != "frequency" else ""


def _same_subject(a: Claim, x: Fact, b: Claim, y: Fact) -> bool:
    shared, extra = x.subject & y.subject, x.subject ^ y.subject
    if _about_other_things(a, x, b, y):
        return False
    if is_plain(a.statement) and is_plain(b.statement) and _retold(a, x, b, y):
        return True
    if shared not in (x.subject, y.subject) or len(extra) > _MOST_EXTRA[x.kind]:
        return False
    if x.kind == FIGURE:
        telling = _weight(shared - (x.unit & y.unit)) >= 2
        return telling or bool(shared and not extra and not _lean(a.statement, b.statement))
    overruled = _rejects(a, y) if x.subject - shared else _rejects(b, x)
    return x.kind == VERSION or len(extra) <= _weight(shared) or overruled


def _about_other_things(a: Claim, x: Fact, b: Claim, y: Fact) -> bool:
    """The ways in which sentences that share their words most often fail to be rivals."""
    extra = x.subject != y.subject
    if x.kind == VERSION:  # a minimum beside other words is that of one feature: "NavigationStack (iOS 16+)"
        return extra and bool(x.values[0].bound and y.values[0].bound)
    if x.kind == CHOICE:  # unlike a tool, a frequency is never chosen for the whole project
        return x.family == "frequency" and x.subject.isdisjoint(y.subject)
    if x.head and y.head and x.head not in b.terms and y.head not in a.terms:
        return True  # "audit logs" and "application logs"
    if x.family == "number" and extra and not (x.in_main_clause and y.in_main_clause):
        return True  # "1,671 tests; 170 suites" shares its first words with any count of tests
    return x.family != "port" and _in_report(a.statement) and _in_report(b.statement)


def _in_report(statement: Statement) -> bool:
    """A long note mostly counts what belongs to its own piece of work."""
    return not statement.outlined and statement.among > _LONG_NOTE


def _retold(a: Claim, x: Fact, b: Claim, y: Fact) -> bool:
    """With one word swapped for another, it is a row of the same table instead: "for oak", "for pine"."""
    shared = x.subject & y.subject
    swapped = len(x.subject - shared) == len(y.subject - shared) > 0
    covered = _weight(shared) >= max(2, _COVER * min(_weight(x.subject), _weight(y.subject)))
    return covered and not swapped and (x.head in b.terms or y.head in a.terms)


def _gives(claim: Claim, fact: Fact) -> bool:
    given = (value for clause in claim.clauses if not clause.aside for value in clause.values)
    return any(x.family == y.family and agree(x, y) for x, y in product(given, fact.values))


def _rejects(claim: Claim, fact: Fact) -> bool:
    rejected = {value.key for clause in claim.clauses for value in clause.rejected}
    return any(value.key in rejected for value in fact.values)


def _weight(terms: frozenset[str]) -> float:
    """A Chinese or Japanese word makes several terms."""
    return sum(1 if term < "\u2e80" else 0.4 for term in terms)


def _lean(a: Statement, b: Statement) -> bool:
    """Whether terse words may take their subjects from what stands around them: "Keep under 80 lines"."""
    points = a.outlined and b.outlined and a.setting.partition("; ")[2] != b.setting.partition("; ")[2]
    return points or max(a.among, b.among) > _SHORT_MEMORY


def _denial(a: Claim, b: Claim) -> Clash | None:
    x, y = stance(a), stance(b)
    if not (x and y) or x.terms != y.terms or bool(x.negation) == bool(y.negation):
        return None
    terse = _weight(x.terms) < 2 and _lean(a.statement, b.statement)
    if terse or (a.statement.logged and b.statement.logged):
        return None
    ours, theirs = (each.negation or next(t.text for t in each.tokens if t.term) for each in (x, y))
    reason = f"one denies what the other says: “{(x.negation or y.negation).lower()}”"
    return Clash(_SCORE, reason, (ours,), (theirs,))
