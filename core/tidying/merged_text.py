"""The text of a merge. A line is a copy only under the same headings, and outside an ordered list."""

import re
from collections.abc import Iterable, Iterator, Sequence

from memdesk.core.draft import Draft
from memdesk.core.grouping import grouped
from memdesk.core.markdown.blocks import Kind
from memdesk.core.markdown.definitions import definitions, divide_definitions, relabelled
from memdesk.core.markdown.document import Document, Edit, split_lines
from memdesk.core.markdown.prose import Form, paragraphs, sentence_spans
from memdesk.core.markdown.sections import Section, section_at, sections, title_section
from memdesk.core.markdown.units import Unit, units
from memdesk.core.markdown.words import BULLET
from memdesk.core.memory import Memory
from memdesk.core.patterns import compile_late
from memdesk.core.text import canonical
from memdesk.core.tidying.links import Moves, relinked

Trail = tuple[str, ...]
"""The headings above a line, without the title of the kept note."""
_CODE_SPAN = compile_late(r"(`++[^`]*+`++)")


def merged_text(draft: Draft, keep: Memory, others: Sequence[Memory]) -> str:
    """What only the others say goes under the same headings in `keep`, which gains those that it lacks."""
    text = keep.body
    for other in others:
        lines = split_lines(_with_description(other, keep))
        if other.key and other.path != keep.path:
            source = draft.document(other.path).lines
            going, copied = divide_definitions(source, range(other.start, other.end))
            below = [source[n] for n in sorted(going) if not other.start <= n < other.end] + copied
            lines += ["", *below] if below else []
        lines = relinked(lines, other.file, keep.path, Moves())
        lines, above = (
            relabelled(lines, draft.document(keep.path).lines + split_lines(text)),
            _above(draft, other),
        )
        if keep.key:
            text = _entry_with(
                text, lines, above[-1] if above and _key(above) != _key(_above(draft, keep)) else ""
            )
        else:
            text = _note_with(text, keep.title, lines, above)
    return text


def _with_description(other: Memory, keep: Memory) -> str:
    """Its text, below its description unless that only repeats words of either note."""
    own, description = other.body or other.text, other.get("description")
    said = canonical(f"{other.title} {own} {keep.title} {keep.text}".replace("**", "")).casefold()
    repeated = canonical(description.replace("**", "")).casefold().rstrip("….。") in said
    return own if repeated else f"{description}\n\n{own}"


def _above(draft: Draft, memory: Memory) -> Trail:
    """An entry's headings, without the title of its file."""
    titled = memory.headings and title_section(sections(draft.document(memory.path).lines))
    return memory.headings[1:] if titled else memory.headings


def _entry_with(text: str, lines: Sequence[str], heading: str) -> str:
    """An entry has no headings, so another one than its own becomes a label."""
    own = split_lines(text)
    known = set() if heading else {said for unit in units(own) for said in _said(own, unit)}
    new = ["\n".join(part) for part in _unsaid(lines, units(lines), known)]
    gap = "\n" if "\n" in text or len(lines) > 1 else " "
    return gap.join([text, *([f"{heading}:"] if heading else []), *new])


def _note_with(text: str, title: str, lines: Sequence[str], above: Trail) -> str:
    outline = sections(lines)
    their_title = title_section(outline)
    # Another title says something, as "Production" does beside "Staging", so it becomes a heading.
    same_title = bool(their_title and _key(their_title.headings) == _key([title]))
    known: dict[Trail, set[str]] = {}
    kept = split_lines(text)
    kept_outline = sections(kept)
    for unit in units(kept):
        trail = _trail(section_at(kept_outline, unit.start), kept_outline)
        known.setdefault(_key(trail), set()).update(_said(kept, unit))
    shared = definitions(kept).keys()
    copies = {number for label, span in definitions(lines).items() if label in shared for number in span}
    lines = ["" if number in copies else line for number, line in enumerate(lines)]
    by_section = grouped(units(lines), lambda unit: section_at(outline, unit.start))
    for section in (None, *outline):
        own = section.headings if section else ()
        trail = (*above, *(own[1:] if same_title else own))
        new = list(_unsaid(lines, by_section.get(section, []), known.get(_key(trail), set())))
        if new or (section and section.end == section.body):  # a bare heading may be a statement
            text = _with_blocks(Document(text + "\n"), trail, new).strip()
    return text


