"""The few things that every reader gives, whichever program wrote the transcript.

A `time` is as the transcript has it, and may be empty. A `path` may be relative to the chat's folder.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

Row = dict[str, Any]


class Start(NamedTuple):
    """What a transcript says of itself. `parent` is the session that it was forked from, or works for."""

    session: str = ""
    folder: str = ""
    time: str = ""
    parent: str = ""
    subagent: bool = False


class Said(NamedTuple):
    """What the person typed. Its copies in other transcripts have the same `id`."""

    id: str
    time: str
    text: str


class Replied(NamedTuple):
    text: str


class Opened(NamedTuple):
    path: str
    time: str = ""
    call: str = ""


class Wrote(NamedTuple):
    path: str
    new: str
    old: str = ""
    call: str = ""


class Failed(NamedTuple):
    """The tool call of this id opened and wrote nothing after all."""

    call: str


class Landmark(NamedTuple):
    """No message of the person's, but transcripts that share one are one session."""

    id: str


class Step(NamedTuple):
    """In a chat that can branch: the events that follow belong to this row, which answers `parent`."""

    id: str
    parent: str


class Gap(NamedTuple):
    """A row that could not be read, and may have been the person's."""


Event = Said | Replied | Opened | Wrote | Failed | Landmark | Step | Gap


class RowReader(NamedTuple):
    """For a transcript with one JSON object on each line. `events` gives None for an unknown kind of row."""

    start: Callable[[Row], Start | None]
    events: Callable[[Row], Iterable[Event] | None]


def text_at(holder: object, *keys: str) -> str:
    """Empty if the row has another shape than expected."""
    for key in keys:
        holder = holder.get(key) if type(holder) is dict else None
    return holder if type(holder) is str else ""


def objects(value: object) -> list[Row]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def joined_text(content: object) -> str:
    """A message's content is a text, or a list of parts of which some have one."""
    if isinstance(content, str):
        return content
    return "\n".join([text for part in objects(content) if type(text := part.get("text")) is str and text])


def in_folder(folder: str, path: str) -> str:
    is_absolute = path[:1] in ("/", "\\", "~") or path[1:2] == ":"
    return path if is_absolute or not folder else f"{folder}/{path}"
