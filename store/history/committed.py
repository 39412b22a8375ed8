"""What git has of memory files: each one's versions, and the memories that it alone still holds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from memdesk.core.formats import roles
from memdesk.core.history.period import Held
from memdesk.core.history.snapshots import GIT, Snapshot, read_memories, try_reading, whole_file, wording_hash
from memdesk.core.markdown.document import Document
from memdesk.core.memory import MemoryFile
from memdesk.store.files.git import GitError
from memdesk.store.files.project import Project
from memdesk.store.git.repository import Description, Repositories, Repository
from memdesk.store.git.stream import commit_stream
from memdesk.store.git.tracked import Tracked
from memdesk.store.history.forgotten import Forgotten, forgotten_key


@dataclass
class Committed:
    _project: Project
    _git: Repositories
    _tracked: Tracked
    _forgotten: Forgotten

    def snapshots(self, file: MemoryFile, real: str) -> Iterator[Snapshot]:
        """Newest first, without what was forgotten."""
        try:
            if repository := self._git.of(Path(real).parent):
                yield from map(self.scrubber(), _versions(repository, file, real))
        except GitError as error:
            self.warn(error)

    def forgotten(self) -> frozenset[str]:
        """It differs when `scrubber` would take out more."""
        return self._forgotten.keys()

    def scrubber(self) -> Callable[[Snapshot], Snapshot]:
        """Takes forgotten memories and their index lines out of a committed text, unless they stand again."""
        forgotten, zone = self._forgotten.keys(), self._project.zone

        def scrub(copy: Snapshot) -> Snapshot:
            doomed = [m for m in read_memories(copy.file, copy.text, zone) if forgotten_key(m) in forgotten]
            live = self._project.disk.readable_text(copy.file.path) if doomed else None
            standing = set(map(wording_hash, read_memories(copy.file, live, zone)))
            if not (doomed := [memory for memory in doomed if wording_hash(memory) not in standing]):
                return copy
            document = Document(copy.text or "")
            rest = document.edited(document.removals({(memory.start, memory.end) for memory in doomed}))
            return replace(copy, text=rest if doomed[0].key else None)

        def unlist(copy: Snapshot) -> Snapshot:
            reading = try_reading(copy.file, copy.text, zone) if copy.file.role == roles.INDEX else None
            links = reading.outline.links if reading else ()
            if not (
                spans := {(link.start, link.end) for link in links if link.leads and erased(link.target)}
            ):
                return copy
            document = Document(copy.text or "")
            return replace(copy, text=document.edited(document.removals(spans)))

        @cache
        def erased(path: str) -> bool:
            return self._forgotten.file_key(path) in forgotten and not self._project.disk.path(path).exists()

        return (lambda copy: unlist(scrub(copy))) if forgotten else lambda copy: copy

    def deleted(self, id: str) -> Held | None:
        """A memory or a whole file as it was last committed."""
        path, _, key = id.rpartition("#") if "#" in id else (id, "", "")
        try:
            for repository, present in self._tracked.present()[0].items():
                files = self._tracked.ever(repository, present)
                named = {
                    name: file for name, file in files.items() if file.path == self._project.disk.shown(path)
                }
                # Only a fact's id does not name its file.
                if found := self._last(repository, named or files, key if named else id, bool(named)):
                    return found
        except GitError as error:
            self.warn(error)
        return None

    def describe(self, path: str, commit: str) -> Description:
        repository = self._git.of(Path(self._project.disk.real(path)).parent)
        return repository.describe(commit) if repository else Description("", "")

    def warn(self, error: GitError) -> None:
        self._project.warnings.append(f"commits are left out: {error}")

    def _last(
        self, repository: Repository, files: dict[str, MemoryFile], key: str, named: bool
    ) -> Held | None:
        stream, scrub, zone = commit_stream(repository, files), self.scrubber(), self._project.zone
        versions = [
            (step, files[change.path], change.blob)
            for step in reversed(stream.steps)
            for change in step.changes
            if change.blob and change.path in files
        ]
        texts = repository.texts([blob for _, _, blob in versions])
        for (step, file, _), text in zip(versions, texts, strict=True):
            if text is not None and (named or key in text):
                copy = scrub(Snapshot(file, text, GIT, step.authored_ms, note=f"git:{step.id[:7]}"))
                memories = read_memories(file, copy.text, zone)
                if found := next((memory for memory in memories if memory.key == key), None):
                    return Held(copy, found)
                if not key:
                    return None if copy.text is None else Held(copy, whole_file(file, copy.text))
        return None


def _versions(repository: Repository, file: MemoryFile, real: str) -> Iterator[Snapshot]:
    path = repository.path_of(real)
    versions = list(commit_stream(repository, {path: file}).versions(path))
    described = repository.describe_all([step.id for step, _ in versions])
    for (step, _), text in zip(versions, repository.texts([c.blob or "" for _, c in versions]), strict=True):
        yield Snapshot(
            file, text, GIT, step.authored_ms, note=f"git:{step.id[:7]} {described[step.id].subject}"
        )
