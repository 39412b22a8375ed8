"""When two whole memories say the same thing."""

from collections.abc import Sequence, Set
from itertools import product
from math import ceil

from memdesk.core.conflicts.claims import Claim
from memdesk.core.conflicts.clauses import Clause
from memdesk.core.conflicts.rules import same_value
from memdesk.core.conflicts.subjects import narrowed_apart
from memdesk.core.conflicts.vocabulary import NAME, QUANTITY

_LEAST_COMMON = 0.3
_BAR = 0.6
_BALANCE = 0.55
_MOST_READ = 40


def common_needed(terms: int) -> int:
    return max(min(2, terms), ceil(terms * _LEAST_COMMON))


def may_repeat(a: Set[str], b: Set[str]) -> bool:
    return len(a & b) >= max(1, common_needed(len(a)), common_needed(len(b)))


def likeness(a: Sequence[Claim], b: Sequence[Claim]) -> float:
    """The share of their weighted terms that two memories have in common, or 0 if they are no duplicates."""
    ours, theirs = _merged(a), _merged(b)
    shared = sum(ours.terms[term] + theirs.terms[term] for term in sorted(ours.terms.keys() & theirs.terms))
    small, large = sorted(sum(side.terms.values()) for side in (ours, theirs))
    if not shared or small < _BALANCE * large:  # the longer one is a refinement
        return 0
    share = shared / (small + large)
    if share < _BAR or _differ(ours, theirs) or _opposed(ours, theirs) or _opposed(theirs, ours):
        return 0
    if any(_apart(x, y) for x, y in zip(a[:1], b[:1], strict=False)):
        return 0
    return round(share, 3)


def _merged(claims: Sequence[Claim]) -> Clause:
    whole = Clause()
    for claim in claims:
        for at, clause in enumerate(claim.clauses):
            # What follows the main clause is mostly its reason, which two tellings seldom share.
            emphasis = 0.3 if clause.aside else 0.6 if at else 1
            for term, weight in clause.terms.items():
                whole.terms[term] = max(whole.terms.get(term, 0), weight * emphasis)
            for group, members in clause.scopes.items():
                whole.scopes.setdefault(group, set()).update(members)
            if not clause.aside:
                whole.values += clause.values
                whole.denied += clause.denied[:1] if not clause.hedged else []
                whole.hedged |= clause.hedged or bool(clause.negation)
        for token in claim.tokens:
            if token.role in ("date", "reference") and not any(clause.aside for clause in claim.clauses):
                whole.scopes.setdefault(token.role, set()).add(token.text)
    return whole


def _differ(a: Clause, b: Clause) -> bool:
    if any(a.scopes[group].isdisjoint(b.scopes[group]) for group in a.scopes.keys() & b.scopes):
        return True
    amounts_a, amounts_b = ({v.family for v in side.values if v.kind == QUANTITY} for side in (a, b))
    if amounts_a != amounts_b:
        return True
    for family in {value.family for value in a.values} & {value.family for value in b.values}:
        ours, theirs = ([v for v in side.values if v.family == family][:_MOST_READ] for side in (a, b))
        agreeing = [(x, y) for x, y in product(ours, theirs) if same_value(x, y)]
        unmatched = set(ours) - {x for x, _ in agreeing} and set(theirs) - {y for _, y in agreeing}
        if not agreeing or (unmatched and ours[0].kind != NAME):
            return True
    return False


def _opposed(a: Clause, b: Clause) -> bool:
    return not b.hedged and any(term in b.terms for term in a.denied)


def _apart(a: Claim, b: Claim) -> bool:
    for x, y in zip(a.clauses[:1], b.clauses[:1], strict=False):
        owners = {side.owner for side in (x, y) if side.terms.get(side.owner) == 1}
        if bool(x.negation) != bool(y.negation) and not (
            x.hedged or y.hedged or a.clauses[1:] or b.clauses[1:]
        ):
            return True
        if owners - (a.around & b.around) or narrowed_apart(x, y, a, b, ()):
            return True
    return any(
        a.topic.scopes[g].isdisjoint(b.topic.scopes[g]) for g in a.topic.scopes.keys() & b.topic.scopes
    )
