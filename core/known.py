"""The span in which a wording appeared, as evidence bounds it. It is never a written time."""

from typing import NamedTuple

from memdesk.core.moment import ALWAYS, UNDATED, Moment, Order, Precision, instant, order, second_at

GIT, HEADING, SCAN, MTIME = "git", "heading", "scan", "mtime"


class TimeBounds(NamedTuple):
    """`after` and `by` are Unix seconds; `by` includes its second. It is false when nothing is known.

    `rank` orders the commits, or the looks, of one second. `doubtful` marks a commit whose time runs
    against the commit graph.
    """

    after: int | None = None
    by: int = 0
    source: str = ""
    commit: str = ""
    rank: int = 0
    doubtful: bool = False

    def __bool__(self) -> bool:
        return bool(self.source)

    def __str__(self) -> str:
        return f"by {instant(self.by).date()}" if self else "undated"

    @property
    def moment(self) -> Moment:
        """To compare with written times. A doubtful one overlaps them all."""
        if not self:
            return UNDATED
        if self.doubtful or self.after is None:
            return Moment(str(self), -ALWAYS, ALWAYS if self.doubtful else self.by + 1, Precision.BOUNDED)
        start = self.after if self.source == HEADING else min(self.after + 1, self.by)
        return Moment(str(self), start, self.by + 1, Precision.BOUNDED)

    def reaching_back_to(self, earlier: "TimeBounds") -> "TimeBounds":
        """For a wording that may be as old as another."""
        known = self.after is not None and earlier.after is not None
        after = min(self.after or 0, earlier.after or 0) if known else None
        return self if after == self.after else self._replace(after=after)

    def either(self, other: "TimeBounds") -> "TimeBounds":
        """A span that holds both."""
        latest = max(self, other, key=lambda known: (known.doubtful, known.by, known.rank))
        return latest.reaching_back_to(self).reaching_back_to(other)

    def json(self) -> dict[str, str | None]:
        after = None if self.after is None else _second(self.after)
        return {"after": after, "by": _second(self.by) if self else None, "from": self.source or None}

    def describe(self) -> str:
        if not self:
            return "nothing shows when it was written"
        if self.source == HEADING:
            return f"on {instant(self.by).date()}, {self.grounds}"
        since = "" if self.after is None else f"after {_second(self.after)} and "
        return f"{since}by {_second(self.by)}, {self.grounds}"

    @property
    def grounds(self) -> str:
        doubt = ", whose time runs against the commit graph" if self.doubtful else ""
        return {
            GIT: f"from commit {self.commit[:7]}{doubt}",
            HEADING: "from a dated heading or file name",
            SCAN: "from memdesk's looks at the file",
            MTIME: "from the file's modification time",
        }.get(self.source, "")


UNKNOWN = TimeBounds()


def known_order(a: TimeBounds, b: TimeBounds) -> Order:
    """As their moments are ordered, but that two commits or two looks may share a second."""
    if a.source == b.source and not (a.doubtful or b.doubtful):
        if b.after == a.by == b.by and a.rank < b.rank:
            return Order.BEFORE
        if a.after == a.by == b.by and b.rank < a.rank:
            return Order.AFTER
    return order(a.moment, b.moment)


def _second(seconds: int) -> str:
    return str(second_at(seconds * 1000))
