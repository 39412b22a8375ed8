"""A timeline as JSON Lines: a header, the cited sources, every version, and a closing count."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from memdesk.core.errors import Malformed, MemdeskError, Refused
from memdesk.core.timeline import rules, schema
from memdesk.core.timeline.model import Source, TimelineChange, Version, Write
from memdesk.core.timeline.wire import Json, dumps, entry_from, entry_json, source_from, source_json

FORMAT = 1
_STORED = {
    "type": schema.text("source or version"),
    "recorded_at_ms": schema.integer("Unix milliseconds", minimum=0, maximum=2**47),
}
_check_source = schema.checker(
    schema.record(
        schema.SOURCE_FIELDS | _STORED, {"from_file": {"type": "boolean"}, "dated": schema.text("Its time")}
    )
)
_check_version = schema.checker(
    schema.record(
        schema.ENTRY_FIELDS | _STORED | {"version": schema.integer("From 1", minimum=1)},
        schema.OPTIONAL_ENTRY_FIELDS | {"occurred": schema.text("The time, with its precision")},
    )
)


@dataclass(frozen=True, slots=True)
class Record:
    """A whole timeline. `versions` are grouped by entry, oldest first."""

    sources: Sequence[Source]
    versions: Sequence[Version]


def export_lines(record: Record) -> Iterator[str]:
    yield dumps({"type": "memdesk-timeline", "format": FORMAT})
    for source in record.sources:
        yield dumps({"type": "source"} | source_json(source))
    for version in record.versions:
        stored = {"version": version.number, "recorded_at_ms": version.recorded_at_ms}
        yield dumps({"type": "version"} | entry_json(version.entry) | stored)
    yield dumps(_end(len(record.sources), len(record.versions)))


def _end(sources: int, versions: int) -> Json:
    """Without this line, a file cut between two lines would look whole."""
    return {"type": "end", "sources": sources, "versions": versions}


def read_export(text: str, name: str, now: datetime) -> Record:
    reader = _Reader(now)
    number = 0
    # Not splitlines(): JSON leaves U+2028 and its kin unescaped.
    for number, line in enumerate(text.removeprefix("\ufeff").rstrip().split("\n"), 1):
        try:
            if line.strip():
                reader.take(_parse(line))
        except MemdeskError as error:
            raise Refused(f"{name}:{number}: {error}; nothing was imported") from error
    if not reader.ended:
        raise Refused(f"{name}:{number}: the file is cut short; export it again. Nothing was imported")
    versions = [version for history in reader.histories.values() for version in history]
    return Record(list(reader.sources.values()), versions)


def _parse(line: str) -> Json:
    try:
        data = json.loads(line)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise Malformed("this is no JSON object, so the file is cut short or is not a JSON Lines export")
    return data


class _Reader:
    """The content cap is not applied: it is a setting of the store that wrote the file."""

    def __init__(self, now: datetime) -> None:
        self.now = now
        self.sources: dict[str, Source] = {}
        self.histories: dict[str, list[Version]] = {}
        self.started = self.ended = False

    def take(self, data: Json) -> None:
        kind = data.get("type")
        if not self.started:
            if kind != "memdesk-timeline":
                raise Malformed("this is not the start of a file from `memdesk timeline export`")
            if data.get("format") != FORMAT:
                raise Malformed("this export has another format; upgrade memdesk")
            self.started = True
        elif self.ended:
            raise Malformed("there is more after the closing line; import one export at a time")
        elif kind == "source":
            self._source(data)
        elif kind == "version":
            self._version(data)
        elif kind != "end":
            raise Malformed("type must be source, version or end")
        elif data != _end(len(self.sources), sum(map(len, self.histories.values()))):
            raise Malformed("the closing counts do not match the lines above; export it again")
        else:
            self.ended = True

    def _source(self, data: Json) -> None:
        _check_source(data)
        source = source_from(data)
        rules.check_source(source, None)
        if source.dated and source.moment.text != source.dated:
            raise Malformed(f"source {source.id}: dated is not a time")
        rules.check_recapture(source, self.sources.setdefault(source.id, source))

    def _version(self, data: Json) -> None:
        _check_version(data)
        entry = entry_from(data)
        rules.check_entry(entry, self.now, None)
        moment = entry.occurred
        if (
            moment.text != (entry.occurred_text or moment.text)
            or moment.start != entry.occurred_at_ms // 1000
        ):
            raise Malformed(f"entry {entry.id}: occurred and occurred_at_ms disagree")
        for source in entry.sources:
            if source not in self.sources:
                raise Malformed(f"entry {entry.id} cites {source}, which is not among the sources above")
        history = self.histories.setdefault(entry.id, [])
        if data["version"] != len(history) + 1:
            raise Malformed(f"entry {entry.id}: version {len(history) + 1} should come next")
        write = rules.settle(Write(entry, len(history) or None), history[-1] if history else None)
        if write is None:
            raise Malformed(f"entry {entry.id}: this version only repeats the one before")
        history.append(Version(write.entry, len(history) + 1, int(data["recorded_at_ms"])))


def merge(
    record: Record, source: Callable[[str], Source | None], versions: Callable[[str], Sequence[Version]]
) -> TimelineChange:
    """What `record` adds to a store. Of two histories of an entry, one must begin with the other."""
    writes = []
    for entry, group in groupby(record.versions, lambda version: version.entry.id):
        theirs, ours = list(group), versions(entry)
        for mine, other in zip(ours, theirs, strict=False):
            if mine.entry != other.entry:
                raise Refused(
                    f"the history of entry {entry} diverges at version {mine.number}; nothing was changed"
                )
        for index in range(len(ours), len(theirs)):
            before = theirs[index - 1].entry if index else None
            writes.append(Write(theirs[index].entry, index or None, before, theirs[index].recorded_at_ms))
    captures = []
    for incoming in record.sources:
        known = source(incoming.id)
        if known is None:
            captures.append(incoming)
        elif not rules.same_source(known, incoming):
            citing = next((v.entry.id for v in record.versions if incoming.id in v.entry.sources), None)
            cited = f", which entry {citing} cites," if citing else ""
            raise Refused(f"source {incoming.id}{cited} has other content here; nothing was changed")
    return TimelineChange(tuple(writes), tuple(captures))