def _with_blocks(kept: Document, trail: Trail, new: Sequence[Sequence[str]]) -> str:
    outline = sections(kept.lines)
    title = title_section(outline)
    inner = [section for section in outline if section is not title]
    places = {_key(_trail(section, outline)): section for section in reversed(inner)}
    depth = next((depth for depth in range(len(trail), 0, -1) if _key(trail[:depth]) in places), 0)
    parent = places.get(_key(trail[:depth]))
    added: list[str] = []
    if depth < len(trail):
        at = parent.end if parent else kept.content_end()
        level = parent.level + 1 if parent else min((section.level for section in inner), default=2)
        for step, heading in enumerate(trail[depth:]):
            added += "", f"{'#' * min(level + step, 6)} {heading}"
    elif parent:
        at = kept.content_end(parent.start, parent.own_end)
    else:
        at = kept.content_end(0, inner[0].start if inner else None)
    for block in new:
        last = added[-1] if added else "".join(kept.lines[max(at - 1, 0) : at])
        added += block if _is_bullet(block[0]) and _is_bullet(last) else ["", *block]
    return kept.edited([Edit(at, at, added if kept.blank(at) else [*added, ""])])


def _trail(section: Section | None, outline: Sequence[Section]) -> Trail:
    return section.headings[bool(title_section(outline)) :] if section else ()


def _key(headings: Iterable[str]) -> Trail:
    return tuple(canonical(heading).casefold() for heading in headings)


def _is_bullet(line: str) -> bool:
    return line.startswith(("- ", "* ", "+ "))


def _unsaid(lines: Sequence[str], found: Iterable[Unit], known: set[str]) -> Iterator[Sequence[str]]:
    """Each unit that says anything new. A plain paragraph gives only its new sentences."""
    for unit in found:
        own, sentences = lines[unit.start : unit.end], _sentences(lines, unit)
        if not known.issuperset(_said(lines, unit)):
            new = [sentence for sentence in sentences if _plain(sentence) not in known]
            yield [" ".join(new)] if len(new) < len(sentences) and not BULLET.match(own[0]) else own


def _said(lines: Sequence[str], unit: Unit) -> list[str]:
    """Steps, code, tables and nested lists are copies only as a whole, and letter for letter."""
    whole = "\n".join(line.rstrip() for line in lines[unit.start : unit.end])
    return list(map(_plain, _sentences(lines, unit))) or [whole]


def _sentences(lines: Sequence[str], unit: Unit) -> list[str]:
    """Those of a plain paragraph or bullet. Any other unit has none that stand alone."""
    own = lines[unit.start : unit.end]
    parts, bullet = list(paragraphs(own)), BULLET.match(own[0])
    if unit.blocks[1:] or unit.blocks[0].kind is Kind.NUMBERED or (bullet and (bullet[2] or parts[1:])):
        return []
    if any(part.form not in (Form.PROSE, Form.ITEM) for part in parts) or own[0].startswith(
        ("[", ">", "    ")
    ):
        return []
    texts = [" ".join(part.words) for part in parts]
    return [own for text in texts for start, end in sentence_spans(text) if (own := text[start:end].strip())]


def _plain(sentence: str) -> str:
    """Bold marks, a first capital and a full stop make no difference. Other case does: `-d` is not `-D`."""
    parts = _CODE_SPAN.split(sentence)
    parts[::2] = (canonical(part.replace("**", "")) for part in parts[::2])
    text = re.sub(r"(?<=[^\s.])[.。]$", "", "".join(parts))
    return text[:1].lower() + text[1:]
