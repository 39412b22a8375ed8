"""Sharing the memory out among packets, so that texts which may disagree meet in one."""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from memdesk.core.audit.pieces import Genre, Piece, Read, Source, blocks, cut, keys_by_path
from memdesk.core.audit.prompt import words
from memdesk.core.audit.similarity import SimilarTexts
from memdesk.core.grouping import grouped
from memdesk.core.packets import SIZE, Packet, Task, make_packet

CONTRADICTIONS = "contradictions"
NEIGHBOURS = 8
_LARGEST_PIECE, _FEWEST_REPEATS = 6000, 15_000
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
        growth, overhead = self._growth(), task().size
        repeats = min(self._room - int((self._room + overhead) / growth), self._room * 3 // 4)
        start = {number for number in everything if self._pieces[number].at_start}
        riders = start if self._size(start) <= repeats else set()
        room = self._room - self._size(riders)
        share = room - max(min(repeats - self._size(riders), room // 3), 0)
        changed_riders = [number for number in self._news if number in riders]
        waiting = {number: None for number in self._news if number not in riders}
        while waiting or changed_riders:
            own = [*self._group(waiting, share), *changed_riders]
            most = self._room
            if not changed_riders or waiting:
                most = min(most, int(self._size(own) * growth) - overhead)
            riding = riders if self._size({*own, *riders}) <= most or not waiting else set()
            present = self._size({*own, *riding})
            if not waiting:  # the last packet may be a single new paragraph, which needs its neighbours
                most = min(max(most, present + _FEWEST_REPEATS), self._room)
            yield self._packet(own, [*riding, *self._neighbours(own, riding, most - present)])
            changed_riders = []

    def _growth(self) -> float:
        """How many times the size of what it reads a packet may be. The rest is text that others read.

        It depends on the whole memory alone, so that answering one packet leaves the others as they are.
        """
        text = sum(len(piece.text) for piece in self._pieces)
        return max(_MOST_SENT * text, text + _SMALL_ALLOWANCE) / max(sum(self._sizes), 1)

    def _group(self, waiting: dict[int, None], room: int) -> list[int]:
        """Takes pieces out of `waiting`, each time those most like the ones taken so far.

        Notes of one folder speak of the same things in words of their own, so a small folder stays whole.
        """
        folders = grouped(waiting, lambda number: posixpath.dirname(self._pieces[number].path))
        whole = {number: own for own in folders.values() if self._size(own) <= room for number in own}
        group: list[int] = []
        pull: dict[int, float] = {}
        left = dict(waiting)
        while left:
            number = next(iter(left))
            if pull and not self._pieces[number].at_start:
                number = max(pull, key=pull.__getitem__)
            unit = whole.get(number, [number])
            for each in unit:
                del left[each]
                pull.pop(each, None)
            if group and self._size(unit) > room:
                if number in whole:
                    continue
                break
            room -= self._size(unit)
            group += unit
            for each in unit:
                del waiting[each]
                for other, score in self._similar(each).items():
                    if other in left and self._pieces[other].source.past <= self._pieces[each].source.past:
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
