"""Which paths of a repository are memory files, or once were."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from memdesk.core.formats import plain, vault
from memdesk.core.formats.base import Tree, within
from memdesk.core.formats.registry import claim_files, endings, traits
from memdesk.core.memory import MemoryFile, is_markdown, is_outside
from memdesk.core.text import is_utf8
from memdesk.store.files.project import Project
from memdesk.store.files.walk import SKIPPED
from memdesk.store.git.log import Log
from memdesk.store.git.repository import Repositories, Repository
from memdesk.store.index.tables import Index

Files = dict[str, MemoryFile]
"""By their paths from the top of a repository."""
_TEXTS_AT_ONCE, _BATCHES_KEPT = 50, 40
_ONLY_IF_NAMED = {*vault.FORMAT.readers, *plain.NAMED_FORMAT.readers}


def is_dated(file: MemoryFile) -> bool:
    """Session logs are many, hold no memories, and say their own time."""
    return traits(file).saved or not traits(file).past


@dataclass
class Tracked:
    _project: Project
    _index: Index
    _git: Repositories

    def __post_init__(self) -> None:
        self._former: dict[Path, tuple[object, Files]] = {}

    def present(self, among: Iterable[str] | None = None) -> tuple[dict[Repository, Files], list[MemoryFile]]:
        """The files in each repository's work tree, and those in none."""
        disk, own = self._project.disk, self._git.of(self._project.root.folder)
        inside: dict[Repository, Files] = {own: {}} if own else {}
        outside = []
        folders: dict[str, tuple[str, Repository | None]] = {}
        for file in self._index.files() if among is None else filter(None, map(self._index.file, among)):
            if is_dated(file):
                full = disk.full(file.path)
                folder, name = os.path.split(disk.real(file.path) if os.path.islink(full) else full)
                if folder not in folders:
                    folders[folder] = (real := disk.real(folder)), self._git.of(Path(real))
                real, repository = folders[folder]
                if repository:
                    inside.setdefault(repository, {})[repository.path_of(os.path.join(real, name))] = file
                else:
                    outside.append(file)
        return inside, outside

    def ever(self, repository: Repository, present: Files) -> Files:
        """With the files that are gone, as the formats would claim them if they all stood side by side."""
        log = repository.log()
        signature = log.head, present
        if self._former.get(repository.top, [None])[0] != signature:
            self._former[repository.top] = signature, dict(self._gone(repository, log, present))
        return self._former[repository.top][1] | present

    def folders(self, repository: Repository, files: Files) -> dict[str, str]:
        """Each file's memory folder. An instruction file is its own, and the top of the tree is "."."""
        top = repository.top
        homes = {home: Path(self._project.disk.real(home)) for home in {file.home for file in files.values()}}
        named = {
            home: real.relative_to(top).as_posix() for home, real in homes.items() if real.is_relative_to(top)
        }
        return {
            path: path if traits(file).instructions else named.get(file.home, path)
            for path, file in files.items()
        }

    def _gone(self, repository: Repository, log: Log, present: Files) -> Iterator[tuple[str, MemoryFile]]:
        disk, root = self._project.disk, self._project.root
        homes = {file.home for file in present.values() if not traits(file).instructions}
        reach = [*homes, ""] if root.folder.is_relative_to(repository.top) else list(homes)
        candidates = {
            shown: path
            for path in log.paths - present.keys()
            if (is_markdown(path.rpartition("/")[2]) or path.endswith(endings())) and is_utf8(path)
            if SKIPPED.isdisjoint(path.split("/")) and not os.path.lexists(repository.top / path)
            if any(within(shown := disk.shown(repository.top / path), home) for home in reach)
        }
        if root.only or not candidates:
            return
        texts = _LastTexts(repository, log, candidates)
        tree = Tree(
            {},
            lambda path: texts.of(path) if path in candidates else disk.readable_text(path) or "",
            root.folder.name,
            named=frozenset(file.home for file in present.values() if file.role in _ONLY_IF_NAMED),
            tops=frozenset([disk.shown(repository.top)]),
            claude_homes=frozenset(filter(is_outside, homes)),
            holds_code=root.folder == repository.top,
        )
        for shown in sorted([*candidates, *(file.path for file in present.values())]):
            tree.add(shown)
        for shown, file in claim_files(tree).items():
            if shown in candidates and traits(file).saved:
                yield candidates[shown], file


class _LastTexts:
    """Read many at a time, since a format that looks into one file looks into its neighbours."""

    def __init__(self, repository: Repository, log: Log, paths: Mapping[str, str]) -> None:
        self._repository, self._log, self._paths = repository, log, paths
        self._in_order = sorted(paths)
        self._batch = lru_cache(_BATCHES_KEPT)(self._read)

    def of(self, shown: str) -> str:
        return self._batch(bisect_left(self._in_order, shown) // _TEXTS_AT_ONCE)[shown] or ""

    def _read(self, nth: int) -> dict[str, str | None]:
        beside = self._in_order[nth * _TEXTS_AT_ONCE : (nth + 1) * _TEXTS_AT_ONCE]
        return dict(zip(beside, self._repository.texts(list(self._blobs(beside))), strict=True))

    def _blobs(self, shown: Iterable[str]) -> Iterator[str]:
        for each in shown:
            change = self._log.touching(self._paths[each])[-1][1]
            yield change.blob or change.old_blob or ""
