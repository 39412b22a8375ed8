"""Works out ahead what is known about each source file, so that the hook only has to look it up."""

import json
import os
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from memdesk.core.drift.paths import Paths
from memdesk.core.formats.loading import Loads
from memdesk.core.formats.registry import traits
from memdesk.core.markdown.document import Document
from memdesk.core.masking import masked
from memdesk.core.memory import CANDIDATE, MemoryFile, is_outside
from memdesk.core.recall.citing import remarks
from memdesk.core.recall.deciding import listed_files
from memdesk.core.search import SNIPPET_LENGTH
from memdesk.core.setup.agents import HOOKED
from memdesk.core.text import clip, digest, is_utf8, squeeze
from memdesk.store.agents.contexts import Contexts
from memdesk.store.files.checkout import Checkout
from memdesk.store.files.git import GitError
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index
from memdesk.store.recall.lookup import IN_FORCE, entry_key, file_stat
from memdesk.store.record.ledger import Ledger
from memdesk.store.review.doubts import Doubts

_MOST_UNTRACKED = 50_000
_UNCUT = 2**31
_Row = tuple[object, ...]


@dataclass
class RecallTables:
    _project: Project
    _index: Index
    _contexts: Contexts
    _ledger: Ledger
    _doubts: Doubts

    def __post_init__(self) -> None:
        self._top = self._project.root.top or self._project.root.folder

    def update(self) -> None:
        files = sorted(filter(is_utf8, self._source_files()))
        paths = Paths(self._top.as_posix(), set(files), [])
        doubts = [(d.memory.path, d.memory.id, d.line, d.code, d.fact, d.sure) for d in self._doubts.open()]
        for entry, codes in self._doubts.of_entries().items():
            doubts += (("", entry_key(entry), 0, code, "", True) for code in codes)
        self._update_remarks(paths, digest("\0".join(files)))
        self._replace("doubted_passages", doubts)
        self._replace("scoped_rules", self._scoped_rules())
        self._replace("loaded_files", self._loaded_files())
        self._replace("entry_targets", self._entry_targets(paths))
        timeline = json.dumps([str(self._ledger.db.path), self._ledger.project])
        if self._index.state("recall timeline") != timeline:
            self._index.set_state("recall timeline", timeline)

    def _source_files(self) -> Iterable[str]:
        try:
            return Checkout(self._top).files
        except GitError:
            return islice(_files_below(self._top), _MOST_UNTRACKED)

    def _update_remarks(self, paths: Paths, sources: str) -> None:
        index, full = self._index, self._project.disk.full
        before = {path: rest for path, *rest in index.rows("SELECT * FROM remarked_files")}
        listed = index.rows("SELECT path, role, home, digest FROM files")
        now = {
            path: [digest(f"{content} {sources}", 16), file_stat(full(path))]
            for path, _, _, content in listed
        }
        moved = {path for path in before.keys() | now.keys() if before.get(path) != now.get(path)}
        found = [
            row for *file, _ in listed if file[0] in moved for row in self._remarks(MemoryFile(*file), paths)
        ]
        if moved:
            with index.transaction():
                for table in ("remarks", "remarked_files"):
                    index.many(f"DELETE FROM {table} WHERE path = ?", [(path,) for path in moved])
                index.many("INSERT INTO remarks VALUES (?, ?, ?, ?, ?, ?)", found)
                kept = [(path, *now[path]) for path in moved if path in now]
                index.many("INSERT INTO remarked_files VALUES (?, ?, ?)", kept)

    def _remarks(self, file: MemoryFile, paths: Paths) -> Iterator[_Row]:
        if traits(file).instructions and is_outside(file.path):  # they are for every project
            return
        where = "path = ? AND status = 'live' AND format != ?"
        if not (memories := list(self._index.memories(where, file.path, CANDIDATE))):
            return
        lines, bases = Document(self._project.disk.readable_text(file.path) or "").lines, self._bases(file)
        for memory in memories:
            own = lines[memory.start : memory.end]
            if cited := list(paths.cited_in(own, bases)):
                for target, row, text, worth in remarks(own, cited):
                    yield target, file.path, memory.id, memory.line + row, text, worth

    def _bases(self, file: MemoryFile) -> list[str]:
        """The folders that a citation may be written from, the likeliest first."""
        root, folder = self._project.root.folder, self._project.disk.path(file.path).parent
        start = folder if folder.is_relative_to(self._top) else root
        parts = start.relative_to(self._top).parts
        return ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]

    def _entry_targets(self, paths: Paths) -> Iterator[_Row]:
        for entry in (head.entry for head in self._ledger.heads(IN_FORCE)):
            cited = (path for _, path in paths.cited_in([entry.title, *entry.summary.splitlines()], [""]))
            for target in dict.fromkeys([*listed_files(entry.summary), *cited]):
                yield target, entry.occurred_at_ms, entry_key(entry.id)

    def _scoped_rules(self) -> Iterator[_Row]:
        for path, globs in {rule.path: rule.globs for rule in self._contexts.loadings().scoped_rules}.items():
            if memories := list(
                self._index.memories("path = ? AND status = 'live' ORDER BY line LIMIT 8", path)
            ):
                text = squeeze(masked(" ".join(memory.text for memory in memories)))
                yield path, memories[0].id, memories[0].line, clip(text, SNIPPET_LENGTH), json.dumps(globs)

    def _loaded_files(self) -> Iterator[_Row]:
        disk = self._project.disk
        for agent in HOOKED:
            for part in (part for context in self._contexts.all(agent) for part in context.parts):
                file = self._index.file(part.path) or self._index.file(disk.unlinked(part.path))
                # Codex alone does not load a folder's instructions when it reads a file there.
                nested = (
                    part.loads is Loads.DEMAND and agent != "codex" and file and traits(file).instructions
                )
                if file and (part.loads is Loads.ALWAYS or part.globs or nested):
                    folder = posixpath.join(posixpath.dirname(part.path), "") if nested else ""
                    globs = json.dumps(part.globs) if part.globs else ""
                    cut = part.lost.start + 1 if part.cut else _UNCUT
                    yield agent, file.path, folder.removesuffix(f".{agent}/"), globs, cut

    def _replace(self, table: str, rows: Iterable[_Row]) -> None:
        new: Sequence[_Row] = list(rows)
        if new != self._index.rows(f"SELECT * FROM {table} ORDER BY rowid"):
            with self._index.transaction():
                self._index.execute(f"DELETE FROM {table}")
                marks = ", ".join("?" * len(new[0])) if new else ""
                self._index.many(f"INSERT INTO {table} VALUES ({marks})", new)


def _files_below(top: Path) -> Iterator[str]:
    """Outside git, nothing says which folders hold the project's own files."""
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = (name for name in subfolders if name[0] != "." and name != "node_modules")
        yield from (Path(folder, name).relative_to(top).as_posix() for name in names)
