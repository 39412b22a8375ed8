"""`merge`: one memory takes in what only the others say, and they are superseded."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack

from memdesk.core.draft import Draft
from memdesk.core.editing import revise, supersede
from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.formats.index_lines import add_index_lines, index_file, index_lines_of
from memdesk.core.formats.mentions import file_links, names_of
from memdesk.core.formats.note_editor import set_keys
from memdesk.core.memory import Memory, MemoryFile, renumbered
from memdesk.core.tidying.fitting import keeping_room
from memdesk.core.tidying.links import Moves, follow_links
from memdesk.core.tidying.merged_text import merged_text


def merge(
    draft: Draft, keep: Memory, others: Sequence[Memory], text: str | None, linking: Iterable[MemoryFile]
) -> Memory:
    """`text` stands in for the merged text. `linking` are the files that may link to the others."""
    keep, others = draft.current(keep), list({other.id: draft.current(other) for other in others}.values())
    for memory in (keep, *others):
        if not memory.live:
            raise Refused(memory, f" is {memory.status}, so it cannot be merged")
    if keep in others:
        raise Refused(keep, " cannot be merged into itself")
    with ExitStack() as stack:
        indexed = (m for m in (keep, *others) if m.file.role in (roles.INDEX, roles.INDEXED_NOTE))
        for home in {memory.file.home for memory in indexed}:
            stack.enter_context(keeping_room(draft, index_file(home)))
        listed = any(index_lines_of(draft, other) for other in others)
        text = merged_text(draft, keep, others) if text is None else text
        # Last first, since twins in one file are numbered from its top.
        for other in sorted(others, key=lambda memory: -memory.start):
            draft.carry(other.path, keep.path)
            _retire(draft, other, keep)
            keep = renumbered(keep, other)
        keep = revise(draft, keep, text)
        _relist(draft, keep, others, listed)
        if not keep.key:
            files = {other.path: keep.path for other in others if not other.key}
            names = {name: other.path for other in others for name in names_of(other) - names_of(keep)}
            retired = {keep.path, *files}
            moves = Moves(files, names=names, home=keep.file.home)
            follow_links(draft, (file for file in linking if file.path not in retired), moves)
    return draft.current(keep)


def _retire(draft: Draft, other: Memory, keep: Memory) -> None:
    lines = draft.document(index_file(other.file.home).path).lines if index_lines_of(draft, other) else []
    own = [line for link in index_lines_of(draft, other) for line in lines[link.start : link.end]]
    retired = supersede(draft, other, keep)
    if own:  # the words of its index line are nowhere else
        set_keys(draft, retired, {"index_line": "\n".join(own)})


def _relist(draft: Draft, keep: Memory, others: Sequence[Memory], listed: bool) -> None:
    """Whatever the agent reached through the others, it must still reach."""
    paths = {path for other in others for _, path, leads in file_links(other) if leads}
    paths -= {path for _, path, leads in file_links(keep) if leads}
    paths -= {keep.path, index_file(keep.file.home).path}
    beside = (keep.file._replace(path=path) for path in sorted(paths) if keep.file.role == roles.INDEXED_NOTE)
    led_to = [note for file in beside for note in draft.reading(file).memories if note.live]
    add_index_lines(draft, [*([keep] if listed else []), *led_to], warn=False)
