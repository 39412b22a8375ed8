"""Cutting a message down to what the person wrote themselves, by leaving out what they pasted."""

import re
from collections.abc import Iterator, Sequence

from memdesk.core.masking import masked
from memdesk.core.patterns import compile_late
from memdesk.core.text import squeeze

LEFT_OUT = "[…]"
_SHORT, _OPENING, _CLOSING = 240, 800, 400
_MOST_MASKED = 200_000
_FENCED = compile_late(r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1[^\n]*|\Z)", re.S | re.M)
_OUTPUT = compile_late(
    r"\s{4}|\t|\s*(?:at \S+ \(|[$+❯➜│┃├└┌✓✗✔✘]|\d+ \||\[?\d\d:\d\d|\w*(?:Error|Exception):"
    r"|\S+:[^\s/]|\S+[$%] )"
)
_SPOKEN = compile_late(
    r"\b(?:i|you|we|why|please|don'?t|never|always|should|instead|let'?s)\b|[\u3040-\ud7ff]|\w\?(?!\S)", re.I
)
_LINES_OF_A_PASTE, _LINE_OF_A_PASTE = 4, 160
_OF_PROSE = compile_late(r"[^\W\d_]|[ ,.'’`?!，。]")
_RUN_OF_GAPS = compile_late(rf"(?:{re.escape(LEFT_OUT)}\s*){{2,}}")


def trimmed(message: str) -> str:
    """Masked, since a cut could leave half a credential that no longer looks like one."""
    if len(message) > 2 * _MOST_MASKED:
        message = f"{message[:_MOST_MASKED]}\n{message[-_MOST_MASKED:]}"
    text = masked(message)
    if len(text) > _SHORT:
        text = "\n".join(
            _typed_lines([line for line in _FENCED.sub(LEFT_OUT, text).splitlines() if line.strip()])
        )
    text = _RUN_OF_GAPS.sub(f"{LEFT_OUT} ", squeeze(text)).strip()
    if len(text) > _OPENING + _CLOSING:
        opening = text[:_OPENING]
        return f"{opening.rpartition(' ')[0] or opening} {ending(text, _CLOSING)}"
    return text


def ending(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    tail = text[len(text) - length :]
    return f"{LEFT_OUT} {tail.partition(' ')[2] or tail}"


def reply_ending(reply: str, length: int) -> str:
    return ending(squeeze(masked(reply[-_MOST_MASKED:])), length)


def _typed_lines(lines: Sequence[str]) -> Iterator[str]:
    """Output has sentences too, so amid a paste a line stays only if it sounds like someone speaking."""
    pasted = {number for number, line in enumerate(lines) if not _is_prose(line)}
    paste = range(min(pasted), max(pasted)) if len(pasted) >= _LINES_OF_A_PASTE else range(0)
    for number, line in enumerate(lines):
        speaks = _SPOKEN.search(line) and not _OUTPUT.match(line)
        at_an_end = number in (0, len(lines) - 1) and (len(line) <= _LINE_OF_A_PASTE or len(lines) == 1)
        if speaks or at_an_end or (number not in pasted and number not in paste):
            yield line
        else:
            yield LEFT_OUT


def _is_prose(line: str) -> bool:
    words = line.strip()[:1000]
    is_sentence = words.count(" ") >= 2 or not words.isascii()
    return is_sentence and not _OUTPUT.match(line) and len(_OF_PROSE.findall(words)) >= 0.85 * len(words)
