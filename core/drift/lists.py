"""Taking one name out of a list of names, so that the sentence around it stays whole."""

import re
from itertools import pairwise

from memdesk.core.patterns import compile_late

# `name()`, **name**, [name](link) or a bare name that looks like code.
_ITEM = compile_late(
    r"\*{0,2}(?:`[^`\n]++`|\[[^\[\]\n]++\]\([^()\n]++\))\*{0,2}"
    r"|(?<![\w`./@-])(?=[\w./@-]*(?:[_./@]\w|[a-z][A-Z]|\(\)))[\w./@-]*[\w/](?:\(\))?"
)
_PATH = compile_late(r"\w/|\w\.[a-z]{1,5}\b(?!\()")
_COMMAND = compile_late(r"\**`[^`\s(]++ ")
_REMARK = compile_late(r" \([^()\n]{1,80}+\)")
_BETWEEN = compile_late(r",?\s++(?:and|or|&)\s++|[,、]\s*+|\s++[/+]\s++|/")
_COUNTS = compile_late(
    r"\b(?:both|either|neither|between|two|three|four|five|six|seven|eight|nine|ten|\d+)\b", re.I
)


def without_item(text: str, start: int, end: int) -> str | None:
    """The text less the item at [start, end). None if that is in no list, or the sentence counts the list."""
    items = _list_around(text, start, end)
    if len(items) < 2 or _COUNTS.search(text, max(items[0][0] - 40, 0), items[0][0]):
        return None
    gone = next(number for number, (_, stop) in enumerate(items) if end <= stop)
    words = [text[first:last] for first, last in items]
    if gone == 0 and _COMMAND.match(words[0]) and not _COMMAND.match(words[1]):
        return None  # the others share its first words, as in `bun run a` / `b`
    joints = [text[left[1] : right[0]] for left, right in pairwise(items)]
    del words[gone], joints[min(gone, len(joints) - 2) if len(joints) > 1 else 0]  # the last "and" stays
    if len(joints) == 1:
        joints = [re.sub(r"^,(?=\s++(?:and|or|&)\s)", "", joints[0])]
    rest = "".join(word + joint for word, joint in zip(words, [*joints, ""], strict=True))
    return text[: items[0][0]] + rest + text[items[-1][1] :]


def _list_around(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The spans of its items, each with a remark in brackets that follows it."""
    runs: list[list[tuple[int, int]]] = [[]]
    inner, is_path = 0, False
    for found in _ITEM.finditer(text):
        first, last = found.span()
        if first < inner:
            continue
        if (remark := _REMARK.match(text, last)) and not remark.start() <= start < remark.end():
            last = inner = remark.end()
        joint = _BETWEEN.fullmatch(text, runs[-1][-1][1], first) if runs[-1] else None
        # "Add it to `a/b.ts` + `title` to the menu" joins two clauses.
        unlike = joint and "," not in joint[0] and is_path != bool(_PATH.search(found[0]))
        is_path = bool(_PATH.search(found[0]))
        if runs[-1] and (unlike or not joint):
            runs.append([])
        runs[-1].append((first, last))
    return next((run for run in runs if any(first <= start and end <= last for first, last in run)), [])
