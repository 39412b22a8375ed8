"""Reading a model's answer to any kind of packet, and checking what it quotes."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from memdesk.core.errors import Refused
from memdesk.core.markdown.document import split_lines
from memdesk.core.markdown.passages import find_quote
from memdesk.core.masking import masked
from memdesk.core.packets import Json, escaped, without_echo
from memdesk.core.patterns import compile_late
from memdesk.core.secrets import MASK
from memdesk.core.text import clip, printable, squeeze

MAX_ANSWER = 2_000_000
MOST_ITEMS = 500
MAX_WORDS = 2000
_OBJECTS_TRIED = 300
_OPENING = compile_late(r'\{\s*+(?:"|\Z)')
_ESCAPED_AT = compile_late(r"(?<!\\)\\++@")
_Item = TypeVar("_Item")


def read_answer(output: str, packet: str, lists: Sequence[str]) -> Json:
    """The object that has one of these lists; it gains the others, empty.

    Of several the last that holds anything counts, since a model may draft one first.
    """
    if len(output) > MAX_ANSWER:
        raise Refused(f"the answer is over the limit of {MAX_ANSWER:,} characters")
    text = without_echo(output, packet)
    found: Json | None = None
    broken = False
    for value in _answers(_ESCAPED_AT.sub("@", text), lists):
        if value is None:
            broken = True
        elif any(value.get(name) for name in lists):
            found, broken = value, False
        else:
            found = found or value
    if found is None:
        wanted = " or ".join(f'"{name}"' for name in lists)
        echo = "the prompt came back, with no answer after it"
        raise Refused(echo if text != output else f"the answer holds no JSON object with a list of {wanted}")
    if broken:
        raise Refused("the answer's last JSON object is cut off or malformed")
    for name in lists:
        items = found[name] = found.get(name) or []
        if not isinstance(items, list):
            raise Refused(f'the answer\'s "{name}" is not a list')
        if len(items) > MOST_ITEMS and name != "need":
            raise Refused(f"the answer has {len(items):,} {name}, and the limit is {MOST_ITEMS}")
    return found


def _answers(text: str, lists: Sequence[str]) -> Iterator[Json | None]:
    """None for what began as an answer and does not parse."""
    decoder, done, tried = json.JSONDecoder(strict=False), 0, 0
    for opening in _OPENING.finditer(text):
        if opening.start() < done:
            continue
        if (tried := tried + 1) > _OBJECTS_TRIED:
            yield None
            return
        try:
            value, done = decoder.raw_decode(text, opening.start())
        except json.JSONDecodeError as error:
            cut_off = error.msg.startswith("Unterminated") or not text[error.pos :].strip("` \r\n")
            if cut_off or any(f'"{name}"' in text[opening.start() : error.pos] for name in lists):
                yield None
            done = error.pos  # an object within a broken one is no answer
        except (ValueError, RecursionError):
            yield None
        else:
            if any(isinstance(value.get(name), list) for name in lists):
                yield value


def sifted(items: Sequence[Any], noun: str, check: Callable[[Json], _Item]) -> tuple[list[_Item], list[str]]:
    """What `check` makes of each item, and the reason for each that it refuses."""
    kept, dropped = [], []
    for number, item in enumerate(items, 1):
        try:
            if not isinstance(item, dict):
                raise Refused("it is not a JSON object")
            kept.append(check(item))
        except Refused as reason:
            dropped.append(f"{noun} {number}: {reason}")
    return kept, dropped


def as_written(quote: str, lines: Sequence[str]) -> str:
    """The words to look for in the person's text, of which the model saw a masked and escaped copy."""
    if "@" in quote and any("\\@" in line for line in lines) and not any(find_quote(lines, quote)):
        quote = escaped(quote)
    if MASK in quote and any(find_quote(split_lines(masked("\n".join(lines))), quote)):
        return max(quote.split(MASK), key=len)
    return quote


def text_field(holder: Any, key: str) -> str:
    """Empty unless it is a string. A lone surrogate could be neither stored nor printed."""
    value = holder.get(key) if isinstance(holder, dict) else None
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def remark(holder: Any, key: str, limit: int = MAX_WORDS) -> str:
    """The model's own words, safe to store and show."""
    return printable(clip(masked(squeeze(text_field(holder, key))), limit))


def echoed(words: str) -> str:
    """For a message about what the model sent."""
    return printable(clip(squeeze(masked(words)), 80))
