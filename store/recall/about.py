"""What is known about some source files, and keeping that ready for the hook."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from memdesk.core.errors import Refused
from memdesk.core.text import digest
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index
from memdesk.store.recall.lookup import ENTRY, Known, Lookup, file_stat
from memdesk.store.record.durable import Durable

if TYPE_CHECKING:
    from memdesk.store.recall.tables import RecallTables

_INPUTS = "recall inputs"


@dataclass
class Recall:
    _project: Project
    _index: Index
    _durable: Durable
    _get_tables: Callable[[], "RecallTables"]

    def about(self, files: Sequence[Path]) -> list[tuple[Known, list[str]]]:
        """Each with the codes of its doubts. Entries come first, then what is nearest to the file."""
        self._get_tables().update()
        root = self._project.root
        lookup = Lookup(self._index.connection, root.folder, root.top or root.folder)
        found: dict[tuple[str, str], Known] = {}
        for known in (known for file in files for known in self._known(lookup, file)):
            found.setdefault((known.kind, known.id), known)
        in_order = sorted(found.values(), key=lambda known: known.kind != ENTRY)
        return [(known, lookup.codes(known)) for known in in_order]

    def _known(self, lookup: Lookup, named: Path) -> Iterator[Known]:
        file = Path(os.path.realpath(named))
        if not (targets := lookup.targets(file)):
            raise Refused(f"{named} is no file or folder in this project")
        targets[1:1] = lookup.targets_below(targets[0])
        yield from lookup.entries(targets)
        yield from lookup.remarks(targets[0])
        yield from (rule for rule, globs in lookup.rules() if globs.matches(lookup.shown(file)))
        for target in targets[1:]:
            yield from lookup.remarks(target)

    def prepare(self) -> None:
        """For the hook. From now on `keep_up` does so again whenever something has changed."""
        inputs = self._inputs()
        self._get_tables().update()
        self._index.set_state(_INPUTS, inputs)

    def keep_up(self) -> None:
        if (before := self._index.state(_INPUTS)) and before != self._inputs():
            self.prepare()

    def _inputs(self) -> str:
        """It differs after a change to memory, a write by memdesk, a commit, a checkout or a pull."""
        top = self._project.root.top
        git = [file_stat(top / ".git" / name) for name in ("HEAD", "logs/HEAD")] if top else []
        written = self._durable.connection.execute("SELECT max(number), count(*) FROM operations").fetchone()
        return digest(f"{self._index.generation} {written} {git}", 16)
