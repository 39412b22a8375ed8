"""Editing MEMORY.md's links to notes, line by line: an index is never regenerated."""

import posixpath
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence

from memdesk.core.draft import Draft
from memdesk.core.formats import roles
from memdesk.core.formats.base import join
from memdesk.core.formats.entry_editor import appended_item
from memdesk.core.formats.mentions import link_name, typed_names, wiki_names
from memdesk.core.grouping import grouped
from memdesk.core.markdown.definitions import FOOTNOTE
from memdesk.core.markdown.document import Edit, split_lines
from memdesk.core.markdown.links import WIKI_LINK, first_link, markdown_link, without_links
from memdesk.core.markdown.passages import passages
from memdesk.core.markdown.prose import Form
from memdesk.core.markdown.stamps import has_bold_stamp, text_stamp_edits, with_inline_stamp
from memdesk.core.markdown.words import BULLET, usual_bullet
from memdesk.core.memory import IndexLine, Memory, MemoryFile, Stamp, relative, stem
from memdesk.core.text import counted, headline, squeeze

INDEX_NAME = "MEMORY.md"
_HOOK_LENGTH = 150


def index_file(home: str) -> MemoryFile:
    return MemoryFile(join(home, INDEX_NAME), roles.INDEX, home)


def index_of(note: Memory) -> MemoryFile:
    return index_file(note.file.home)._replace(role=roles.INDEX_OF.get(note.file.role, roles.INDEX))


def index_line(note: Memory, bullet: str = "-", private: bool = False) -> str:
    """A note that is more `private` than its index gives its file name and none of its words."""
    if private:
        return f"{bullet} {markdown_link(stem(note.path), relative(note.path, index_of(note).path))}"
    link = markdown_link(squeeze(note.title), relative(note.path, index_of(note).path))
    description = squeeze(note.get("description"))
    said = (p.text for p in passages(split_lines(note.text[:5000])) if p.form in (Form.PROSE, Form.ITEM))
    hook = _clean(description or next(said, ""), _HOOK_LENGTH)
    return f"{bullet} {link} — {hook}" if hook else f"{bullet} {link}"


def _clean(text: str, limit: int) -> str:
    """One line, with no link that the index would take for its own."""
    text = WIKI_LINK.sub(r"\1", without_links(squeeze(text[: 6 * limit])))
    text = FOOTNOTE.sub("", text)
    return text if len(text) <= limit else headline(text, limit)


def _links(draft: Draft, index: MemoryFile) -> Sequence[IndexLine]:
    """A `[[link]]` gets the path of the note that it names, however loosely."""
    links = draft.reading(index).outline.links
    if not (named := wiki_names(draft.text(index.path))):
        return links
    paths = {join(index.home, name) for name in draft.names(index.home)}
    meant = {name: path for path in sorted(paths) for name in typed_names(stem(path)) & named}
    meant |= {link_name(stem(path)): path for path in paths}
    loose = {link.target: link_name(stem(link.target)) for link in links if link.target not in paths}
    found = {target: meant[name] for target, name in loose.items() if name in named and name in meant}
    return [link._replace(target=found.get(link.target, link.target)) for link in links]


def index_lines_of(draft: Draft, note: Memory) -> list[IndexLine]:
    if note.file.role not in roles.INDEX_OF:
        return []
    links = _links(draft, index_of(note))
    return [link for link in links if link.leads and link.target == note.path]


def add_index_lines(draft: Draft, notes: Iterable[Memory], line: str = "", warn: bool = True) -> None:
    """For those that have none. `line` is the wording to use, if there is one note."""
    for index, every in _by_index(notes).items():
        listed = {link.target for link in _links(draft, index) if link.leads}
        bullet = usual_bullet(draft.document(index.path).lines)
        own = [note for note in every if note.path not in listed]
        private = set() if line else draft.more_private([note.path for note in own], index.path)
        if new := [line or index_line(note, bullet, note.path in private) for note in own]:
            draft.edit(index, [appended_item(draft, index, split_lines("\n".join(new)))])
            if warn:
                warn_if_not_loaded(draft, index)


def _by_index(notes: Iterable[Memory]) -> dict[MemoryFile, list[Memory]]:
    return grouped((note for note in notes if note.file.role in roles.INDEX_OF), index_of)


