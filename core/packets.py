"""A packet: one prompt for the person's model. Every kind of audit makes its packets here."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from memdesk.core.masking import masked
from memdesk.core.patterns import compile_late
from memdesk.core.text import digest

SIZE = 150_000
_ID_LENGTH = 12
_AT_SIGN = compile_late(r"(?<!\\)@")
Json = dict[str, Any]


class Task(NamedTuple):
    """The words before and after the blocks. Nothing in them may parse as an answer."""

    opening: str
    closing: str

    @property
    def size(self) -> int:
        return len(_prompt("0" * _ID_LENGTH, self, []))


class Block(NamedTuple):
    """Text of the person's, under a heading of one line such as `FILE "a.md"`."""

    heading: str
    text: str

    @property
    def size(self) -> int:
        return len(escaped(_shown("0" * _ID_LENGTH, self)))


class Packet(NamedTuple):
    """`paths` are the files whose text it holds.

    `about` is what its kind needs to check an answer. It is stored, and the prompt never is.
    """

    id: str
    kind: str
    paths: list[str]
    about: Json
    prompt: str = ""


class Scope(NamedTuple):
    """With `again`, what was already read is sent too. `paths` are files or folders; none means all."""

    size: int = SIZE
    again: bool = False
    paths: tuple[str, ...] = ()

    def covers(self, path: str) -> bool:
        return not self.paths or any(not own or f"{path}/".startswith(f"{own}/") for own in self.paths)


class Receipt(NamedTuple):
    """Of the `accepted` items, some are `new`. `dropped` has the reason for each of the others.

    `further` is the packet that serves what the answer asked for. `finished` says that the packet is done
    with, whatever was dropped.
    """

    accepted: int
    new: int
    dropped: list[str]
    further: Packet | None = None
    finished: bool = False

    @property
    def read(self) -> bool:
        """An answer of which nothing holds is no sign that the packet was read."""
        return bool(self.accepted or self.further or self.finished or not self.dropped)


class PacketKind(Protocol):
    name: str
    lists: tuple[str, ...]
    """The keys of an answer that hold lists. It must have one of them."""
    noun: str
    """What an accepted item becomes, as in "3 new pairs"."""
    shown_by: str
    """The command that lists those."""

    def packets(self, scope: Scope) -> Iterable[Packet]:
        """Those that wait, the most important first."""

    def renewed(self, packet: Packet) -> Packet:
        """As it should be sent now that the packets before it are answered."""

    def disclosure(self, packets: Sequence[Packet]) -> list[str]:
        """What the person should know of this kind before agreeing to send it."""

    def take(self, packet: Packet, answer: Json) -> Receipt:
        """Keeps what holds. Unless the receipt is `read`, the packet must go on waiting."""

    def start_over(self, scope: Scope) -> None:
        """Makes what was read within it wait again."""


def make_packet(kind: str, task: Task, blocks: Iterable[Block], paths: Iterable[str], about: Json) -> Packet:
    """Masks every block. Whoever cuts a text must mask it first too, or half a credential may pass."""
    safe = [Block(masked(block.heading), masked(block.text)) for block in blocks]
    id = digest(json.dumps([kind, task, safe, about]), _ID_LENGTH)
    return Packet(id, kind, list(dict.fromkeys(paths)), about, _prompt(id, task, safe))


def named(path: str) -> str:
    """For a heading, which a name with a line break must not end."""
    return json.dumps(path, ensure_ascii=False)


def escaped(text: str) -> str:
    """Claude Code and Gemini CLI replace `@path` by that file, even with their tools off."""
    return _AT_SIGN.sub(r"\\@", text)


def without_echo(output: str, packet: str) -> str:
    """A memory may hold something shaped like an answer, so blocks that come back are not read as one."""
    echoed = re.search(f"{re.escape(_rule(packet))} (?!END)", output)
    return output.partition(f"{_rule(packet)} END")[2] if echoed else output


def _rule(packet: str) -> str:
    """The id is a hash of the blocks, so no block can hold this and pose as another."""
    return f"===== {packet}"


def _shown(packet: str, block: Block) -> str:
    return f"{_rule(packet)} {block.heading}\n{block.text}\n\n"


def _prompt(packet: str, task: Task, blocks: Iterable[Block]) -> str:
    body = "".join(_shown(packet, block) for block in blocks)
    return escaped(f"{task.opening}\n{body}{_rule(packet)} END\n\n{task.closing}")
