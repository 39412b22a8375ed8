"""Adding to a JSON file while every byte that it had stays."""

import json
import re
from collections.abc import Iterator, Sequence

from memdesk.core.patterns import compile_late

_DECODER = json.JSONDecoder()
_BETWEEN = compile_late(r"[\s,:]*")
_INDENT = compile_late(r"^[ \t]+", re.M)


def _members(text: str, start: int) -> Iterator[tuple[str, int]]:
    """The keys of the object at `start`, each with the offset of its value."""
    at = _skip(text, start + 1)
    while text[at] != "}":
        key, at = _DECODER.raw_decode(text, at)
        yield key, (at := _skip(text, at))
        at = _skip(text, _DECODER.raw_decode(text, at)[1])


def _skip(text: str, at: int) -> int:
    between = _BETWEEN.match(text, at)
    return between.end() if between else at


def added(text: str, keys: Sequence[str], value: object) -> str:
    """Sets a key that is absent, or extends the list that it holds. `text` must be a JSON object."""
    start, depth = text.index("{"), 0
    while depth < len(keys) and keys[depth] in (members := dict(_members(text, start))):
        start, depth = members[keys[depth]], depth + 1
    for key in reversed(keys[depth:]):
        value = {key: value}
    held, end = _DECODER.raw_decode(text, start)
    last = len(text[: end - 1].rstrip())
    unit = found[0] if (found := _INDENT.search(text)) else "  "
    newline = ("\r\n" if "\r\n" in text else "\n") + unit * depth
    lines = "".join(newline + line for line in json.dumps(value, indent=unit).split("\n")[1:-1])
    closing = text[last : end - 1] if "\n" in text[last : end - 1] else newline
    return text[:last] + ("," if held else "") + lines + closing + text[end - 1 :]
