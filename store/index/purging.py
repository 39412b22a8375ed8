"""Leaving nothing in the index of what its files no longer say, without reading them all again."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index, wipe_index_file

PROJECT = "project"
"""In the state of an index whose findings may quote that project's timeline."""

# What a scan fills, and keeps exactly as the files are. Any other table is derived, and may lag behind.
_SCANNED = ("files", "memories", "decisions", "problems", "lent_stamps", "state", "search")
_TABLES = "SELECT name, sql FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"


def purge(index: Index) -> bool:
    """Afterwards it is as after a first scan. False if a reader kept old pages from going."""
    with index.transaction():
        schema = index.rows(_TABLES)
        virtual = {name: sql for name, sql in schema if sql.startswith("CREATE VIRTUAL")}
        shadows = tuple(f"{name}_" for name in virtual)
        for name, sql in schema:
            if name in virtual and name not in _SCANNED:
                index.execute(f'DROP TABLE "{name}"')
                index.execute(sql)
            elif name not in _SCANNED and not name.startswith(shadows):
                index.execute(f'DELETE FROM "{name}"')
        index.execute("INSERT INTO conflict_work (number) SELECT number FROM memories")  # as after a scan
        index.execute("DELETE FROM state WHERE key NOT IN ('complete', 'generation')")
        index.set_state("generation", index.generation + 1)
        # Deleted words stay in FTS5 until its segments are merged into one.
        index.execute("INSERT INTO search (search) VALUES ('optimize')")
    return index.compact()


def purge_project(index: Index, project: Project) -> list[Path]:
    """This index, and those of the project's other folders and work trees. Returns any that keep text."""
    others = (path for path in project.places.indexes() if path != index.path)
    kept = [
        path for path in others if _project_of(path) == project.root.project and not wipe_index_file(path)
    ]
    return kept if not index.state(PROJECT) or purge(index) else [index.path, *kept]


def _project_of(path: Path) -> object:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as db:
        return next(db.execute("SELECT value FROM state WHERE key = ?", [PROJECT]), [None])[0]
    return None
