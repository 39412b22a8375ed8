"""The two values in which the passages of a pair differ, whoever found the pair."""

from memdesk.core.conflicts.claims import ClaimReader, Statement
from memdesk.core.conflicts.model import Quote, Span
from memdesk.core.conflicts.quotes import marked
from memdesk.core.conflicts.values import VERSION, Value
from memdesk.core.grouping import grouped


def disputed_values(a: Quote, b: Quote, reader: ClaimReader) -> tuple[str, str] | None:
    """As each spells it, so that one can take the other's place.

    Two versions of one product are rivals anywhere. Other values are only if nothing else is marked.
    """
    ours, theirs = _marked_values(a, reader), _marked_values(b, reader)
    found = []
    for family in ours.keys() & theirs:
        (x, x_span), (y, y_span) = ours[family], theirs[family]
        alone = _only_mark(a, x_span) and _only_mark(b, y_span)
        if (x.key, x.bound) != (y.key, y.bound) and (x.kind == VERSION or alone):
            found.append((a.text[slice(*x_span)], b.text[slice(*y_span)]))
    return found[0] if len(set(found)) == 1 else None


def _marked_values(quote: Quote, reader: ClaimReader) -> dict[str, tuple[Value, Span]]:
    """By family, where it has just one."""
    values = (value for clause in reader.read(Statement(quote.text)).clauses for value in clause.values)
    placed = [(value, span) for value in values for span in marked(quote.text, [value.text]).marks]
    inside = [(v, span) for v, span in placed if not quote.marks or any(_meet(span, m) for m in quote.marks)]
    families = grouped(inside, lambda each: each[0].family)
    return {family: own[0] for family, own in families.items() if len({value.key for value, _ in own}) == 1}


def _only_mark(quote: Quote, span: Span) -> bool:
    return bool(quote.marks) and all(span[0] <= start and end <= span[1] for start, end in quote.marks)


def _meet(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
