"""Passages that one agent loads twice."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from memdesk.core.markdown.blocks import Kind
from memdesk.core.markdown.units import Unit
from memdesk.core.slimming.model import Start
from memdesk.core.slimming.pieces import Piece, is_on_one_topic

_SHORTEST, _SHORTEST_UNDER_ANOTHER_HEADING = 20, 60


class Repeat(NamedTuple):
    """`unit` can go, since the same words stand as `kept` in the file `kept_in`."""

    piece: Piece
    unit: Unit
    kept_in: str
    kept: Unit

    @property
    def same_heading(self) -> bool:
        return self.unit.blocks[0].headings[-1:] == self.kept.blocks[0].headings[-1:]

    @property
    def same_subject(self) -> bool:
        return self.same_heading and not any(map(is_on_one_topic, (self.piece.path, self.kept_in)))


def repeats(start: Start, texts: Mapping[str, Sequence[str]], pieces: Sequence[Piece]) -> Iterator[Repeat]:
    """The copy that stays must reach every agent and teammate that the other did."""
    private = start.ignored(texts) | {path for path in texts if ".local." in path}
    seen: dict[str, list[tuple[str, Unit]]] = {}
    for piece in sorted(pieces, key=lambda own: (own.path in private, -len(start.readers[own.path]))):
        path, readers = piece.path, set(start.readers[piece.path])
        for unit in piece.movable:
            own = texts[path][unit.start : unit.end]
            words, headings = "\n".join(line.rstrip() for line in own), unit.blocks[0].headings
            # Code, a table or steps would leave the prose around them hanging.
            alone = (
                unit.blocks[0].kind is Kind.ITEM
                or unit.lead_in_end
                or words[0].isalpha()
                or words[:2] == "**"
            )
            long = alone and len(words) >= _SHORTEST_UNDER_ANOTHER_HEADING
            found = (Repeat(piece, unit, *kept) for kept in seen.get(words, ()))
            fitting = (
                repeat
                for repeat in found
                if readers <= set(start.readers[repeat.kept_in])
                if repeat.kept.blocks[0].headings == headings
                or (repeat.kept_in != path and (long or repeat.same_heading))
            )
            if len(words) >= _SHORTEST and (repeat := next(fitting, None)):
                yield repeat
            else:
                seen.setdefault(words, []).append((path, unit))
