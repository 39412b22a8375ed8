"""A fix, and what it is given to work with."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from memdesk.core.dismissal import Dismissal, lifted
from memdesk.core.draft import Draft
from memdesk.core.errors import Stale
from memdesk.core.grouping import grouped
from memdesk.core.health.findings import Finding
from memdesk.core.memory import Memory, MemoryFile, is_outside

if TYPE_CHECKING:
    from memdesk.core.decay.usage import Usage
    from memdesk.core.timeline.model import TimelineChange

Store = TypeVar("Store", covariant=True)


class Lookups(Protocol):
    """What a fix in `core` may ask of the index."""

    @property
    def stale_days(self) -> int: ...

    def memory(self, finding: Finding) -> Memory | None: ...

    def file(self, path: str) -> MemoryFile | None:
        """By any spelling of its path."""

    def files(self) -> Iterable[MemoryFile]: ...

    def usage(self, home: str) -> "Usage": ...

    def link_names(self) -> set[str]: ...

    def unconfirmed(self, code: str) -> list[Finding]: ...


@dataclass(frozen=True)
class Repair(Generic[Store]):
    """One fix's part in a plan. The lines of `findings` follow what earlier fixes did to the draft."""

    draft: Draft
    findings: Sequence[Finding]
    argument: str
    lookups: Lookups
    store: Store
    """The store's parts, for a rule of `store/review/rules/`."""
    whole_plan: Sequence[Finding] = ()
    """The findings of every fix in this plan."""
    timeline: "list[TimelineChange]" = field(default_factory=list)
    """A fix adds here what it changes in the timeline."""

    def memories(self, findings: Sequence[Finding] | None = None) -> list[Memory]:
        found = {f.id: self.lookups.memory(f) for f in (self.findings if findings is None else findings)}
        for id in (id for id, memory in found.items() if memory is None):
            raise Stale(f"{id} is gone")
        return [memory for memory in found.values() if memory]

    def by_file(self) -> list[tuple[MemoryFile, list[Finding]]]:
        files = {path: self.file(path) for path in dict.fromkeys(f.path for f in self.findings)}
        return list(grouped(self.findings, lambda finding: files[finding.path]).items())

    def file(self, path: str) -> MemoryFile:
        if not (file := self.lookups.file(path)):
            raise Stale(f"{path} is gone")
        return file

    def dismiss(self, how: Callable[[Finding], Dismissal | None]) -> None:
        """Puts each finding off, or with None lists it again."""
        marks = []
        for finding in self.findings:
            # The root keeps the mark for a place that is none of the project's.
            paths = ["." if is_outside(p) and not self.lookups.file(p) else p for p in finding.paths]
            if dismissal := how(finding):
                marks += dismissal._replace(fingerprint=finding.fingerprint).marks(
                    finding.dismissed_as, paths
                )
            else:
                marks += lifted(finding.dismissed_as, paths)
        self.draft.marks += dict.fromkeys(marks)


class Stage(IntEnum):
    """The order of the fixes in one plan."""

    WORDS = 0
    """Changes words where they stand."""
    LINES = 1
    """Adds or removes lines."""
    MOVES = 2
    """Moves memories or files."""
    LAST = 3


@dataclass(frozen=True, eq=False)
class Fix:
    """`name` is for `--with`, and `label` for a menu. In `summary`, {} is a count of the `noun`.

    `apply` edits the draft, and may return a better summary.
    """

    name: str
    label: str
    summary: str
    noun: str
    apply: Callable[[Repair[Any]], str | None]
    stage: Stage = Stage.WORDS
    asks: str = ""
    """What to ask the person for, as the argument."""
    proposed: Callable[[Draft, Finding], str] | None = None
    """The answer to start from."""
    one_place: bool = False
    """Its argument is the new text of one passage."""
    on_request: bool = False
    """Never the usual fix: it takes words away, or needs new ones."""
