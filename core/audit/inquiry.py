"""The packets in which some memory is read against the code: a first one, and one for each further round."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memdesk.core.audit import overview
from memdesk.core.audit.code import Code
from memdesk.core.audit.pieces import Piece, blocks, keys_by_path
from memdesk.core.audit.prompt import words
from memdesk.core.audit.requests import Request, Served, serve
from memdesk.core.packets import Block, Json, Packet, Task, make_packet
from memdesk.core.text import digest

CODE, ASK = "code", "ask"
ROUNDS, MOST_REQUESTS = 3, 30
# Shares of a packet's room. More memory than this would leave too few requests for each claim.
_MEMORY, _TREE, _MANIFESTS, _CITATIONS, _SERVED, _DOUBTS = 0.2, 0.1, 0.1, 0.12, 0.45, 0.08
_LARGEST_PIECE = 6000


class Doubt(NamedTuple):
    """An open finding, in words for the model. `places` are paths and lines of memory; `proof` is of code.

    An `urgent` one is reason enough to read its passages again, once.
    """

    key: str
    text: str
    places: tuple[tuple[str, int], ...]
    proof: tuple[str, int] | None = None
    urgent: bool = False

    def concerns(self, piece: Piece) -> bool:
        return any(path == piece.path and line - 1 in piece.lines for path, line in self.places)


class Inquiry(NamedTuple):
    """How far a reading has come. The model keeps nothing between packets, so this is all that it has.

    `requests` are the last answer's, then those before. `notes` are what it wrote for itself, with what
    memdesk made of its answer.
    """

    kind: str
    size: int
    reads: dict[str, list[str]]
    doubts: list[Doubt]
    round: int = 0
    requests: Sequence[Sequence[Request]] = ()
    notes: Sequence[str] = ()

    @property
    def id(self) -> str:
        return digest(repr((self.kind, self.reads)), 16)

    @property
    def asked(self) -> dict[str, list[str]]:
        """By path, the keys of the doubts that it reads."""
        paths = (
            (path, [doubt.key for doubt in self.doubts if path in dict(doubt.places)]) for path in self.reads
        )
        return {path: keys for path, keys in paths if keys}

    def holds(self, piece: Piece) -> bool:
        return piece.path in self.reads and {p.key for p in piece.paragraphs} <= {"", *self.reads[piece.path]}


def decode_inquiry(state: Json) -> Inquiry:
    inquiry = Inquiry(**state)
    doubts = [Doubt(*doubt) for doubt in inquiry.doubts]
    return inquiry._replace(doubts=doubts, requests=[[Request(*r) for r in own] for own in inquiry.requests])


def piece_limit(size: int) -> int:
    return min(int(_room(size) * _MEMORY), _LARGEST_PIECE)


def inquiries(
    kind: str, pieces: Iterable[Piece], doubts: Sequence[Doubt], size: int
) -> Iterator[tuple[Inquiry, list[Piece]]]:
    """The pieces keep their order. Doubts past the room for them are left to a later audit."""
    groups: list[list[Piece]] = []
    room = 0.0
    for piece in pieces:
        if piece.block.size > room:
            groups.append([])
            room = _room(size) * _MEMORY
        groups[-1].append(piece)
        room -= piece.block.size
    for group in groups:
        own, room = list[Doubt](), _room(size) * _DOUBTS
        for doubt in doubts:
            if any(map(doubt.concerns, group)) and (not own or len(doubt.text) <= room):
                own.append(doubt)
                room -= len(doubt.text)
        yield Inquiry(kind, size, keys_by_path(group), own), group


def packet_of(inquiry: Inquiry, pieces: Sequence[Piece], code: Code) -> Packet:
    room, memory = _room(inquiry.size), "\n".join(piece.text for piece in pieces)
    shown = [Served(block, []) for block in blocks(pieces)]
    if inquiry.doubts:
        shown.append(Served(Block("DOUBTS", "\n".join(f"- {doubt.text}" for doubt in inquiry.doubts)), []))
    if code.files and inquiry.round < ROUNDS:
        shown.append(Served(overview.tree(code, memory, int(room * _TREE / (1 + bool(inquiry.round)))), []))
    if code.files and not inquiry.round:
        shown += overview.manifests(code, int(room * _MANIFESTS))
        shown += overview.citations(code, memory, int(room * _CITATIONS))
    if inquiry.notes:
        shown.append(Served(Block("SO FAR", "\n".join(inquiry.notes)[-int(room * _TREE) :]), []))
    left = min(room - sum(each.block.size for each in shown), int(room * _SERVED))
    for nth, requests in enumerate(inquiry.requests):
        served = serve(requests, code, left if nth == 0 else room)
        for each in served:  # earlier results ride along only while there is room
            if nth == 0 or each.block.size <= left:
                shown.append(each)
                left -= each.block.size
    cited = (path for doubt in inquiry.doubts for path, _ in doubt.places)
    paths = [
        *(piece.path for piece in pieces),
        *cited,
        *(code.shown(p) for each in shown for p in each.paths),
    ]
    texts = (each.block for each in shown if each.block.text or each.block.heading.startswith("GREP"))
    return make_packet(inquiry.kind, _task(inquiry.kind, inquiry.round), texts, paths, inquiry._asdict())


def _task(kind: str, round: int) -> Task:
    own, common = words(kind), words(CODE)
    asking = common["may_ask"].format(rounds=ROUNDS - round, most=MOST_REQUESTS)
    closing = own["answer"] + (asking if round < ROUNDS else common["last_round"])
    return Task(f"{own['task']}\n{common['blocks']}", closing)


def _room(size: int) -> int:
    """A size too small for the task's own words is taken as the size of the blocks alone."""
    return max(size - _task(CODE, 0).size, size // 2)
