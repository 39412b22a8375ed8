"""Sharing what has not been read out among prompts of a given size."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from memdesk.core.audit.pieces import Genre, Piece, Source, cut
from memdesk.core.audit.prompt import prompt, shown
from memdesk.core.audit.similarity import Kinship
from memdesk.core.text import digest

SIZE = 150_000
NEIGHBOURS = 8
_ID = "0" * 12
Read = Mapping[str, Collection[str]]
"""By path, the keys of paragraphs."""


class Packet(NamedTuple):
    """Once all the packets of its `batch` are answered, the paragraphs in `reads` have been read."""

    id: str
    paths: list[str]
    prompt: str
    reads: dict[str, list[str]]
    batch: list[str]


def packets(sources: Iterable[Source], read: Read, size: int = SIZE) -> Iterator[Packet]:
    # A size too small for the task's own words is taken as the size of the files alone.
    room = max(size - len(prompt(_ID, [])), size // 2)
    ordered = sorted(sources, key=lambda source: (not source.at_start, source.path))
    return _Packer([piece for source in ordered for piece in cut(source, room // 6)], read, room).packets()


class _Packer:
    """Pieces are named by their position."""

    def __init__(self, pieces: Sequence[Piece], read: Read, room: int) -> None:
        self._pieces, self._room = pieces, room
        self._sizes = [len(shown(piece, _ID)) for piece in pieces]
        news = (
            "".join(p.text for p in piece.paragraphs if p.is_new(read.get(piece.path, ())))
            for piece in pieces
        )
        self._news = {number: text for number, text in enumerate(news) if text}
        self._nearest: dict[int, dict[int, float]] = {}

    def packets(self) -> Iterator[Packet]:
        everything = range(len(self._pieces))
        if self._size(everything) < min(self._room, 2 * self._size(self._news)):
            yield from self._batch([[]], list(self._news), everything)
            return
        start = [number for number in everything if self._pieces[number].at_start]
        fronts = self._fronts(start)
        room = self._room - max(map(self._size, fronts))
        # What loads at the start rides along. If it needs several fronts, they must also meet each other.
        riders = set(start) if len(fronts) == 1 else set()
        changed_riders = [number for number in self._news if number in riders]
        waiting = {number: None for number in self._news if number not in riders}
        # A third of the room is for neighbours, unless the fronts have left little.
        share = min(room, max(room * 2 // 3, self._room // 2))
        while waiting or changed_riders:
            own = [*self._group(waiting, share), *changed_riders]
            spare = room - self._size(number for number in own if number not in riders)
            yield from self._batch(fronts, own, self._neighbours(own, riders, spare))
            changed_riders = []

    def _fronts(self, start: Sequence[int]) -> list[list[int]]:
        """What loads at the start, in shares that leave room for notes."""
        limit = self._room * 2 // 3 if self._size(start) <= self._room * 2 // 3 else self._room // 2
        fronts: list[list[int]] = [[]]
        for number in start:
            if fronts[-1] and self._size([*fronts[-1], number]) > limit:
                fronts.append([])
            fronts[-1].append(number)
        return fronts

    def _group(self, waiting: dict[int, None], room: int) -> list[int]:
        """Takes pieces out of `waiting`, each time the one most akin to those taken so far."""
        group: list[int] = []
        pull: dict[int, float] = {}
        while waiting:
            number = max(pull, key=pull.__getitem__) if pull else next(iter(waiting))
            room -= self._sizes[number]
            if group and room < 0:
                break
            group.append(number)
            del waiting[number]
            pull.pop(number, None)
            for other, score in self._kin(number).items():
                if other in waiting:
                    pull[other] = pull.get(other, 0) + score
        return group

    def _neighbours(self, own: Sequence[int], riders: Collection[int], room: int) -> list[int]:
        pull: dict[int, float] = {}
        for number in own:
            for other, score in self._kin(number).items():
                pull[other] = max(pull.get(other, 0), score)
        ranked = sorted(pull, key=pull.__getitem__, reverse=True)
        most = NEIGHBOURS * len(own)
        if any(self._pieces[number].source.genre is Genre.INSTRUCTIONS for number in own):
            # A new order can contradict a note with which it shares no word.
            ranked += (number for number in range(len(self._pieces)) if number not in pull)
            most = len(ranked)
        present = {*own, *riders}
        chosen: list[int] = []
        for number in ranked:
            if number not in present and self._sizes[number] <= room and len(chosen) < most:
                chosen.append(number)
                room -= self._sizes[number]
        return chosen

    def _batch(self, fronts: list[list[int]], own: Sequence[int], others: Iterable[int]) -> Iterator[Packet]:
        reads: dict[str, list[str]] = {}
        for piece in map(self._pieces.__getitem__, own):
            reads.setdefault(piece.path, []).extend(p.key for p in piece.paragraphs if p.key)
        contents = ([self._pieces[n] for n in sorted({*front, *own, *others})] for front in fronts)
        named = {digest(repr(reads) + prompt(_ID, pieces), len(_ID)): pieces for pieces in contents}
        for id, pieces in named.items():
            paths = list(dict.fromkeys(piece.path for piece in pieces))
            yield Packet(id, paths, prompt(id, pieces), reads, list(named))

    def _kin(self, number: int) -> dict[int, float]:
        """The pieces nearest to what is new in this one. Those next to it in its file are nearest of all."""
        if number not in self._nearest:
            piece = self._pieces[number]
            beside = [number - 1] * (piece.part > 1) + [number + 1] * (piece.part < piece.parts)
            self._nearest[number] = self._kinship.nearest(self._news[number]) | dict.fromkeys(beside, 1.0)
        return self._nearest[number]

    @cached_property
    def _kinship(self) -> Kinship:
        return Kinship([f"{piece.path} {piece.text}" for piece in self._pieces])

    def _size(self, numbers: Iterable[int]) -> int:
        return sum(self._sizes[number] for number in numbers)
