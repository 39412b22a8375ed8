"""How a pair looks: its row, and both passages in place with their order."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from memdesk.core.conflicts.losing import rest_of
from memdesk.core.conflicts.model import Kind, Origin, Pair, Side
from memdesk.core.memory import CANDIDATE
from memdesk.core.moment import Order
from memdesk.core.staging import candidate
from memdesk.core.text import clip, squeeze
from memdesk.tui.lines import Line, Row, Section, brief, join, labelled, one_line, plain, prose
from memdesk.tui.markup import markdown
from memdesk.tui.panes.order_view import order_lines

_SYMBOLS = {Order.BEFORE: "<", Order.AFTER: ">", Order.SAME: "=", Order.INDETERMINATE: "?"}
_SAID_BY = {
    Origin.PERSON: "Marked",
    Origin.AGENT: "An agent",
    Origin.THREAD: "A thread",
    Origin.AUDIT: "The model",
}
_BESIDE = 70


def row(pair: Pair) -> Row:
    kind = "repeats: " if pair.kind is Kind.DUPLICATE else ""
    title = pair.reason if pair.origin is Origin.AUDIT else pair.side_a.quote.text
    text, order, *_ = order_row(pair.comparison.order, kind, title)
    where = plain(files([pair.a.path, pair.b.path]), "muted")
    return Row(text, join(where, "  ", order or ""), 34, where)


def files(paths: Sequence[str]) -> str:
    first, *others = dict.fromkeys(paths)
    return clip(first.rpartition("/")[2], 20) + f" +{len(others)}" * bool(others)


def order_row(order: Order, kind: str, title: str) -> Row:
    style = "accent" if order in (Order.BEFORE, Order.AFTER) else "warn"
    text = join((f"{_SYMBOLS[order]} ", style), (kind, "muted"), brief(title))
    return Row(text, plain(order, style), least=60)


def detail(pair: Pair, now: datetime) -> Iterator[Section]:
    for side in pair.sides:
        notes = " · staged" * (side.memory.format == CANDIDATE) + " · not loaded" * (
            side.memory == pair.unloaded
        )
        yield Section(f"{side.name}  {side.place}{notes}", list(_in_place(side)))
    yield Section(pair.kind.capitalize(), list(_why(pair, now)))
    yield Section(f"Order: {pair.comparison.order}", [*order_lines(pair.ordering), _advice(pair)])
    for side in pair.sides[: 1 if pair.a.id == pair.b.id else 2]:
        if rest_of(side):
            yield Section(f"{side.name} in full", markdown(side.memory.text))


def _in_place(side: Side) -> Iterator[Line]:
    """The passage between the words and lines next to it, which are dimmed."""
    quoted = prose(side.quote.text, spans=side.quote.marks)
    if side.excerpt is None or (not rest_of(side) and side.memory.key):
        yield from quoted
        return
    passage, top, lines = side.excerpt
    start, end, column, end_column = passage.span
    opening, _, closing = (
        passage.text.partition(side.quote.text) if side.quote.text in passage.text else ("", "", "")
    )
    before = (lines[start - top][:column] + opening).lstrip()
    before = "…" + before[-_BESIDE:] if len(before) > _BESIDE else before
    after = clip(closing + lines[end - 1 - top][end_column:], _BESIDE)
    above, below = (
        [squeeze(line) for line in part if line.strip()]
        for part in (lines[: start - top], lines[end - top :])
    )
    yield from (one_line(brief(line, "muted")) for line in above[-1:])
    yield join((before, "muted"), *quoted, (after, "muted"))
    yield from (one_line(brief(line, "muted")) for line in below[:1])


def _why(pair: Pair, now: datetime) -> Iterator[Line]:
    yield labelled(_SAID_BY.get(pair.origin, "The rules"), pair.reason)
    for side in pair.sides:
        if side.fix:
            change = join(
                f"in {side.name}, ", (side.fix.old, "removed"), " → ", (side.fix.new or "nothing", "added")
            )
            yield labelled("Its fix", change)
        if side.memory.format == CANDIDATE and (obstacle := candidate(side.memory, now).obstacle):
            yield plain(f"! {side.name} is staged and cannot win yet: {obstacle}", "warn")
    if pair.unloaded:
        yield plain("! One side lies past the load limit, so the agent sees only the other.", "warn")


def _advice(pair: Pair) -> Line:
    keep, reason, warning = pair.suggestion
    advice = f"Suggestion: keep {'A' if keep is pair.a else 'B'}" if keep else "No suggestion"
    return plain(f"{'! ' * warning}{advice}; {reason}", "warn" if warning else "good" if keep else "")
