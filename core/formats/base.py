"""What a format provides: which files are its own, how to read them, and how to change a memory."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from typing import NoReturn

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.markdown.document import Document
from memdesk.core.memory import Memory, MemoryFile, Reading, Stamp, is_outside

Reader = Callable[[MemoryFile, Document, tzinfo | None], Reading]


@dataclass
class Tree:
    """The Markdown files that no format has claimed yet, by folder. The root is "".

    `named` are folders that the person named, `tops` the tops of git work trees, and
    `claude_homes` folders known to be Claude Code's, which may have lost their index.
    `peek` gives a file's text, or as much of it as can be read.
    """

    folders: dict[str, list[str]]
    peek: Callable[[str], str]
    root_name: str = ""
    named: frozenset[str] = frozenset()
    tops: frozenset[str] = frozenset()
    claude_homes: frozenset[str] = frozenset()

    def holding(self, name: str) -> list[str]:
        return [folder for folder, names in self.folders.items() if name in names]

    def inside(self, folder: str) -> list[str]:
        return [join(folder, name) for name in self.folders.get(folder, ())]

    def below(self, top: str) -> list[str]:
        return [path for folder in self.folders if within(folder, top) for path in self.inside(folder)]


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def within(path: str, folder: str) -> bool:
    if not folder:
        return not is_outside(path)
    return path == folder or path.startswith(folder + "/")


class Editor:
    """Changes to the memories of one format. What a format does not override is refused."""

    def revise(self, draft: Draft, memory: Memory, text: str) -> Memory:
        _unsupported(memory, "edited")

    def stamp(self, draft: Draft, memory: Memory, stamp: Stamp) -> Memory:
        """Set the parts of the stamp that are given."""
        _unsupported(memory, "stamped")

    def supersede(self, draft: Draft, memory: Memory, successor: Memory) -> Memory:
        _unsupported(memory, "superseded")

    def credit(self, draft: Draft, memory: Memory, predecessor: Memory) -> None:
        """Point a successor back, if the format has a way to."""

    def archive(self, draft: Draft, memories: Sequence[Memory], reason: str = "") -> None:
        _unsupported(memories[0], "archived")

    def reactivate(self, draft: Draft, memory: Memory) -> None:
        _unsupported(memory, "reactivated")

    def remove(self, draft: Draft, memory: Memory) -> None:
        """Take it out of its file, with anything that lists it."""
        edits = draft.document(memory.path).removals([(memory.start, memory.end)])
        draft.write(memory.file, draft.document(memory.path).edited(edits) if memory.key else None, [memory])


def _unsupported(memory: Memory, done: str) -> NoReturn:
    raise Refused(f"{memory.id} cannot be {done}: the {memory.format} format has no way to say so")


@dataclass(frozen=True)
class Format:
    """`readers` are by the role of a file, `editors` by the format of a memory."""

    claim: Callable[[Tree], Iterable[MemoryFile]]
    readers: Mapping[str, Reader]
    editors: Mapping[str, Editor] = field(default_factory=dict)
