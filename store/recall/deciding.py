"""Recording a decision in one call."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from memdesk.core.errors import Refused
from memdesk.core.plan import Plan
from memdesk.core.recall.deciding import proposed
from memdesk.core.timeline.form import named
from memdesk.core.timeline.model import Write
from memdesk.store.files.project import Project
from memdesk.store.record.ledger import Ledger
from memdesk.store.timeline.planner import Planner


@dataclass
class Deciding:
    _project: Project
    _ledger: Ledger
    _planner: Planner

    def plan(self, title: str, summary: str, files: Sequence[str]) -> tuple[str, Plan]:
        """With the entry's id. The plan is empty if the same words were recorded before."""
        entry, source = proposed(title, summary, list(map(self._from_top, files)), self._project.now())
        for head in filter(None, map(self._ledger.head, self._ledger.citing(source.id))):
            if head.entry.title == entry.title:
                return head.entry.id, Plan(f"Already recorded {head.entry.id}")
        entry = named(entry, self._ledger.head)
        return entry.id, self._planner.plan(
            f"Propose timeline entry {entry.id}", [Write(entry, None)], [source]
        )

    def _from_top(self, name: str) -> str:
        """Teammates have the repository in another place."""
        root = self._project.root
        top, path = root.top or root.folder, Path(os.path.realpath(root.folder / name.replace("\0", "")))
        if path == top or not path.is_relative_to(top):
            raise Refused(f"files: {name!r} is no file or folder in this project")
        return path.relative_to(top).as_posix() + "/" * path.is_dir()
