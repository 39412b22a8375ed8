"""Pages of the timeline: what may be asked, keyset cursors, and the size of a response."""

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass

from memdesk.core.errors import Malformed, Refused
from memdesk.core.text import digest
from memdesk.core.timeline.model import EntryStatus, Source, Version
from memdesk.core.timeline.rules import check_id
from memdesk.core.timeline.wire import Json, dumps, uncovered_json, version_json

PAGE_SIZE, MOST_UNCOVERED = 32, 16
CURSOR_BYTES = 4096
RESPONSE_BYTES = 1 << 20
_ENVELOPE_BYTES = 2 * CURSOR_BYTES  # the cursor, sent twice, and the JSON-RPC frame

Position = tuple[int, str]
"""After this time, or this version number, and this entry."""


@dataclass(frozen=True, slots=True)
class Query:
    """Heads, or with `entry` its versions. A `limit` of None asks for all of them."""

    project: str
    limit: int | None = PAGE_SIZE
    statuses: tuple[EntryStatus, ...] | None = None
    order: str | None = None
    entry: str | None = None
    cursor: str | None = None

    def __post_init__(self) -> None:
        if self.entry is not None:
            check_id("entry", self.entry)
            if self.statuses is not None or self.order is not None:
                raise Malformed("entry lists one entry's versions, so it takes no statuses and no order")
        if self.statuses is not None and not 0 < len(self.statuses) == len(set(self.statuses)):
            raise Malformed("statuses: give 1 to 5, each once")

    @property
    def descending(self) -> bool:
        return self.order == "desc"

    @property
    def lists_uncovered(self) -> bool:
        return self.entry is None and self.cursor is None

    def after(self) -> Position | None:
        if self.cursor is None:
            return None
        scope, number, entry = _decode(self.cursor)
        if scope != self._scope():
            raise Refused(
                "cursor: it belongs to another project, order, entry or set of statuses; "
                "repeat the query that gave it, or start without a cursor"
            )
        return number, entry

    def cursor_after(self, last: Version) -> str:
        number = last.entry.occurred_at_ms if self.entry is None else last.number
        return base64.urlsafe_b64encode(dumps([self._scope(), number, last.entry.id]).encode()).decode()

    def _scope(self) -> str:
        statuses = sorted(self.statuses or EntryStatus)
        return digest(dumps([self.project, self.descending, statuses, self.entry]), 16)


def _decode(cursor: str) -> tuple[str, int, str]:
    try:
        if len(cursor) <= CURSOR_BYTES:
            match json.loads(base64.b64decode(cursor, b"-_", validate=True)):
                case [str(scope), int(number), str(entry)] if 0 <= number < 2**62:
                    check_id("cursor", entry)
                    return scope, number, entry
    except (ValueError, RecursionError):
        pass
    raise Malformed("cursor is malformed; pass a next_cursor exactly as it was given")


def page(query: Query, found: Sequence[Version], uncovered: Sequence[Source], budget: int | None) -> Json:
    """`found` and `uncovered` each hold one more than fits, if there are more."""
    entries: list[Json] = []
    result: Json = {
        "project": query.project,
        "entries": entries,
        "truncated": False,
        "next_cursor": None,
        "uncovered_decisions": [uncovered_json(source) for source in uncovered[:MOST_UNCOVERED]],
        "uncovered_truncated": len(uncovered) > MOST_UNCOVERED,
    }
    size = _ENVELOPE_BYTES + sent_bytes(result)
    for version in found[: query.limit]:
        item = version_json(version, query.project)
        # The first entry always goes, or a reader could never get past it.
        if budget is not None and (size := size + sent_bytes(item)) > budget and entries:
            result["truncated"] = True
            break
        entries.append(item)
    if len(entries) < len(found):
        result["next_cursor"] = query.cursor_after(found[len(entries) - 1])
    return result


def sent_bytes(data: Json) -> int:
    """A result travels twice: as structured content, and escaped once more as text."""
    text = dumps(data)
    return len(text.encode()) + len(dumps(text).encode())
