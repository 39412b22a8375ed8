"""Moving lines of a note or an index into a new note, under their headings, and leaving a link."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.formats.base import join, within
from memdesk.core.formats.mentions import file_links, link_name, names_of
from memdesk.core.formats.registry import check_writable
from memdesk.core.markdown.document import Document, Edit
from memdesk.core.markdown.frontmatter import Header, read_header
from memdesk.core.markdown.links import markdown_link, wiki_links
from memdesk.core.markdown.sections import Section, keyed_sections, section_at, title_section
from memdesk.core.markdown.words import usual_bullet
from memdesk.core.memory import Memory, MemoryFile, relative
from memdesk.core.past import heading_day
from memdesk.core.plan import Alias
from memdesk.core.rewording import reword
from memdesk.core.text import clip, counted, headline
from memdesk.core.tidying.links import Moves, follow_links, relinked

Span = tuple[int, int]
INDEXES = {index: note for note, index in roles.INDEX_OF.items()}
"""The roles of files that notes can relieve, each with the role of those notes."""
MOVED = "Moved to notes"
HOOK_LENGTH = 110


@dataclass(frozen=True)
class Move:
    """`stubs` are short lines that stay in place of the spans that start on those lines.

    Without `titled`, the new note does not repeat the title of the file.
    """

    spans: Sequence[Span]
    path: str
    title: str
    stubs: Mapping[int, str] = field(default_factory=dict)
    titled: bool = True


def move_to_note(draft: Draft, source: MemoryFile, move: Move, linking: Iterable[MemoryFile] = ()) -> Memory:
    """The lines go as they are, and no time is invented. `linking` are files that may link to them."""
    check_writable(source)
    document = draft.document(source.path)
    lines, keyed = document.lines, keyed_sections(document.lines)
    outline = list(keyed.values())
    runs = _runs(document, outline, move)
    moving = {number for run in runs for number in range(*run)}
    entries = [memory for memory in draft.reading(source).memories if memory.key and memory.start in moving]
    body, placed = _under_headings(document, outline, runs, move.titled)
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
    reword(draft, source, _leaving(document, outline, runs, move.stubs, link))
    follow_links(draft, [source, *linking], moves)
    draft.aliases += (Alias(source.path, key, move.path, new) for key, (new, _) in gone.items())
    for entry in entries:
        draft.moved(entry, note)
    return note


def _runs(document: Document, outline: Sequence[Section], move: Move) -> list[Span]:
    """The spans, joined across blank lines, with each heading that would be left over nothing."""
    moving = {number for span in move.spans for number in range(*span)}
    title = title_section(outline)
    for section in reversed(outline):
        content = [n for n in range(section.body, section.end) if document.lines[n].strip("-*_ \t")]
        emptied = content and moving.issuperset(content) and move.stubs.keys().isdisjoint(content)
        if emptied and section is not title:
            moving.update(range(section.start, section.end))
    runs: list[Span] = []
    for number in sorted(moving):
        joined = runs and all(map(document.blank, range(runs[-1][1], number)))
        runs.append((runs.pop()[0] if joined else number, number + 1))
    return runs


def _under_headings(
    document: Document, outline: Sequence[Section], runs: Sequence[Span], titled: bool
) -> tuple[list[str], dict[int, int]]:
    """The new note's body, and where in it each line went."""
    title = title_section(outline)
    omitted = None if titled or (title and heading_day(title.title).known) else title
    body: list[str] = []
    placed: dict[int, int] = {}
    for start, end in runs:
        above = (s for s in outline if s.start < start < s.end and s.start not in placed and s is not omitted)
        for first, last in [*((section.start, section.body) for section in above), (start, end)]:
            if not body or document.blank(first - 1) or first != start:
                body.append("")
            for number in range(first, last):
                placed[number] = len(body)
                body.append(document.lines[number])
    return body, placed


def _hook(lines: Sequence[str], moved: Sequence[Section], entries: Sequence[Memory], move: Move) -> str:
    """What tells the agent when to open the note."""
    top = min((section.level for section in moved), default=0)
    titles = [section.title for section in moved if section.level == top and section.title != move.title]
    titles = titles or [section.title for section in moved[1:]] or [entry.title for entry in entries]
    if not titles and moved:
        titles = [line for line in lines[moved[0].body : moved[0].end] if line[:1].isalnum()][:1]
    hook = re.sub(r"\[\[|\]\]|`", "", "; ".join(headline(title).rstrip(".") for title in titles[:20]))
    return clip(hook, HOOK_LENGTH) or counted(len(move.spans), "more item")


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


def _leaving(
    document: Document, outline: Sequence[Section], runs: Sequence[Span], stubs: Mapping[int, str], link: str
) -> list[Edit]:
    """The link stands where the first lines did. If their heading went too, it gets one that is true."""
    left = {run: [stubs[number] for number in range(*run) if number in stubs] for run in runs}
    first = section_at(outline, runs[0][0])
    kept = (s for s in outline if all(end <= s.start or s.own_end <= start for start, end in runs))
    edits = []
    if not first or first.start != runs[0][0]:
        left[runs[0]].append(link)
    elif shelf := next((section for section in kept if section.title == MOVED), None):
        end = document.content_end(shelf.start, shelf.own_end)
        edits.append(Edit(end, end, [link]))
    else:
        left[runs[0]] += f"{'#' * first.level} {MOVED}", link
    edits += (Edit(*run, lines) for run, lines in left.items() if lines)
    return [*edits, *document.removals(run for run, lines in left.items() if not lines)]
