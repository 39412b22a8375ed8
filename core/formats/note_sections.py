"""A section as something that can be named, `PATH#slug`, and the sections that are decisions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import tzinfo
from urllib.parse import unquote

from memdesk.core.errors import Refused
from memdesk.core.formats.record_status import with_verdict
from memdesk.core.grouping import grouped
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.sections import Section, heading_slug, keyed_sections, title_section
from memdesk.core.markdown.stamps import stamp_span, text_stamp
from memdesk.core.markdown.words import Words
from memdesk.core.memory import Memory, MemoryFile, Stamp, stem
from memdesk.core.past import heading_day
from memdesk.core.patterns import compile_late

NAMED_SECTION = "section"
_OF_DECISIONS = compile_late(r"(?<![a-z])(?:decisions?|adrs?)(?![a-z])", re.I)
_ONE_DECISION = compile_late(
    r"\W*+(?:(?:adr|decision|dec|d)[-_ #]*+0*(\d{1,9})\b|deci(?:sion|ded) ?[:—–-])", re.I
)
_ANY_SIGN = compile_late(r"^#.*(?:deci[sd]|adr)", re.I | re.M)


def section_words(lines: Sequence[str], section: Section) -> Words:
    return Words(lines, section.body, section.end, False, stamp_span)


def section_memory(
    file: MemoryFile, lines: Sequence[str], key: str, section: Section, zone: tzinfo | None
) -> Memory:
    stamp = text_stamp(lines[section.body : section.own_end], zone).over(Stamp(heading_day(section.title)))
    text, fields = section_words(lines, section).text, {"level": str(section.level)}
    place = NAMED_SECTION, file, key, section.start, section.end
    return Memory(*place, section.title, text, stamp=stamp, headings=section.headings, fields=fields)


def section_memories(file: MemoryFile, lines: Sequence[str], zone: tzinfo | None) -> list[Memory]:
    """In file order, without the title that holds them all."""
    keyed = keyed_sections(lines)
    title = title_section(list(keyed.values()))
    return [section_memory(file, lines, key, own, zone) for key, own in keyed.items() if own is not title]


def find_section(file: MemoryFile, lines: Sequence[str], name: str, zone: tzinfo | None) -> Memory | None:
    """By its slug, or by its heading as written. Refused if several share it."""
    keyed = keyed_sections(lines)
    for key in (name, heading_slug(unquote(name))):
        if key in keyed:
            return section_memory(file, lines, key, keyed[key], zone)
        if twins := [f"#{own} (line {s.start + 1})" for own, s in keyed.items() if s.bare_slug == key]:
            raise Refused(
                f"{len(twins)} headings in {file.path} share #{key}; name one of {', '.join(twins[:9])}"
            )
    return None


def sections_called(file: MemoryFile, text: str, keys: Iterable[str], zone: tzinfo | None) -> list[Memory]:
    """The section with the first of these keys or bare slugs that the text has, and its twins."""
    lines = Document(text).lines
    keyed = keyed_sections(lines)
    slugs = {s.bare_slug: s.bare_slug for s in keyed.values()} | {k: s.bare_slug for k, s in keyed.items()}
    slug = next((slugs[key] for key in keys if key in slugs), None)
    return [section_memory(file, lines, key, s, zone) for key, s in keyed.items() if s.bare_slug == slug]


def section_decisions(note: Memory, lines: Sequence[str], marked: bool, zone: tzinfo | None) -> list[Memory]:
    """One for each dated section or record in a log of decisions. `marked` says that the note is one."""
    marked = marked or bool(_OF_DECISIONS.search(f"{stem(note.path)} {note.title}"))
    if not (marked or _ANY_SIGN.search(note.text)):
        return []
    found = list(_decisions(note, lines, marked, zone))
    numbered = grouped(found, lambda own: number[1] if (number := _ONE_DECISION.match(own.title)) else None)
    for position, decision in enumerate(found):
        if ids := [successor.id for successor in numbered.get(decision.get("successor_number"), ())]:
            named = {"superseded_by": ids[0]} if len(ids) == 1 else {"successors": "\n".join(ids)}
            found[position] = replace(decision, fields={**decision.fields, **named})
    return found


def _decisions(note: Memory, lines: Sequence[str], marked: bool, zone: tzinfo | None) -> Iterator[Memory]:
    keyed = keyed_sections(lines)
    outline = list(keyed.values())
    title, taken = title_section(outline), 0
    for position, (key, section) in enumerate(keyed.items()):
        named = bool(_ONE_DECISION.match(section.title))
        in_log = marked or any(map(_OF_DECISIONS.search, section.headings))
        if section is title or section.start < taken or not (named or in_log):
            continue
        # `### Status` is the record's own; the status of a deeper record is not.
        parts = (s for s in outline[position + 1 : position + 9] if s.title.lower() in ("status", "date"))
        own_end = max([section.own_end, *(s.end for s in parts if s.headings[:-1] == section.headings)])
        own = lines[section.body : min(own_end, section.end)]
        decision = with_verdict(section_memory(note.file, lines, key, section, zone), own, 0, "", zone)
        # In a log of decisions a date that closes a heading is no topic, whatever words come before it.
        closing = heading_day(re.split(r"[(\[]| [—–-] ", section.title)[-1])
        stamp = decision.stamp.over(Stamp(closing))
        if named or stamp.written.known or decision.get("status_text"):
            taken = section.end
            yield replace(decision, stamp=stamp, status=decision.status if note.live else note.status)
