"""Filing what the store knows of a moved file or project under its new path."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from memdesk.store.files.project import Project
from memdesk.store.files.root import Root
from memdesk.store.record.durable import Durable
from memdesk.store.record.former_roots import FormerRoots, at_or_below, span
from memdesk.store.record.ledger import Ledger
from memdesk.store.record.tables import columns_called, rekey
from memdesk.store.writing.transfer import Transfer

# A move's own record must go on naming both ends, so that it can be undone.
_MOVES = "SELECT number FROM operations WHERE phase = 'pending' OR json_extract(effects, '$.moves') NOT NULL"


@dataclass
class Relocation:
    _project: Project
    _durable: Durable
    _former_roots: FormerRoots
    _own_ledger: Ledger
    _transfer: Transfer

    def apply(self, moves: Sequence[tuple[str, str]]) -> None:
        """For the writer, inside its transaction. Where both paths have a row, the older one stays."""
        execute = self._durable.db.execute
        # The files keep their text, so their history gains no version.
        execute(f"UPDATE operation_files SET versioned = 1 WHERE operation IN ({_MOVES})")
        places = [*columns_called(self._durable, "path"), *columns_called(self._durable, "root")]
        for old, new in moves:
            values = span(old) | {"new": new}
            for table, column in places:
                others = f"operation NOT IN ({_MOVES})" if table == "operation_files" else "1"
                moved = f"{column} = :new || substr({column}, length(:old) + 1)"
                execute(
                    f"UPDATE OR REPLACE {table} SET {moved} WHERE {at_or_below(column)} AND {others}", values
                )
            self._move_effects(old, new)
            if new == str(self._project.root.folder):
                self._move_root(Path(old))
            else:
                self._rename(new)

    def _move_root(self, old: Path) -> None:
        for everywhere in (False, True):
            then = Root(old, None, everywhere=everywhere).key
            now = Root(self._project.root.folder, None, everywhere=everywhere).key
            rekey(self._durable, "root", then, now)
        self._former_roots.moved_from(old)
        former, own = f"path:{old}", self._own_ledger
        if former != own.project and former in own.projects():
            self._transfer.move(former)
        rekey(self._durable, "project", former, own.project)

    def _rename(self, path: str) -> None:
        """A file outside the root is shown by its whole path."""
        shown = self._project.disk.shown(path)
        sql = """UPDATE root_files SET shown = :shown,
                 home = substr(:shown, 1, length(:shown) - length(shown) + length(home)) WHERE path = :path"""
        self._durable.db.execute(sql, {"path": path, "shown": shown})

    def _move_effects(self, old: str, new: str) -> None:
        """Undo finds there the paths of the marks and aliases that it takes back."""
        sql = f"""UPDATE operations SET effects = replace(
                  replace(effects, json_quote(:old), json_quote(:new)),
                  rtrim(json_quote(:old || :sep), '"'), rtrim(json_quote(:new || :sep), '"'))
                  WHERE effects != '{{}}' AND number NOT IN ({_MOVES})"""
        self._durable.db.execute(sql, {"old": old, "new": new, "sep": os.sep})
