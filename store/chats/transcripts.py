"""Reading one transcript line by line, from any point, in flat memory. None of its text is kept."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from memdesk.core.chats import claude, codex, gemini, specstory
from memdesk.core.chats.events import Event, Gap, Row, Said, Start
from memdesk.core.chats.sessions import SPECSTORY
from memdesk.core.text import digest

LONGEST_ROW = 8 * 2**20
_ROW_READERS = {"claude": claude.READER, "codex": codex.READER, "gemini": gemini.READER}
_OPENING_ROWS = 200
_BUFFER = 2**18
_DECODER = json.JSONDecoder()
_NOT_THE_PERSONS = re.compile(
    rb'"(?:tool_result|assistant|functionResponse|gemini|response_item|CommandExecution|api-request[\w-]*)"'
)


@dataclass
class Transcript:
    """`offset` is where a reading starts, and afterwards where the next one should. Methods raise OSError."""

    path: Path
    format: str
    offset: int = field(default=0, compare=False)
    skipped: int = field(default=0, compare=False)
    """The rows that were not understood."""

    def start(self) -> Start:
        """With no id of its own, a session is named after its file."""
        with self.path.open("rb") as stream:
            if self.format == SPECSTORY:
                start = self._opening(stream).start
            else:
                rows = filter(None, (_parsed(line) for line, _ in islice(_lines(stream), _OPENING_ROWS)))
                start = next(filter(None, map(_ROW_READERS[self.format].start, rows)), Start())
        if start.subagent and self.format == "gemini":
            start = start._replace(parent=self.path.parent.name)
        return start._replace(session=start.session or self.path.stem)

    def events(self, start: Start) -> Iterator[Event]:
        """A subagent is given its orders in the user's role, so nothing in its transcript was typed."""
        found = self._turns() if self.format == SPECSTORY else self._rows()
        return (event for event in found if type(event) is not Said) if start.subagent else found

    def digest_before(self, offset: int) -> str:
        """It differs if the file was rewritten, and not only appended to."""
        with self.path.open("rb") as stream:
            opening = stream.read(min(offset, 256))
            stream.seek(max(offset - 256, 0))
            return digest((opening + stream.read(min(offset, 256))).hex(), 16)

    def _rows(self) -> Iterator[Event]:
        """A last row that is still being written is read again next time."""
        read = _ROW_READERS[self.format].events
        with self.path.open("rb", _BUFFER) as stream:
            stream.seek(self.offset)
            for line, length in _lines(stream):
                row = _parsed(line)
                if events := None if row is None else read(row):
                    yield from events
                elif row is None and line.lstrip()[:1] == b"{" and not _NOT_THE_PERSONS.search(line, 0, 2000):
                    yield Gap()
                if line[-1:] == b"\n":
                    self.offset += length
                    if events is None and not line.isspace():
                        self.skipped += 1

    def _turns(self) -> Iterator[Event]:
        """The last exchange may still grow, so the next reading starts with it."""
        with self.path.open("rb") as stream:
            opening = self._opening(stream)
            yield from [opening.landmark] if opening.landmark else ()
            stream.seek(self.offset)
            for turn in specstory.turns(_text_lines(stream)):
                if turn.speaker == "person":
                    self.offset = turn.offset
                yield from specstory.events(turn, opening.seed)

    def _opening(self, stream: BinaryIO) -> specstory.Opening:
        return specstory.opening(specstory.turns(_text_lines(stream)), self.path.name)


def _lines(stream: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Each with its length. Of a line past the limit, only its opening and its line end."""
    while line := stream.readline(LONGEST_ROW):
        if (length := len(line)) == LONGEST_ROW and line[-1:] != b"\n":
            line, rest = line[:2000], b" "
            while rest and rest[-1:] != b"\n":
                length += len(rest := stream.readline(_BUFFER))
            line += rest[-1:]
        yield line, length


def _text_lines(stream: BinaryIO) -> Iterator[tuple[int, str]]:
    offset = stream.tell()
    for line, length in _lines(stream):
        yield offset, line.decode(errors="replace").rstrip("\r\n").removeprefix("\ufeff")
        offset += length


def _parsed(line: bytes) -> Row | None:
    """Quicker than `json.loads`, which looks for an encoding first."""
    try:
        row, _ = _DECODER.raw_decode(line.decode(errors="replace").lstrip("\ufeff \t"))
    except (ValueError, RecursionError):
        return None
    return row if type(row) is dict else None
