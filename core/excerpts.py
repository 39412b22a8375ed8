"""One item of a large file, read and edited on its own, so that the thousands around it need no parsing.

It is for files with the trait `itemwise`. Whatever is not plainly one such item gives None.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from datetime import tzinfo
from typing import NamedTuple

from memdesk.core.draft import Draft
from memdesk.core.errors import Unreadable
from memdesk.core.formats.registry import read_file, text_problems, traits
from memdesk.core.markdown.blocks import fenced_lines
from memdesk.core.memory import Memory, MemoryFile, Outline
from memdesk.core.patterns import compile_late

LARGE = 100_000
# An unindented bullet and its indented lines, up to the next bullet or heading.
_ITEM = compile_late(r"[-*] (?![-*\s]*$).*\n(?:  \S.*\n)*(?=(?:[ \r]*\n)*(?:[-*] \S|#{1,6} |\Z))", re.M)
_COMPARED = 1 << 16


class ChangedItem(NamedTuple):
    """They lack their headings, which only the whole file can give. `by` is the lines gained."""

    before: Memory
    after: Memory | None
    by: int


class _OneText(NamedTuple):
    item: str

    def text(self, path: str) -> str:
        return self.item

    def names(self, folder: str) -> tuple[str, ...]:
        return ()


def changed_item(file: MemoryFile, old: str, new: str, zone: tzinfo | None) -> ChangedItem | None:
    """The one item in which two texts differ, if it kept its key or was removed."""
    if len(old) < LARGE or not traits(file).itemwise:
        return None
    start = _item_start(old, _first_difference(old, new) + 2)
    was, now = _ITEM.match(old, start), _ITEM.match(new, start)
    before = _alone(file, was, zone) if was else None
    if not (was and before and _footer_of(before.key, old, before.start)):
        return None
    if new == _cut(was):
        return ChangedItem(before, None, -old.count("\n", start, start + len(old) - len(new)))
    after = _alone(file, now, zone) if now and old[was.end() :] == new[now.end() :] else None
    return ChangedItem(before, after, after.end - before.end) if after and after.key == before.key else None


def without_item(file: MemoryFile, text: str, key: str, zone: tzinfo | None) -> str | None:
    footer = _footer_of(key, text) if len(text) >= LARGE and traits(file).itemwise else None
    item = _ITEM.match(text, _item_start(text, footer)) if footer else None
    found = _alone(file, item, zone) if item else None
    return _cut(item) if item and found and found.key == key and _footer_of(key, text, found.start) else None


def stands(draft: Draft, memory: Memory) -> re.Match[str] | None:
    """Its text in the file, if it is there just as it was read."""
    text = (draft.text(memory.path) or "") if traits(memory.file).itemwise else ""
    start = len(text) - len(text.split("\n", memory.start)[-1])
    item = _ITEM.match(text, start) if len(text) >= LARGE else None
    found = _alone(memory.file, item, draft.zone) if item else None
    return item if found and placed_as(found, memory) == memory else None


def edit_alone(draft: Draft, memory: Memory, edit: Callable[[Draft], object]) -> Memory | None:
    """Lets `edit` see a file of this item only. None if nothing was done, since the whole must be read."""
    if not (item := stands(draft, memory)):
        return None
    small = Draft(_OneText(item[0]), read_file, draft.now, draft.zone)
    edit(small)
    old = item.string
    new = old[: item.start()] + (small.text(memory.path) or "") + old[item.end() :]
    if not ((changed := changed_item(memory.file, old, new, draft.zone)) and changed.after):
        return None
    draft.replace(memory.path, new)
    return placed_as(changed.after, memory)


def placed_as(alone: Memory, whole: Memory) -> Memory:
    return replace(alone, headings=whole.headings, qualified=whole.qualified)


def moved_outline(outline: Outline, before: Memory, by: int) -> Outline:
    settings = tuple(s._replace(line=s.line + by * (s.line > before.line)) for s in outline.settings)
    return replace(outline, line_count=outline.line_count + by, settings=settings)


def _alone(file: MemoryFile, item: re.Match[str], zone: tzinfo | None) -> Memory | None:
    text, whole = item[0], item.string
    # A fence, a second comment or a line end of its own could change how its neighbours read.
    if "```" in text or "~~~" in text or (text.count("<!--"), text.count("-->")) != (1, 1):
        return None
    if ("\r" in whole and whole.count("\r") != whole.count("\r\n")) or text_problems(file.path, text):
        return None
    try:
        reading = read_file(file, text, zone)
    except Unreadable:
        return None
    if reading.problems or [(m.start, m.end) for m in reading.memories] != [(0, text.count("\n"))]:
        return None
    (memory,), line = reading.memories, whole.count("\n", 0, item.start())
    return replace(memory, start=line, end=line + memory.end)


def _item_start(text: str, offset: int) -> int:
    return max(text.rfind(f"\n{bullet} ", 0, offset) for bullet in "-*") + 1


def _cut(item: re.Match[str]) -> str:
    """As `Document.removals` does it: one of two blank lines around it goes too."""
    above, below = item.string[: item.start()], item.string[item.end() :]
    blank_above = not above[above.rfind("\n", 0, -1) + 1 :].strip()
    return above + (re.sub(r"\A[ \r]*\n", "", below[:200]) + below[200:] if blank_above else below)


def _footer_of(key: str, text: str, line: int | None = None) -> int | None:
    """Where its id stands, unless it has a twin, or its `line` shows it to be an example in fenced code."""
    fenced = any(sign in text and sign * 3 in text for sign in "`~")  # one character is found far sooner
    if line is not None and fenced and line in fenced_lines(text.split("\n")):
        return None
    ends = (found.start() for found in re.finditer(re.escape(key) + r"\s*(?:\||-->)", text))
    own = [end for end in ends if text[max(0, end - 80) : end].lower().rstrip(": \t").endswith("id")]
    return own[0] if len(own) == 1 else None


def _first_difference(a: str, b: str) -> int:
    blocks = range(0, len(a), _COMPARED)
    start = next((n for n in blocks if a[n : n + _COMPARED] != b[n : n + _COMPARED]), len(a))
    a, b = a[start : start + _COMPARED], b[start : start + _COMPARED]
    return start + bisect_left(range(_COMPARED), True, key=lambda n: a[: n + 1] != b[: n + 1])
