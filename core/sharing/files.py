"""The files of `.memdesk/`. Each is named by its hash and never changed; see docs/team.md."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from memdesk.core.errors import Malformed
from memdesk.core.moment import instant
from memdesk.core.patterns import compile_late
from memdesk.core.sharing.marks import check_mark_file
from memdesk.core.text import digest
from memdesk.core.timeline import rules
from memdesk.core.timeline.model import Source, Version
from memdesk.core.timeline.wire import Json, dumps, entry_from, entry_json, source_from

FORMAT, FORMAT_FILE = 1, "format.json"
# The same bytes from every clone, or two people who each run `share` could not merge.
FIXED_FILES = {FORMAT_FILE: f'{{"format": {FORMAT}}}\n', ".gitattributes": "* text eol=lf\n"}
VERSIONS, SOURCES, MARKS, MARKERS = KINDS = ("versions", "sources", "marks", "purged")

_NAME = compile_late(rf"({'|'.join(KINDS)})/([0-9a-f]{{40}})\.json")
_LATEST_MS = 2**47
_TEXT, _NULLABLE, _TEXTS, _NUMBER = (str,), (str, type(None)), (list,), (int,)
_SHAPES: dict[str, dict[str, tuple[type, ...]]] = {
    VERSIONS: dict.fromkeys(("entry", "title", "summary", "occurred", "status"), _TEXT)
    | dict.fromkeys(("sources", "source_files", "memories", "revisions", "tags", "parents", "after"), _TEXTS)
    | {"occurred_at_ms": _NUMBER, "supersedes": _NULLABLE, "author": _NULLABLE},
    SOURCES: dict.fromkeys(("source", "kind", "outcome", "origin", "content", "dated"), _TEXT)
    | {"from_file": (bool,), "after": _TEXTS},
    MARKS: dict.fromkeys(("kind", "path", "key"), _TEXT)
    | {"value": _NULLABLE, "author": _NULLABLE, "parents": _TEXTS},
    MARKERS: {"files": _TEXTS, "copies": _TEXTS},
}


@dataclass(frozen=True)
class SharedFile:
    kind: str
    id: str
    data: Json

    @property
    def name(self) -> str:
        """Within the folder."""
        return f"{self.kind}/{self.id}.json"

    @property
    def subject(self) -> str:
        return subject(self.kind, self.data.get("entry") or self.data.get("source") or "")

    @property
    def needs(self) -> list[str]:
        """The files that it follows or cites. It is purged with any of them."""
        return [*self.data.get("parents", ()), *self.data.get("source_files", ())]

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.item) if self.item else self.id

    @cached_property
    def item(self) -> Source | Version | None:
        if self.kind == SOURCES:
            return source_from(self.data)
        return self.version if self.kind == VERSIONS else None

    @cached_property
    def version(self) -> Version:
        data = self.data
        stored = data["recorded_at_ms"], self.id, tuple(data["parents"]), data["author"] or ""
        return Version(entry_from(data), 0, *stored)


def subject(kind: str, id: str = "") -> str:
    """What files are about: one entry, one source, the marks or the markers."""
    return f"{kind} {id}" if id else kind


def fingerprint(item: Source | Version) -> str:
    """The same for every copy of it: in a file that a teammate wrote apart, or in a private store."""
    if isinstance(item, Source):
        return digest(dumps([item.id, item.content]))
    return digest(dumps([entry_json(item.entry), item.recorded_at_ms]))


def encode(kind: str, data: Json) -> tuple[SharedFile, str]:
    text = _json(data | {"padding": _padding(_json(data))})
    return SharedFile(kind, digest(text), data), text


def _json(data: Json) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2) + "\n"


def _padding(body: str) -> str:
    """Makes more than half of the file unlike any other.

    Git takes a removed file and an added one that are 50% alike for a rename (git-merge(1), find-renames).
    If the other branch purged that file too, the merge would stop at a rename/delete conflict.
    """
    data = body.encode()
    noise = hashlib.shake_128(data).digest(len(data) // 8 + 8)
    return f"{int.from_bytes(noise):0{len(noise) * 8}b}".translate(str.maketrans("01", ".-"))


def parse_name(name: str) -> tuple[str, str]:
    """Its kind and id."""
    if not (found := _NAME.fullmatch(name)):
        raise Malformed("memdesk did not write it; move it out of the folder")
    return found[1], found[2]


def decode(name: str, text: str) -> SharedFile:
    """Raises Malformed or Refused. A checkout may have changed the line ends, which the name ignores."""
    (kind, id), text = parse_name(name), text.removeprefix("\ufeff").replace("\r\n", "\n")
    if digest(text) != id:
        raise Malformed(
            "its content does not match its name, so it was edited or damaged; restore it with git"
        )
    data = _object(text)
    data.pop("padding", None)
    _check_shape(data, _SHAPES[kind] | {"recorded_at_ms": _NUMBER})
    if not 0 <= data["recorded_at_ms"] <= _LATEST_MS:
        raise Malformed("recorded_at_ms is out of range")
    _CHECKS[kind](data)
    return SharedFile(kind, id, data)


def format_of(text: str) -> int:
    number = _object(text.removeprefix("\ufeff")).get("format")
    if type(number) is not int or number < 1:
        raise Malformed("it names no format")
    return number


def _object(text: str) -> Json:
    with suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(text), dict):
            dumps(data).encode()  # an escape can spell half a surrogate pair
            return data
    raise Malformed("it is not a JSON object in UTF-8")


def _check_shape(data: Json, shape: dict[str, tuple[type, ...]]) -> None:
    """By hand, since jsonschema would take seconds over a first look at thousands of files."""
    if odd := data.keys() ^ shape.keys():
        raise Malformed(f"the key {min(odd)[:40]} is {'missing' if min(odd) in shape else 'unknown'}")
    for key, value in data.items():
        items = value if type(value) is list else ()
        if type(value) not in shape[key] or any(type(item) is not str for item in items):
            raise Malformed(f"{key} has the wrong type")


def _check_version(data: Json) -> None:
    data["status"] = rules.parse_status(data["status"]).value
    # Not against this machine's clock, or clones would disagree on what the folder holds.
    rules.check_stored_entry(entry_from(data), instant(_LATEST_MS // 1000))
    if len(data["source_files"]) != len(data["sources"]):
        raise Malformed("source_files must name one file for each source")


_CHECKS: dict[str, Callable[[Json], None]] = {
    VERSIONS: _check_version,
    SOURCES: lambda data: rules.check_stored_source(source_from(data)),
    MARKS: check_mark_file,
    MARKERS: lambda _: None,
}
