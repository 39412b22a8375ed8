"""The memory that an audit reads, and how much of it each kind has read."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

from memdesk.core.audit.coverage import Coverage, coverage
from memdesk.core.audit.pieces import Genre, Read, Source, paragraphs, with_wholes
from memdesk.core.formats import roles
from memdesk.core.formats.registry import traits
from memdesk.core.markdown.document import Document
from memdesk.core.memory import MemoryFile
from memdesk.core.packets import Scope
from memdesk.core.past import is_log_file, kept_as_history
from memdesk.store.agents.contexts import Contexts
from memdesk.store.audit.privacy import Privacy
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index
from memdesk.store.record.durable import Durable

_TABLE, _DOUBTS = "audit_coverage", "doubts"
_SHOWN = f"SELECT shown, paragraphs FROM {_TABLE} JOIN root_files USING (path) WHERE kind = ? AND root = ?"
# The queues that hold lessons from chats, whose text goes nowhere without a consent of its own.
_LESSONS = "SELECT DISTINCT path FROM sightings WHERE quote = ''"


@dataclass
class AuditSources:
    _project: Project
    _durable: Durable
    _index: Index
    _contexts: Contexts
    _privacy: Privacy

    def __post_init__(self) -> None:
        self._covered = lru_cache(maxsize=20_000)(self._cover)

    def within(self, scope: Scope) -> Iterator[Source]:
        loaded = {part.path for context in self._contexts.summary() for part in context.at_start}
        wanted = [file for file, _, _ in self._files(bool(scope.paths)) if scope.covers(file.path)]
        for file in self._privacy.sendable(wanted):
            kind, load = traits(file), self._index.outline(file.path).load
            genre = Genre.INSTRUCTIONS if kind.instructions else Genre.INDEX if load else Genre.MEMORY
            at_start = file.path in loaded if kind.instructions else kind.at_start
            text = self._text(file.path)
            past = genre is Genre.MEMORY and is_log_file(file.path)
            yield Source(file.path, text, genre, at_start, load.cut if load else None, past)

    def sendable(self, paths: Collection[str]) -> set[str]:
        files = [file for file, _, _ in self._files(True) if file.path in paths] if paths else []
        return {file.path for file in self._privacy.sendable(files)}

    def read(self, kind: str) -> dict[str, set[str]]:
        rows = self._durable.connection.execute(_SHOWN, [kind, self._project.root.key])
        return {path: set(keys.split()) for path, keys in rows}

    def mark_read(self, kind: str, read: Read) -> None:
        """Paragraphs that a file no longer has are let go."""
        earlier = self.read(kind)
        with self._durable.transaction():
            for path, keys in read.items():
                present = {paragraph.key for paragraph in paragraphs(self._text(path))}
                known = with_wholes({*keys, *earlier.get(path, ())})
                self._store(kind, path, {key for key in known if key.partition("/")[0] in present})

    def mark_unread(self, kind: str, scope: Scope) -> None:
        with self._durable.transaction():
            for path in filter(scope.covers, self.read(kind)):
                where = [kind, self._project.disk.real(path)]
                self._durable.table(_TABLE).delete_where("kind = ? AND path = ?", where)

    def asked(self) -> set[str]:
        """The keys of the doubts that were read against the code."""
        return {key for keys in self.read(_DOUBTS).values() for key in keys}

    def mark_asked(self, asked: Read) -> None:
        earlier = self.read(_DOUBTS)
        with self._durable.transaction():
            for path, keys in asked.items():
                self._store(_DOUBTS, path, {*keys, *earlier.get(path, ())})

    def coverage(self, kind: str) -> Coverage:
        read = self.read(kind)
        counts = [
            self._covered(file.path, digest, frozenset(read[file.path]))
            if file.path in read
            else Coverage(never=live)
            for file, digest, live in self._files()
        ]
        return Coverage(*map(sum, zip(*counts, strict=True)))

    def _text(self, path: str) -> str:
        """What the person has kept as history is blanked, so that the other lines keep their numbers."""
        text = self._project.disk.readable_text(path) or ""
        past = kept_as_history(lines := Document(text).lines)
        return "\n".join("" if row in past else line for row, line in enumerate(lines)) if past else text

    def _store(self, kind: str, path: str, keys: set[str]) -> None:
        row = {"kind": kind, "path": self._project.disk.real(path), "paragraphs": " ".join(sorted(keys))}
        self._durable.table(_TABLE).insert(row, replace=True)

    def _cover(self, path: str, _digest: str, read: frozenset[str]) -> Coverage:
        memories = self._index.memories("path = ? AND status = 'live'", path)
        return coverage(self._text(path), memories, read)

    def _files(self, installed_too: bool = False) -> Iterator[tuple[MemoryFile, str, int]]:
        """Those that speak of the present, each with its digest and the number of its live memories.

        A skill that was installed from elsewhere is no one's here to correct, and there can be hundreds.
        """
        live = "SELECT count(*) FROM memories WHERE memories.path = files.path AND status = 'live'"
        real, lessons = (
            self._project.disk.real,
            {path for (path,) in self._durable.connection.execute(_LESSONS)},
        )
        for *place, digest, count in self._index.rows(
            f"SELECT path, role, home, digest, ({live}) FROM files"
        ):
            kind = traits(file := MemoryFile(*place))
            left_out = kind.past or (kind.installed and not installed_too)
            left_out |= file.role == roles.STAGING and real(file.path) in lessons
            if (count or kind.at_start) and not (left_out or self._project.settings.excludes(file.path)):
                yield file, digest, count
