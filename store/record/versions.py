"""The saved copies of memory files."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from memdesk.core.history.snapshots import Snapshot
from memdesk.core.memory import MemoryFile
from memdesk.store.files.project import Project
from memdesk.store.record.aliases import Aliases
from memdesk.store.record.contents import get_text
from memdesk.store.record.durable import Durable


@dataclass
class Versions:
    _project: Project
    _durable: Durable
    _aliases: Aliases

    def alias(self, path: str, key: str) -> tuple[str, str] | None:
        """Where the memory that once stood here is now."""
        place = (self._project.disk.real(path), key)
        last = self._aliases.last(place)
        return None if last == place else (self.shown(last[0]), last[1])

    def file(self, real: str) -> MemoryFile | None:
        """The file as this root knows or knew it."""
        return next(iter(self.files("path = ?", real)), None)

    def files(self, where: str, *values: str) -> list[MemoryFile]:
        rows = self._durable.table("root_files").rows_where(
            f"root = ? AND {where}", [self._project.root.key, *values]
        )
        return [MemoryFile(row["shown"], row["role"], row["home"]) for row in rows]

    def shown(self, real: str) -> str:
        file = self.file(real)
        return file.path if file else self._project.disk.shown(real)

    def snapshots(self, real: str) -> Iterator[Snapshot]:
        """Newest first."""
        rows = self._durable.table("file_versions").rows_where("path = ?", [real], "number DESC")
        return map(self._snapshot, list(rows))

    def snapshot(self, number: int) -> Snapshot:
        return self._snapshot(next(self._durable.table("file_versions").rows_where("number = ?", [number])))

    def _snapshot(self, row: dict[str, Any]) -> Snapshot:
        real, role, text = row["path"], row["role"], get_text(self._durable, row["digest"])
        file = self.file(real) or MemoryFile(self.shown(real), role, self.shown(os.path.dirname(real)))
        return Snapshot(file._replace(role=role), text, row["origin"], row["at_ms"], row["since_ms"])
