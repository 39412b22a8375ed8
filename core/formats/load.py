"""How much of a MEMORY.md Claude Code loads."""

from collections.abc import Iterable, Sequence

from memdesk.core.markdown.blocks import Block, Kind
from memdesk.core.memory import Load

MAX_LINES = 200
MAX_UNITS = 25_000


def measures(load: Load) -> list[tuple[str, int, int]]:
    """The name of each limit, how much of it is used, and the limit."""
    return [("lines", load.lines, MAX_LINES), ("units", load.units, MAX_UNITS)]


def fullest(loads: Iterable[Load]) -> tuple[str, int, int] | None:
    """The measure that runs out first."""
    found = (measure for load in loads for measure in measures(load))
    return max(found, key=lambda measure: measure[1] / measure[2], default=None)


def measure_load(lines: Sequence[str], found: Sequence[Block]) -> Load:
    """Whole lines, in UTF-16 code units, without the header, block comments and blank lines at either end."""
    content = [block for block in found if block.kind is not Kind.COMMENT]
    if not content:
        return Load(0, 0, None)
    hidden = {n for block in found if block.kind is Kind.COMMENT for n in range(block.start, block.end)}
    count = units = 0
    cut = None
    for number in range(content[0].start, content[-1].end):
        if number not in hidden:
            units += len(lines[number].encode("utf-16-le")) // 2 + bool(count)
            count += 1
            if cut is None and (count > MAX_LINES or units > MAX_UNITS):
                cut = number
    return Load(count, units, cut)
