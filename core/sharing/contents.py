"""What a set of shared files amounts to. It depends on the set alone, so every clone agrees."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from memdesk.core.sharing.files import MARKERS, MARKS, SOURCES, VERSIONS, SharedFile
from memdesk.core.sharing.quotes import Quotes
from memdesk.core.timeline import lineage, rules
from memdesk.core.timeline.model import Source, Version
from memdesk.core.timeline.wire import Json, source_from


class Contents:
    """`live`, `hidden` and `quoting` are the files by id.

    A marker hides a file; `erased` adds the ids that are gone. One that is `quoting` repeats a forgotten
    memory, which may be chance, so it is not shown but waits for a person. `own_quotes` are the hashes
    of what was forgotten in this store.
    """

    def __init__(self, files: Iterable[SharedFile], own_quotes: Iterable[str] = ()) -> None:
        by_id = {file.id: file for file in sorted(files, key=lambda f: (f.data["recorded_at_ms"], f.id))}
        self.markers = [file for file in by_id.values() if file.kind == MARKERS]
        self.purged_copies: dict[str, set[str]] = defaultdict(set)
        """By fingerprint, the markers that name it."""
        for marker in self.markers:
            for copy in marker.data["copies"]:
                self.purged_copies[copy].add(marker.id)
        records = [file for file in by_id.values() if file.kind != MARKERS]
        self.erased = self._erased(records) if self.markers else set()
        self.hidden = {file.id: file for file in records if file.id in self.erased}
        self.quotes = Quotes([*self.purged_copies, *own_quotes])
        quoting = self._quoting(records) - self.erased if self.quotes else set()
        self.quoting = {file.id: file for file in records if file.id in quoting}
        self.live = {f.id: f for f in records if f.id not in self.erased and f.id not in quoting}
        self.sources: dict[str, Source] = {}
        self.source_files: dict[str, list[str]] = defaultdict(list)
        self._source_names: dict[str, str] = {}
        versions: dict[str, dict[str, Version]] = defaultdict(dict)
        self.mark_files: dict[tuple[str, str], list[SharedFile]] = defaultdict(list)
        for file in self.live.values():
            if file.kind == SOURCES:
                self._add_source(file)
        for file in self.live.values():
            if file.kind == VERSIONS:
                versions[file.data["entry"]][file.id] = self._version(file)
            elif file.kind == MARKS:
                self.mark_files[file.data["kind"], file.data["key"]].append(file)
        self.histories = {entry: _history(own) for entry, own in versions.items()}

    def mark_heads(self, kind: str, key: str) -> list[SharedFile]:
        files = self.mark_files.get((kind, key), [])
        followed = {parent for file in files for parent in file.needs}
        return [file for file in files if file.id not in followed]

    def mark(self, kind: str, key: str) -> str | None:
        """If one person dismisses a finding while another lists it again, it is listed."""
        values = [file.data["value"] for file in self.mark_heads(kind, key)]
        return values[-1] if values and None not in values else None

    def quoting_with(self, id: str) -> list[SharedFile]:
        """A quoting file, with those that it cites or follows and that follow it."""
        group = [self.quoting[id]]
        for file in group:
            linked = (f for f in self.quoting.values() if f.id in file.needs or file.id in f.needs)
            group += [other for other in linked if other not in group]
        return group

    def reach(
        self,
        sources: Collection[str],
        entries: Collection[str] = (),
        picks: Callable[[Json], bool] | None = None,
    ) -> list[SharedFile]:
        """Their files, with those of entries that ever cited the sources, and of marks that `picks` wants."""
        ids = [id for source in sources for id in self.source_files.get(source, ())]
        for entry, history in self.histories.items():
            if entry in entries or any(
                source in sources for version in history for source in version.entry.sources
            ):
                ids += (version.id for version in history)
        for files in self.mark_files.values():
            if picks and any(picks(file.data) for file in files):
                ids += (file.id for file in files)
        return [self.live[id] for id in ids]

    def _erased(self, records: list[SharedFile]) -> set[str]:
        """Those that a marker names, copies of them made without knowing of it, and all that follow."""
        named = [id for marker in self.markers for id in marker.data["files"]]
        copies = (
            file.id
            for file in records
            if self.purged_copies.get(file.fingerprint, set()).difference(file.data.get("after", ()))
        )
        return _with_followers([*named, *copies], records)

    def _quoting(self, records: list[SharedFile]) -> set[str]:
        """Those written without knowing that the words were forgotten, and all that follow."""
        found = [f.id for f in records if f.item and self.quotes.in_item(f.item).difference(f.data["after"])]
        return _with_followers(found, records)

    def _add_source(self, file: SharedFile) -> None:
        source = source_from(file.data)
        if not rules.same_source(source, self.sources.get(source.id, source)):
            source = lineage.qualified(source)
        self.sources.setdefault(source.id, source)
        self.source_files[source.id].append(file.id)
        self._source_names[file.id] = source.id

    def _version(self, file: SharedFile) -> Version:
        version, cited = file.version, zip(file.data["source_files"], file.data["sources"], strict=True)
        names = tuple(dict.fromkeys(self._source_names.get(id, name) for id, name in cited))
        if names == version.entry.sources:
            return version
        return replace(version, entry=replace(version.entry, sources=names))


def _with_followers(waiting: list[str], records: list[SharedFile]) -> set[str]:
    followers = defaultdict(list)
    for file in records:
        for id in filter(None, file.needs):
            followers[id].append(file.id)
    for id in waiting:
        waiting += followers.pop(id, ())
    return set(waiting)


def _history(versions: dict[str, Version]) -> list[Version]:
    order = lineage.in_order(
        {id: version.parents for id, version in versions.items()}, lambda id: versions[id].recorded_at_ms
    )
    return lineage.marked([replace(versions[id], number=number) for number, id in enumerate(order, 1)])
