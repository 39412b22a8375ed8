"""Which sources and entries of a timeline came from a memory, and which only share its words."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from memdesk.core.history.erasing import Traces
from memdesk.core.memory import Memory, decision_source
from memdesk.core.secrets import secret_lines
from memdesk.core.text import squeeze
from memdesk.core.timeline.lineage import unqualified
from memdesk.core.timeline.model import Entry, Source, Version, by_entry


class Derived(NamedTuple):
    """`sources` and `entries` go with the memory. The `other_` ones hold its words, and stay."""

    sources: list[str]
    entries: list[Entry]
    other_sources: list[str]
    other_entries: list[Entry]


def derived(
    traces: Traces,
    wordings: Sequence[Memory],
    prefix: str,
    sources: Sequence[Source],
    versions: Sequence[Version],
) -> Derived:
    """An entry came from it if it cites a copy of it, is one, or both links to it and repeats its words."""
    ids, paths = {name for m in wordings for name in (m.id, m.name)}, {memory.path for memory in wordings}
    copied = {decision_source(memory, prefix) for memory in wordings}
    holding = {
        source.id for source in sources if traces.found_in(source.content) or traces.found_in(source.origin)
    }
    copies = {
        source.id
        for source in sources
        if _is_or_lies_in(unqualified(source.id), copied)
        or (source.id in holding and re.sub(r":\d+$", "", source.origin) in paths | ids)
    }
    going, staying, needed, used = list[Entry](), list[Entry](), set[str](), set[str]()
    for history in by_entry(versions).values():
        entries = [version.entry for version in history]
        cited = {id for entry in entries for id in entry.sources}
        quotes = bool(cited & holding) or any(traces.found_in(f"{e.title}\n{e.summary}") for e in entries)
        links = (
            link for e in entries for link in (*e.memories, *(id.rpartition("@")[0] for id in e.revisions))
        )
        linked = any(_is_or_lies_in(link, ids) for link in links)
        if cited & copies or (quotes and (linked or any(_copies(e, m) for e in entries for m in wordings))):
            going.append(entries[-1])
            used |= cited
        else:
            staying += entries[-1:] if quotes else []
            needed |= cited
    erased = copies | (holding & used) - needed
    return Derived(sorted(erased), going, sorted(holding - erased - needed), staying)


def _copies(entry: Entry, memory: Memory) -> bool:
    """A whole sentence may be shared by chance, but not along with a name or a credential."""
    body = squeeze(memory.body).casefold()
    named = not memory.key and memory.title.casefold() in (entry.id.casefold(), entry.title.casefold())
    return (
        bool(body)
        and body in squeeze(entry.summary).casefold()
        and (named or bool(secret_lines(memory.body)))
    )


def _is_or_lies_in(id: str, own: Collection[str]) -> bool:
    """A section lies in its note."""
    return id in own or id.rpartition("#")[0] in own
