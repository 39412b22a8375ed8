"""Where each wording came from: a commit, else the looks that saw it come, else its file's mtime."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from memdesk.core.evidence.file_times import FileOrigins
from memdesk.core.evidence.replay import Origins, Replay, Step
from memdesk.core.known import MTIME, TimeBounds
from memdesk.core.memory import MemoryFile
from memdesk.core.moment import ALWAYS
from memdesk.core.progress import Progress
from memdesk.core.text import digest
from memdesk.store.files.git import GitError
from memdesk.store.files.project import Project
from memdesk.store.git.blobs import blob_texts
from memdesk.store.git.commit_steps import commit_steps, with_earlier_names
from memdesk.store.git.repository import Repository
from memdesk.store.git.scans import Scans
from memdesk.store.git.tracked import Files, Tracked
from memdesk.store.git.wording_keys import WordingKeys
from memdesk.store.index.tables import Index
from memdesk.store.record.saving import modified_by

_UNCOMMITTED = TimeBounds(ALWAYS, ALWAYS, "work tree")
_MTIME_TICK = 2


@dataclass
class OriginFinder:
    _project: Project
    _index: Index
    _tracked: Tracked
    _scans: Scans

    def __post_init__(self) -> None:
        self._keys = WordingKeys(self._index)
        self._replays: dict[Repository, tuple[object, Replay]] = {}

    def find(self, only: set[str] | None, progress: Progress | None) -> Iterator[tuple[str, FileOrigins]]:
        """By the path of each file; with `only`, of those and of the others that looks have seen change."""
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
                yield file.path, FileOrigins(origins)

    def _committed(
        self, repository: Repository, present: Files, due: Files, progress: Progress | None
    ) -> Mapping[str, Origins]:
        log, ever = repository.log(progress), self._tracked.ever(repository, present)
        folders = with_earlier_names(log, self._tracked.folders(repository, ever))
        signature = repository.state(), {path: folders[path] for path in folders.keys() & log.paths}
        if self._replays.get(repository, [None])[0] != signature:
            steps = list(commit_steps(log, folders))
            self._keys.read(steps, partial(blob_texts, repository.top), progress, shared=True)
            self._replays[repository] = signature, Replay(steps, self._keys.of)
        texts = {path: self._project.disk.readable_text(file.path) or "" for path, file in due.items()}
        names = {path: digest(text) for path, text in texts.items()}
        gone = dict.fromkeys(folders.keys() - present.keys())
        now = Step("", (), {**gone, **names}, dict.fromkeys(due, _UNCOMMITTED))
        by_name = dict(zip(names.values(), texts.values(), strict=True))
        self._keys.read([now], lambda wanted: map(by_name.get, wanted), progress)
        return self._replays[repository][1].origins(now)

    def _seen(self, progress: Progress | None) -> Mapping[str, Origins]:
        steps = list(self._scans.steps())
        self._keys.read(steps, self._scans.texts, progress)
        return Replay(steps, self._keys.of, rewinds=True).origins()

    def _uncommitted(self, path: str, seen: Origins) -> FileOrigins:
        mtime = modified_by(self._project.disk.full(path), int(self._project.now().timestamp()))
        if mtime is None:
            return FileOrigins()
        modified = TimeBounds(None, mtime, MTIME)

        def tighter(known: TimeBounds) -> TimeBounds:
            """A file that is older than the look before it was brought in from elsewhere."""
            older = mtime < known.by if known.after is None else mtime < known.after - _MTIME_TICK
            return modified if older else known

        return FileOrigins({key: tighter(known) for key, known in seen.items()}, modified)
