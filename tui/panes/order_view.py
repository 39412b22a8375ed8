"""The order of a pair: both spans on one axis, and what each rests on."""

from collections.abc import Iterator

from memdesk.core.evidence.ordering import WRITTEN, Dating, Ordering
from memdesk.tui.lines import Line, labelled, plain
from memdesk.tui.pictures import time_axis


def order_lines(ordering: Ordering) -> Iterator[Line]:
    a, b = ordering
    if a.moment.known or b.moment.known:
        yield time_axis(a.moment, b.moment, ordering.order)
    if ordering.basis == WRITTEN and not ordering.disputed:
        yield plain(ordering.comparison.reason)
        return
    yield from (labelled(name, _rests_on(side), 3) for name, side in zip("AB", ordering, strict=True))
    if ordering.disputed:
        yield plain("! The evidence gives the opposite order:", "warn")
        yield time_axis(a.known.moment, b.known.moment)
        yield from (
            labelled(name, side.known.describe(), 3) for name, side in zip("AB", ordering, strict=True)
        )
    elif ordering.committed_later:
        yield plain(f"{ordering.committed_later} was committed later.")
    elif ordering.one_commit:
        yield plain("They came in one commit.")


def _rests_on(side: Dating) -> str:
    return f"{side.describe()}, as written" if side.stated.known else side.describe()
