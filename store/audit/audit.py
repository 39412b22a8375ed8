"""Handing out packets, and taking their answers."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from memdesk.core.audit.answers import checked, findings_in
from memdesk.core.audit.coverage import Coverage, coverage
from memdesk.core.audit.packets import SIZE, Packet, packets
from memdesk.core.audit.pieces import Genre, Source
from memdesk.core.errors import Refused
from memdesk.core.formats.registry import traits
from memdesk.core.memory import MemoryFile
from memdesk.store.agents.contexts import Contexts
from memdesk.store.audit.audited import Audited
from memdesk.store.files.project import Project
from memdesk.store.index.pages import Pages
from memdesk.store.index.tables import Index
from memdesk.store.record.durable import Durable

_TABLE = "audit_packets"
_AMONG = "IN (SELECT value FROM json_each(?))"


class Receipt(NamedTuple):
    """Of the `accepted` findings, some are `new`. `dropped` has the reason for each of the others."""

    accepted: int
    new: int
    dropped: list[str]

    @property
    def read(self) -> bool:
        """An answer of which nothing holds is no sign that the packet was read."""
        return bool(self.accepted or not self.dropped)


@dataclass
class Audit:
    _project: Project
    _durable: Durable
    _index: Index
    _contexts: Contexts
    _pages: Pages
    _audited: Audited

    def __post_init__(self) -> None:
        self._covered = lru_cache(maxsize=20_000)(self._cover)

    def packets(self, size: int = SIZE, again: bool = False, limit: int | None = None) -> list[Packet]:
        """Those that wait, or with `again` those of a first audit."""
        made = packets(self._sources(), {} if again else self._audited.read(), size)
        answered = set() if again else set(self._index.column(f"SELECT id FROM {_TABLE} WHERE answered"))
        waiting = list(islice((packet for packet in made if packet.id not in answered), limit))
        rows = ({"id": p.id, "paths": p.paths, "reads": p.reads, "batch": p.batch} for p in waiting)
        with self._index.transaction():
            self._index.db.table(_TABLE).insert_all(rows, ignore=True)
        return waiting

    def start_over(self) -> None:
        """So that a repeated audit that fails or is stopped goes on where it was."""
        with self._durable.transaction():
            self._audited.mark_all_unread()
        self._index.execute(f"UPDATE {_TABLE} SET answered = 0")

    def answer(self, id: str, output: str) -> Receipt:
        """Refused if it holds no answer. Quotes are checked against the files as they are now."""
        packet = self.handed_out(id)
        paths, page = set(json.loads(packet["paths"])), cache(self._pages.fresh)
        accepted, dropped = [], []
        for rank, finding in enumerate(findings_in(output, id)):
            try:
                accepted.append(checked(finding, rank, paths, page))
            except Refused as reason:
                dropped.append(f"finding {rank + 1}: {reason}")
        with self._durable.transaction():
            receipt = Receipt(len(accepted), self._audited.add(accepted), dropped)
            if receipt.read and self._completes_batch(packet):
                for path, keys in json.loads(packet["reads"]).items():
                    self._audited.mark_read(path, keys)
        return receipt

    def handed_out(self, id: str) -> dict[str, Any]:
        for row in self._index.db.table(_TABLE).rows_where("id = ?", [id]):
            return row
        raise Refused(f"no packet has the id {id}", remedy="`memdesk audit packets` lists those that wait")

    def coverage(self) -> Coverage:
        read, files = self._audited.read(), self._files()
        counts = [
            self._covered(file.path, digest, frozenset(read[file.path]))
            if file.path in read
            else Coverage(never=live)
            for file, digest, live in files
        ]
        return Coverage(*map(sum, zip(*counts, strict=True)))

    def _cover(self, path: str, _digest: str, read: frozenset[str]) -> Coverage:
        memories = self._index.memories("path = ? AND status = 'live'", path)
        return coverage(self._project.disk.readable_text(path) or "", memories, read)

    def _completes_batch(self, packet: dict[str, Any]) -> bool:
        """A finished batch is cleared, so that its packets can wait again if their text comes back."""
        self._index.db.table(_TABLE).update(packet["id"], {"answered": 1})
        answered = self._index.db.table(_TABLE).count_where(f"answered AND id {_AMONG}", [packet["batch"]])
        if complete := answered == len(json.loads(packet["batch"])):
            self._index.execute(f"UPDATE {_TABLE} SET answered = 0 WHERE id {_AMONG}", packet["batch"])
        return complete

    def _files(self) -> Iterator[tuple[MemoryFile, str, int]]:
        """Those that speak of the present, each with its digest and the number of its live memories."""
        live = "SELECT count(*) FROM memories WHERE memories.path = files.path AND status = 'live'"
        for *place, digest, count in self._index.rows(
            f"SELECT path, role, home, digest, ({live}) FROM files"
        ):
            kind = traits(file := MemoryFile(*place))
            if (count or kind.at_start) and not (kind.past or self._project.settings.excludes(file.path)):
                yield file, digest, count

    def _sources(self) -> Iterator[Source]:
        loaded = {part.path for context in self._contexts.summary() for part in context.at_start}
        for file, _, _ in self._files():
            kind, load = traits(file), self._index.outline(file.path).load
            genre = Genre.INSTRUCTIONS if kind.instructions else Genre.INDEX if load else Genre.MEMORY
            at_start = file.path in loaded if kind.instructions else kind.at_start
            text = self._project.disk.readable_text(file.path) or ""
            yield Source(file.path, text, genre, at_start, load.cut if load else None)
