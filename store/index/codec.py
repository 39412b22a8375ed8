"""Memories and outlines as the index keeps them."""

import json
from functools import lru_cache
from sys import intern
from typing import Any

from memdesk.core.known import UNKNOWN, TimeBounds
from memdesk.core.memory import (
    NO_OUTLINE,
    NO_STAMP,
    IndexLine,
    Load,
    Memory,
    MemoryFile,
    Outline,
    Setting,
    Stamp,
    Status,
)
from memdesk.core.moment import UNDATED, Moment, Precision

_dumps = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def _flat_moment(m: Moment) -> list[Any]:
    return [] if m.absent else [m.text, m.start, m.end, m.precision, m.problem]


def _moment(flat: list[Any]) -> Moment:
    return Moment(flat[0], flat[1], flat[2], Precision(flat[3]), flat[4]) if flat else UNDATED


def _flat_stamp(stamp: Stamp) -> list[Any]:
    return [_flat_moment(stamp.written), _flat_moment(stamp.revised), stamp.sources]


def _stamp(flat: list[Any]) -> Stamp:
    return Stamp(_moment(flat[0]), _moment(flat[1]), tuple(flat[2])) if any(flat) else NO_STAMP


def encode_stamp(stamp: Stamp) -> str:
    return _dumps(_flat_stamp(stamp))


def decode_stamp(data: str) -> Stamp:
    return _stamp(json.loads(data))


def encode_memory(m: Memory) -> str:
    """Without its line, so that moving it rewrites one number."""
    stamp, lines = _flat_stamp(m.stamp), m.end - m.start
    return _dumps([m.format, m.file, m.key, lines, m.title, m.text, m.status, stamp, m.headings, m.fields])


def decode_memory(line: int, data: str, qualified: bool = False, known: str | None = None) -> Memory:
    format, file, key, lines, title, text, status, stamp, headings, fields = json.loads(data)
    return Memory(
        intern(format),  # a check holds a whole folder's memories
        MemoryFile(file[0], intern(file[1]), intern(file[2])),
        key,
        line - 1,
        line - 1 + lines,
        title,
        text,
        Status(status),
        _stamp(stamp),
        tuple(headings),
        {intern(name): value for name, value in fields.items()},
        bool(qualified),
        _known(known) if known else UNKNOWN,
    )


@lru_cache(1024)
def _known(data: str) -> TimeBounds:
    return TimeBounds(*json.loads(data))


def encode_outline(outline: Outline) -> str | None:
    if outline == NO_OUTLINE:
        return None
    return _dumps([outline.line_count, outline.ids, outline.links, outline.settings, outline.load])


def decode_outline(data: str | None) -> Outline:
    if data is None:
        return NO_OUTLINE
    line_count, ids, links, settings, load = json.loads(data)
    return Outline(
        line_count,
        tuple(ids),
        tuple(IndexLine(*link) for link in links),
        tuple(Setting(*setting) for setting in settings),
        Load(*load) if load else None,
    )
