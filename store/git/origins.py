"""Where each wording came from: a commit, else the scans that saw it come, else its file's mtime."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from memdesk.core.evidence.file_times import FileOrigins
from memdesk.core.evidence.replay import Origins, Replay
from memdesk.core.evidence.steps import Step, holding
from memdesk.core.known import GIT, MTIME, SCAN, TimeBounds
from memdesk.core.memory import MemoryFile, is_markdown
from memdesk.core.moment import ALWAYS
from memdesk.core.progress import Progress
from memdesk.core.text import digest
from memdesk.store.files.git import GitError
from memdesk.store.files.project import Project
from memdesk.store.git.blobs import blob_texts, missing_blobs
from memdesk.store.git.commit_times import with_bounds, with_earlier_folders
from memdesk.store.git.repository import Repository
from memdesk.store.git.scans import Scans
from memdesk.store.git.stream import commit_stream
from memdesk.store.git.tracked import Files, Tracked
from memdesk.store.git.wording_keys import WordingKeys
from memdesk.store.index.tables import Index
from memdesk.store.record.saving import modified_by

_UNCOMMITTED = TimeBounds(ALWAYS, ALWAYS, "work tree")
_MTIME_TICK = 2


class _Replayed(NamedTuple):
    signature: object
    replay: Replay
    side_times: Mapping[str, int]
    paths: Set[str]


@dataclass
class OriginFinder:
    _project: Project
    _index: Index
    _tracked: Tracked
    _scans: Scans

    def __post_init__(self) -> None:
        self._keys = WordingKeys(self._index)
        self._replays: dict[Repository, _Replayed] = {}

    def find(self, only: set[str] | None, progress: Progress | None) -> Iterator[tuple[str, FileOrigins]]:
        """By the path of each file; with `only`, of those and of the others that scans have seen change."""
        seen = self._seen(progress)
        inside, outside = self._tracked.present(None if only is None else only.union(seen))
        if only is not None and any(inside.values()):  # a wording may have come from any neighbour
            inside = self._tracked.present()[0]

        def due(file: MemoryFile) -> bool:
            return only is None or file.path in only or file.path in seen

        for file in outside:
            yield file.path, self._uncommitted(file.path, seen.get(file.path, {}))
        for repository, present in inside.items():
            files = {path: file for path, file in present.items() if due(file)}
            try:
                committed = self._committed(repository, present, files, progress) if files else {}
            except GitError as error:  # then nothing says that a wording is not committed
                self._project.warnings.append(f"times from git are unknown: {error}")
                yield from ((file.path, FileOrigins()) for file in files.values())
                continue
            for path, file in files.items():
                origins = committed.get(path, {})
                if new := {key: known for key, known in origins.items() if known.by == _UNCOMMITTED.by}:
                    by_key, rest = self._uncommitted(file.path, seen.get(file.path, {}))
                    origins = {**origins, **{k: by_key.get(k, rest).reaching_back_to(new[k]) for k in new}}
                sighted = self._replays[repository].side_times, seen.get(file.path, {})
                yield file.path, FileOrigins(_widened(origins, *sighted))

    def _committed(
        self, repository: Repository, present: Files, due: Files, progress: Progress | None
    ) -> Mapping[str, Origins]:
        log, ever = repository.log(progress), self._tracked.ever(repository, present)
        folders = self._tracked.folders(repository, ever)
        signature = repository.state(), {path: folders[path] for path in folders.keys() & log.paths}
        if self._replays.get(repository, [None])[0] != signature:
            stream = commit_stream(repository, ever)
            folders = with_earlier_folders(stream.steps, folders)
            steps = list(with_bounds(stream.steps, log, folders))
            self._read_blobs(repository, steps, progress)
            side_times = self._side_times(repository, folders)
            self._replays[repository] = _Replayed(
                signature, Replay(steps, self._keys.of), side_times, folders.keys()
            )
        texts = {path: self._project.disk.readable_text(file.path) or "" for path, file in due.items()}
        names = {path: digest(text) for path, text in texts.items()}
        gone = dict.fromkeys(self._replays[repository].paths - present.keys())
        changes = [holding(path, name) for path, name in {**gone, **names}.items()]
        now = Step("", (), changes, bounds=dict.fromkeys(due, _UNCOMMITTED))
        by_name = dict(zip(names.values(), texts.values(), strict=True))
        self._keys.read([now], lambda wanted: map(by_name.get, wanted), progress)
        return self._replays[repository].replay.origins(now)

    def _side_times(self, repository: Repository, folders: Mapping[str, str]) -> dict[str, int]:
        """By wording, the earliest commit that brought it to a branch, a stash or a reflog."""
        watched = set(folders.values())
        changes = [
            (min(commit.authored, commit.committed), change)
            for commit in repository.side_commits(watched)
            for change in commit.changes
            if change.blob and (change.path in folders or is_markdown(change.path.rpartition("/")[2]))
        ]
        steps = [Step("", (), [holding(c.path, blob)]) for _, c in changes for blob in (c.old_blob, c.blob)]
        self._read_blobs(repository, steps, None)
        found: dict[str, int] = {}
        for time, change in sorted(changes, key=lambda each: each[0]):
            old, new = (self._keys.of(blob or "") or () for blob in (change.old_blob, change.blob))
            for key in set(new).difference(old):
                found.setdefault(key, time)
        return found

    def _read_blobs(self, repository: Repository, steps: list[Step], progress: Progress | None) -> None:
        top = repository.top
        self._keys.read(steps, partial(blob_texts, top), progress, True, partial(missing_blobs, top))

    def _seen(self, progress: Progress | None) -> Mapping[str, Origins]:
        stream = self._scans.stream()
        self._keys.read(stream.steps, stream.texts, progress)
        return Replay(stream.steps, self._keys.of, rewinds=True).origins()

    def _uncommitted(self, path: str, seen: Origins) -> FileOrigins:
        mtime = modified_by(self._project.disk.full(path), int(self._project.now().timestamp()))
        if mtime is None:
            return FileOrigins()
        modified = TimeBounds(None, mtime, MTIME)

        def tighter(known: TimeBounds) -> TimeBounds:
            """A file that is older than the scan before it was brought in from elsewhere."""
            older = mtime < known.by if known.after is None else mtime < known.after - _MTIME_TICK
            return modified if older else known

        return FileOrigins({key: tighter(known) for key, known in seen.items()}, modified)


def _widened(origins: Origins, side_times: Mapping[str, int], scanned: Origins) -> Origins:
    """Words that a branch, a stash or a scan held before their commit may be of any age."""

    def held_earlier(key: str, known: TimeBounds) -> bool:
        if known.after is None:
            return False
        in_a_scan = key in scanned and scanned[key].source == SCAN and scanned[key].by <= known.after
        return (in_a_scan and known.source == GIT) or side_times.get(key, known.by + 1) <= known.by

    return {
        k: known._replace(after=None) if held_earlier(k, known) else known for k, known in origins.items()
    }
