"""Session logs. They hold no memories, so they are read from disk when asked for."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from memdesk.core.formats import roles
from memdesk.core.history.snapshots import whole_file
from memdesk.core.memory import Memory, MemoryFile, Stamp, stem
from memdesk.core.moment_parser import log_name_moment
from memdesk.core.search import match_expression, searchable
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index

LOG = "log"


@dataclass
class Logs:
    _project: Project
    _index: Index

    def named(self, session: str) -> Memory | None:
        """A source may give just the start of a log's name, if no other shares it."""
        name = stem(session.strip())
        files = [
            file for file in self._index.files(roles.SESSION) if name and stem(file.path).startswith(name)
        ]
        exact = [file for file in files if stem(file.path) == name] or files
        return self._log(exact[0]) if len(exact) == 1 else None

    def first_naming(self, memory: Memory) -> Memory | None:
        """The earliest log of its folder that lists its id."""
        outlines = self._index.outlines(roles.SESSION).items() if memory.key else ()
        own = (
            file for file, outline in outlines if file.home == memory.file.home and memory.key in outline.ids
        )
        return next(map(self._log, own), None)

    def search(self, query: str, limit: int) -> list[Memory]:
        """By the rules of any search, best match first."""
        logs = list(self._all())
        if not (expression := match_expression(query)):
            return [log for log in logs if query.strip() and query.strip() in log.text][:limit]
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute(
                "CREATE VIRTUAL TABLE logs USING fts5(body, tokenize = 'unicode61 remove_diacritics 2')"
            )
            rows = enumerate(searchable(log.text) for log in logs)
            db.executemany("INSERT INTO logs (rowid, body) VALUES (?, ?)", rows)
            found = db.execute("SELECT rowid FROM logs(?) ORDER BY rank LIMIT ?", (expression, limit))
            return [logs[number] for (number,) in found]

    def _all(self) -> Iterator[Memory]:
        return map(self._log, self._index.files(roles.SESSION))

    def _log(self, file: MemoryFile) -> Memory:
        name = stem(file.path)
        log = whole_file(file, self._project.disk.readable_text(file.path) or "")
        return replace(log, format=LOG, stamp=Stamp(log_name_moment(name), sources=(f"session:{name}",)))
