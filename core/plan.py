"""A change, described in full before anything is written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from memdesk.core.diff import unified_diff
from memdesk.core.memory import Memory, Reading

if TYPE_CHECKING:
    from memdesk.core.timeline.model import TimelineChange


class FileChange(NamedTuple):
    """The whole text, with its BOM and line ends; None where the file does not exist."""

    path: str
    before: str | None
    after: str | None


TABLE = "table:"
"""A mark of the kind `table:NAME` is the row there with its path and key; its value is the rest, as JSON."""


class Mark(NamedTuple):
    """Something the store remembers about a file, such as a dismissal. A value of None removes it."""

    path: str
    kind: str
    key: str
    value: str | None


class Alias(NamedTuple):
    """A memory's place before and after a change that gives it another id."""

    old_path: str
    old_key: str
    path: str
    key: str


class Transfer(NamedTuple):
    """Text that goes from one file to another.

    It is `published` when it leaves a queue or an archive, since the person then means it to be seen.
    """

    source: str
    target: str
    published: bool = False


@dataclass(frozen=True)
class Plan:
    """`changes` are in the order to write them: a destination before the source that is cut.

    `inputs` has the digest of each file that was read (None if it was absent), and `listings`
    the sorted Markdown names of each folder that was counted. `results` are the memories that
    the plan writes, and `notes` are remarks for the preview. `readings` are only held, so that
    the scan after the write finds its large files already parsed (see `read_file`).
    """

    summary: str
    changes: tuple[FileChange, ...] = ()
    inputs: Mapping[str, str | None] = field(default_factory=dict)
    listings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    marks: tuple[Mark, ...] = ()
    aliases: tuple[Alias, ...] = ()
    timeline: "TimelineChange | None" = None
    results: tuple[Memory, ...] = ()
    notes: tuple[str, ...] = ()
    undoes: int | None = None
    moves: tuple[tuple[str, str], ...] = ()
    """Real paths, old and new, of files and folders whose record in the store follows them."""
    modes: Mapping[str, int] = field(default_factory=dict)
    """By real path, for the files and new folders whose mode the plan sets."""
    counts: Mapping[str, int] = field(default_factory=dict)
    readings: tuple[Reading, ...] = field(default=(), compare=False, repr=False)

    @property
    def empty(self) -> bool:
        return not (self.changes or self.marks or self.timeline or self.undoes or self.moves)

    def diff(self) -> str:
        return "".join(unified_diff(*change) for change in self.changes)
