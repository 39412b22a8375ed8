"""The order of passages: their spans on one axis, and what each rests on."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from memdesk.core.evidence.ordering import WRITTEN, Dating, Ordering
from memdesk.core.moment import ALWAYS, Moment, Precision
from memdesk.tui.lines import Line, Picture, join, labelled, plain
from memdesk.tui.pictures import time_axis

_WIDEST_AXIS = 48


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


def shared_axis(rows: Sequence[tuple[str, Moment, str]]) -> Picture:
    """Each row has a name, a span and a remark. The axis keeps the order of the ends, not their distances."""
    moments = [moment for _, moment, _ in rows if moment.known]
    edges = sorted({edge for m in moments for edge in (m.start, m.end - 1) if abs(edge) < ALWAYS - 1})
    notes = [f"{moment}{', ' * bool(remark)}{remark}" for _, moment, remark in rows]

    def draw(width: int) -> Iterator[Text]:
        room = max(min(width - 4 - max(map(len, notes)), _WIDEST_AXIS), 10)
        cells = {edge: (2 * nth + 1) * room // (2 * len(edges)) for nth, edge in enumerate(edges)}
        for (name, moment, _), note in zip(rows, notes, strict=True):
            start, end = cells.get(moment.start, 0), cells.get(moment.end - 1, room - 1)
            if not moment.known:
                shape, start = " anywhere ", (room - 10) // 2
            elif moment.precision is Precision.SECOND or start == end:
                shape = "●"
            else:
                ends = "◀├"[moment.start in cells], "▶┤"[moment.end - 1 in cells]
                shape = ("─" * (end - start - 1)).join(ends)
            rail = ("┄" * start, "border"), (shape, "accent"), ("┄" * (room - start - len(shape)), "border")
            yield join((f"{name}  ", "strong"), *rail, f" {note}")

    return draw
