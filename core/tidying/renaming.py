"""`rename`: a note gets another file name, and what names it follows."""

import re
from collections.abc import Iterable
from contextlib import nullcontext

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.formats.index_lines import index_file
from memdesk.core.formats.mentions import link_name, path_names, typed_names
from memdesk.core.formats.note_editor import set_keys
from memdesk.core.formats.record_logs import RECORD_LOG
from memdesk.core.formats.records import NUMBERED
from memdesk.core.formats.registry import check_writable
from memdesk.core.memory import NOTE, RECORD, Memory, MemoryFile, stem
from memdesk.core.tidying.fitting import keeping_room
from memdesk.core.tidying.links import Moves, follow_links
from memdesk.core.tidying.names import check_unused, path_named, plain_name


def rename(
    draft: Draft, note: Memory, name: str, notes: Iterable[Memory], linking: Iterable[MemoryFile]
) -> Memory:
    """`notes` are those of the same folder, and `linking` the files that may name this one."""
    if note.key or note.format not in (NOTE, RECORD) or note.file.role == RECORD_LOG:
        raise Refused(note, " cannot be renamed: only a note or a record with a file of its own can")
    check_writable(note.file)
    note = draft.current(note)
    # A name without spaces can stand bare in an index line, or in a header.
    path = path_named(draft, note.path, name if " " in stem(note.path) else re.sub(r"\s+", "-", name.strip()))
    if note.format == RECORD and not NUMBERED.fullmatch(path.rpartition("/")[2]):
        raise Refused("a decision record is known by its number; start the name with it")
    others = [other for other in notes if other.path != note.path]
    check_unused(stem(path), others)
    names = {*path_names(note.path), *typed_names(stem(note.path))}
    names = names.difference(*(path_names(other.path) for other in others))
    names -= {link_name(name) for other in others for name in (other.title, other.get("name"))}
    file = note.file._replace(path=path)
    (new,) = draft.write(file, draft.text(note.path), adds=1)
    if plain_name(note.get("name")) == plain_name(stem(note.path)):
        new = set_keys(draft, new, {"name": stem(path)})
        names.add(link_name(note.get("name")))
    draft.write(note.file, None, [note])
    moves = Moves({note.path: path}, names=dict.fromkeys(names, note.path), home=file.home)
    indexed = file.role == roles.INDEXED_NOTE
    with keeping_room(draft, index_file(file.home), moves.files) if indexed else nullcontext():
        follow_links(draft, [file, *(other for other in linking if other != note.file)], moves)
    draft.moved(note, new)
    return draft.current(new)
