"""Where a line is broken. Rich breaks only at spaces, which Chinese and paths do not have."""

from collections.abc import Iterator

from rich.cells import cell_len, chop_cells

from memdesk.core.patterns import compile_late

# From U+2E80 on (CJK, emoji) any character is a word. Closing punctuation stays with the one before it.
_WORD = compile_late(r" *+(?:[^\x00-\u2e7f]|[!-\u2e7f]++|.)[，。、；：！？）》」』】\ufe0f]*+ *+")
_PATH_PART = compile_late(r"[^/#]*+[/#] *+|[^/#]++")


def _unbroken(text: str, width: int) -> Iterator[str]:
    """Pieces that each fit on a line, but for the spaces at their end."""
    for word in _WORD.findall(text):
        if cell_len(word.rstrip(" ")) <= width:
            yield word
        else:
            for part in _PATH_PART.findall(word):
                yield from chop_cells(part, width)


def breaks(text: str, width: int) -> Iterator[int]:
    """The offset at which each line after the first starts."""
    offset = used = 0
    for piece in _unbroken(text, width):
        needed = cell_len(piece.rstrip(" "))
        if used and needed and used + needed > width:
            yield offset
            used = 0
        offset += len(piece)
        used += cell_len(piece)


def elided(text: str, width: int) -> str:
    """Cut in the middle, since a path says most at its end."""
    if cell_len(text) <= width:
        return text
    if width < 8:
        return ""
    head = chop_cells(text[:width], max(width // 4, 2))[0]
    tail = chop_cells(text[: -width - 1 : -1], width - cell_len(head) - 1)[0]
    return f"{head}…{tail[::-1]}"
