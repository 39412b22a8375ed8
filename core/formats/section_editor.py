"""Changing one section of a file: editing it, archiving it, and bringing it back."""

from collections.abc import Sequence
from dataclasses import replace

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused, gone
from memdesk.core.formats import retired
from memdesk.core.formats.note_sections import NAMED_SECTION, find_section, section_memory, section_words
from memdesk.core.formats.registry import FORMATS, editor, traits
from memdesk.core.markdown.definitions import divide_definitions
from memdesk.core.markdown.document import Document, Edit, split_lines
from memdesk.core.markdown.sections import keyed_sections, sections, title_section
from memdesk.core.memory import FACT, NOTE, RECORD, Memory, MemoryFile, Stamp, beside
from memdesk.core.moment import second_of
from memdesk.core.rewording import reword
from memdesk.core.text import counted, squeeze


def current_part(draft: Draft, part: Memory) -> Memory:
    """As `Draft.current`, for sections too."""
    if part.format != NAMED_SECTION:
        return draft.current(part)
    if found := find_section(part.file, draft.document(part.path).lines, part.key, draft.zone):
        return replace(found, status=part.status)
    raise gone(part)


def whole_note(draft: Draft, file: MemoryFile) -> Memory | None:
    first = next(iter(draft.reading(file).memories), None)
    return first if first and not first.key and first.format in (NOTE, RECORD) else None


def revise_section(draft: Draft, section: Memory, text: str, minor: bool) -> Memory:
    """`text` replaces what stands under the heading. If it opens with a heading of that level, that too."""
    section = _changeable(draft, section)
    lines = draft.document(section.path).lines
    old = keyed_sections(lines)[section.key]
    new, edits = split_lines(text), []
    if new[0].startswith("#" * old.level + " "):
        edits.append(Edit(old.start, old.body, [new.pop(0)]))
    text = "\n".join(new).strip()
    edits += section_words(lines, old).reworded(text)
    if draft.document(section.path).edited(edits) == draft.text(section.path):
        return section
    position, before = sections(lines).index(old), len(sections(lines))
    reword(draft, section.file, edits)
    if (note := whole_note(draft, section.file)) and not minor and traits(section.file).stamped:
        editor(note).stamp(draft, note, Stamp(revised=second_of(draft.now)))
    lines = draft.document(section.path).lines
    keyed = list(keyed_sections(lines).items())
    revised = section_memory(section.file, lines, *keyed[position], draft.zone)
    if squeeze(revised.text) != squeeze(text):
        raise Refused(
            "the text would not read back as this section; close its code fences, "
            f"and give its headings more than {counted(old.level, '#', '#')}"
        )
    if len(keyed) < before:
        draft.notes.append(f"this also replaces {counted(before - len(keyed), 'subsection')} of {section.id}")
    draft.moved(section, revised)
    return replace(revised, status=section.status)


def archive_sections(draft: Draft, chosen: Sequence[Memory], reason: str) -> None:
    """Each goes whole to superseded.md, under a marker that says where it stood."""
    # Last first, since headings that share a slug are numbered from the top.
    for section in sorted({m.id: m for m in chosen}.values(), key=lambda memory: -memory.start):
        section = _changeable(draft, section)
        document, reading = draft.document(section.path), draft.reading(section.file)
        outline = sections(document.lines)
        if (title := title_section(outline)) and title.start == section.start:
            raise Refused(section, f" is the whole of {section.path}; archive that, or one of its sections")
        if any(link.leads and section.start <= link.start < section.end for link in reading.outline.links):
            raise Refused(section, " lists notes, which nothing would lead to; archive those notes first")
        # Instructions get no superseded.md beside them; the history keeps the section.
        if not traits(section.file).instructions:
            following = next(iter(_slugs_below(document.lines, section.start, section.end)), "")
            _retire(draft, section, reason, following)
        is_last = section.end >= document.content_end()
        start = document.content_end(0, section.start) if is_last else section.start
        # Definitions that the rest of the file uses stay in it.
        own = range(section.start, section.end)
        going, _ = divide_definitions(document.lines, own)
        staying = [document.lines[number] for number in own if number not in going]
        cut = (
            [Edit(section.start, section.end, staying)]
            if staying
            else document.removals([(start, section.end)])
        )
        reword(draft, section.file, cut)


