"""Known times: kept for each memory in the index, and worked out for a passage when asked."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from memdesk.core.evidence.file_times import FileOrigins, FileTimes
from memdesk.core.known import TimeBounds
from memdesk.core.markdown.passages import Passage
from memdesk.core.memory import Memory, MemoryFile
from memdesk.core.progress import Progress
from memdesk.core.text import digest
from memdesk.store.files.git import GitError
from memdesk.store.files.project import Project
from memdesk.store.git.repository import Repositories
from memdesk.store.git.tracked import is_dated
from memdesk.store.index.jobs import Input, Job, JobRunner
from memdesk.store.index.tables import Index

if TYPE_CHECKING:
    from memdesk.store.git.origins import OriginFinder

REPOSITORIES = "repositories"
"""In the index's state. It differs when known times may have changed although no file did."""
_FOUND, _SIGNATURE = "origins", "evidence"
_OF_ROLES = "role IN (SELECT value FROM json_each(?))"
_CHANGED = f"SELECT path FROM files LEFT JOIN origins USING (path, digest) WHERE {_OF_ROLES} AND data IS NULL"
_UNDECIDED = "SELECT DISTINCT path FROM memories WHERE known IS NULL"
_CURRENT = "SELECT digest, data FROM origins JOIN files USING (path, digest) WHERE path = ?"
_STORED = "SELECT data FROM origins WHERE path = ?"
_FILES_AT_ONCE = 500


@dataclass
class Evidence:
    _project: Project
    _index: Index
    _jobs: JobRunner
    _git: Repositories
    _get_origin_finder: Callable[[], "OriginFinder"]

    def __post_init__(self) -> None:
        inputs = Input.MEMORY, Input.SURROUNDINGS
        self._finding = Job("Reading history", self._find_origins, inputs)
        self.job = self._jobs.add(Job("Reading history", self._date_memories, inputs, [self._finding]))
        self._parsed = lru_cache(64)(self._parse)
        self._said: set[str] = set()

    @property
    def signature(self) -> object:
        """It differs whenever known times may."""
        return self._index.state(_SIGNATURE)

    def need(self) -> None:
        """Before reading `known` from the index's memories."""
        self._jobs.need(self.job)

    def of_file(self, path: str) -> FileTimes:
        self._jobs.need(self._finding)
        stored = self._index.rows(_CURRENT, path)
        return self._parsed(path, *stored[0]) if stored else self._parse(path, "", FileOrigins().encode())

    def of(self, memory: Memory, passage: Passage | None = None, quote: str = "") -> TimeBounds:
        """A passage may be several that a quote joins, or a list item of which it is one sentence."""
        times = self.of_file(memory.path)
        if passage is None:
            return times.of_memory(memory)
        if quote and times.has(sentence := passage._replace(text=quote)):
            return times.of([sentence])
        span = passage.span
        first, last = (span.start, span.column), (span.end, span.end_column)
        return times.of(
            [
                each
                for each in times.within(span.start, span.end)
                if (each.span.start, each.span.column) >= first
                and (each.span.end, each.span.end_column) <= last
                if each.text in passage.text  # or the file has moved on
            ]
        )

    def dated(self, memory: Memory) -> Memory:
        """For one that may not come from the index, such as a section."""
        return replace(memory, known=self.of(memory))

    def at(self, path: str, line: int) -> TimeBounds:
        times = self.of_file(path)
        return times.of(times.on_line(line))

    def _parse(self, path: str, _digest: str, data: str) -> FileTimes:
        return FileTimes(path, lambda: self._project.disk.readable_text(path) or "", FileOrigins.decode(data))

    def _find_origins(self, progress: Progress | None) -> None:
        index = self._index
        repositories = digest(str(sorted(self._repository_states())))
        signature = f"{index.generation} {repositories}"
        if index.state(_FOUND) == signature:
            return
        roles = index.column("SELECT DISTINCT role FROM files")
        dated = json.dumps([role for role in roles if is_dated(MemoryFile("", role, ""))])
        contents = dict(index.rows(f"SELECT path, digest FROM files WHERE {_OF_ROLES}", dated))
        changed = set(index.column(_CHANGED, dated))
        only = changed if index.state(REPOSITORIES) == repositories else None
        due = [
            (path, contents[path], origins.encode())
            for path, origins in self._get_origin_finder().find(only, progress)
            if path in contents and (path in changed or index.value(_STORED, path) != origins.encode())
        ]
        with index.transaction():
            index.many("REPLACE INTO origins VALUES (?, ?, ?)", due)
            index.many(
                "UPDATE memories SET known = NULL WHERE path = ? AND known NOT NULL", [row[:1] for row in due]
            )
        index.execute("DELETE FROM origins WHERE path NOT IN (SELECT path FROM files)")
        index.set_state(REPOSITORIES, repositories)
        index.set_state(_FOUND, signature)

    def _date_memories(self, progress: Progress | None) -> None:
        paths, sql = (
            self._index.column(_UNDECIDED),
            "UPDATE memories SET known = ?, position = ? WHERE number = ?",
        )
        for start in range(0, len(paths), _FILES_AT_ONCE):
            batch = paths[start : start + _FILES_AT_ONCE]
            with self._index.transaction():
                self._index.connection.executemany(sql, [row for path in batch for row in self._dates(path)])
            if progress:
                progress(start + len(batch), len(paths))
        if self.signature != (found := self._index.state(_FOUND)):
            self._index.set_state(_SIGNATURE, found)

    def _dates(self, path: str) -> Iterator[tuple[str, int, int]]:
        for content, data in self._index.rows(_CURRENT, path):  # none if it has changed again
            times = self._parse(path, content, data)
            for number, memory in self._index.numbered("path = ?", path):
                known = times.of_memory(memory)
                yield json.dumps(known), replace(memory, known=known).position, number

    def _repository_states(self) -> Iterator[str]:
        homes = self._index.column("SELECT DISTINCT home FROM files")
        for repository in {self._git.of(Path(self._project.disk.real(home))) for home in homes}:
            try:
                yield f"{repository.top} {repository.state()}" if repository else ""
            except GitError as error:
                if (note := f"times from git are unknown: {error}") not in self._said:
                    self._said.add(note)
                    self._project.warnings.append(note)
                yield note
