"""The figures of the Overview, as they are kept from one start to the next."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Start(NamedTuple):
    """What an agent has in its context before the first prompt, in characters."""

    name: str
    chars: int
    cut: int


class Recent(NamedTuple):
    day: str
    change: str
    title: str
    file: str = ""


class Figures(NamedTuple):
    """`changes` are counted by kind over the days of `per_day`. The person's own are never `unseen`."""

    starts: Sequence[Start] = ()
    memories: int = 0
    unaudited: int = 0
    per_day: Sequence[int] = ()
    changes: Mapping[str, int] = {}
    recent: Sequence[Recent] = ()
    unseen: int = 0
