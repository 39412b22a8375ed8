"""A line of the repository, as the proof of a finding."""

from typing import NamedTuple


class Line(NamedTuple):
    """`path` is from the top of the repository, and `line` counts from 1."""

    path: str
    line: int
    quote: str


def first_line(path: str, text: str | None) -> Line:
    """Stands for the whole file."""
    return Line(path, 1, (text or "").partition("\n")[0].strip())
