"""Deletes the rows that tell of a forgotten memory, in every table that needs no finer treatment."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from memdesk.core.history.erasing import Traces
from memdesk.store.record import ledger
from memdesk.store.record.aliases import Place
from memdesk.store.record.durable import Durable
from memdesk.store.record.tables import called, columns

# The eraser and the timeline's purge cut the memory out of these, and keep the rest of each row.
CUT = (
    *(
        "contents",
        "file_versions",
        "root_files",
        "root_looks",
        "aliases",
        "removed_memories",
        "unseen_changes",
    ),
    *(
        "marks",
        "operations",
        "operation_files",
        ledger.SOURCES,
        ledger.VERSIONS,
        ledger.HEADS,
        ledger.CITATIONS,
    ),
)


def erase_rows(
    durable: Durable, traces: Traces, places: Sequence[Place], names_it: Callable[[str, list[str]], bool]
) -> None:
    """`names_it` is given a row's text and its paths."""
    for table, names in columns(durable).items():
        for row in [] if table in CUT else list(durable.table(table).rows):
            paths = called("path", names)
            text = "\n".join(_strings([value for name, value in row.items() if name not in paths]))
            if _stands_at(row, traces, places) or names_it(text, [row[name] for name in paths if row[name]]):
                durable.table(table).delete_where(
                    " AND ".join(f'"{name}" IS ?' for name in row), [*row.values()]
                )


def _stands_at(row: dict[str, Any], traces: Traces, places: Sequence[Place]) -> bool:
    """A quote may have too few of the memory's words to be known by them alone."""
    quoted = any(traces.has_part(row[name] or "") for name in called("quote", list(row)))
    return any(
        row[name] == path and (quoted or not key or row.get(name.replace("path", "key")) == key)
        for name in called("path", list(row))
        for path, key in places
    )


def _strings(value: object) -> Iterator[str]:
    """Those inside JSON too, where escapes would hide them."""
    if isinstance(value, str):
        yield value
        if value.startswith(("[", "{", '"')):
            with suppress(ValueError, RecursionError):
                yield from _strings(json.loads(value))
    elif isinstance(value, list | dict):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _strings(item)
