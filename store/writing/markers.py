"""Purging shared files, and following a teammate's purge in this store."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memdesk.core.moment import milliseconds
from memdesk.core.plan import FileChange, Plan
from memdesk.core.sharing import FOLDER
from memdesk.core.sharing.additions import Additions
from memdesk.core.sharing.contents import Contents
from memdesk.core.sharing.files import MARKERS, SharedFile, fingerprint
from memdesk.core.timeline.purge import is_blanked
from memdesk.store.files.project import Project
from memdesk.store.record.contents import drop_unused_texts
from memdesk.store.record.durable import Durable, scrub
from memdesk.store.record.failures import StoreError
from memdesk.store.record.ledger import Ledger
from memdesk.store.record.lock import Lock
from memdesk.store.record.marks import Marks
from memdesk.store.record.shared_cache import SharedCache
from memdesk.store.record.shared_folder import SharedFolder, Standing
from memdesk.store.record.team import Team
from memdesk.store.writing.displaced import Displaced
from memdesk.store.writing.journal import Journal
from memdesk.store.writing.operations import Operations
from memdesk.store.writing.writer import Writer

FOLLOWED = "purge-followed"


@dataclass
class Markers:
    _project: Project
    _durable: Durable
    _lock: Lock
    _marks: Marks
    _operations: Operations
    _displaced: Displaced
    _writer: Writer
    _journal: Journal
    _own_ledger: Ledger
    _shared_folder: SharedFolder
    _shared_cache: SharedCache

    def doomed(self, files: Iterable[SharedFile]) -> list[SharedFile]:
        """These, and any that a marker hides already."""
        return [*files, *self._shared_folder.look().contents.hidden.values()]

    def remove(self, files: Iterable[SharedFile], quotes: Collection[str] = ()) -> int:
        """Final. Replaces the doomed files by a marker, which also holds the `quotes` hashes. Counts them."""
        folder = self._shared_folder
        with self._lock:
            contents, files = folder.look().contents, self.doomed(files)
            if not (files or quotes):
                return 0
            folder.check_writable()
            new = Additions(contents, lambda _: None, milliseconds(self._project.now()), None)
            new.marker(files, quotes)
            paths = (folder.shown(file.name) for file in files)
            removals = (FileChange(path, self._project.disk.text(path), None) for path in paths)
            # The journal holds their text until `follow` erases it, which the next look does after a crash.
            self._writer.apply(Plan("purge shared files", (*folder.created(new.texts), *removals)))
            self._follow(folder.look().contents, new_markers=[Path(name).stem for name in new.texts])
        return len(files)

    def can_tell_of(self, paths: Iterable[str]) -> bool:
        """Whether a marker can be written, and git carries all these files."""
        folder, reals = self._shared_folder, set(map(self._project.disk.real, paths))
        return folder.standing() == Standing(True) and Team(folder).in_repository(reals).keys() == reals

    def follow(self) -> None:
        """Erases this store's copies of what was purged, once for each marker."""
        folder, present = self._shared_folder, set[str]()
        with suppress(OSError):
            present = {name.removesuffix(".json") for name in os.listdir(folder.path / MARKERS)}
        if present and (unseen := present - self._marks.of(str(folder.path), FOLLOWED).keys()):
            with self._lock.if_free() as free:  # a scan must not wait for a writer that waits for a scan
                contents = folder.look().contents
                if free and (valid := [marker.id for marker in contents.markers if marker.id in unseen]):
                    self._follow(contents, valid)

    def _follow(self, contents: Contents, new_markers: list[str]) -> None:
        self._displaced.check(release=True)
        copies = {copy for copy, by in contents.purged_copies.items() if not by.isdisjoint(new_markers)}
        with self._durable.transaction():
            erased = self._erase_operations(contents.erased) + self._erase_copies(copies)
        self._shared_cache.wipe()
        try:
            if erased:
                scrub(self._durable)
        except StoreError as error:  # any command may get here, and must still run
            self._project.warnings.append(str(error))
        with self._durable.transaction():
            for marker in new_markers:
                self._marks.put(self._project.disk.real(str(self._shared_folder.path)), FOLLOWED, marker, "")

    def _erase_operations(self, ids: set[str]) -> int:
        """In any work tree, since a file's name is the same in all."""
        rows = self._durable.table("operation_files").rows_where("instr(path, ?)", [FOLDER])
        numbers = {row["operation"] for row in rows if Path(row["path"]).stem in ids}
        for number in numbers:
            self._operations.erase(number)
        drop_unused_texts(self._durable)
        return len(numbers)

    def _erase_copies(self, copies: set[str]) -> int:
        """A source stays while an entry that was never shared cites it."""
        own = self._own_ledger
        purged = {source.id for source in own.sources() if fingerprint(source) in copies}
        entries = {
            version.entry.id
            for version in own.all_versions()
            # Blanking a link to a forgotten memory has changed that copy's fingerprint.
            if fingerprint(version) in copies
            or (is_blanked(version.entry) and purged >= {*version.entry.sources})
        }
        sources = [source for source in purged if entries.issuperset(own.citing(source))]
        own.delete(sources, entries)
        self._journal.erase_entries(own.project, [*entries, *sources])
        return len(entries) + len(sources)
