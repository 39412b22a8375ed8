"""Moves facts into the archive and back, and keeps archive/INDEX.md in step."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import tzinfo
from typing import NamedTuple

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.formats.base import join
from memdesk.core.formats.continuity import placing
from memdesk.core.formats.continuity.facts import DECISIONS, THREADS, fact_blocks, indent_of
from memdesk.core.formats.continuity.footers import find_footers, is_superseded, with_fields
from memdesk.core.formats.continuity.placing import THREAD_FOLDER, by_file, continuity_file, thread_file
from memdesk.core.markdown.blocks import Kind
from memdesk.core.markdown.document import Document, Edit
from memdesk.core.memory import IndexLine, Memory, MemoryFile, Outline, Reading
from memdesk.core.moment import today
from memdesk.core.patterns import compile_late
from memdesk.core.text import headline, squeeze

# The archive notes each fact's section in a heading, so that reactivation can find the way back.
_FROM = "From "
_INDEX_LINE = compile_late(r"\s*+(?:[-*+]\s++|\|\s*+)?[`*]*+([\w.-]++)[`*]*+\s*+(?:—|–|\||--? )")
_TABLE_RULE = compile_late(r"\s*+\|?[\s:]*+--[-|:\s]*+$")
_EMPTY_INDEX = compile_late(r"[\s(_*]*+nothing archived yet[\s)._*]*+", re.I)
_ARCHIVED_REMARK = compile_late(r"\s*+<!--\s*+archived:[^>]*+>\s*+")


class _Cut(NamedTuple):
    """A block on its way. `facts` are its own fact, first, and any nested in it."""

    facts: list[Memory]
    lines: list[str]


def read_archive_index(_file: MemoryFile, document: Document, _zone: tzinfo | None) -> Reading:
    """The target of each link is a fact's id."""
    lines = document.lines
    links = tuple(
        IndexLine(number, number + 1, found[1])
        for number, line in enumerate(lines)
        if (found := _INDEX_LINE.match(line))
        and found[1].strip("-")
        and not (number + 1 < len(lines) and _TABLE_RULE.match(lines[number + 1]))
    )
    return Reading(outline=Outline(len(lines), links=links))


def archive_facts(draft: Draft, home: str, facts: Sequence[Memory], reason: str) -> None:
    day = today(draft.now)
    name = f"{day.year}-Q{(day.month + 2) // 3}.md"
    target = MemoryFile(join(home, f"archive/{name}"), roles.ARCHIVE, home)
    sections: dict[str, list[list[str]]] = defaultdict(list)
    moved: list[Memory] = []
    for file, own in by_file(draft, facts).items():
        for cut in _cut_out(draft, file, own):
            section = THREAD_FOLDER if file.role == roles.THREAD else "".join(cut.facts[0].headings[-1:])
            sections[section or DECISIONS].append(cut.lines)
            moved += cut.facts
    lines = [f"## {day} — archived in review"]
    for section, items in sections.items():
        lines += "", f"### {_FROM}{section}", *placing.spaced(items)
    document = draft.document(target.path)
    title = [] if document.lines else [f"# Archive — {name[:4]} {name[5:7]}", ""]
    _follow(draft, moved, draft.edit(target, [document.appended([*title, *lines])], adds=len(moved)))
    rows = [(fact.bare_key, headline(fact.text, 120), _reason(fact, reason), name) for fact in moved]
    _list_in_index(draft, home, rows)


def _reason(fact: Memory, given: str) -> str:
    if given or not is_superseded(fact.fields):
        return given or "faded"
    successor = fact.get("superseded-by") or fact.get("replaced-by")
    return f"superseded by {successor}" if successor else "superseded"


def reactivate_facts(draft: Draft, home: str, facts: Sequence[Memory]) -> None:
    live = placing.ids_in(draft, placing.live_paths(draft, home))
    for fact in facts:
        if is_superseded(fact.fields):
            raise Refused(f"{fact.id} is superseded, so it cannot come back; add a new fact instead")
        if fact.bare_key in live:
            raise Refused(f"{fact.bare_key} is already live; remove one of its two copies")
        live.add(fact.bare_key)
    places: dict[tuple[MemoryFile, str], list[_Cut]] = defaultdict(list)
    for file, own in by_file(draft, facts).items():
        for cut in _cut_out(draft, file, own):
            places[_way_back(draft, cut.facts[0])].append(cut)
    for (file, heading), cuts in places.items():
        document, items = draft.document(file.path), [_as_active(cut.lines) for cut in cuts]
        edit = placing.insertion(document, heading, items) if heading else document.appended(items[0])
        moved = [fact for cut in cuts for fact in cut.facts]
        _follow(draft, moved, draft.edit(file, [edit], adds=len(moved)))
    drop_from_index(draft, home, {fact.bare_key for fact in facts})


def _way_back(draft: Draft, fact: Memory) -> tuple[MemoryFile, str]:
    home, last = fact.file.home, "".join(fact.headings[-1:])
    section = last.removeprefix(_FROM) if last.startswith(_FROM) else ""
    loose_thread = not section and fact.get("thread")
    if section == THREAD_FOLDER or (loose_thread and placing.has_thread_files(draft, home)):
        return thread_file(home, fact.bare_key), ""
    return continuity_file(home), section or (THREADS if fact.get("thread") else DECISIONS)


