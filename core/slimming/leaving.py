"""Which passages of a piece leave, so that none that stays is parted from what explains it."""

from collections.abc import Iterator, Sequence

from memdesk.core.markdown.blocks import Kind
from memdesk.core.markdown.prose import paragraphs
from memdesk.core.markdown.units import Unit
from memdesk.core.patterns import compile_late
from memdesk.core.slimming.pieces import label_of, size
from memdesk.core.slimming.staying import LONG, gives_an_order, rules_that_stay

_FIELD = compile_late(r"\*\*[^*]*?(?::\*\*|\*\*:) *+\S")


def leaving_units(lines: Sequence[str], units: Sequence[Unit], scoped: bool) -> dict[Unit, list[str]]:
    """Each with the rules of which a copy stays behind."""
    own = {unit: lines[unit.start : unit.end] for unit in units}
    copies = {
        unit: rules_that_stay(own[unit], "".join(unit.blocks[0].headings[-1:]), scoped) for unit in units
    }
    for together in _lists(lines, units):
        first = together[0]
        staying = [unit for unit in together if copies[unit] is None and _is_an_item(unit)]
        # An order stands by itself. An account, such as "it never runs as a task", may not.
        leans = not all(gives_an_order("\n".join(own[unit])) for unit in staying)
        if leans and size(lines, first.start, together[-1].end) < LONG:
            copies |= dict.fromkeys(together)
        elif not _is_an_item(first) and copies[first] is not None and (subject := _subject(own[first][0])):
            for unit in staying:
                if len(said := list(paragraphs(own[unit]))) == 1:
                    copies[unit] = [f"{subject}: {' '.join(said[0].words)}"]
    return {unit: rules for unit, rules in copies.items() if rules is not None}


def _lists(lines: Sequence[str], units: Sequence[Unit]) -> Iterator[list[Unit]]:
    """Each run of bullets, with the passage just above it."""
    together: list[Unit] = []
    for unit in units:
        if together and (not _is_an_item(unit) or any(map(str.strip, lines[together[-1].end : unit.start]))):
            yield together
            together = []
        together.append(unit)
    yield from filter(None, [together])


def _subject(opening: str) -> str:
    """A field, such as "**Intent:** …", is a neighbour of the list and not what it is about."""
    return "" if _FIELD.match(opening) else label_of(opening)


def _is_an_item(unit: Unit) -> bool:
    return unit.blocks[0].kind is Kind.ITEM
