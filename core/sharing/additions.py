"""The new files that a change adds to the shared folder."""

from collections.abc import Callable, Iterable
from functools import partial

from memdesk.core.sharing.contents import Contents
from memdesk.core.sharing.files import MARKERS, MARKS, SOURCES, VERSIONS, SharedFile, encode, fingerprint
from memdesk.core.timeline import lineage, rules
from memdesk.core.timeline.model import Source, Version, Write
from memdesk.core.timeline.wire import Json, entry_json, source_json


class Additions:
    """`texts` are by name, in the order to write them. `source` finds one that is not shared yet.

    `author` is None for copies of what was recorded elsewhere, so that two clones make the same files.
    """

    def __init__(
        self, contents: Contents, source: Callable[[str], Source | None], now_ms: int, author: str | None
    ) -> None:
        self._contents, self._source, self._now, self._author = contents, source, now_ms, author
        self._histories = dict(contents.histories)
        self.texts: dict[str, str] = {}
        self.sources: dict[str, Source] = {}

    def write(self, planned: Write) -> None:
        """Raises Conflict if the entry has moved on since it was planned."""
        history = self._histories.get(planned.entry.id, [])
        if write := rules.settle(planned, history[-1] if history else None):
            for id in set(write.entry.sources).difference(*(version.entry.sources for version in history)):
                if not (self._source(id) or id in self._contents.sources):
                    raise rules.unknown_link("sources", id)
            name = partial(self._version, self._author if write.recorded_at_ms is None else None)
            self._histories[write.entry.id] = lineage.appended(history, write, self._now, name)

    def forked(self) -> list[str]:
        """The entries that these writes have forked."""
        before = {entry for entry, history in self._contents.histories.items() if history[-1].forked}
        return [
            entry for entry, history in self._histories.items() if history[-1].forked and entry not in before
        ]

    def mark(self, kind: str, path: str, key: str, value: str | None) -> None:
        if value != self._contents.mark(kind, key):
            parents = sorted(file.id for file in self._contents.mark_heads(kind, key))
            said = {"kind": kind, "path": path, "key": key, "value": value, "parents": parents}
            self._add(MARKS, said | {"author": self._author, "recorded_at_ms": self._now})

    def marker(self, files: Iterable[SharedFile], quotes: Iterable[str] = ()) -> None:
        """Names them by hashes alone. Hidden files are copies or followers of what a marker names already."""
        ids = sorted(doomed := {file.id: file for file in files})
        copies = {file.fingerprint for file in doomed.values() if file.id not in self._contents.hidden}
        copies.update(quotes)
        self._add(MARKERS, {"files": ids, "copies": sorted(copies - set(ids)), "recorded_at_ms": self._now})

    def _version(self, author: str | None, version: Version) -> str:
        cited = [self._source_file(source) for source in version.entry.sources]
        links = {"source_files": cited, "parents": list(version.parents), "after": self._after(version)}
        stored = {"author": author, "recorded_at_ms": version.recorded_at_ms}
        return self._add(VERSIONS, entry_json(version.entry) | stored | links)

    def _source_file(self, id: str) -> str:
        """Empty for a link that was broken already."""
        source, shared = self._source(id), self._contents.sources.get(id)
        if shared and (source is None or rules.same_source(source, shared)):
            return self._contents.source_files[id][0]
        if source is None:
            return ""
        self.sources[id] = source
        return self._add(SOURCES, source_json(source) | {"after": self._after(source)})

    def _after(self, item: Source | Version) -> list[str]:
        """To bring back what was purged, a file must show that its writer knew."""
        markers = self._contents.purged_copies.get(fingerprint(item), ())
        return sorted({*markers, *self._contents.quotes.in_item(item)})

    def _add(self, kind: str, data: Json) -> str:
        file, text = encode(kind, data)
        if file.id not in self._contents.live:
            self.texts[file.name] = text
        return file.id
