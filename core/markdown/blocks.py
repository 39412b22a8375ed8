"""The top-level blocks of a Markdown file, with their line spans."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from memdesk.core.errors import Unreadable
from memdesk.core.patterns import compile_late
from memdesk.core.text import squeeze

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_DEPTH = 50
_FENCE = compile_late(r"\s*+(?:[-*+] +)?(`{3,}+(?=[^`]*$)|~{3,}+)(.*)")
_CODE_SPAN = compile_late(r"``[^\n]+?``|`(?:[^`\n]++|\n(?![ \t]*\n))++`")
_PLAIN_TAIL = compile_late(r"( ++(?=<)|[-*+# ]*+(?!<))(?:[^\W\d_]|[\[(<\"]|`[^`])")


class Kind(Enum):
    HEADING = auto()
    ITEM = auto()
    NUMBERED = auto()
    PROSE = auto()
    COMMENT = auto()
    RULE = auto()


class Block(NamedTuple):
    """Lines [start, end). `headings` are those above it; a heading's own title is the last."""

    kind: Kind
    start: int
    end: int
    headings: tuple[str, ...]
    level: int = 0


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # HTML blocks would let one unclosed comment swallow the file; indented code would hide indented lists.
    off = ["inline", "text_join", "html_block", "code", "reference"]
    return MarkdownIt("commonmark", {"maxNesting": 2 * MAX_DEPTH + 2}).disable(off)


def blocks(lines: Sequence[str], first: int = 0, attached: frozenset[int] = frozenset()) -> list[Block]:
    """Blocks from line `first` on. Lines in `attached` belong to the item above, however indented."""
    found: list[Block] = []
    trail: list[tuple[int, str]] = []
    headings: tuple[str, ...] = ()
    for offset, part in _parts(_skeleton(lines, first, attached)):
        for kind, start, end, level in _structure(part):
            start, end = start + offset, end + offset
            if level > MAX_DEPTH:
                raise Unreadable(f"lists or quotes are nested over {MAX_DEPTH} deep", start + 1)
            while end > start + 1 and not lines[end - 1].strip():
                end -= 1
            if kind is Kind.HEADING:
                trail = [above for above in trail if above[0] < level]
                trail.append((level, heading_title(lines[start])))
                headings = tuple(title for _, title in trail)
            elif kind is Kind.RULE and lines[start].startswith("<!--"):
                kind, end = Kind.COMMENT, comment_end(lines, start) or end
            found.append(Block(kind, start, end, headings, level))
    return found


@lru_cache(maxsize=512)
def _structure(skeleton: str) -> list[tuple[Kind, int, int, int]]:
    """Kind, span and heading level of each top-level block. Most items have the same few skeletons."""
    found = []
    for token in _parser().parse(skeleton):
        if not token.map or token.type.endswith("list_open"):
            continue
        start, end = token.map
        if token.level > 2 * MAX_DEPTH:
            return [(Kind.PROSE, start, end, token.level)]
        if token.type == "list_item_open" and token.level == 1:
            found.append((Kind.NUMBERED if token.info else Kind.ITEM, start, end, 0))
        elif token.type == "heading_open" and not token.level:
            found.append((Kind.HEADING, start, end, int(token.tag[1])))
        elif not token.level:
            found.append((Kind.RULE if token.type == "hr" else Kind.PROSE, start, end, 0))
    return found


def heading_title(line: str) -> str:
    return squeeze(line.strip().strip("#")).strip("*_: ")


def _skeleton(lines: Sequence[str], first: int, attached: frozenset[int]) -> list[str]:
    """Block structure depends only on how lines begin, so the parser is spared the rest of each."""
    skeleton = [""] * first
    for line in lines[first:]:
        plain = _PLAIN_TAIL.match(line)
        skeleton.append(plain[1][:400] + "x" if plain else line[:400].replace("\xa0", " "))
    for number in range(first, len(lines)):
        if not skeleton[number].startswith("<!--"):
            continue
        if number in attached:
            skeleton[number] = "   x"
        elif end := comment_end(lines, number):
            skeleton[number:end] = ["***"] + [""] * (end - number - 1)
    return skeleton


def _parts(skeleton: list[str]) -> Iterator[tuple[int, str]]:
    """Outside a fence an unindented bullet always starts afresh, so the text can be parsed in parts."""
    fenced = fenced_lines(skeleton)
    start = 0
    for number, line in enumerate(skeleton):
        if line[:2] in ("- ", "* ") and line[-1] == "x" and number not in fenced:
            yield start, "\n".join(skeleton[start:number])
            start = number
    yield start, "\n".join(skeleton[start:])


def comment_end(lines: Sequence[str], start: int) -> int | None:
    """The line after a comment that begins at `start`; None if it is unclosed or text follows it."""
    for number in range(start, len(lines)):
        line = lines[number]
        if number > start and ("<!--" in line or line.lstrip().startswith("```")):
            break
        if "-->" in line:
            return None if line.partition("-->")[2].strip() else number + 1
    return None


def fenced_lines(lines: Sequence[str]) -> set[int]:
    """Lines of fenced code at any depth. A fence that never closes fences nothing."""
    fenced: set[int] = set()
    opened, mark = 0, ""
    for number, line in enumerate(lines):
        fence = _FENCE.match(line) if "```" in line or "~~~" in line else None
        if fence and not mark:
            opened, mark = number, fence[1]
        elif fence and fence[1].startswith(mark) and not fence[2].strip():
            fenced.update(range(opened, number + 1))
            mark = ""
    return fenced


def mask_code_spans(text: str) -> str:
    """Spaces in place of code spans, so that offsets and line numbers stay."""
    if "`" not in text:
        return text
    return _CODE_SPAN.sub(lambda span: "\n".join(" " * len(part) for part in span[0].split("\n")), text)


def without_fences(text: str) -> str:
    if "```" not in text and "~~~" not in text:
        return text
    lines = text.split("\n")
    fenced = fenced_lines(lines)
    return "\n".join("" if number in fenced else line for number, line in enumerate(lines))


def _up_to(found: Sequence[Block], line: int) -> int:
    """How many start on this line or above it."""
    return bisect_right(found, line, key=lambda block: block.start)


def heading_over(headings: Sequence[Block], line: int) -> Block | None:
    count = _up_to(headings, line)
    return headings[count - 1] if count else None


def section_end(found: Sequence[Block], heading: Block) -> int:
    """The line after the last block that stands directly under a heading."""
    end = heading.end
    for block in map(found.__getitem__, range(_up_to(found, heading.start), len(found))):
        if block.kind is Kind.HEADING:
            break
        if block.kind is not Kind.RULE:
            end = block.end
    return end


def find_heading(found: Sequence[Block], title: str) -> Block | None:
    wanted = title.lower()
    return next((b for b in found if b.kind is Kind.HEADING and b.headings[-1].lower() == wanted), None)
