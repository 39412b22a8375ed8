"""Cutting a message down to what the person wrote themselves, by leaving out what they pasted."""

import re

from memdesk.core.masking import masked
from memdesk.core.text import squeeze

LEFT_OUT = "[…]"
_SHORT, _OPENING, _CLOSING = 240, 800, 400
_MOST_MASKED = 200_000
_FENCED = re.compile(r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1[^\n]*|\Z)", re.S | re.M)
_OUTPUT = re.compile(r"\s{4}|\t|\s*(?:at \S+ \(|[$❯➜│┃├└┌✓✗✔✘]|\d+ \||\[?\d\d:\d\d|\w*(?:Error|Exception):)")
_OF_PROSE = re.compile(r"[^\W\d_]|[ ,.'’`?!，。]")
_RUN_OF_GAPS = re.compile(rf"(?:{re.escape(LEFT_OUT)}\s*){{2,}}")


def trimmed(message: str) -> str:
    """Masked, since a cut could leave half a credential that no longer looks like one."""
    if len(message) > 2 * _MOST_MASKED:
        message = f"{message[:_MOST_MASKED]}\n{message[-_MOST_MASKED:]}"
    text = masked(message)
    if len(text) > _SHORT:
        lines = [line for line in _FENCED.sub(LEFT_OUT, text).splitlines() if line.strip()]
        ends = 0, len(lines) - 1
        text = "\n".join(line if n in ends or _is_prose(line) else LEFT_OUT for n, line in enumerate(lines))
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


def _is_prose(line: str) -> bool:
    words = line.strip()[:1000]
    is_sentence = words.count(" ") >= 2 or not words.isascii()
    return is_sentence and not _OUTPUT.match(line) and len(_OF_PROSE.findall(words)) >= 0.85 * len(words)
