"""niahere's layout: staging.md with one candidate a line, and memory.md and rules.md beside it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import tzinfo

from memdesk.core.draft import Draft
from memdesk.core.formats import retired, roles
from memdesk.core.formats.base import Editor, Format, Outside, Tree, join
from memdesk.core.formats.indexed import read_listing
from memdesk.core.formats.traits import Traits
from memdesk.core.markdown.blocks import Block, Kind, blocks, comment_end, fenced_lines
from memdesk.core.markdown.document import Document, Edit
from memdesk.core.markdown.frontmatter import read_header
from memdesk.core.memory import CANDIDATE, ENTRY, Memory, MemoryFile, Problem, Reading, Stamp, number_twins
from memdesk.core.moment import Order, order
from memdesk.core.moment_parser import parse_moment
from memdesk.core.patterns import compile_late
from memdesk.core.text import canonical, digest, squeeze

NAME = "staging.md"
TITLE = "# Memory Staging"
_TITLED = compile_late(r"^[\ufeff# \t]*+memory +staging\b", re.I | re.M)
_START = compile_late(r"^[\ufeff \t]*+[-*+][^\S\n]*+\[(?! ?[xX ] ?\])[^\[\]\n]{0,12}\](?!\()", re.M)
# With a number or no bullet at all, it takes more to tell a candidate from prose.
_UNBULLETED = compile_late(
    r"[\ufeff \t]*+(?:\d{1,9}[.)]\s*+)?\[\s*+\d++\s*+(?:[x×✕]\s*+\](?!\()|\].*::)", re.I
)
_COUNTED = compile_late(r".*\[\s*(?:[\d-]+|[x×] ?\d+|\w* ?[x×])\s*\]|.*\[\s*\d", re.I)
_HEAD = compile_late(
    r"\s*+(?:[-*+]|\d{1,9}[.)])?\s*+"
    r"\[\s*+(?P<count>\d{1,9})\s*+[x×✕]?\s*+\]\s*+\[\s*+(?P<type>[^\[\]]*+)\]\s*+",
    re.I,
)
_ARROW = compile_late(r"→|⟶|➔|➜|(?:--?|[–—=])>")


def content_key(content: str) -> str:
    """The same whatever the letter case, spacing and end punctuation."""
    return digest(canonical(content).casefold().rstrip(" .!?;:,…。！？"), 8)


def claim(tree: Tree) -> Iterator[MemoryFile]:
    beside = {"memory.md": roles.PROMOTED, "rules.md": roles.PROMOTED, retired.NAME: roles.RETIRED}
    for home in tree.holding(NAME):
        names = tree.folders[home]
        text = tree.peek(join(home, NAME))
        if not text.strip() or _TITLED.search(text) or any(map(_starts_like_candidate, text.split("\n"))):
            yield MemoryFile(join(home, NAME), roles.STAGING, home)
            yield from (
                MemoryFile(join(home, name), role, home) for name, role in beside.items() if name in names
            )


def _starts_like_candidate(line: str) -> bool:
    start = _START.match(line)
    return bool((_COUNTED.match(start[0]) or "::" in line) if start else _UNBULLETED.match(line))


def read_staging(file: MemoryFile, document: Document, zone: tzinfo | None) -> Reading:
    lines = document.lines
    examples = fenced_lines(lines)
    for number, line in enumerate(lines):
        if line.startswith("<!--") and number not in examples:
            examples.update(range(number, comment_end(lines, number) or number))
    candidates = number_twins(
        _candidate(file, number, line, zone)
        for number, line in enumerate(lines)
        if number not in examples and _starts_like_candidate(line)
    )
    problems = (Problem(file.path, c.line, c.get("problem")) for c in candidates if c.get("problem"))
    return Reading(candidates, tuple(problems))


def _spans(line: str) -> dict[str, tuple[int, int]]:
    """Where each part stands, as far as the line can be read. The content may itself hold `::`."""
    head = _HEAD.match(line)
    if not head:
        return {}
    spans = {"count": head.span("count"), "type": head.span("type")}
    divide = line.rfind("::", head.end())
    spans["content"] = head.end(), divide if divide >= 0 else len(line)
    if divide >= 0 and (arrow := _ARROW.search(line, divide)):
        spans |= {"first": (divide + 2, arrow.start()), "last": (arrow.end(), len(line))}
    return spans


def _candidate(file: MemoryFile, number: int, line: str, zone: tzinfo | None) -> Memory:
    parts = {name: line[start:end].strip() for name, (start, end) in _spans(line).items()}
    first, last = parse_moment(parts.get("first"), zone), parse_moment(parts.get("last"), zone)
    if not parts:
        problem = "a candidate starts with a count and a type, as in `- [1×] [project]`"
    elif first.absent or last.absent:
        problem = "a candidate ends with the days first and last seen, as in `:: 2026-03-02 → 2026-03-09`"
    elif order(first, last) is Order.AFTER:
        problem = f"first seen ({first}) is later than last seen ({last}); correct one of them"
    else:
        problem = first.problem or last.problem or "the candidate has no content" * (not parts["content"])
    text = squeeze(parts.get("content") or line)
    fields = {"count": parts.get("count", ""), "type": parts.get("type", "").lower(), "problem": problem}
    key, stamp = content_key(text), Stamp(first, last)
    return Memory(CANDIDATE, file, key, number, number + 1, text, text, stamp=stamp, fields=fields)


def read_promoted(file: MemoryFile, document: Document, zone: tzinfo | None) -> Reading:
    found = blocks(document.lines, read_header(document.lines).end)
    return read_listing(file, document.lines, _without_instructions(document.lines, found), zone)


def _without_instructions(lines: Sequence[str], found: Sequence[Block]) -> list[Block]:
    """Above the first section or rule stand prose, and lists that say when to write or give examples."""
    top = next((n for n, block in enumerate(found) if block.kind is Kind.RULE or block.level > 1), len(found))
    ruled = top < len(found) and found[top].kind is Kind.RULE
    kept: list[Block] = []
    introduced, quoted_only, previous = False, False, None
    for block in found[:top]:
        if block.kind is Kind.PROSE:
            lead = lines[block.end - 1].strip(" *_").lower()
            introduces = ruled or bool(re.search(r"example|\bwhen\b|\be\.g", lead[-80:]))
            introduced = lead.endswith(":") and introduces
            previous = None
        elif block.kind in (Kind.ITEM, Kind.NUMBERED):
            quoted = lines[block.start].lstrip("-*+ \t").startswith(('"', "“", "'"))
            if previous is None:
                quoted_only = quoted
            elif (quoted_only and not quoted) or not (quoted_only or ruled or block.start <= previous.end):
                introduced = False
            previous = block
            if not introduced:
                kept.append(block)
        else:
            kept.append(block)
    return [*kept, *found[top:]]


def candidate_line(count: int, type: str, content: str, first: str, last: str, bullet: str = "-") -> str:
    return f"{bullet} [{count}×] [{type}] {content} :: {first} → {last}"


def change_candidate(draft: Draft, memory: Memory, parts: Mapping[str, str]) -> Memory:
    """Splices only the given parts, so the rest keeps its spelling."""
    memory = draft.current(memory)
    line = draft.document(memory.path).lines[memory.start]
    spans = _spans(line)
    for name in sorted(parts.keys() & spans.keys(), key=spans.__getitem__, reverse=True):
        start, end = spans[name]
        old = line[start:end]
        line = line[:start] + old.replace(old.strip(), parts[name], 1) + line[end:]
    draft.edit(memory.file, [Edit(memory.start, memory.end, [line])], [memory], adds=1)
    return next(found for found in draft.reading(memory.file).memories if found.start == memory.start)


class CandidateEditor(Editor):
    def revise(self, draft: Draft, memory: Memory, text: str) -> Memory:
        return change_candidate(draft, memory, {"content": squeeze(text)})

    def stamp(self, draft: Draft, memory: Memory, stamp: Stamp) -> Memory:
        """A candidate's days say when it was observed, which rewording it does not change."""
        return memory

    def remove(self, draft: Draft, memory: Memory) -> None:
        memory = draft.current(memory)
        draft.edit(memory.file, [Edit(memory.start, memory.end)], [memory])


def _promoted(queue: MemoryFile) -> MemoryFile:
    return MemoryFile(join(queue.home, "memory.md"), roles.PROMOTED, queue.home)


FORMAT = Format(
    claim,
    {roles.STAGING: read_staging, roles.PROMOTED: read_promoted},
    {CANDIDATE: CandidateEditor()},
    {roles.STAGING: Traits(claims=True, bulk=1, place=_promoted), roles.PROMOTED: Traits(adds=ENTRY)},
    outside=(Outside("~/.niahere/self", ("*.md",), shared=False),),
)
