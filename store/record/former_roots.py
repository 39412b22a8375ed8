"""The folders in which the store has known projects, to recognise one after it has moved."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memdesk.core.errors import Refused
from memdesk.core.text import digest
from memdesk.store.files.git import git_text
from memdesk.store.files.project import Project
from memdesk.store.files.root import Root
from memdesk.store.record.durable import Durable

_KIND, _LINKED = "repository", "linked"
_FILES_COMPARED = 20


def at_or_below(column: str) -> str:
    """As a range, which an index can serve. It takes the parameters of `span`."""
    return f"({column} = :old OR ({column} > :below AND {column} < :beyond))"


def span(old: str) -> dict[str, str]:
    return {"old": old, "below": old + os.sep, "beyond": old + chr(ord(os.sep) + 1)}


@dataclass
class FormerRoots:
    _project: Project
    _durable: Durable

    def remember(self) -> None:
        """A repository is known by its remote and its first commits, which a move leaves alone."""
        root = self._project.root
        if root.folder != root.top or root.only:
            return
        with suppress(Refused):  # git's refusal is reported where it matters
            commits = git_text(root.top, "rev-list", "--max-parents=0", "--ignore-missing", "HEAD").split()
            signs = [*commits, root.project] if root.top == root.main_tree else [_LINKED]
            self._note(root.folder, signs)

    def moved_from(self, old: Path) -> None:
        """So that what stays there, or goes back by an undo, is still known as this project's."""
        self._note(old, [self._project.root.project])

    def gone(self) -> list[Path]:
        """A linked work tree is made to be removed, so it is not among them."""
        signs = self._signs()
        looked = self._durable.connection.execute("SELECT root FROM root_looks").fetchall()
        known = {*signs, *filter(None, (self._folder(key) for (key,) in looked))}
        lasting = (path for path in known if signs.get(path) != {_LINKED})
        return sorted(Path(path) for path in lasting if not os.path.exists(path))

    def was_this_project(self, old: Path) -> bool:
        """By its repository, or failing that by half of its files being here as they were last seen."""
        signs = self._signs()
        own = signs.get(str(self._project.root.folder), set()) | {self._project.root.project}
        if own & signs.get(str(old), set()):
            return True
        sql = """SELECT shown, (SELECT digest FROM file_versions v WHERE v.path = f.path ORDER BY number DESC)
                 AS digest FROM root_files f WHERE root = ? AND present AND shown != path LIMIT ?"""
        rows = list(self._durable.db.query(sql, [Root(old, None).key, _FILES_COMPARED]))
        texts = ((self._project.disk.readable_text(row["shown"]), row["digest"]) for row in rows)
        same = sum(bool(text and digest(text) == known) for text, known in texts)
        return bool(same) and 2 * same >= len(rows)

    def has_record(self, old: Path) -> bool:
        """Whether the store holds more of it than a first look would give back."""
        sql = """SELECT 1 FROM operations WHERE root = ? UNION ALL SELECT 1 FROM root_files
                 JOIN file_versions USING (path) WHERE root = ? AND since_ms NOT NULL LIMIT 1"""
        return any(self._durable.db.query(sql, [str(old), Root(old, None).key]))

    def _note(self, folder: Path, signs: list[str]) -> None:
        row = {"kind": _KIND, "path": str(folder), "key": "", "value": "\n".join(signs)}
        with self._durable.transaction():
            self._durable.table("marks").insert(row, replace=True)

    def _signs(self) -> dict[str, set[str]]:
        rows = self._durable.connection.execute("SELECT path, value FROM marks WHERE kind = ?", [_KIND])
        return {path: set(value.split("\n")) for path, value in rows}

    def _folder(self, key: str) -> str | None:
        """A root's key is a hash, but any file below it gives its folder away."""
        sql = "SELECT path, shown FROM root_files WHERE root = ? AND shown != path LIMIT 1"
        files = self._durable.connection.execute(sql, [key]).fetchall()
        folders = (path[: -len(shown) - 1] for path, shown in files)
        return next((folder for folder in folders if Root(Path(folder), None).key == key), None)