def _retire(draft: Draft, section: Memory, reason: str, following: str) -> None:
    own = draft.document(section.path).lines[section.start : section.end]
    target = retired.retired_file(section.file)
    opening = [] if draft.text(target.path) else [retired.TITLE, ""]
    lines = [*opening, *retired.retired_whole(section, own, reason, following)]
    (moved,) = draft.edit(target, [draft.document(target.path).appended(lines)], adds=1)
    for old in (section, *_within(draft, section)):
        if old.key:
            draft.moved(old, moved)


def reactivate_section(draft: Draft, archived: Memory) -> None:
    archived = draft.current(archived)
    # The marker is users' text, so it may name only a file beside this one, in a role that exists.
    name = archived.get("from").replace("\\", "/").rpartition("/")[2]
    if not (name.strip(".") and any(archived.get("role") in format.readers for format in FORMATS)):
        raise Refused(f"{archived.place}: the marker above it does not say where it came from")
    home = MemoryFile(beside(archived.path, name), archived.get("role"), archived.file.home)
    lines = draft.document(archived.path).lines[archived.start : archived.end]
    draft.moved(archived, _inserted(draft, home, lines, [archived.get("before")]))
    editor(archived).remove(draft, archived)


def restore_section(draft: Draft, text: str, version: Memory, current: Memory | None) -> Memory:
    """`version` is the section in `text`, an earlier copy of its file; `current` is None if it has gone."""
    old = Document(text).lines
    own = keyed_sections(old)[version.key]
    if current is None:
        return _inserted(draft, version.file, old[own.start : own.end], _slugs_below(old, own.start, own.end))
    current = _changeable(draft, current)
    reword(draft, current.file, [Edit(current.start, current.end, old[own.start : own.end])])
    restored = _section_from(draft, current.file, current.start)
    draft.moved(current, restored)
    return restored


def _slugs_below(lines: Sequence[str], start: int, end: int) -> list[str]:
    """As they are numbered once lines [start, end) have gone."""
    return [section.slug for section in sections([*lines[:start], *lines[end:]]) if section.start >= start]


def _inserted(draft: Draft, file: MemoryFile, lines: Sequence[str], before: Sequence[str]) -> Memory:
    """Above the first of these headings that still stands, or else at the end."""
    if draft.text(file.path) is None:
        raise Refused(f"{file.path} is gone, so its section has nowhere to go; restore the file first")
    document = draft.document(file.path)
    starts = {section.slug: section.start for section in sections(document.lines)}
    at = next((starts[slug] for slug in before if slug in starts), None)
    edit = document.appended(lines) if at is None else Edit(at, at, [*lines, *[""] * document.blank(at - 1)])
    reword(draft, file, [edit])
    return _section_from(draft, file, edit.start)


def _section_from(draft: Draft, file: MemoryFile, line: int) -> Memory:
    lines = draft.document(file.path).lines
    for key, section in keyed_sections(lines).items():
        if section.start >= line:
            return section_memory(file, lines, key, section, draft.zone)
    raise Refused(f"{file.path}:{line + 1}: the section would not read back; close the code fence above it")


def _changeable(draft: Draft, section: Memory) -> Memory:
    section = current_part(draft, section)
    if any(memory.format == FACT or (memory.key and not memory.live) for memory in _within(draft, section)):
        raise Refused(section, " holds memories that keep a record of their own; name those instead")
    return section


def _within(draft: Draft, section: Memory) -> list[Memory]:
    return [
        m for m in draft.reading(section.file).memories if m.start < section.end and section.start < m.end
    ]
