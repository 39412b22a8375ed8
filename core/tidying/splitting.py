"""`split`: sections, or entries with the headings above them, become a note of their own."""

from collections.abc import Iterable, Sequence

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.formats.index_lines import add_index_lines, index_file, index_lines_of
from memdesk.core.formats.note_sections import NAMED_SECTION
from memdesk.core.formats.record_logs import RECORD_LOG
from memdesk.core.formats.section_editor import current_part, whole_note
from memdesk.core.markdown.sections import sections, title_section
from memdesk.core.memory import NOTE, Memory, MemoryFile, stem
from memdesk.core.text import clip, headline
from memdesk.core.tidying.fitting import keeping_room
from memdesk.core.tidying.moving import INDEXES, Move, move_to_note
from memdesk.core.tidying.names import check_unused, checked_title, path_for, path_named


def split(
    draft: Draft, parts: Sequence[Memory], title: str, notes: Iterable[Memory], linking: Iterable[MemoryFile]
) -> Memory:
    """`notes` are those of the same folder, and `linking` the files that may link to the parts."""
    source, title = parts[0].file, checked_title(title)
    note = whole_note(draft, source)
    parts = sorted((current_part(draft, part) for part in parts), key=lambda part: part.start)
    _check(draft, source, note, parts)
    is_file = title.lower().endswith(".md")
    name = (stem(title) if is_file else title) or default_title(parts)
    if title:
        check_unused(name, notes)
    path = path_named(draft, source.path, title) if is_file else path_for(draft, source, name)
    move = Move([(part.start, part.end) for part in parts], path, name)
    if source.role not in (roles.INDEX, roles.INDEXED_NOTE):
        return move_to_note(draft, source, move, linking)
    with keeping_room(draft, index_file(source.home)):
        listed = [note] if note and index_lines_of(draft, note) else []
        new = move_to_note(draft, source, move, linking)
        # The note's own line may have named the section, and followed it.
        # A private note's name comes from its heading, so only the note that it left links to it.
        private = draft.more_private([source.path], index_file(source.home).path)
        add_index_lines(draft, listed if private else [*listed, new], warn=False)
    return new


def default_title(parts: Sequence[Memory]) -> str:
    """The nearest heading that they all stand under, unless that is only the file's title."""
    shared = [own[0] for own in zip(*(part.headings for part in parts), strict=False) if len(set(own)) == 1]
    own = [part.headings[-1] for part in parts if part.headings[1:] or part.format == NAMED_SECTION]
    return clip(headline(shared[-1] if shared[1:] else next(iter(own), "More memories")), 80)


def _check(draft: Draft, source: MemoryFile, note: Memory | None, parts: Sequence[Memory]) -> None:
    title = title_section(sections(draft.document(source.path).lines))
    for part in parts:
        if part.file != source:
            raise Refused("the parts of a new note must come from one file")
        if not part.key or (title and part.start == title.start):
            raise Refused(
                part, " is a whole note; name some of its sections", remedy="`memdesk list --sections`"
            )
    if source.role not in INDEXES and not (note and note.format == NOTE and source.role != RECORD_LOG):
        raise Refused(f"{source.path} cannot be split: its agent would not find a note beside it")
    if note and not note.live:
        raise Refused(note, f" is {note.status}, and a note split from it would be read as true")
