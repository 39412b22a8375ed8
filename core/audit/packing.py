"""Sharing the memory out among packets, so that texts which may disagree meet in one."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from memdesk.core.audit.pieces import Genre, Piece, Read, Source, blocks, cut, keys_by_path
from memdesk.core.audit.prompt import words
from memdesk.core.audit.similarity import SimilarTexts
from memdesk.core.packets import SIZE, Packet, Task, make_packet

CONTRADICTIONS = "contradictions"
NEIGHBOURS = 8
_LARGEST_PIECE = 6000
# An audit sends at most this many times the memory's size. A small one may add a few packets instead.
_MOST_SENT, _SMALL_ALLOWANCE = 1.4, 2 * SIZE


def task() -> Task:
    return Task(words(CONTRADICTIONS)["task"], words(CONTRADICTIONS)["answer"])


def packets(sources: Iterable[Source], read: Read, size: int = SIZE) -> Iterator[Packet]:
    # A size too small for the task's own words is taken as the size of the files alone.
    room = max(size - task().size, size // 2)
    ordered = sorted(sources, key=lambda source: (not source.at_start, source.past, source.path))
    pieces = [piece for source in ordered for piece in cut(source, min(room // 6, _LARGEST_PIECE))]
    return _Packer(pieces, read, room).packets()


class _Packer:
    """Pieces are named by their position. Each is read in one packet, and may be repeated in others."""

    def __init__(self, pieces: Sequence[Piece], read: Read, room: int) -> None:
        self._pieces, self._room = pieces, room
        self._sizes = [piece.block.size for piece in pieces]
        news = (
            "".join(p.text for p in piece.paragraphs if p.is_new(read.get(piece.path, ())))
            for piece in pieces
        )
        self._news = {number: text for number, text in enumerate(news) if text}
        self._nearest: dict[int, dict[int, float]] = {}

    def packets(self) -> Iterator[Packet]:
        everything = range(len(self._pieces))
        if self._size(everything) < min(self._room, 2 * self._size(self._news)):
            yield self._packet(list(self._news), everything)
            return
        repeats = self._room_for_repeats()
        start = {number for number in everything if self._pieces[number].at_start}
        riders = start if self._size(start) <= repeats else set()
        room = self._room - self._size(riders)
        spare = min(repeats - self._size(riders), room // 3)
        changed_riders = [number for number in self._news if number in riders]
        waiting = {number: None for number in self._news if number not in riders}
        while waiting or changed_riders:
            own = [*self._group(waiting, room - spare), *changed_riders]
            left = room - self._size(number for number in own if number not in riders)
            yield self._packet(own, [*riders, *self._neighbours(own, riders, left)])
            changed_riders = []

    def _room_for_repeats(self) -> int:
        """How much of each packet may go to text that another packet reads.

        It depends on the whole memory alone, so that answering one packet leaves the others as they are.
        """
        text, once = sum(len(piece.text) for piece in self._pieces), sum(self._sizes)
        most = max(_MOST_SENT * text, text + _SMALL_ALLOWANCE)
        own = (self._room + task().size) * once / most
        return int(min(max(self._room - own, self._room / 10), self._room * 3 / 4))

    def _group(self, waiting: dict[int, None], room: int) -> list[int]:
        """Takes pieces out of `waiting`, each time the one most like those taken so far."""
        group: list[int] = []
        pull: dict[int, float] = {}
        while waiting:
            number = next(iter(waiting))
            if pull and not self._pieces[number].at_start:
                number = max(pull, key=pull.__getitem__)
            room -= self._sizes[number]
            if group and room < 0:
                break
            group.append(number)
            del waiting[number]
            pull.pop(number, None)
            for other, score in self._similar(number).items():
                if other in waiting and self._pieces[other].source.past <= self._pieces[number].source.past:
                    pull[other] = pull.get(other, 0) + score
        return group

    def _neighbours(self, own: Sequence[int], riders: Collection[int], room: int) -> list[int]:
        pull: dict[int, float] = {}
        for number in own:
            for other, score in self._similar(number).items():
                weight = 2 if self._pieces[other].at_start else 1
                pull[other] = max(pull.get(other, 0), score * weight)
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

    def _packet(self, own: Sequence[int], others: Iterable[int]) -> Packet:
        pieces = [self._pieces[number] for number in sorted({*own, *others})]
        about = {"reads": keys_by_path(map(self._pieces.__getitem__, own))}
        return make_packet(CONTRADICTIONS, task(), blocks(pieces), (piece.path for piece in pieces), about)

    def _similar(self, number: int) -> dict[int, float]:
        """The pieces nearest to what is new in this one. Those next to it in its file are nearest of all."""
        if number not in self._nearest:
            piece = self._pieces[number]
            beside = [number - 1] * (piece.part > 1) + [number + 1] * (piece.part < piece.parts)
            self._nearest[number] = self._texts.nearest(self._news[number]) | dict.fromkeys(beside, 1.0)
        return self._nearest[number]

    @cached_property
    def _texts(self) -> SimilarTexts:
        return SimilarTexts([f"{piece.path} {piece.text}" for piece in self._pieces])

    def _size(self, numbers: Iterable[int]) -> int:
        return sum(self._sizes[number] for number in numbers)
