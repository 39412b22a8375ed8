"""Reading entries: the bullets and sections of MEMORY.md, memory.md, rules.md and superseded.md."""

import re
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from itertools import groupby

from memdesk.core.markdown.blocks import Block, Kind
from memdesk.core.markdown.stamps import has_bold_stamp, stamp_span, text_stamp
from memdesk.core.markdown.words import Words
from memdesk.core.memory import ENTRY, Memory, MemoryFile, Outline, Reading, number_twins, stamp_problems
from memdesk.core.patterns import compile_late
from memdesk.core.text import canonical, digest, headline

ITEM, LIST, PROSE, SECTION = "item", "list", "prose", "section"
_PLACEHOLDER = compile_late(r"[*_]*\([^()]*\)[*_]*")
_DECISION_TITLE = compile_late(r"(?:decision|decided)\b", re.I)
_DECISIONS_HEADING = compile_late(r"(?:key )?decisions(?: made)?", re.I)


def entry_words(lines: Sequence[str], start: int, end: int, shape: str) -> Words:
    return Words(lines, start, end, shape == ITEM, stamp_span)


def item_entry(file: MemoryFile, lines: Sequence[str], block: Block, zone: tzinfo | None) -> Memory:
    return entry_of(file, lines, [block], ITEM, zone)


def read_entries(
    file: MemoryFile,
    lines: Sequence[str],
    found: Sequence[Block],
    zone: tzinfo | None,
    not_entries: frozenset[int] = frozenset(),
) -> list[Memory]:
    """`not_entries` are the first lines of items that are something else, such as index lines."""
    entries = []
    has_headings = any(block.kind is Kind.HEADING for block in found)
    for section, stamped in _sections(lines, found):
        if stamped:
            entries.append(entry_of(file, lines, section, SECTION, zone))
        elif all(block.kind is Kind.PROSE for block in section):
            if section[0].headings or not has_headings:
                entries.append(entry_of(file, lines, section, PROSE, zone))
        else:
            for kind, run in groupby(section, lambda block: block.kind):
                items = [block for block in run if block.start not in not_entries]
                if kind is Kind.ITEM:
                    entries += (item_entry(file, lines, block, zone) for block in items)
                elif kind is Kind.NUMBERED and items:
                    entries.append(entry_of(file, lines, items, LIST, zone))
    return [entry for entry in entries if entry.text.strip() and not _is_placeholder(entry)]


def entries_reading(entries: Sequence[Memory], outline: Outline) -> Reading:
    memories = number_twins(entries)
    problems = [p for m in memories for p in stamp_problems(m.stamp, m.path, m.line)]
    decisions = [memory for memory in memories if memory.live and _is_decision(memory)]
    return Reading(memories, tuple(problems), tuple(decisions), outline)


def is_decision_title(title: str) -> bool:
    return bool(_DECISION_TITLE.match(title))


def _is_decision(entry: Memory) -> bool:
    heading = entry.headings[-1] if entry.headings else ""
    return is_decision_title(entry.title) or bool(_DECISIONS_HEADING.fullmatch(heading))


def _is_placeholder(entry: Memory) -> bool:
    return entry.get("shape") == PROSE and bool(_PLACEHOLDER.fullmatch(entry.text))


def _sections(lines: Sequence[str], found: Sequence[Block]) -> Iterator[tuple[list[Block], bool]]:
    """The content under each heading. A stamped section takes in its unstamped subsections."""
    plain: list[tuple[Block | None, list[Block]]] = [(None, [])]
    for block in found:
        if block.kind is Kind.HEADING:
            plain.append((block, []))
        elif block.kind not in (Kind.COMMENT, Kind.RULE):
            plain[-1][1].append(block)
    gathered: list[Block] = []
    level = 0
    for heading, content in plain:
        stamped = any(_stamps_section(lines, block) for block in content)
        if gathered and heading and heading.level > level > 1 and not stamped:
            gathered += heading, *content
            continue
        if gathered:
            yield gathered, True
        gathered, level = (content, heading.level if heading else 0) if stamped else ([], 0)
        if content and not stamped:
            yield content, False
    if gathered:
        yield gathered, True


def _stamps_section(lines: Sequence[str], block: Block) -> bool:
    """A bold stamp nested in a bullet stamps that bullet alone."""
    prose = block.kind is Kind.PROSE and not lines[block.start].startswith("```")
    return any(map(has_bold_stamp, lines[block.start : block.end if prose else block.start + 1]))


def entry_of(
    file: MemoryFile, lines: Sequence[str], parts: Sequence[Block], shape: str, zone: tzinfo | None
) -> Memory:
    start, end, headings = parts[0].start, parts[-1].end, parts[0].headings
    words = entry_words(lines, start, end, shape)
    text = words.text
    fields = {"shape": shape}
    if words.box:
        fields["thread"] = "open" if words.box == "[ ]" else "closed"
    title = headings[-1] if shape != ITEM and headings else headline(text)
    key, stamp = digest(canonical(text), 8), text_stamp(lines[start:end], zone)
    return Memory(ENTRY, file, key, start, end, title, text, stamp=stamp, headings=headings, fields=fields)
