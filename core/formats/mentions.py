"""The names that a memory goes by, and what mentions them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memdesk.core.formats import roles
from memdesk.core.formats.continuity.footers import linked_ids
from memdesk.core.markdown.links import links_in, wiki_links
from memdesk.core.markdown.words import BULLET
from memdesk.core.memory import FACT, Memory, MemoryFile, Outline, beside, stem
from memdesk.core.patterns import compile_late

_ID = compile_late(r"\w++(?:[-.]\w++)++|(?<=`)\w++(?=`)")
_TYPES = ("project-", "user-", "feedback-", "reference-")
_NO_LINK = ("", "none", "null", "~", "-", "n/a", "[]")
_SUPERSESSION = {
    "supersedes": "supersedes it",
    "superseded-by": "superseded by it",
    "superseded_by": "superseded by it",
}


class Mention(NamedTuple):
    """At a line of the memory `id`, or of an index if that is empty."""

    name: str
    path: str
    line: int
    id: str
    how: str


def link_name(written: str) -> str:
    """Letter case makes no difference, nor does `-` for `_`."""
    return written.strip().casefold().removeprefix("memory://").removesuffix(".md").replace("_", "-")


def path_names(path: str) -> list[str]:
    """A link may give any tail of a path."""
    parts = link_name(path).split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def typed_names(name: str) -> set[str]:
    """Agents write a note's name with and without its type, as in `feedback_tabs` and `tabs`."""
    name = link_name(name)
    if name.startswith(_TYPES):
        return {name, name.partition("-")[2]}
    return {name, *(prefix + name for prefix in _TYPES)}


def names_of(memory: Memory) -> set[str]:
    if memory.format == FACT:
        return {link_name(memory.bare_key)}
    if memory.key:
        return {link_name(memory.name)}
    names = {*path_names(memory.path), link_name(memory.title), link_name(memory.get("name"))}
    names |= typed_names(stem(memory.path))
    if memory.file.role == roles.VAULT_NOTE:
        # Basic Memory makes a permalink of the words where the header gives none (its link_resolver.py).
        names |= {re.sub(r"[^\w/]+|_", "-", name).strip("-") for name in names}
    return {*names, *path_names(memory.get("permalink"))} - {""}


def body_of(memory: Memory) -> tuple[int, str]:
    """The line, from 1, at which a memory's own Markdown starts, and that Markdown."""
    if "body_line" in memory.fields and not memory.key:
        return int(memory.get("body_line") or 0) + 1, memory.body
    return memory.line, memory.text


def file_links(memory: Memory) -> Iterator[tuple[int, str, bool]]:
    """The line and path of each Markdown link to a note, and whether it leads a list item."""
    first, body = body_of(memory)
    if "](" not in body and "]:" not in body:
        return
    lines = body.split("\n")
    for link in links_in(lines):
        if target := link.note:
            bullet = BULLET.match(lines[link.line])
            yield (
                first + link.line,
                beside(memory.path, target),
                bool(bullet and link.start - bullet.end() <= 2),
            )


def mentions(
    indexes: Iterable[tuple[MemoryFile, Outline]], memories: Iterable[Memory], ids: set[str]
) -> Iterator[Mention]:
    for file, outline in indexes:
        for link in outline.links:
            if link.leads:
                yield Mention(link_name(link.target), file.path, link.start + 1, "", "lists it")
    for memory in memories:
        for name, line, how in _made_by(memory, ids):
            yield Mention(link_name(name), memory.path, line, memory.id, how)


def _made_by(memory: Memory, ids: set[str]) -> Iterator[tuple[str, int, str]]:
    first, body = body_of(memory)
    yield from ((name, first + number, "links to it") for number, name in wiki_links(body))
    yield from ((path, line, "links to it") for line, path, _ in file_links(memory))
    if ids and ("-" in body or "`" in body):
        yield from ((name, memory.line, "names it") for name in ids.intersection(_ID.findall(body)))
    for field, target in supersession_links(memory):
        is_relative = ".md" in target and not target.startswith(memory.file.home)
        yield beside(memory.path, target) if is_relative else target, memory.line, _SUPERSESSION[field]
    for source in memory.stamp.sources:
        if source.startswith("memory:"):
            yield source.removeprefix("memory:"), memory.line, "comes from it"


def supersession_links(memory: Memory) -> Iterator[tuple[str, str]]:
    """Each field and the name in it."""
    for field in _SUPERSESSION:
        if (value := memory.get(field).strip()).lower() in _NO_LINK:
            continue
        if memory.format == FACT:
            targets = linked_ids(value)
        else:
            targets = [name for _, name in wiki_links(value)] or re.split(r"\n|, ", value)
        yield from ((field, target.strip()) for target in targets if target.strip())


def wiki_names(text: str | None) -> set[str]:
    return {link_name(name) for _, name in wiki_links(text or "")}
