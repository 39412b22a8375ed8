"""What the checks may ask about the project's repository."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from memdesk.core.drift.line import Line
from memdesk.core.drift.manifests import Manifests
from memdesk.core.drift.paths import Paths, Removal
from memdesk.core.memory import Memory


class Earlier(NamedTuple):
    """A memory file before some commit. Unless `proven`, it is only the file as first imported in bulk."""

    text: str
    proven: bool


class Codebase(Protocol):
    """A `file` is a memory file as memdesk shows it; a `path` is from the top of the repository."""

    @property
    def paths(self) -> Paths: ...

    @property
    def manifests(self) -> Manifests: ...

    @property
    def has_empty_submodules(self) -> bool:
        """Then its manifests may not be all that there are."""

    def text(self, path: str) -> str | None:
        """None for a link, a binary file, or one that a partial clone lacks."""

    def is_tracked(self, path: str) -> bool: ...

    def search(self, words: str, any_case: bool = False) -> Iterator[Line]:
        """The lines of code in which they stand whole, those of tests and documentation last."""

    def removed_names(self, files: Collection[str]) -> Mapping[str, Sequence[Removal]]:
        """Where and when a definition of each was taken out, oldest first. The code may still have it.

        It may leave out those that went before any of these files was written.
        """

    def may_have_moved(self, commit: str) -> bool:
        """Whether it may have moved code to where it cannot be read, such as an empty submodule."""

    def bases(self, file: str) -> list[str]:
        """The folders that paths in it may be written from."""

    def shown(self, path: str) -> str:
        """As memdesk shows it: from the project's root."""

    def disowned(self, paths: Collection[str]) -> set[str]:
        """Those that git ignores or that lie there untracked, so that their removal proves nothing."""

    def texts_before(self, file: str, commits: Collection[str]) -> dict[str, Earlier]:
        """By commit, leaving out those of which git cannot tell. A file that came later was empty."""

    def blobs_since(self, memory: Memory, path: str) -> tuple[str, str] | None:
        """The file when the memory's wording was known and at the last commit, if it changed between."""

    def texts(self, blobs: Sequence[str]) -> Iterator[str | None]: ...

    def describe(self, commit: str) -> str:
        """Its short hash, day and subject."""
