"""Making links follow a note or a section that moves."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

from memdesk.core.draft import Draft
from memdesk.core.formats.base import join
from memdesk.core.formats.mentions import link_name, path_names, typed_names
from memdesk.core.formats.registry import traits
from memdesk.core.markdown.blocks import fenced_lines, mask_code_spans
from memdesk.core.markdown.document import Edit
from memdesk.core.markdown.links import (
    WIKI_LINK,
    Change,
    link_definitions,
    link_target,
    links_in,
    spliced,
    wiki_name,
)
from memdesk.core.markdown.sections import heading_slug
from memdesk.core.memory import MemoryFile, beside, relative, stem
from memdesk.core.patterns import compile_late
from memdesk.core.rewording import reword

Anchored = tuple[str, str]
"""A path, and a heading's slug or nothing."""
DOCUMENT = "document"
"""The role of a Markdown file that is no memory. Only its Markdown links follow."""
# A path in prose, in code or in a header's value.
_PATH = compile_late(r"(?<![\w./@%~:-])[\w.%/-]+?\.md(?:#[\w-]++)?(?![\w/-]|\.\w)")
_SERENA_LINK = compile_late(r"(?<=`mem:)[^`\n]++(?=`)")


@dataclass(frozen=True)
class Moves:
    """`names` are what a `[[link]]` in the folder `home` may call a note, as `link_name`s, with its path."""

    files: Mapping[str, str] = field(default_factory=dict)
    sections: Mapping[Anchored, Anchored] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    home: str = ""

    def follow(self, path: str, slug: str) -> Anchored:
        return self.sections.get((path, slug)) or (self.files.get(path, path), slug)


def follow_links(draft: Draft, files: Iterable[MemoryFile], moves: Moves) -> None:
    if moves.names:  # a loose name, such as `tabs` for `feedback_tabs`, may be another note's too
        others = {join(moves.home, name) for name in draft.names(moves.home)} - {*moves.names.values()}
        taken = {name for path in others for name in typed_names(stem(path))}
        own = {
            name: path for name, path in moves.names.items() if name not in taken or name in path_names(path)
        }
        moves = replace(moves, names=own)
    for file in dict.fromkeys(files):
        old = draft.document(file.path).lines
        new = relinked(old, file, file.path, moves)
        edits = [Edit(number, number + 1, [line]) for number, line in enumerate(new) if line != old[number]]
        if edits and file.role == DOCUMENT:
            draft.replace(file.path, draft.document(file.path).edited(edits))
        elif edits and traits(file).read_only:
            draft.notes.append(f"{file.path}:{edits[0].start + 1} is read-only here, so its link stays")
        elif edits:
            reword(draft, file, edits)


def relinked(lines: Sequence[str], origin: MemoryFile, path: str, moves: Moves) -> list[str]:
    """Lines that were written in `origin`, as they must read in `path` after the moves."""

    def target(written: str, is_link: bool) -> str:
        name, _, slug = unquote(written).partition("#")
        if re.match(r"[a-zA-Z][\w+.-]+:|/", name) or not written:
            return written
        old = beside(origin.path, name) if name else origin.path
        if (new := moves.follow(old, slug)) == (old, slug):
            if "/" in name and (from_top := moves.follow(name, slug)) != (name, slug):
                return _spelled(*from_top)
            if not is_link or (beside(path, name) if name else path) == old:
                return written
        here = new[0] == path and new[1]
        return _spelled("" if here else "./" * name.startswith("./") + relative(new[0], path), new[1])

    def named(written: str) -> str:
        name = wiki_name(written)
        heading = written.partition("#")[2].partition("|")[0].rstrip("\\")
        old = moves.names.get(link_name(name)) if origin.home == moves.home else None
        new = moves.follow(old, heading_slug(heading))[0] if old else old
        if not (old and new) or new == old:
            return written
        spelled = posixpath.relpath(new, moves.home or ".")[:-3] if "/" in name else stem(new)
        return written.replace(name, spelled + ".md" * name.endswith(".md"), 1)

    def changes() -> Iterator[Change]:
        for link in links_in(lines):
            if not link.label:
                yield link.retargeted(target(link.target, True))
        for _, number, column, written in link_definitions(lines).values():
            yield Change(number, column, column + len(written), target(written, True))
        fenced = fenced_lines(lines)
        for number, line in enumerate(lines) if origin.role != DOCUMENT else ():
            if number in fenced:
                continue
            for wiki in WIKI_LINK.finditer(mask_code_spans(line)):
                yield Change(number, *wiki.span(1), named(wiki[1]))
            for serena in _SERENA_LINK.finditer(line):
                yield Change(number, *serena.span(), named(serena[0]))
            for mention in _PATH.finditer(line):
                yield Change(number, *mention.span(), target(mention[0], False))

    return spliced(lines, changes())


def _spelled(path: str, slug: str) -> str:
    return link_target(path) + (f"#{slug}" if slug else "")
