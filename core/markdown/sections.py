"""The sections of a Markdown file, named by GitHub's heading slugs."""

import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from memdesk.core.errors import Unreadable
from memdesk.core.markdown.blocks import Block, Kind, blocks
from memdesk.core.markdown.frontmatter import read_header
from memdesk.core.markdown.links import without_links
from memdesk.core.patterns import compile_late

_CODE_SPAN = compile_late(r"(?<!`)`++([^`]++)`++")
_MARKUP = compile_late(r"</?[a-zA-Z][^<>]*+>|<!--[^<>]*+>|(?<!\w)_++(?=\w)(\w[^_]*+)_++(?!\w)")
_CLOSING = compile_late(r"(?<=[ \t])#++$")


class Section(NamedTuple):
    """A heading and all under it, subsections too: lines [start, end), without blank lines at the end.

    `body` is the line after the heading, and `own_end` is where its first subsection starts, else `end`.
    `headings` ends with its own title. `slug` is unique in the file: GitHub numbers a repeat as `notes-1`.
    """

    slug: str
    bare_slug: str
    level: int
    start: int
    body: int
    own_end: int
    end: int
    headings: tuple[str, ...]

    @property
    def title(self) -> str:
        return self.headings[-1]


def body_blocks(lines: Sequence[str]) -> list[Block]:
    """The blocks below the header. A text that is nested too deep to parse is one block."""
    try:
        return blocks(lines, read_header(lines).end)
    except Unreadable:
        return [Block(Kind.PROSE, 0, len(lines), ())]


def sections(lines: Sequence[str]) -> list[Section]:
    """In file order."""
    headings = [block for block in body_blocks(lines) if block.kind is Kind.HEADING]
    ends: dict[int, int] = {}
    unclosed: list[Block] = []
    for heading in headings:
        while unclosed and unclosed[-1].level >= heading.level:
            ends[unclosed.pop().start] = heading.start
        unclosed.append(heading)
    found = []
    repeats: dict[str, int] = {}
    for heading, following in zip(headings, [*(h.start for h in headings[1:]), len(lines)], strict=False):
        slug = bare = heading_slug(lines[heading.start])
        while slug in repeats:
            repeats[bare] += 1
            slug = f"{bare}-{repeats[bare]}"
        repeats[slug] = 0
        end = ends.get(heading.start, len(lines))
        while not lines[end - 1].strip():
            end -= 1
        span = heading.start, heading.end, min(following, end), end
        found.append(Section(slug, bare, heading.level, *span, heading.headings))
    return found


def keyed_sections(lines: Sequence[str]) -> dict[str, Section]:
    """GitHub calls repeats `notes`, `notes-1`. The bare slug would be a guess, so the first is `notes-0`."""
    found = sections(lines)
    counts = Counter(section.bare_slug for section in found)
    return {s.slug + ("-0" if counts[s.slug] > 1 else ""): s for s in found}


def title_section(found: Sequence[Section]) -> Section | None:
    """A first heading of level 1 that holds all the others, and so names the file."""
    return found[0] if found and found[0].level == 1 and found[0].end > found[-1].start else None


def section_at(found: Sequence[Section], line: int) -> Section | None:
    """The innermost section that holds a line."""
    count = bisect_right(found, line, key=lambda section: section.start)
    return found[count - 1] if count else None


def heading_slug(line: str) -> str:
    """As Flet/github-slugger: the shown text in lower case, less punctuation, with `-` for a space."""
    source = _CLOSING.sub("", line.strip().lstrip("#")).strip()
    parts = _CODE_SPAN.split(without_links(source))
    parts[::2] = (_MARKUP.sub(r"\1", part) for part in parts[::2])
    kept = (c for c in "".join(parts).lower() if c in " -_" or unicodedata.category(c)[0] in "LMN")
    return "".join(kept).replace(" ", "-") or "section"
