"""Memory that a renamed project left behind, and the plan that brings it along."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from shlex import quote

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.health.rule import Hit
from memdesk.core.plan import Plan
from memdesk.core.text import counted
from memdesk.store.files import claude
from memdesk.store.files.discovery import Discovery
from memdesk.store.files.project import Project
from memdesk.store.record.durable import Durable
from memdesk.store.record.former_roots import FormerRoots, at_or_below, span


@dataclass
class Moving:
    _project: Project
    _durable: Durable
    _discovery: Discovery
    _former_roots: FormerRoots

    def stranded(self) -> Iterator[Hit]:
        root, former, own = self._project.root, self._former_roots, self._discovery.claude_folder()
        known = {claude.slug_folder(old): old for old in former.gone()}
        ours = {f for f, old in known.items() if old.name == root.folder.name or former.was_this_project(old)}
        ending = claude.project_slug(Path("/", root.main_tree.name))
        folders = [folder for folder in claude.project_folders() if folder != own]
        for folder in folders:
            slug = folder.parent.name
            is_ours = not root.only and (folder in ours or slug.endswith(ending))
            if (is_ours or root.everywhere) and (old := claude.gone_project(slug, known.get(folder))):
                yield self._hit(folder, old, f"Claude Code's memory in {folder} is that of", is_ours)
        for old in (known[folder] for folder in sorted(ours.difference(folders)) if not root.only):
            if former.has_record(old):
                yield self._hit(old, old, "memdesk's history and journal are those of", is_ours=True)

    def plan(self, given: Path) -> Plan:
        draft = self._project.draft()
        return draft.plan(self.bring(draft, given))

    def bring(self, draft: Draft, given: Path) -> str:
        """Adds the move to a draft, and says what it does."""
        root = self._project.root.folder
        old = Path(os.path.abspath(given.expanduser()))
        old = old.parent.resolve() / old.name
        if root.is_relative_to(old):
            raise Refused(f"{old} holds the project now; name the path that it had before")
        if old.resolve() != root and old.exists() and not (old.is_dir() and not any(old.iterdir())):
            raise Refused(
                f"{old} still exists, and its memory may be in use; move or remove that folder first"
            )
        source, target = claude.slug_folder(old), self._discovery.claude_folder() or claude.slug_folder(root)
        apart = source.resolve() != target.resolve()
        moves = list(self._move_files(draft, source.resolve(), target)) if apart else []
        moves += self._move_files(draft, self._project.places.queue(old), self._project.private_queue)
        if self._known_below(old) or self._has_operations(old):
            moves.append((str(old), str(root)))
        if not moves:
            raise Refused(draft.notes[0] if draft.notes else f"nothing was left under {old}, nor in {source}")
        count = sum(change.after is None for change in draft.plan("").changes)
        guard = draft.guard
        draft.guard = lambda plan: guard(replace(plan, moves=(*plan.moves, *moves)))
        files = f"{counted(count, 'file')} of Claude Code's and " if count else ""
        return f"moved {files}memdesk's record from {old}"

    def _move_files(self, draft: Draft, source: Path, target: Path) -> Iterator[tuple[str, str]]:
        """Also the history of those that were removed. Yields real paths."""
        disk = self._project.disk
        for old in sorted({*filter(Path.is_file, source.rglob("*")), *self._known_below(source)}):
            new = target / old.relative_to(source)
            try:
                text, there = draft.text(disk.shown(old)), draft.text(disk.shown(new))
            except Refused as reason:
                draft.notes.append(f"{reason}; it stays where it is")
                continue
            if text is not None and (old.is_symlink() or there not in (None, text)):
                cause = "it is a symlink" if old.is_symlink() else f"{new} exists; merge the two by hand"
                draft.notes.append(f"{old} stays, since {cause}")
                continue
            if text is None and there is not None:
                continue
            if text is not None:
                draft.put_back(disk.shown(new), text)
                draft.put_back(disk.shown(old), None)
            yield str(old), disk.real(str(new))

    def _known_below(self, folder: Path) -> set[Path]:
        sql = f"SELECT DISTINCT path FROM file_versions WHERE {at_or_below('path')}"
        return {Path(row["path"]) for row in self._durable.db.query(sql, span(str(folder)))}

    def _has_operations(self, old: Path) -> bool:
        return bool(self._durable.table("operations").count_where(at_or_below("root"), span(str(old))))

    def _hit(self, place: Path, old: Path, what: str, is_ours: bool) -> Hit:
        where = "if this project was there" if is_ours else "in the project's new folder"
        message = f"{what} {old}, which is gone; {where}, run `memdesk move {quote(str(old))}`"
        return Hit(
            self._project.disk.shown(place), 1, message, target=str(old), suggestion=str(old) * is_ours
        )
