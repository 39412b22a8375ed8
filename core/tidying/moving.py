"""Moving lines of a note or an index into a new note, under their headings, and leaving a link."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.formats.base import join, within
from memdesk.core.formats.mentions import file_links, link_name, names_of
from memdesk.core.formats.registry import check_writable
from memdesk.core.markdown.definitions import FOOTNOTE
from memdesk.core.markdown.document import Document, Edit
from memdesk.core.markdown.frontmatter import Header, read_header
from memdesk.core.markdown.links import links_in, markdown_link, wiki_links
from memdesk.core.markdown.passages import passages
from memdesk.core.markdown.prose import Form
from memdesk.core.markdown.sections import Section, keyed_sections, section_at
from memdesk.core.markdown.words import usual_bullet
from memdesk.core.memory import Memory, MemoryFile, relative
from memdesk.core.plan import Alias
from memdesk.core.rewording import reword
from memdesk.core.text import counted, headline
from memdesk.core.tidying.cutting import Cutter, Excerpt, Span
from memdesk.core.tidying.links import Moves, follow_links, relinked

INDEXES = {index: note for note, index in roles.INDEX_OF.items()}
"""The roles of files that notes can relieve, each with the role of those notes."""
MOVED = "Moved to notes"
HOOK_LENGTH = 110


@dataclass(frozen=True)
class Move:
    """Without `titled`, the new note does not repeat the title of the file."""

    spans: Sequence[Span]
    path: str
    title: str
    titled: bool = True


def move_to_note(draft: Draft, source: MemoryFile, move: Move, linking: Iterable[MemoryFile] = ()) -> Memory:
    """The lines go as they are, and no time is invented. `linking` are files that may link to them."""
    check_writable(source)
    document = draft.document(source.path)
    lines, keyed = document.lines, keyed_sections(document.lines)
    outline = list(keyed.values())
    cut = Cutter(document).excerpt(move.spans, move.titled)
    moving, body, placed = {number for run in cut.runs for number in range(*run)}, cut.body, cut.placed
    entries = [memory for memory in draft.reading(source).memories if memory.key and memory.start in moving]
    there = {section.start: (key, section) for key, section in keyed_sections(body).items()}
    gone = {key: there[placed[s.start]] for key, s in keyed.items() if s.start in moving}
    anchors = {(source.path, keyed[key].slug): (move.path, new.slug) for key, (_, new) in gone.items()}
    names = {name: source.path for memory in draft.reading(source).memories[:1] for name in names_of(memory)}
    moves = Moves(sections=anchors, names=names, home=source.home)

    hook = _hook(lines, [keyed[key] for key in gone], entries, move)
    file = source._replace(path=move.path, role=INDEXES.get(source.role, source.role))
    text = [*_header(draft, source, move.title, hook), *relinked(body, source, move.path, moves)]
    line_end = "\r\n" if "\r\n" in (draft.text(source.path) or "") else "\n"
    (note,) = draft.write(file, line_end.join([*text, ""]).lstrip(), adds=1)
    draft.carry(source.path, file.path)
    if unlisted := _no_longer_listed(draft, source, moving, note):
        listing = ["", "## Notes linked from here", "", *(f"- {markdown_link(n, n)}" for n in unlisted)]
        (note,) = draft.write(file, line_end.join([*text, *listing, ""]), [note], adds=1)

    link = f"{usual_bullet(lines)} {markdown_link(move.title, relative(move.path, source.path))} — {hook}"
    reword(draft, source, _leaving(document, outline, cut, link))
    follow_links(draft, [source, *linking], moves)
    draft.aliases += (Alias(source.path, key, move.path, new) for key, (new, _) in gone.items())
    for entry in entries:
        draft.moved(entry, note)
    return note


def _hook(lines: Sequence[str], moved: Sequence[Section], entries: Sequence[Memory], move: Move) -> str:
    """What tells the agent when to open the note: whole titles or sentences, since half of one misleads."""
    top = min((section.level for section in moved), default=0)
    titles = [section.title for section in moved if section.level == top and section.title != move.title]
    titles = titles or [section.title for section in moved[1:]] or [entry.title for entry in entries]
    if not titles:
        own = [line for start, end in move.spans for line in lines[start:end]]
        said = (passage.text for passage in passages(own) if passage.form is Form.PROSE)
        titles = [link.title for link in links_in(own) if link.note] or list(islice(said, 1))
    hook = ""
    for title in map(headline, titles[:20]):
        longer = f"{hook}; {title}".removeprefix("; ").rstrip(".:")
        if len(longer) <= HOOK_LENGTH and not title.endswith("…"):
            hook = re.sub(r"\[\[|\]\]|`", "", FOOTNOTE.sub("", longer))
    return hook or counted(len(move.spans), "more item")


def _header(draft: Draft, source: MemoryFile, title: str, hook: str) -> Sequence[str]:
    own = read_header(draft.document(source.path).lines)
    if not (own.end or source.role in {*INDEXES, *INDEXES.values()}):
        return []
    values = {"title" if "title" in own.fields else "name": title, "description": hook}
    (edit,) = Header().set(values | {"type": own.text("type") or "project"})
    return edit.lines[:-1]


def _no_longer_listed(draft: Draft, source: MemoryFile, moving: set[int], note: Memory) -> list[str]:
    """An index lists a note by any link, but a note lists one only by a link that leads an item."""
    if source.role != roles.INDEX:
        return []
    links = draft.reading(source).outline.links
    paths = {link.target for link in links if link.start in moving and within(link.target, source.home)}
    if names := {link_name(name) for _, name in wiki_links(note.text)}:
        paths.update(other.path for other in _notes_beside(draft, note) if names & names_of(other))
    paths -= {path for _, path, leads in file_links(note) if leads} | {source.path}
    return [relative(path, note.path) for path in sorted(paths) if draft.text(path, keep=False) is not None]


def _notes_beside(draft: Draft, note: Memory) -> Iterator[Memory]:
    for name in draft.names(note.file.home):
        with suppress(Refused):  # an unreadable file is reported elsewhere
            yield from draft.reading(note.file._replace(path=join(note.file.home, name))).memories


def _leaving(document: Document, outline: Sequence[Section], cut: Excerpt, link: str) -> list[Edit]:
    """The link stands where the first lines did. If their heading went too, it gets one that is true."""
    first = next(run for run in cut.runs if run[1] > cut.start)
    others, section = [run for run in cut.runs if run != first], section_at(outline, first[0])
    kept = (s for s in outline if all(end <= s.start or s.own_end <= start for start, end in cut.runs))
    if not section or section.start != first[0]:
        return [Edit(*first, [link]), *document.removals(others)]
    if shelf := next((own for own in kept if own.title == MOVED), None):
        end = document.content_end(shelf.start, shelf.own_end)
        return [Edit(end, end, [link]), *document.removals(cut.runs)]
    return [Edit(*first, [f"{'#' * section.level} {MOVED}", link]), *document.removals(others)]
