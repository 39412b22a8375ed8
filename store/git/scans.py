"""Saved versions as steps to replay: what each look found changed, and between which times."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memdesk.core.evidence.replay import Step
from memdesk.core.formats.registry import traits
from memdesk.core.history.snapshots import MEMDESK, Snapshot
from memdesk.core.known import MTIME, SCAN, TimeBounds
from memdesk.core.memory import MemoryFile
from memdesk.store.files.project import Project
from memdesk.store.record.contents import get_text
from memdesk.store.record.durable import Durable
from memdesk.store.record.saving import FIRST_MTIME


class FileVersion(NamedTuple):
    """`content` names the text, and is None where the file had gone.

    At a first look `since_ms` is None, and `mtime` is the file's.
    """

    file: MemoryFile
    content: str | None
    origin: str
    since_ms: int | None
    at_ms: int
    mtime: int | None


@dataclass
class Scans:
    _project: Project
    _durable: Durable

    def all(self) -> list[list[FileVersion]]:
        """Oldest first, for the files that have changed since the first look."""
        looks: list[list[FileVersion]] = []
        paths: set[str] = set()
        for sighting in self._sightings():
            first, since = looks[-1][0] if looks else None, sighting.since_ms
            # A look saves in batches, yet both halves of a move belong to it.
            same = first and (since == first.since_ms or (first.since_ms and since and since < first.at_ms))
            if not same or sighting.file.path in paths:
                looks.append([])
                paths = set()
            looks[-1].append(sighting)
            paths.add(sighting.file.path)
        return looks

    def steps(self) -> Iterator[Step]:
        seen: set[str] = set()
        for number, look in enumerate(self.all()):
            brings = {each.file.path: _span(each, number, each.file.path in seen) for each in look}
            seen.update(brings)
            parents = [str(number - 1)] if number else []
            own = {each.file.path for each in look if each.origin == MEMDESK}
            yield Step(str(number), parents, {each.file.path: each.content for each in look}, brings, own)

    def snapshot(self, seen: FileVersion) -> Snapshot:
        return Snapshot(seen.file, get_text(self._durable, seen.content), seen.origin, seen.at_ms)

    def texts(self, contents: Sequence[str]) -> Iterator[str | None]:
        return (get_text(self._durable, content) for content in contents)

    def _sightings(self) -> Iterator[FileVersion]:
        rows = self._durable.db.query(
            """SELECT shown, v.role, home, digest, origin, since_ms, at_ms,
                   (SELECT value FROM marks WHERE kind = ? AND marks.path = v.path) AS mtime
               FROM file_versions v JOIN root_files USING (path) WHERE root = ?
               AND path IN (SELECT path FROM file_versions WHERE since_ms NOT NULL) ORDER BY number""",
            [FIRST_MTIME, self._project.root.key],
        )
        for row in rows:
            file = MemoryFile(row["shown"], row["role"], row["home"])
            mtime = int(row["mtime"]) if row["mtime"] and row["since_ms"] is None else None
            yield FileVersion(file, row["digest"], row["origin"], row["since_ms"], row["at_ms"], mtime)


def _span(sighting: FileVersion, number: int, seen_before: bool) -> TimeBounds:
    if sighting.mtime:
        return TimeBounds(None, sighting.mtime, MTIME)
    # An instruction file may have stood there all along, unread by an earlier release or not yet imported.
    news = sighting.since_ms is not None and (seen_before or not traits(sighting.file).instructions)
    return TimeBounds(
        (sighting.since_ms or 0) // 1000 if news else None, sighting.at_ms // 1000, SCAN, rank=number
    )
