"""All that the findings depend on, so that a run that would find nothing new need not load a single rule."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from memdesk.core.moment import today
from memdesk.core.text import digest
from memdesk.store.chats.sessions import Chats
from memdesk.store.files import claude
from memdesk.store.files.git import GitError, git
from memdesk.store.files.project import Project
from memdesk.store.git.repository import Repositories
from memdesk.store.index.purging import PROJECT
from memdesk.store.index.tables import Index
from memdesk.store.record.durable import Durable
from memdesk.store.record.former_roots import FormerRoots
from memdesk.store.review.results import CHECKED_INPUTS

if TYPE_CHECKING:
    from memdesk.store.record.shared_folder import SharedFolder

# A table that is not named here counts with all its rows.
_FOLLOW_THE_FILES = {
    "contents",
    "file_versions",
    "root_files",
    "root_looks",
    "unseen_changes",
    "operation_files",
}
_FOLLOW_THE_CHATS = {"chat_files", "chat_messages", "chat_notes"}
_ROWS_ONLY_COME_AND_GO = ("timeline_", "operations")


@dataclass
class CheckInputs:
    _project: Project
    _index: Index
    _durable: Durable
    _git: Repositories
    _chats: Chats
    _former_roots: FormerRoots
    _get_shared_folder: Callable[[], "SharedFolder"]

    @property
    def last_run(self) -> str:
        """It differs whenever the findings may."""
        return digest(str(self._index.state(CHECKED_INPUTS)))

    def now(self) -> str:
        project, chats = self._project, self._chats.signature()
        shared = self._get_shared_folder().listing() if project.shared_path.is_dir() else {}
        elsewhere = claude.project_folders(), self._former_roots.gone()
        own = self._index.generation, today(project.now()), project.settings, project.root.everywhere
        return digest(repr((own, chats, shared, elsewhere, *self._repositories(), *self._tables())))

    def were_checked(self, inputs: str) -> bool:
        checked, files = json.loads(str(self._index.state(CHECKED_INPUTS) or '["", {}]'))
        return checked == inputs and all(_state(path) == state for path, state in files.items())

    @contextmanager
    def checking(self, inputs: str) -> Iterator[None]:
        """The other files that the checks look at are inputs too, such as an agent's settings."""
        disk = self._project.disk
        self._index.set_state(PROJECT, self._project.root.project)
        with disk.noting() as paths:
            yield
        others = paths.difference(map(disk.full, self._index.column("SELECT path FROM files")))
        states = {path: _state(path) for path in sorted(others)}
        self._index.set_state(CHECKED_INPUTS, json.dumps([inputs, states]))

    def _repositories(self) -> Iterator[object]:
        homes = ("", *self._index.column("SELECT DISTINCT home FROM files"))
        found = [self._git.of(Path(self._project.disk.real(home))) for home in homes]
        for repository in filter(None, dict.fromkeys(found)):
            try:
                yield repository.state()
                if repository is found[0]:
                    status = git(repository.top, "status", "--porcelain", "-z", "--no-renames", "-uall")
                    changed = os.fsdecode(status).split("\0")[:-1]
                    yield [(entry, _state(os.path.join(repository.top, entry[3:]))) for entry in changed]
            except GitError as error:
                yield str(error)

    def _tables(self) -> Iterator[object]:
        read = self._durable.connection.execute
        for (table,) in read("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            if table not in _FOLLOW_THE_FILES | _FOLLOW_THE_CHATS:
                columns = "count(*)" if table.startswith(_ROWS_ONLY_COME_AND_GO) else "*"
                yield read(f'SELECT {columns} FROM "{table}"').fetchall()


def _state(path: str) -> list[int]:
    with suppress(OSError, ValueError):
        found = os.stat(path)
        return [found.st_size, found.st_mtime_ns, found.st_ctime_ns]
    return []
