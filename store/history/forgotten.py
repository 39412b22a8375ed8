"""Short digests of forgotten wordings, so that git, which still has them, never brings one back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from memdesk.core.history.snapshots import wording_hash
from memdesk.core.memory import Memory
from memdesk.core.text import digest
from memdesk.store.files.project import Project
from memdesk.store.record.durable import Durable

_KIND = "forgotten"


@dataclass
class Forgotten:
    _project: Project
    _durable: Durable

    def add(self, versions: Sequence[Memory], quotes: Iterable[str]) -> None:
        """For every root, since another clone has the same commits. `quotes` are for `.memdesk/`."""
        hashes = ({"project": self._project.root.project, "hash": quote} for quote in quotes)
        self._durable.table("forgotten_quotes").insert_all(hashes, ignore=True)
        keys = {*map(forgotten_key, versions), *(self.file_key(m.path) for m in versions if not m.key)}
        rows = [{"kind": _KIND, "path": "", "key": key, "value": ""} for key in keys]
        self._durable.table("marks").insert_all(rows, ignore=True)

    def file_key(self, path: str) -> str:
        """By which the index lines of a forgotten note are known."""
        return digest(f"{_KIND} {self._project.disk.real(path)}", 8)

    def keys(self) -> frozenset[str]:
        return frozenset(self._durable.pluck("marks", "key", "kind = ?", _KIND))


def forgotten_key(memory: Memory) -> str:
    return digest(f"{_KIND} {wording_hash(memory)}", 8)
