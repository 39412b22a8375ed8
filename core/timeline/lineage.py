"""An entry's versions as a graph. Two people who edit it apart leave it with several heads."""

import heapq
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from memdesk.core.errors import Refused
from memdesk.core.patterns import compile_late
from memdesk.core.text import clip_bytes, digest
from memdesk.core.timeline.model import Entry, EntryStatus, Source, Version, Write
from memdesk.core.timeline.purge import is_blanked
from memdesk.core.timeline.wire import dumps, entry_json

_QUALIFIER = compile_late(r"~[0-9a-f]{8}$")


def in_order(parents: Mapping[str, Sequence[str]], rank: Callable[[str], int]) -> list[str]:
    """Parents first, then by rank and id, so that every clone numbers the same versions alike."""
    waiting = {id: {parent for parent in own if parent in parents} for id, own in parents.items()}
    children: dict[str, list[str]] = {id: [] for id in parents}
    for id, own in waiting.items():
        for parent in own:
            children[parent].append(id)
    ready, ordered = sorted((rank(id), id) for id, own in waiting.items() if not own), []
    while ready:
        ordered.append(id := heapq.heappop(ready)[1])
        for child in children[id]:
            waiting[child].remove(id)
            if not waiting[child]:
                heapq.heappush(ready, (rank(child), child))
    return ordered


def heads(history: Sequence[Version]) -> list[Version]:
    followed = {parent for version in history for parent in version.parents}
    return [version for version in history if version.id not in followed]


def wordings(versions: Iterable[Version]) -> list[Version]:
    """One of each content: two people who made the same edit have nothing to settle."""
    return list({version.entry: version for version in versions}.values())


def marked(history: Sequence[Version]) -> list[Version]:
    """The last version stands for the entry in lists, so it is the one that tells of a fork."""
    rivals = tuple(version.id for version in wordings(heads(history)))
    *earlier, last = (replace(version, heads=()) if version.heads else version for version in history)
    return [*earlier, replace(last, heads=rivals) if len(rivals) > 1 else last]


def private_id(version: Version) -> str:
    return digest(dumps([entry_json(version.entry), version.parents, version.number]))


def linked(history: Sequence[Version]) -> list[Version]:
    """A private history has no ids until it needs them."""
    result: list[Version] = []
    for version in history:
        if not version.id:
            version = replace(version, parents=tuple(earlier.id for earlier in result[-1:]))
            version = replace(version, id=private_id(version))
        result.append(version)
    return result


def appended(
    history: Sequence[Version], write: Write, now_ms: int, name: Callable[[Version], str] = private_id
) -> list[Version]:
    """`history` is linked, and `name` gives the new version its id."""
    parents = heads(history) if write.parents is None else [history[number - 1] for number in write.parents]
    recorded = now_ms if write.recorded_at_ms is None else write.recorded_at_ms
    new = Version(write.entry, len(history) + 1, recorded, parents=tuple(sorted(v.id for v in parents)))
    author = "" if write.recorded_at_ms is None else "an import"
    return marked([*history, replace(new, id=name(new), author=author)])


def after_all(history: Sequence[Version], entries: Iterable[Entry]) -> list[Write]:
    """Writes that follow every head: one settles a fork, and several make one."""
    parents = tuple(version.number for version in heads(linked(history)))
    return [
        Write(entry, len(history) + count, history[-1].entry, parents=parents)
        for count, entry in enumerate(entries)
    ]


def undo(history: Sequence[Version], before: Sequence[Version], after: Sequence[Version]) -> list[Write]:
    """Takes an entry from the heads `after` a change back to those `before` it, by appending.

    Content is compared, not ids, since every later undo added a version.
    """
    entry, current = history[-1].entry, {version.entry for version in heads(linked(history))}
    if current != {version.entry for version in after}:
        raise Refused(f"entry {entry.id} has been edited since; edit it, or undo the later change first")
    restored = [version.entry for version in wordings(before)] or [entry.restated(EntryStatus.RETRACTED)]
    if current == set(restored):
        return []
    forks = len(restored) > 1 or len(current) > 1
    return after_all(history, restored) if forks else [Write(restored[0], len(history), entry)]


def graft(ours: Sequence[Version], theirs: Sequence[Version]) -> tuple[list[Write], list[Version]]:
    """The writes that add what only `theirs` has, and the versions that only `ours` has.

    Stores give ids of their own, so two versions are one when their content and parents are.
    """
    known: dict[tuple[Entry, tuple[int, ...]], int] = {}
    entries = {version.number: version.entry for version in ours}
    writes: list[Write] = []

    def numbers(history: Sequence[Version], new: Callable[[Version, tuple[int, ...]], int]) -> list[int]:
        found: dict[str, int] = {}
        for version in linked(history):
            parents = tuple(sorted({found[parent] for parent in version.parents if parent in found}))
            if (key := (_unqualified(version.entry), parents)) not in known:
                twins = (
                    number
                    for (entry, own), number in known.items()
                    if own == parents and _same_but_for_blanks(entry, key[0])
                )
                known[key] = next(twins, None) or new(version, parents)
            found[version.id] = known[key]
        return list(found.values())

    def write(version: Version, parents: tuple[int, ...]) -> int:
        count, before = len(entries), entries[parents[-1]] if parents else None
        writes.append(Write(version.entry, count or None, before, version.recorded_at_ms, parents))
        entries[count + 1] = version.entry
        return count + 1

    own, both = numbers(ours, lambda version, _: version.number), set(numbers(theirs, write))
    return writes, [version for version, number in zip(ours, own, strict=True) if number not in both]


def qualified(source: Source) -> Source:
    """Under an id of its own, for when two people gave one id to different evidence."""
    said = dumps([source.kind, source.outcome, source.origin, source.content])
    return replace(source, id=f"{clip_bytes(source.id, 500)}~{digest(said, 8)}")


def unqualified(source: str) -> str:
    return _QUALIFIER.sub("", source)


def _unqualified(entry: Entry) -> Entry:
    return replace(entry, sources=tuple(map(unqualified, entry.sources)))


def _same_but_for_blanks(a: Entry, b: Entry) -> bool:
    """A store's copy loses its links to what was erased, while a shared file never changes."""
    a_rest, b_rest = (replace(entry, memories=(), revisions=(), supersedes=None) for entry in (a, b))
    return (is_blanked(a) or is_blanked(b)) and a_rest == b_rest
