"""What the person said before Claude Code wrote a file. Read line by line, when asked, and never kept.

The format is internal. daaain/claude-code-log and simonw/claude-code-transcripts agree on the fields used.
"""

import json
import re
from collections import OrderedDict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from memdesk.core.markdown.document import split_lines
from memdesk.core.markdown.passages import find_quote
from memdesk.core.moment import Moment
from memdesk.core.moment_parser import parse_moment
from memdesk.core.text import clip

_LONGEST_LINE = 4 * 2**20
_LINES_REMEMBERED = 20_000
_LONGEST_SAYING = 4000
_LINKS = re.compile(rb'"(uuid|parentUuid)": ?"([\w-]{1,80})"|"type": ?"(tool_result|assistant)"')
_ADDED_BY_THE_PROGRAM = re.compile(r"<(system-reminder|local-command-\w+|ide_\w+)>.*?(?:</\1>|\Z)", re.S)

_Line = dict[str, Any]


class Conversation(NamedTuple):
    id: str
    time: Moment
    said: str


class Write(NamedTuple):
    """`line` counts from 0. `brought` says that it put the words into the file."""

    line: int
    brought: bool


def find_write(transcript: Path, file: Path, words: str) -> Write | None:
    """The first write to the file that brought these words, or else the first of all."""
    first = None
    with transcript.open("rb") as stream:
        for number, raw in enumerate(_lines(stream)):
            if b'"file_path"' in raw:
                for given in _writes(_parsed(raw), file):
                    if _brings(given, words):
                        return Write(number, True)
                    first = first or Write(number, False)
    return first


def said_before(transcript: Path, write: Write) -> Conversation | None:
    """Lines come after their parents, so each inherits where the last words of the person start."""
    asked: OrderedDict[str, int | None] = OrderedDict()
    start = None
    with transcript.open("rb") as stream:
        for _, raw in zip(range(write.line + 1), _lines(stream), strict=False):
            line = _parsed(raw)
            # After a compaction the chain goes on under another name.
            parent = str(line.get("parentUuid") or line.get("logicalParentUuid"))
            start = stream.tell() - len(raw) if _said(line) else asked.get(parent)
            if "uuid" in line:
                asked[str(line["uuid"])] = start
            if len(asked) > _LINES_REMEMBERED:
                asked.popitem(last=False)
        if start is None:
            return None
        stream.seek(start)
        line = _parsed(stream.readline(_LONGEST_LINE))
    time = parse_moment(str(line.get("timestamp", "")))
    return Conversation(transcript.stem, time, clip(_said(line), _LONGEST_SAYING))


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    while raw := stream.readline(_LONGEST_LINE):
        yield raw if len(raw) < _LONGEST_LINE or raw.endswith(b"\n") else _links_only(raw, stream)


def _links_only(part: bytes, stream: BinaryIO) -> bytes:
    """A stand-in for an overlong line. One that may be the person's own ends the chain."""
    links: dict[str, str] = {}
    while part:
        for name, value, kind in _LINKS.findall(part):
            links.setdefault(name.decode() or "kind", (value or kind).decode())
        more = b"" if part.endswith(b"\n") else stream.readline(_LONGEST_LINE)
        part = more and part[-200:] + more
    return json.dumps(links if "kind" in links else {}).encode()


def _parsed(raw: bytes) -> _Line:
    """Empty for a line that is cut off, or no object."""
    try:
        line = json.loads(raw)
    except (ValueError, RecursionError):
        return {}
    return line if isinstance(line, dict) else {}


def _blocks(line: _Line) -> list[_Line]:
    content = message.get("content") if isinstance(message := line.get("message"), dict) else None
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return _objects(content)


def _objects(value: object) -> list[_Line]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _said(line: _Line) -> str:
    """In a side chain it is another agent that asks."""
    if line.get("type") != "user" or any(map(line.get, ("isMeta", "isCompactSummary", "isSidechain"))):
        return ""
    blocks = _blocks(line)
    if any(block.get("type") == "tool_result" for block in blocks):
        return ""
    texts = (str(block.get("text", "")) for block in blocks if block.get("type") == "text")
    return _ADDED_BY_THE_PROGRAM.sub("", "\n".join(texts)).strip()


def _writes(line: _Line, file: Path) -> Iterator[_Line]:
    """The project may have moved since, so the file's name and its folder's must do."""
    for block in _blocks(line) if line.get("type") == "assistant" else ():
        given = block.get("input")
        if block.get("name") not in ("Write", "Edit", "MultiEdit") or not isinstance(given, dict):
            continue
        if tuple(re.split(r"[\\/]", str(given.get("file_path")))[-2:]) == file.parts[-2:]:
            yield from _objects(given.get("edits")) or [given]


def _brings(given: _Line, words: str) -> bool:
    def holds(name: str) -> bool:
        return any(find_quote(split_lines(str(given.get(name, ""))), words))

    return holds("content") or (holds("new_string") and not holds("old_string"))