def _as_active(block: list[str]) -> list[str]:
    lines = list(block)
    for footer in find_footers(block):
        lines[footer.line] = with_fields(block[footer.line], footer, {"tier": "active"})
    return [line for line in lines if not _ARCHIVED_REMARK.fullmatch(line)]


def _cut_out(draft: Draft, file: MemoryFile, facts: list[Memory]) -> list[_Cut]:
    document = draft.document(file.path)
    cuts: list[_Cut] = []
    for fact in sorted(facts, key=lambda fact: fact.start):
        if cuts and fact.start < cuts[-1].facts[0].end:
            cuts[-1].facts.append(fact)
            continue
        lines = document.lines[fact.start : fact.end]
        margin = indent_of(lines[0])
        cuts.append(_Cut([fact], [line[min(margin, indent_of(line)) :] for line in lines]))
    for cut in cuts:
        moving = {fact.bare_key for fact in cut.facts}
        for footer in find_footers(cut.lines):
            if footer.fault or footer.id not in moving:
                cause = footer.fault or f"{footer.id} is nested in it; move both at once"
                raise Refused(f"{cut.facts[0].id} cannot be moved whole: {cause}")
    spans = [(cut.facts[0].start, cut.facts[0].end) for cut in cuts]
    spans += _emptied_sections(document, spans) if file.role == roles.ARCHIVE else []
    rest = document.edited(document.removals(spans))
    emptied = file.role == roles.THREAD and len(facts) == len(draft.reading(file).memories)
    if emptied and not any(find_footers(Document(rest).lines)):
        # The file goes, so whatever else it said is quoted above the block.
        remarks = [f"> {line}" for line in Document(rest).lines if line.strip()]
        cuts[0].lines[:0] = [*remarks, ""] if remarks else []
        draft.write(file, None, facts)
    else:
        draft.write(file, rest, facts)
    return cuts


def _emptied_sections(document: Document, spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """The sections, with their headings, that hold nothing but these spans."""
    going = {number for span in spans for number in range(*span)}
    found = fact_blocks(document.lines, list(find_footers(document.lines)))
    emptied = []
    for position, heading in enumerate(found):
        if heading.kind is not Kind.HEADING or heading.level == 1:
            continue
        peers = (n for n in range(position + 1, len(found)) if 0 < found[n].level <= heading.level)
        after = next(peers, None)
        end = None if after is None else found[after].start
        content = [block for block in found[position:after] if not block.level]
        if content and all(block.start in going for block in content):
            # The last section takes the gap above it, so that the file does not end in a blank line.
            start = document.content_end(0, heading.start) if end is None else heading.start
            emptied.append((start, len(document.lines) if end is None else end))
    return emptied


def _follow(draft: Draft, old: Sequence[Memory], new: Sequence[Memory]) -> None:
    arrived = {(fact.bare_key, fact.wording): fact for fact in new}
    for fact in old:
        if (fact.bare_key, fact.wording) not in arrived:
            raise Refused(
                f"{fact.place}: {fact.id} would not read the same after the move; nothing was written"
            )
        draft.moved(fact, arrived[fact.bare_key, fact.wording])


def _index_file(draft: Draft, home: str) -> MemoryFile:
    folder = join(home, "archive")
    name = next((name for name in draft.names(folder) if name.lower() == "index.md"), "INDEX.md")
    return MemoryFile(join(folder, name), roles.ARCHIVE_INDEX, home)


def _list_in_index(draft: Draft, home: str, rows: list[tuple[str, str, str, str]]) -> None:
    file = _index_file(draft, home)
    document = draft.document(file.path)
    lines = document.lines
    listed = draft.reading(file).outline.links
    rules = [number for number, line in enumerate(lines) if "|" in line and _TABLE_RULE.match(line)]
    last = max([*rules, *(link.start for link in listed[-1:])], default=None)
    if rules and last is not None and (last in rules or lines[last].lstrip().startswith("|")):
        new = ["| " + " | ".join(squeeze(cell).replace("|", "\\|") for cell in row) + " |" for row in rows]
    else:
        new = ["- " + " — ".join(map(squeeze, row)) for row in rows]
    placeholder = next((number for number, line in enumerate(lines) if _EMPTY_INDEX.fullmatch(line)), None)
    if last is not None:
        end = last + 1
        while not document.blank(end) and lines[end][0].isspace():
            end += 1
        edit = Edit(end, end, new)
    elif placeholder is not None:
        edit = Edit(placeholder, placeholder + 1, new)
    else:
        edit = document.appended(new if lines else ["# Archive Index", "", *new])
    draft.edit(file, [edit])


def drop_from_index(draft: Draft, home: str, ids: Collection[str]) -> None:
    file = _index_file(draft, home)
    spans = [(link.start, link.end) for link in draft.reading(file).outline.links if link.target in ids]
    if spans:
        draft.edit(file, draft.document(file.path).removals(spans))
