"""What each check against the code reports."""

from typing import NamedTuple

from memdesk.core.drift.citations import Citation
from memdesk.core.drift.line import Line


class Mistake(NamedTuple):
    """`new` replaces the citation's words, where the right ones are known.

    Mistakes with one `topic` are decided by one proof, and are mended together.
    It is no mistake if git ignores one of `unless_ignored`, since that may lie on another machine.
    A `doubtful` one is only a hint.
    """

    citation: Citation
    message: str
    proof: Line | None = None
    new: str = ""
    topic: str = ""
    unless_ignored: tuple[str, ...] = ()
    doubtful: bool = False