def warn_if_not_loaded(draft: Draft, index: MemoryFile) -> None:
    load = draft.reading(index).outline.load
    if load and load.cut is not None:
        draft.notes.append(
            f"the new line falls past the load limit of {index.path} (line {load.cut + 1}), "
            "so the agent will not see it; make room above it"
        )


def unlist(draft: Draft, notes: Iterable[Memory]) -> dict[str, list[str]]:
    """By path, the lines that retiring notes lose. Warns of the links to them that must stay."""
    lost: dict[str, list[str]] = {}
    for index, own in _by_index(notes).items():
        links, lines = _links(draft, index), draft.document(index.path).lines
        counts, paths = Counter(link.target for link in links), {note.path for note in own}
        # Lines that bear on no other note go in one step, since each step reads the index back.
        once = (link for link in links if link.leads and link.target in paths and counts[link.target] == 1)
        plain = [link for link in once if len(_within(links, link)) == 1]
        lost |= {link.target: lines[link.start : link.end] for link in plain}
        _drop(draft, index, plain)
        for note in own:
            if counts[note.path] and note.path not in lost:
                lost[note.path] = _unlist_entangled(draft, index, note)
    return lost


def _unlist_entangled(draft: Draft, index: MemoryFile, note: Memory) -> list[str]:
    own = [link for link in index_lines_of(draft, note) if not _only_listed_in(draft, index, link)]
    lines = _drop(draft, index, own)
    draft.notes += (
        f"{index.path}:{link.start + 1} still links {note.path} among other things, "
        "so the agent goes on seeing it; take it out by hand"
        for link in _links(draft, index)
        if link.target == note.path
    )
    return lines


def drop_index_lines(draft: Draft, note: Memory) -> None:
    _drop(draft, index_of(note), index_lines_of(draft, note))


def warn_of_riders(draft: Draft, index: MemoryFile, item: IndexLine) -> None:
    """Says what else goes with an index line."""
    below = draft.document(index.path).lines[item.start + 1 : item.end]
    nested = sum(bool(BULLET.match(line)) and not has_bold_stamp(line) for line in below)
    riders = [counted(nested, "nested item")] if nested else []
    riders += (f"the only link to {path}" for path in _only_listed_in(draft, index, item))
    if riders:
        draft.notes.append(f"{index.path}:{item.start + 1}: {' and '.join(riders)} will go with this line")


def _only_listed_in(draft: Draft, index: MemoryFile, item: IndexLine) -> list[str]:
    """The other notes that would be orphans without this list item."""
    links = _links(draft, index)
    inside = {link.target for link in _within(links, item)} - {item.target}
    outside = {link.target for link in links if not item.start <= link.start < item.end} if inside else ()
    alone = sorted(inside.difference(outside))
    return [path for path in alone if posixpath.basename(path) in draft.names(posixpath.dirname(path))]


def _within(links: Sequence[IndexLine], item: IndexLine) -> Sequence[IndexLine]:
    first, last = (bisect_left(links, line, key=lambda link: link.start) for line in (item.start, item.end))
    return links[first:last]


def _drop(draft: Draft, index: MemoryFile, links: list[IndexLine]) -> list[str]:
    if not links:
        return []
    for link in links:
        warn_of_riders(draft, index, link)
    document = draft.document(index.path)
    draft.edit(index, document.removals((link.start, link.end) for link in links))
    return [line for link in links for line in document.lines[link.start : link.end]]


def retitle_index_lines(draft: Draft, note: Memory, old_hook: str, new_hook: str) -> None:
    """Only a hook that repeats the description word for word follows it."""
    index = index_of(note)
    for link in index_lines_of(draft, note):
        line = draft.document(index.path).lines[link.start]
        if line.endswith(f" {old_hook}") and not draft.more_private([note.path], index.path):
            draft.edit(index, [Edit(link.start, link.start + 1, [line.removesuffix(old_hook) + new_hook])])


def index_stamp_edits(lines: list[str], link: IndexLine, stamp: Stamp) -> list[Edit]:
    line = lines[link.start]
    wiki, found = WIKI_LINK.search(line) if line.lstrip("-*+_ ").startswith("[[") else None, first_link(line)
    end = wiki.end() if wiki else found.end if found else 0
    at = end + 2 * line.startswith("**", end) if end else None
    new = [Edit(link.start, link.start + 1, [with_inline_stamp(line, stamp, at)])]
    return text_stamp_edits(lines, link.start, link.end, stamp) or new
