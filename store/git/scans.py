"""Saved versions as a stream: what each scan found changed, and between which times."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from memdesk.core.evidence.steps import FOUND, FileChange, Step
from memdesk.core.formats.registry import traits
from memdesk.core.history.snapshots import MEMDESK
from memdesk.core.known import MTIME, SCAN, TimeBounds
from memdesk.core.memory import MemoryFile
from memdesk.store.files.project import Project
from memdesk.store.git.stream import RevisionStream
from memdesk.store.record.contents import get_text
from memdesk.store.record.durable import Durable
from memdesk.store.record.saving import FIRST_MTIME


class FileVersion(NamedTuple):
    """`content` names the text, and is None where the file had gone.

    At a first scan `since_ms` is None, and `mtime` is the file's.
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

    def stream(self) -> RevisionStream:
        """Of the files that have changed since the first scan."""
        steps: list[Step] = []
        last: dict[str, FileVersion] = {}
        for number, scan in enumerate(self._by_scan()):
            changes = [_change(each, last.get(each.file.path)) for each in scan]
            bounds = {each.file.path: _span(each, number, each.file.path in last) for each in scan}
            own = {each.file.path for each in scan if each.origin == MEMDESK}
            newest = next((each for each in reversed(scan) if each.since_ms is not None), scan[-1])
            when = newest.origin, newest.at_ms, newest.at_ms
            steps.append(Step(str(number), [s.id for s in steps[-1:]], changes, *when, True, bounds, own))
            last.update((each.file.path, each) for each in scan)
        files = {path: version.file for path, version in last.items()}
        return RevisionStream(steps, files, lambda names: (get_text(self._durable, name) for name in names))

    def _by_scan(self) -> list[list[FileVersion]]:
        scans: list[list[FileVersion]] = []
        paths: set[str] = set()
        for version in self._versions():
            first, since = scans[-1][0] if scans else None, version.since_ms
            # A scan saves in batches, yet both halves of a move belong to it.
            same = first and (since == first.since_ms or (first.since_ms and since and since < first.at_ms))
            if not same or version.file.path in paths:
                scans.append([])
                paths = set()
            scans[-1].append(version)
            paths.add(version.file.path)
        return scans

    def _versions(self) -> Iterator[FileVersion]:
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


def _change(version: FileVersion, before: FileVersion | None) -> FileChange:
    status, path = FOUND if version.since_ms is None else "M", version.file.path
    return FileChange(status, path, path, version.content, before.content if before else None)


def _span(version: FileVersion, number: int, seen_before: bool) -> TimeBounds:
    if version.mtime:
        return TimeBounds(None, version.mtime, MTIME)
    # An instruction file may have stood there all along, unread by an earlier release or not yet imported.
    news = version.since_ms is not None and (seen_before or not traits(version.file).instructions)
    return TimeBounds(
        (version.since_ms or 0) // 1000 if news else None, version.at_ms // 1000, SCAN, rank=number
    )
