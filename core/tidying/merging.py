"""`merge`: one memory takes in what only the others say, and they are superseded."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack

from memdesk.core.draft import Draft
from memdesk.core.editing import revise, supersede
from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.formats.index_lines import add_index_lines, index_file, index_lines_of
from memdesk.core.formats.mentions import file_links, names_of
from memdesk.core.formats.note_editor import set_keys
from memdesk.core.markdown.blocks import Kind, blocks
from memdesk.core.markdown.document import Document, Edit, split_lines
from memdesk.core.markdown.prose import Form, paragraphs, sentence_spans
from memdesk.core.markdown.sections import Section, section_at, sections, title_section
from memdesk.core.markdown.words import BULLET
from memdesk.core.memory import Memory, MemoryFile, renumbered
from memdesk.core.text import canonical
from memdesk.core.tidying.fitting import keeping_room
from memdesk.core.tidying.links import Moves, follow_links, relinked


def merged_text(keep: Memory, others: Sequence[Memory]) -> str:
    """What only the others say goes under the same heading in `keep`, or else at its end."""
    text = keep.body
    for other in others:
        own = _with_description(other, keep)
        lines = relinked(split_lines(own), other.file, keep.path, Moves())
        if keep.key:
            said = ("\n".join(new) for _, new in _unsaid(lines, text))
            text = ("\n" if "\n" in text + own else " ").join([text, *said])
        else:
            text = _taken_in(Document(text + "\n"), lines).strip()
    return text


def _with_description(other: Memory, keep: Memory) -> str:
    """Its text, below its description unless that only repeats words of either note."""
    own, description = other.body or other.text, other.get("description")
    said = _plain(f"{other.title} {own} {keep.title} {keep.text}")
    return own if _plain(description).rstrip("…") in said else f"{description}\n\n{own}"


def _taken_in(kept: Document, lines: Sequence[str]) -> str:
    outline, theirs = sections(kept.lines), sections(lines)
    title, their_title = title_section(outline), title_section(theirs)
    ends = {s.title.casefold(): kept.content_end(s.start, s.own_end) for s in reversed(outline)}
    opening = kept.content_end(0, next((s.start for s in outline if s is not title), None))
    added: dict[int, list[str]] = {}
    headed: dict[Section, None] = {}
    for start, new in _unsaid(lines, "\n".join(kept.lines)):
        section = section_at(theirs, start)
        at = opening if section in (None, their_title) or not section else ends.get(section.title.casefold())
        if at is None or (headed and at == len(kept.lines)):
            at = len(kept.lines)
            above = [s for s in theirs if s.start < start < s.end and s is not their_title]
            for heading in above:
                if heading not in headed:
                    headed[heading] = None
                    added.setdefault(at, []).extend(["", *lines[heading.start : heading.body]])
        here = added.setdefault(at, [])
        last = here[-1] if here else "".join(kept.lines[max(at - 1, 0) : at])
        here += new if BULLET.match(new[0]) and BULLET.match(last) else ["", *new]
    return kept.edited(Edit(at, at, new) for at, new in added.items())


def _unsaid(lines: Sequence[str], text: str) -> Iterator[tuple[int, Sequence[str]]]:
    """Each block that says anything new, with its line. A plain paragraph gives only its new sentences."""
    known = set(map(_plain, _statements(split_lines(text))))
    for block in blocks(lines):
        own = lines[block.start : block.end]
        said = list(_statements(own)) if block.kind not in (Kind.HEADING, Kind.RULE) else []
        if new := [statement for statement in said if _plain(statement) not in known]:
            plain = len(new) < len(said) and all(part.form is Form.PROSE for part in paragraphs(own))
            yield block.start, [" ".join(new)] if plain else own


def _statements(lines: Sequence[str]) -> Iterator[str]:
    for form, _, words in paragraphs(lines):
        text = " ".join(words)
        spans = sentence_spans(text) if form in (Form.PROSE, Form.ITEM) else [(0, len(text))]
        yield from filter(None, (text[start:end].strip() for start, end in spans))


def _plain(statement: str) -> str:
    return canonical(statement.replace("**", "")).casefold().rstrip(".。")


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
        text = merged_text(keep, others) if text is None else text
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
