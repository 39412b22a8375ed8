"""Changing notes. A header is spliced, never loaded and dumped."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats.base import Editor
from memdesk.core.formats.index_lines import (
    add_index_lines,
    drop_index_lines,
    index_of,
    retitle_index_lines,
    unlist,
)
from memdesk.core.formats.notes import body_stamp_lines, note_body
from memdesk.core.markdown.document import Document, Edit
from memdesk.core.markdown.frontmatter import Header, HeaderRefused, read_header
from memdesk.core.markdown.header_faults import mended
from memdesk.core.markdown.stamps import header_stamp_edits, text_stamp_edits
from memdesk.core.memory import Memory, MemoryFile, Stamp, Status, reference
from memdesk.core.text import headline, squeeze

DESCRIPTION_LENGTH = 150


class NoteEditor(Editor):
    def revise(self, draft: Draft, memory: Memory, text: str) -> Memory:
        """`text` is the new body. A description that only repeated the body's opening follows it."""
        lines = draft.document(memory.path).lines
        header = read_header(lines)
        description = memory.get("description")
        if description and memory.text != memory.body:
            text = text.removeprefix(description + "\n\n")
        edits = note_body(lines, header).reworded(text)
        if description and description == summary(memory.body) != summary(text):
            with _naming(memory):
                edits += header.set({"description": summary(text)})
            retitle_index_lines(draft, memory, description, summary(text))
        return draft.edit(memory.file, edits, [memory], adds=1)[0]

    def stamp(self, draft: Draft, memory: Memory, stamp: Stamp) -> Memory:
        lines = draft.document(memory.path).lines
        header = read_header(lines)
        in_body = [] if header.end else body_stamp_lines(lines, header)
        one_stamp = in_body and in_body[-1] - in_body[0] < 6
        edits = text_stamp_edits(lines, in_body[0], in_body[-1] + 1, stamp) if one_stamp else None
        with _naming(memory):
            edits = edits or self.new_stamp(draft.document(memory.path), header, stamp)
        return draft.edit(memory.file, edits, [memory], adds=1)[0]

    def new_stamp(self, document: Document, header: Header, stamp: Stamp) -> list[Edit]:
        return header_stamp_edits(header, stamp)

    def supersede(self, draft: Draft, memory: Memory, successor: Memory) -> Memory:
        values = {"status": "superseded", "superseded_by": reference(successor, memory.path)}
        # What stood under the index line is more than a summary of the note, and is nowhere else.
        if len(lines := unlist(draft, [memory]).get(memory.path, [])) > 1:
            values["index_line"] = "\n".join(lines)
            draft.notes.append(f"{memory.path} keeps the lines taken from the index, as index_line")
        return set_keys(draft, memory, values)

    def credit(self, draft: Draft, memory: Memory, predecessor: Memory) -> None:
        earlier = read_header(draft.document(memory.path).lines).first("supersedes")
        names = [*(earlier.values if earlier else ()), reference(predecessor, memory.path)]
        set_keys(draft, memory, {"supersedes": list(dict.fromkeys(names))})

    def archive(self, draft: Draft, memories: Sequence[Memory], reason: str = "") -> None:
        unlisted = unlist(draft, memories)
        for memory in memories:
            if not memory.live:
                raise Refused(memory, f" is already {memory.status}")
            earlier = read_header(draft.document(memory.path).lines).text("status")
            # The index line's words are nowhere else, so the note keeps them for its return.
            line = "\n".join(unlisted.get(memory.path, ()))
            kept = {"archived_because": reason, "previous_status": earlier, "index_line": line}
            given = {key: value for key, value in kept.items() if value}
            set_keys(draft, memory, {"status": "archived"} | given)

    def reactivate(self, draft: Draft, memory: Memory) -> None:
        if memory.status is not Status.ARCHIVED:
            raise Refused(memory, f" is {memory.status}; only an archived memory can be reactivated")
        header = read_header(draft.document(memory.path).lines)
        values = dict.fromkeys(("archived_because", "previous_status", "index_line"))
        note = set_keys(draft, memory, values | {"status": header.text("previous_status") or None})
        document = draft.document(memory.path)
        if read_header(document.lines).end == 2:  # archiving had made the header
            draft.edit(memory.file, [Edit(0, 2 + (len(document.lines) > 2 and document.blank(2)))])
        add_index_lines(draft, [note], header.text("index_line"))

    def remove(self, draft: Draft, memory: Memory) -> None:
        drop_index_lines(draft, memory)
        draft.write(memory.file, None, [draft.current(memory)])


def set_keys(draft: Draft, memory: Memory, values: Mapping[str, str | Sequence[str] | None]) -> Memory:
    if values.get("index_line"):
        draft.carry(index_of(memory).path, memory.path)
    with _naming(memory):
        edits = read_header(draft.document(memory.path).lines).set(values)
    return draft.edit(memory.file, edits, [draft.current(memory)], adds=1)[0]


@contextmanager
def _naming(memory: Memory) -> Iterator[None]:
    try:
        yield
    except HeaderRefused as error:
        raise Refused(f"{memory.place}: {error}") from error


def mend_headers(draft: Draft, files: Iterable[MemoryFile]) -> None:
    for file in files:
        if (text := mended(draft.document(file.path))) is None:
            raise Refused(f"{file.path}:1: the header cannot be mended without a guess; edit it")
        draft.write(file, text, draft.reading(file).memories, adds=1)


def summary(body: str) -> str:
    flat = squeeze(body[: 4 * DESCRIPTION_LENGTH])
    return flat if len(flat) <= DESCRIPTION_LENGTH else headline(body, DESCRIPTION_LENGTH)
