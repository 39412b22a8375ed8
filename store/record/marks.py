"""What the store remembers about files, such as dismissals. A person's decisions come by plans."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memdesk.store.files.project import Project
from memdesk.store.record.durable import Durable

if TYPE_CHECKING:
    from memdesk.store.record.shared_cache import SharedCache

_ONE = "kind = ? AND path = ? AND key = ?"


@dataclass
class Marks:
    _project: Project
    _durable: Durable
    _get_shared_cache: Callable[[], "SharedCache"]

    def all(self, kind: str) -> dict[str, str]:
        """For files under this root, and those outside it that it shows. The team's count too."""
        root = self._project.root
        own = self._where(
            """kind = ? AND (instr(path || ?, ?) = 1
               OR EXISTS (SELECT 1 FROM root_files f WHERE f.root = ? AND f.path = marks.path))""",
            [kind, os.sep, os.path.join(root.folder, ""), root.key],
        )
        return self._get_shared_cache().marks(kind, own) if self._project.shared_path.is_dir() else own

    def of(self, path: str, kind: str) -> dict[str, str]:
        return self._where("kind = ? AND path = ?", [kind, self._project.disk.real(path)])

    def by_file(self, kind: str) -> dict[str, dict[str, str]]:
        """For the files that this root shows, by the paths that it gives them."""
        sql = "SELECT shown, key, value FROM marks JOIN root_files USING (path) WHERE kind = ? AND root = ?"
        found: dict[str, dict[str, str]] = {}
        for row in self._durable.db.query(sql, [kind, self._project.root.key]):
            found.setdefault(row["shown"], {})[row["key"]] = row["value"]
        return found

    def drop(self, kind: str, key: str) -> None:
        """From whichever files have it."""
        self._durable.table("marks").delete_where("kind = ? AND key = ?", [kind, key])

    def value(self, real: str, kind: str, key: str) -> str | None:
        return self._where(_ONE, [kind, real, key]).get(key)

    def put(self, real: str, kind: str, key: str, value: str | None) -> None:
        """For the writer, inside its transaction."""
        table = self._durable.table("marks").delete_where(_ONE, [kind, real, key])
        if value is not None:
            table.insert({"kind": kind, "path": real, "key": key, "value": value})

    def _where(self, condition: str, values: list[str]) -> dict[str, str]:
        """Plain SQL, so that a check that finds nothing new need not load sqlite-utils."""
        sql = f"SELECT key, value FROM marks WHERE {condition}"
        return dict(self._durable.connection.execute(sql, values))
