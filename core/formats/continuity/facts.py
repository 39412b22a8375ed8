"""Reads the files that hold facts: continuity.md, thread files and the archive."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import tzinfo

from memdesk.core.formats import roles
from memdesk.core.formats.continuity.footers import Footer, find_footers, is_superseded, tier_of
from memdesk.core.formats.entries import item_entry
from memdesk.core.markdown.blocks import Block, Kind, blocks
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.stamps import split_sources
from memdesk.core.markdown.strict_yaml import key_name
from memdesk.core.markdown.words import BULLET, Words
from memdesk.core.memory import (
    FACT,
    Memory,
    MemoryFile,
    Outline,
    Problem,
    Reading,
    Setting,
    Stamp,
    Status,
    number_twins,
    stamp_problems,
    stem,
)
from memdesk.core.moment_parser import parse_moment
from memdesk.core.text import headline

STATE, DECISIONS, THREADS = "Project State", "Key Decisions", "Open Threads"
STATE_LINE = re.compile(r"\s*+[-*+]\s++(?:\*\*|__)?+([\w -]{1,60}?)(?:\*\*|__)?+:(?:\*\*|__)?+[ \t]*+")
_THREAD = {"[ ]": "open", "[x]": "closed"}


def read_facts(file: MemoryFile, document: Document, zone: tzinfo | None) -> Reading:
    lines = document.lines
    footers = list(find_footers(lines))
    problems = [Problem(file.path, footer.line + 1, footer.fault) for footer in footers if footer.fault]
    memories: list[Memory] = []
    state: list[Setting] = []
    for block, own in _blocks_with_footers(lines, footers):
        if own:
            for footer, start, end, nested in _spans(lines, block, own):
                memories.append(_fact(file, lines, block, footer, (start, end), nested, zone))
                problems += _field_problems(memories[-1], footer, zone)
        elif block.kind not in (Kind.ITEM, Kind.NUMBERED) or file.role == roles.ARCHIVE:
            continue
        elif any(title.lower().startswith(STATE.lower()) for title in block.headings):
            if pair := STATE_LINE.match(lines[block.start]):
                value = lines[block.start][pair.end() :][:200].strip()
                state.append(Setting(key_name(pair[1].strip()), value, block.start + 1))
        elif (entry := item_entry(file, lines, block, zone)).text.strip():
            memories.append(entry)
            problems += stamp_problems(entry.stamp, file.path, entry.line)
    numbered = number_twins(memories)
    decisions = tuple(m for m in numbered if m.format == FACT and m.under(DECISIONS.lower()))
    return Reading(numbered, tuple(problems), decisions, Outline(len(lines), settings=tuple(state)))


def fact_blocks(lines: Sequence[str], footers: Sequence[Footer]) -> list[Block]:
    """An unindented footer belongs to the item above, as do one-line comments right after it."""
    attached = set()
    for footer in footers:
        number = footer.line
        attached.add(number)
        while number + 1 < len(lines) and number + 1 not in attached and _is_comment(lines[number + 1]):
            number += 1
            attached.add(number)
    return blocks(lines, attached=frozenset(attached))


def _blocks_with_footers(lines: Sequence[str], footers: list[Footer]) -> Iterator[tuple[Block, list[Footer]]]:
    sound = [footer for footer in footers if not footer.fault]
    numbers = [footer.line for footer in sound]
    for block in fact_blocks(lines, footers):
        yield block, sound[bisect_left(numbers, block.start) : bisect_left(numbers, block.end)]


def _spans(
    lines: Sequence[str], block: Block, footers: list[Footer]
) -> Iterator[tuple[Footer, int, int, set[int]]]:
    """Each fact of a block with its lines, and those among them that are other facts'."""
    outer = next((footer for footer in footers if footer.owner <= block.start), footers[-1])
    spans = [
        (block.start, block.end) if footer is outer else (footer.owner, _nested_end(lines, footer, block.end))
        for footer in footers
    ]
    ordered = sorted(spans)
    for footer, (start, end) in zip(footers, spans, strict=True):
        inner = ordered[bisect_left(ordered, (start + 1, 0)) : bisect_left(ordered, (end, 0))]
        yield footer, start, end, {number for span in inner for number in range(*span)}


def _nested_end(lines: Sequence[str], footer: Footer, limit: int) -> int:
    end = footer.line + 1
    while end < limit and lines[end].strip() and indent_of(lines[end]) > indent_of(lines[footer.owner]):
        end += 1
    return end


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_comment(line: str) -> bool:
    text = line.strip()
    return text.startswith("<!--") and text.find("-->") == len(text) - 3


def fact_words(lines: Sequence[str], span: tuple[int, int], footer: Footer, nested: set[int]) -> Words:
    def metadata(number: int, line: str) -> tuple[int, int] | None:
        if number == footer.line:
            return footer.start, footer.end
        return (0, len(line)) if number in nested or ("<!--" in line and _is_comment(line)) else None

    return Words(lines, *span, bool(BULLET.match(lines[span[0]])), metadata)


def _fact(
    file: MemoryFile,
    lines: Sequence[str],
    block: Block,
    footer: Footer,
    span: tuple[int, int],
    nested: set[int],
    zone: tzinfo | None,
) -> Memory:
    passage = fact_words(lines, span, footer, nested)
    fields = {name: value for name, value in footer.fields.items() if name not in ("id", "thread")}
    if passage.box:
        fields["thread"] = _THREAD[passage.box]
    if footer.in_open_thread and fields.get("thread") != "open":
        fields["inside"] = "open thread"
    status = Status.SUPERSEDED if is_superseded(fields) else Status.LIVE
    origin = stem(fields.get("origin", "").partition(" ")[0])
    sources = split_sources([fields["source_event"]]) if "source_event" in fields else ()
    stamp = Stamp(
        parse_moment(fields.get("created"), zone),
        parse_moment(fields.get("revised_at"), zone),
        sources or ((f"session:{origin}",) if origin[:1].isdigit() else ()),
    )
    text = passage.text
    status = Status.ARCHIVED if file.role == roles.ARCHIVE else status
    return Memory(
        FACT, file, footer.id, *span, headline(text) or footer.id, text, status, stamp, block.headings, fields
    )


def _field_problems(fact: Memory, footer: Footer, zone: tzinfo | None) -> list[Problem]:
    line = footer.line + 1
    problems = stamp_problems(fact.stamp, fact.path, line)
    if cause := parse_moment(fact.get("last_used"), zone).problem:
        problems.append(Problem(fact.path, line, f"last_used {cause}", "bad-time"))
    if fact.get("uses") and not fact.get("uses").isdecimal():
        message = f"the uses of {footer.id} is not a number; write it like uses: 3"
        problems.append(Problem(fact.path, line, message))
    return problems


def decays(fact: Memory) -> bool:
    return fact.live and tier_of(fact.fields) != "core" and not in_open_thread(fact)


def in_open_thread(fact: Memory) -> bool:
    return fact.get("thread") == "open" or fact.get("inside") == "open thread"
