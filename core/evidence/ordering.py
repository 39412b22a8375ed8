"""Which of two claims came first. A written time wins, and evidence stands in where there is none."""

from typing import NamedTuple

from memdesk.core.known import GIT, UNKNOWN, TimeBounds, known_order
from memdesk.core.moment import Comparison, Moment, Order, compare, order

WRITTEN, EVIDENCE = "written", "evidence"


class Dating(NamedTuple):
    """One side: when it says that it was stated, and when its clashing words are known to have come."""

    stated: Moment
    known: TimeBounds = UNKNOWN

    @property
    def rests_on_evidence(self) -> bool:
        return bool(self.known) and not self.stated.known

    @property
    def moment(self) -> Moment:
        return self.known.moment if self.rests_on_evidence else self.stated

    def describe(self) -> str:
        return self.known.describe() if self.rests_on_evidence else self.stated.describe()


class Ordering(NamedTuple):
    a: Dating
    b: Dating

    @property
    def basis(self) -> str:
        return EVIDENCE if self.a.rests_on_evidence or self.b.rests_on_evidence else WRITTEN

    @property
    def order(self) -> Order:
        a, b = self
        both = a.rests_on_evidence and b.rests_on_evidence
        return known_order(a.known, b.known) if both else order(a.moment, b.moment)

    @property
    def committed_later(self) -> str:
        """The side, A or B, that only its commit makes the later. Its words may have waited elsewhere."""
        name, later = {Order.BEFORE: ("B", self.b), Order.AFTER: ("A", self.a)}.get(self.order, ("", None))
        return name if later and later.rests_on_evidence and later.known.source == GIT else ""

    @property
    def one_commit(self) -> bool:
        in_git = all(side.rests_on_evidence and side.known.source == GIT for side in self)
        return in_git and self.a.known.commit == self.b.known.commit

    @property
    def disputed(self) -> bool:
        """Whether the evidence alone gives the opposite order."""
        return {self.order, known_order(self.a.known, self.b.known)} == {Order.BEFORE, Order.AFTER}

    @property
    def comparison(self) -> Comparison:
        (a, b), result = self, self.order
        if self.basis == WRITTEN:
            reason = compare(a.stated, b.stated).reason
        elif later := self.committed_later:
            reason = f"{later} was committed later: A {a.describe()}; B {b.describe()}."
        elif result is not Order.INDETERMINATE:
            reason = f"A ({a.describe()}) is {result} B ({b.describe()})."
        elif self.one_commit:
            reason = f"A and B came in one commit, {a.known.commit[:7]}."
        else:
            reason = f"A ({a.describe()}) could be before or after B ({b.describe()})."
        if self.disputed:
            reason += f" The evidence says the opposite: A came {a.known.describe()}; B {b.known.describe()}."
        return Comparison(result, reason)
