"""Brings the index up to date with the files, and has each changed file saved."""

import sqlite3
import threading
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from memdesk.core.excerpts import ChangedItem, placed_as
from memdesk.core.formats.registry import traits
from memdesk.core.memory import MemoryFile, Reading
from memdesk.core.progress import Progress
from memdesk.store.files.discovery import Discovery
from memdesk.store.files.project import Project
from memdesk.store.index.indexer import Indexer
from memdesk.store.index.jobs import Input, JobRunner
from memdesk.store.index.looking import Found, Indexed, Looker, batches
from memdesk.store.index.tables import Index, is_corruption
from memdesk.store.record.durable import Durable
from memdesk.store.record.former_roots import FormerRoots
from memdesk.store.record.saving import Saver
from memdesk.store.record.seen_entries import seen_versions
from memdesk.store.record.versions import Versions
from memdesk.store.writing.writer import Writer

if TYPE_CHECKING:
    from memdesk.store.writing.markers import Markers

T = TypeVar("T")


@dataclass
class Scanner:
    _project: Project
    _durable: Durable
    _index: Index
    _discovery: Discovery
    _jobs: JobRunner
    _saver: Saver
    _versions: Versions
    _writer: Writer
    _former_roots: FormerRoots
    _get_markers: Callable[[], "Markers"]

    def __post_init__(self) -> None:
        self._turn = threading.RLock()
        self._looker = Looker(self._project.disk, self._project.settings.zone)

    def scan(self, paths: Collection[str] | None = None, progress: Progress | None = None) -> set[str]:
        """Returns the paths whose content changed. With `paths`, others are looked at only if need be."""
        with self._turn:
            try:
                return self._scan(paths, progress)
            except sqlite3.DatabaseError as error:
                return self._recover(error, progress)
            finally:
                self._durable.recent_texts.clear()
                self._jobs.moved(Input.SURROUNDINGS)

    def repairing(self, work: Callable[[], T]) -> T:
        """Run work that reads the index, and again if it meets damage there that a scan did not."""
        try:
            return work()
        except sqlite3.DatabaseError as error:
            with self._turn:
                self._recover(error, None)
            return work()

    def _recover(self, error: sqlite3.DatabaseError, progress: Progress | None) -> set[str]:
        if not (is_corruption(error) and self._index_is_damaged()):
            raise error
        self._index.rebuild()
        self._jobs.moved(Input.MEMORY)
        return self._scan(None, progress)

    def _index_is_damaged(self) -> bool:
        """The error may as well have come from the durable database, which is never touched."""
        try:
            for table in ("search", "conflict_index"):  # before 3.44 the pragma leaves these out
                self._index.rows(f"INSERT INTO {table} ({table}) VALUES ('integrity-check')")
            return bool(self._index.value("PRAGMA integrity_check") != "ok")
        except sqlite3.DatabaseError:
            return True

    def _scan(self, paths: Collection[str] | None, progress: Progress | None) -> set[str]:
        self._index.prepare()
        if paths is None:
            self._writer.recover()
            if self._project.shared_path.is_dir():
                self._get_markers().follow()
                seen_versions(self._durable, self._project.shared_path)  # the first scan sets the baseline
        elif self._index.state("complete"):
            known = [self._index.file(path) for path in paths]
            if all(
                file and not traits(file).claims and self._project.disk.exists(file.path) for file in known
            ):
                return self._read(list(filter(None, known)), progress)
        return self._scan_everything(progress)

    def _scan_everything(self, progress: Progress | None) -> set[str]:
        files = self._discovery.files()
        self._index.set_second_names(self._discovery.second_names)
        known = dict(self._index.rows("SELECT path, role || ' ' || home || ' ' || signature FROM files"))
        signature = self._project.disk.signature
        stale = [
            file
            for path, file in files.items()
            if path not in known
            or not (now := signature(path))
            or known[path] != f"{file.role} {file.home} {now}"
        ]
        gone = list(filter(None, map(self._index.file, known.keys() - files.keys())))
        changed = self._read(stale, progress) | self._drop(gone)
        if not self._index.state("complete"):
            self._former_roots.remember()
        if changed or not self._index.state("complete"):
            self._saver.finish_look(files.keys())
            self._index.set_state("complete", 1)
        else:
            self._saver.looked()
        return changed

    def _read(self, files: list[MemoryFile], progress: Progress | None) -> set[str]:
        changed: set[str] = set()
        done, began = 0, self._durable.data_version
        for batch in self._batches(sorted(files, key=lambda file: traits(file).bulk)):
            changed |= self._store(batch, began)
            done += len(batch)
            if progress:
                progress(done, len(files))
        return changed

    def _batches(self, files: list[MemoryFile]) -> Iterator[list[Found]]:
        if self._index.empty:
            from memdesk.store.index.reading_ahead import first_batches  # no later scan needs its imports

            return first_batches(self._looker, files)
        return batches(map(self._look, files))

    def _look(self, file: MemoryFile) -> Found:
        content = self._content(file)
        return self._looker.look(file, Indexed(content, lambda: self._saved_text(file)) if content else None)

    def _content(self, file: MemoryFile) -> str | None:
        content: str | None = self._index.value("SELECT digest FROM files WHERE path = ?", file.path)
        return content

    def _saved_text(self, file: MemoryFile) -> str | None:
        copies = self._versions.snapshots(self._project.disk.real(file.path))
        return next((copy.text for copy in copies), None)

    def _put_item(self, indexer: Indexer, found: Found, known: str, item: ChangedItem) -> None:
        old = self._index.at(found.file.path, item.before.key)
        if old and old == placed_as(item.before, old) and self._content(found.file) == known:
            after = item.after and placed_as(item.after, old)
            indexer.put_item(found.signature, found.content, ChangedItem(old, after, item.by))
        else:  # another process got there first; with no digest, the next scan looks again
            indexer.put(found.file, "", "", self._looker.look(found.file).reading or Reading())

    def _is_outdated(self, found: Found) -> bool:
        return found.text is not None and self._project.disk.readable_text(found.file.path) != found.text

    def _store(self, batch: list[Found], began: int) -> set[str]:
        """`began` is the durable store's data version from before the files were read."""
        # Saved first: were the index to get ahead, a crash would leave this version unsaved for good.
        if any(found.is_kept for found in batch):
            with self._durable.transaction():
                # A rival may have saved a later text since, or erased this one for good.
                if self._durable.data_version != began:
                    batch = [self._look(f.file) if self._is_outdated(f) else f for f in batch]
                self._saver.save((f.file, f.text, f.reading) for f in batch if f.is_kept)
        self._project.warnings += (found.warning for found in batch if found.warning)
        changed = {found.file.path for found in batch if found.reading or found.item}
        with self._index.transaction():
            indexer = Indexer(self._index, self._project.root.prefix)
            for found in batch:
                file, signature, content, _, reading, item, _ = found
                if item:
                    self._put_item(indexer, found, *item)
                elif reading:
                    indexer.put(file, signature, content, reading)
                else:
                    self._index.execute("UPDATE files SET signature = ? WHERE path = ?", signature, file.path)
            self._settle(indexer, changed)
        return changed

    def _drop(self, files: list[MemoryFile]) -> set[str]:
        if not files:
            return set()
        self._saver.save_gone([file for file in files if traits(file).saved])
        changed = {file.path for file in files}
        with self._index.transaction():
            indexer = Indexer(self._index, self._project.root.prefix)
            for file in files:
                indexer.drop(file.path)
            self._settle(indexer, changed)
        return changed

    def _settle(self, indexer: Indexer, changed: set[str]) -> None:
        index = self._index
        for file in filter(None, map(index.file, list(indexer.restamped))):
            # An empty digest makes the next scan look again, and save the note if it changed just now.
            indexer.put(file, "", "", self._looker.look(file).reading or Reading())
        indexer.settle()
        if changed:
            index.set_state("generation", index.generation + 1)
