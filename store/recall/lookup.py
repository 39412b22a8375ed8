"""Reads what `tables.py` prepared. The hook runs after each read and edit, so it loads little."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from memdesk.core.formats.globs import Globs
from memdesk.core.recall.touched import with_close_folders
from memdesk.core.text import digest

MEMORY, ENTRY = "memory", "entry"
IN_FORCE = ("adopted", "proposed")
_WAIT_SECONDS, _MOST_DOUBTS = 0.2, 200
_HEADS = """SELECT entry, data FROM timeline_heads CROSS JOIN timeline_versions
    USING (project, entry, version) WHERE project = ? AND occurred_at_ms = ?"""


class Known(NamedTuple):
    """An entry has no `path` or `line`, and a memory no `status`. `target` is the path that it cites."""

    kind: str
    id: str
    text: str
    path: str | None = None
    line: int | None = None
    status: str | None = None
    target: str = ""
    worth: int = 3


def connect(path: Path | str, mode: str) -> sqlite3.Connection:
    """It makes no file, and hardly waits."""
    uri = f"{Path(path).as_uri()}?mode={mode}"
    return sqlite3.connect(uri, uri=True, timeout=_WAIT_SECONDS, isolation_level=None)


def entry_key(entry: str) -> str:
    return digest(entry, 16)


def file_stat(path: Path | str) -> str:
    try:
        found = os.stat(path)
    except OSError:
        return ""
    return f"{found.st_size} {found.st_mtime_ns}"


def decode_globs(text: str) -> Globs:
    patterns, *rest = json.loads(text)
    return Globs(tuple(patterns), *rest)


class Lookup:
    """`top` is the repository's, or else the root."""

    def __init__(self, index: sqlite3.Connection, root: Path, top: Path) -> None:
        self._index, self._root, self._top = index, root, top

    def targets(self, file: Path) -> list[str]:
        """The file and the folders close above it. Empty if it lies outside."""
        inside = file != self._top and file.is_relative_to(self._top)
        return with_close_folders(file.relative_to(self._top).as_posix()) if inside else []

    def shown(self, file: Path) -> str:
        """As memories carry their paths."""
        return (file.relative_to(self._root) if file.is_relative_to(self._root) else file).as_posix()

    def entries(self, targets: Sequence[str]) -> Iterator[Known]:
        """The nearest target first, then the newest. Each is as the timeline has it now."""
        sql = "SELECT occurred_at_ms, entry FROM entry_targets WHERE target = ? ORDER BY 1 DESC"
        if not (rows := [(target, *row) for target in targets for row in self._index.execute(sql, [target])]):
            return
        (timeline,) = self._index.execute("SELECT value FROM state WHERE key = 'recall timeline'").fetchone()
        database, project = json.loads(timeline)
        with closing(connect(database, "ro")) as heads:
            for target, ms, key in rows:
                for id, data in heads.execute(_HEADS, [project, ms]).fetchall():
                    if entry_key(id) == key and (entry := json.loads(data))["status"] in IN_FORCE:
                        text = f"{entry['title'].rstrip('.')}: {entry['summary']}"
                        yield Known(ENTRY, id, text, status=entry["status"], target=target)

    def remarks(self, target: str, most: int = -1) -> Iterator[Known]:
        sql = "SELECT id, text, path, line, worth FROM remarks WHERE target = ? ORDER BY worth DESC LIMIT ?"
        for id, text, path, line, worth in self._index.execute(sql, [target, most]).fetchall():
            yield Known(MEMORY, id, text, path, line, target=target, worth=worth)

    def rules(self) -> Iterator[tuple[Known, Globs]]:
        for path, id, line, text, globs in self._index.execute("SELECT * FROM scoped_rules").fetchall():
            yield Known(MEMORY, id, text, path, line), decode_globs(globs)

    def targets_below(self, folder: str) -> list[str]:
        below = "SELECT target FROM {} WHERE target > :folder || '/' AND target < :folder || '0'"
        sql = " UNION ".join(map(below.format, ("remarks", "entry_targets")))
        return [target for (target,) in self._index.execute(sql, {"folder": folder})]

    def doubts(self, path: str) -> list[tuple[int, str, str, bool]]:
        """The line, code and fact of each in a memory file, and whether it is sure. The surest come first."""
        sql = "SELECT line, code, fact, sure FROM doubted_passages WHERE path = ? ORDER BY rowid LIMIT ?"
        return self._index.execute(sql, [path, _MOST_DOUBTS]).fetchall()

    def codes(self, known: Known) -> list[str]:
        """Of the doubts about it."""
        sql = "SELECT code FROM doubted_passages WHERE path = ? AND id = ? GROUP BY code ORDER BY min(rowid)"
        place = [known.path, known.id] if known.path else ["", entry_key(known.id)]
        return [code for (code,) in self._index.execute(sql, place)]

    def unchanged(self, path: str) -> bool:
        """Whether a memory file still says what the tables have of it."""
        row = self._index.execute("SELECT stat FROM remarked_files WHERE path = ?", [path]).fetchone()
        return bool(row) and row[0] == file_stat(self._root / path)
