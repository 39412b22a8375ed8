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
                rows = filter(None, map(_parsed, islice(_lines(stream), _OPENING_ROWS)))
                start = next(filter(None, map(_ROW_READERS[self.format].start, rows)), Start())
        if start.subagent and self.format == "gemini":
            start = start._replace(parent=self.path.parent.name)
        return start._replace(session=start.session or self.path.stem)

    def events(self, start: Start) -> Iterator[Event]:
        """A subagent is given its orders in the user's role, so nothing in its transcript was typed."""
        with self.path.open("rb") as stream:
            found = self._turns(stream) if self.format == SPECSTORY else self._rows(stream)
            yield from (event for event in found if type(event) is not Said) if start.subagent else found

    def digest_before(self, offset: int) -> str:
        """It differs if the file was rewritten, and not only appended to."""
        with self.path.open("rb") as stream:
            opening = stream.read(min(offset, 256))
            stream.seek(max(offset - 256, 0))
            return digest((opening + stream.read(min(offset, 256))).hex(), 16)

    def _rows(self, stream: BinaryIO) -> Iterator[Event]:
        """A last row that is still being written is read again next time."""
        read = _ROW_READERS[self.format].events
        stream.seek(self.offset)
        for line in _lines(stream):
            row = _parsed(line)
            events = None if row is None else read(row)
            if events is not None:
                yield from events
            elif row is None and line.lstrip()[:1] == b"{" and not _NOT_THE_PERSONS.search(line, 0, 2000):
                yield Gap()
            if line[-1:] == b"\n":
                self.offset = stream.tell()
                self.skipped += events is None and not line.isspace()

    def _turns(self, stream: BinaryIO) -> Iterator[Event]:
        """The last exchange may still grow, so the next reading starts with it."""
        opening = self._opening(stream)
        yield from [opening.landmark] if opening.landmark else ()
        stream.seek(self.offset)
        for turn in specstory.turns(_text_lines(stream)):
            if turn.speaker == "person":
                self.offset = turn.offset
            yield from specstory.events(turn, opening.seed)

    def _opening(self, stream: BinaryIO) -> specstory.Opening:
        return specstory.opening(specstory.turns(_text_lines(stream)), self.path.name)


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of a line past the limit, only its opening and its line end."""
    while line := stream.readline(LONGEST_ROW):
        if len(line) == LONGEST_ROW and line[-1:] != b"\n":
            line, rest = line[:2000], b" "
            while rest and rest[-1:] != b"\n":
                rest = stream.readline(2**20)
            line += rest[-1:]
        yield line


def _text_lines(stream: BinaryIO) -> Iterator[tuple[int, str]]:
    offset = stream.tell()
    for line in _lines(stream):
        yield offset, line.decode(errors="replace").rstrip("\r\n").removeprefix("\ufeff")
        offset = stream.tell()


def _parsed(line: bytes) -> Row | None:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None
