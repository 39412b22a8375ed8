"""What the store remembers about files, such as dismissals. A person's decisions come by plans."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memdesk.core.plan import TABLE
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
        rows = f"{self._rows(kind)} JOIN root_files USING (path)"
        sql = f"SELECT shown, key, value FROM {rows} WHERE kind = ? AND root = ?"
        found: dict[str, dict[str, str]] = {}
        for shown, key, value in self._durable.connection.execute(sql, [kind, self._project.root.key]):
            found.setdefault(shown, {})[key] = value
        return found

    def drop(self, kind: str, key: str) -> None:
        """From whichever files have it."""
        self._durable.table("marks").delete_where("kind = ? AND key = ?", [kind, key])

    def value(self, real: str, kind: str, key: str) -> str | None:
        return self._where(_ONE, [kind, real, key]).get(key)

    def put(self, real: str, kind: str, key: str, value: str | None) -> None:
        """For the writer, inside its transaction."""
        place = {"path": real, "key": key}
        if kind.startswith(TABLE):
            name, row = kind.removeprefix(TABLE), json.loads(value or "{}")
        else:
            name, row, place = "marks", {"value": value}, place | {"kind": kind}
        table = self._durable.table(name).delete_where(" AND ".join(f"{c} = :{c}" for c in place), place)
        if value is not None:
            table.insert(place | row)

    def _rows(self, kind: str) -> str:
        """SQL for a table with the columns of `marks`."""
        if not kind.startswith(TABLE):
            return "marks"
        name = kind.removeprefix(TABLE)
        columns = [column for _, column, *_ in self._durable.connection.execute(f"PRAGMA table_info({name})")]
        rest = ", ".join(f"'{column}', [{column}]" for column in columns if column not in ("path", "key"))
        return f"(SELECT '{kind}' AS kind, path, key, json_object({rest}) AS value FROM {name})"

    def _where(self, condition: str, values: list[str]) -> dict[str, str]:
        """The first value is the kind. Plain SQL, so that a quiet check need not load sqlite-utils."""
        sql = f"SELECT key, value FROM {self._rows(values[0])} AS marks WHERE {condition}"
        return dict(self._durable.connection.execute(sql, values))
