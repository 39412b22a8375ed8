"""A statement that one line of the repository decides, such as a version."""

from typing import NamedTuple

from memdesk.core.drift.line import Line


class Stated(NamedTuple):
    """`said` are its words, from `column` of `line`, and `new` the right ones, if they are known.

    It gives `value` for the `topic`, such as 3.11 for "Python version", where the repository has `actual`.
    """

    path: str
    line: int
    column: int
    said: str
    holds: bool
    topic: str
    value: str
    actual: str
    proof: Line
    new: str = ""
    of_library: bool = False
    doubtful: bool = False
