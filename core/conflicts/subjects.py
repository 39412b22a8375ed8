"""A subject is one fact in dispute: the pairs about it, and the claims that one proof decides."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memdesk.core.conflicts.model import Pair, Rewording, Side
from memdesk.core.evidence.ordering import Dating
from memdesk.core.text import counted

CODE, WRITTEN = "code", "written"


class Proof(NamedTuple):
    """A line of the code. For something that is absent or counted, `line` is 0 and `quote` says so."""

    path: str
    line: int
    quote: str

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


class ProvedClaim(NamedTuple):
    """Some `words` of a passage, which the code bears out or not. Those of one `group` have one proof.

    `finding` names it among the findings. An offline rule gives its `value`, and a model its `reason`.
    """

    side: Side
    words: str
    holds: bool
    proof: Proof
    fix: Rewording | None
    topic: str
    group: str
    finding: str
    value: str = ""
    reason: str = ""


class Member(NamedTuple):
    """A passage of a subject. `value` is what it gives for the fact, as it spells it, if that is plain.

    `rivals` are the numbers of the members that it is paired with, and `fixes` the model's for those pairs.
    """

    side: Side
    dating: Dating
    value: str
    claims: Sequence[ProvedClaim]
    rivals: Sequence[int]
    fixes: dict[int, Rewording]

    @property
    def holds(self) -> bool | None:
        """By the code, if that says."""
        return all(claim.holds for claim in self.claims) if self.claims else None


class SubjectVerdict(NamedTuple):
    """`keep` are the numbers of the members that are right, first one with the proof's own value."""

    basis: str
    keep: Sequence[int]
    proof: Proof | None = None


@dataclass(frozen=True)
class Subject:
    id: str
    title: str
    members: Sequence[Member]
    pairs: Sequence[Pair]
    verdict: SubjectVerdict | None

    @property
    def headline(self) -> str:
        values = {value_key(member.value) for member in self.members}
        counts = [counted(len(self.members), "place"), *[counted(len(values), "value")] * all(values)]
        return f"{self.title}: {', '.join(counts)}"

    @property
    def row_key(self) -> str:
        """Its first pair's id, so that a pair's finding leads to it too."""
        return self.pairs[0].id if self.pairs else self.id

    @property
    def only_pair(self) -> Pair | None:
        """If that is all there is to it."""
        return self.pairs[0] if len(self.pairs) == 1 and len(self.members) == 2 else None

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys(member.side.path for member in self.members))

    @property
    def findings(self) -> list[str]:
        claims = (claim.finding for member in self.members for claim in member.claims)
        return [*(f"{pair.kind}:{pair.key}" for pair in self.pairs), *claims]

    @property
    def advice(self) -> str:
        """The verdict in words."""
        if self.verdict is None:
            if any(member.claims for member in self.members):
                return "The code decides only some of them."
            return "Neither the code nor the written times say which is right."
        first, *others = [self.members[number].side.place for number in self.verdict.keep] or [""]
        kept = f"{first} and {len(others)} more are" if others else f"{first} is"
        if self.verdict.basis == WRITTEN:
            return f"By the written times, {kept} the newest."
        if len(self.verdict.keep) == len(self.members):
            return "The code bears out all of them."
        return f"By the code, {kept} right." if first else "By the code, none of them is right."

    def is_right(self, number: int) -> bool | None:
        return number in self.verdict.keep if self.verdict else self.members[number].holds


def value_key(value: str) -> str:
    return "".join(value.casefold().split()).removeprefix("v").replace(",", "")
