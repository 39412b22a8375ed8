"""Which passages of a subject are right: by the code, or else by the times that the files state."""

import re
from collections.abc import Sequence

from memdesk.core.conflicts.model import Pair
from memdesk.core.conflicts.subjects import CODE, WRITTEN, Member, SubjectVerdict, value_key
from memdesk.core.evidence.ordering import Ordering
from memdesk.core.known import HEADING
from memdesk.core.moment import Order
from memdesk.core.patterns import compile_late

_RULE = compile_late(r"^\W*(?:use|avoid|do not|don't)\b|\b(?:always|never|must|should|prefers?)\b", re.I)


def verdict_on(members: Sequence[Member], pairs: Sequence[Pair]) -> SubjectVerdict | None:
    """Once the code has spoken of any passage, times are no grounds."""
    return _by_code(members) if any(member.claims for member in members) else _by_times(members, pairs)


def agreeing(one: Member, other: Member) -> bool:
    if one.value and other.value:
        return value_key(one.value) == value_key(other.value)
    return one.side.quote.text == other.side.quote.text


def _by_code(members: Sequence[Member]) -> SubjectVerdict | None:
    """A passage that the code does not decide shares the fate of its like, and loses to a true rival.

    A rule does not, since code that breaks it may be the one at fault.
    """
    right = [member.holds for member in members]
    for at, member in enumerate(members):
        if right[at] is None:
            alike = {other.holds for other in members if other.claims and agreeing(member, other)}
            is_rule = not member.value and _RULE.search(member.side.quote.text)
            beaten = not is_rule and any(members[rival].holds for rival in member.rivals)
            right[at] = alike.pop() if len(alike) == 1 else False if beaten else None
    if None in right:
        return None
    claims = sorted((claim for member in members for claim in member.claims), key=lambda c: not c.proof.line)
    proof = next((claim for claim in claims if not claim.holds), claims[0]).proof
    keep = [at for at, holds in enumerate(right) if holds]
    return SubjectVerdict(CODE, sorted(keep, key=lambda at: not _gives_proved_value(members[at])), proof)


def _gives_proved_value(member: Member) -> bool:
    """Unlike "13+", which is true of version 15 too."""
    value = re.escape(member.value.lstrip("v").rstrip("+"))
    proofs = (f"{claim.proof.path} {claim.proof.quote}" for claim in member.claims)
    return bool(value) and any(re.search(rf"(?<![\d.]){value}(?!\d)", proof) for proof in proofs)


def _by_times(members: Sequence[Member], pairs: Sequence[Pair]) -> SubjectVerdict | None:
    """One passage must be stated after all that differ from it. Commits and looks at a file do not count."""
    stated = (not m.dating.rests_on_evidence or m.dating.known.source == HEADING for m in members)
    if not all(stated):
        return None
    for newest in members:
        keep = [at for at, member in enumerate(members) if agreeing(newest, member)]
        older = [member for at, member in enumerate(members) if at not in keep]
        own = [pair for pair in pairs if newest.side.place in (side.place for side in pair.sides)]
        later = all(Ordering(member.dating, newest.dating).order is Order.BEFORE for member in older)
        if older and own and later and all(pair.suggestion.keep for pair in own):
            return SubjectVerdict(WRITTEN, keep)
    return None
