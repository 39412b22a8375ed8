"""Which shared versions of timeline entries the person has seen, by the start of their ids."""

import os
from collections.abc import Iterable
from pathlib import Path

from memdesk.store.record.durable import Durable

_KIND = "seen-versions"
ID_LENGTH = 12


def seen_versions(durable: Durable, folder: Path) -> set[str]:
    """What `.memdesk/` holds when memdesk first finds it counts as seen."""
    sql = "SELECT value FROM marks WHERE kind = ? AND path = ? AND key = ''"
    if row := durable.connection.execute(sql, [_KIND, str(folder)]).fetchone():
        return set(row[0].split())
    versions = folder / "versions"
    return _store(durable, folder, os.listdir(versions) if os.path.isdir(versions) else ())


def mark_seen(durable: Durable, folder: Path, ids: Iterable[str]) -> None:
    with durable.transaction():
        _store(durable, folder, [*seen_versions(durable, folder), *ids])


def _store(durable: Durable, folder: Path, ids: Iterable[str]) -> set[str]:
    seen = {id[:ID_LENGTH] for id in ids if id[:ID_LENGTH].isalnum()}
    row = _KIND, str(folder), " ".join(sorted(seen))
    durable.connection.execute("REPLACE INTO marks (kind, path, key, value) VALUES (?, ?, '', ?)", row)
    return seen
