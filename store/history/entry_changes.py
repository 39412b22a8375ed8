"""Timeline entries as changes: what others wrote that is unseen, and what anyone wrote in a period."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from memdesk.core.history.snapshots import GIT, MEMDESK
from memdesk.core.sharing import FOLDER
from memdesk.core.timeline.model import Version
from memdesk.store.files.git import git_text
from memdesk.store.files.project import Project
from memdesk.store.history.changes import ADDED, EDITED, ENTRY, PAST, Change
from memdesk.store.history.periods import Since
from memdesk.store.record.durable import Durable
from memdesk.store.record.ledger import Ledger
from memdesk.store.record.seen_entries import ID_LENGTH, mark_seen, seen_versions
from memdesk.store.record.team import Team


class EntryChange(NamedTuple):
    """`texts` are the entry before and after."""

    change: Change
    texts: tuple[str, str]


@dataclass
class EntryChanges:
    _project: Project
    _durable: Durable
    _ledger: Ledger
    _team: Team

    def unseen(self) -> list[EntryChange]:
        """Newest first. Whoever has edited an entry has seen it."""
        if not (folder := self._project.shared_path).is_dir():
            return []
        seen, own = seen_versions(self._durable, folder), self._team.author()
        # A version with no author was copied by `share`, and is one's own if the store has it too.
        copied = {(entry, ms) for entry, _, ms, _ in Ledger(self._durable, self._project.root).version_ids()}
        rows = self._ledger.version_ids()
        mine = {id for entry, id, ms, author in rows if author == own or (entry, ms) in copied}
        found = self._changes(lambda id, _: bool(id) and id not in mine and id[:ID_LENGTH] not in seen)
        return [each for each in found if each.change.key.rpartition("\n")[2] not in mine]

    def since(self, since: Since) -> list[EntryChange]:
        if since.repository and self._project.shared_path.parent == since.repository.top:
            listed = git_text(
                since.repository.top, "ls-tree", "-r", "--name-only", since.commit, "--", FOLDER
            )
            old = {Path(name).stem for name in listed.split("\n")}
            return self._changes(lambda id, ms: id not in old if id else ms >= since.start * 1000, PAST)
        return self._changes(lambda _, ms: ms >= since.start * 1000, PAST)

    def mark_seen(self, keys: Iterable[str]) -> None:
        """Up to the version that each key names, so that a later one is still news."""
        ids = []
        for entry, _, newest in (
            key.removeprefix(ENTRY).rpartition("\n") for key in keys if key.startswith(ENTRY)
        ):
            history = [version.id for version in self._ledger.versions(entry)]
            ids += history[: history.index(newest) + 1] if newest in history else []
        if ids:
            mark_seen(self._durable, self._project.shared_path, ids)

    def _changes(self, is_new: Callable[[str, int], bool], prefix: str = "") -> list[EntryChange]:
        """`is_new` is given a version's id and time."""
        found = []
        for entry in dict.fromkeys(
            entry for entry, id, ms, _ in self._ledger.version_ids() if is_new(id, ms)
        ):
            history = self._ledger.versions(entry)
            old = [v for v in history if not is_new(v.id, v.recorded_at_ms)]
            change = self._change(history[-1], EDITED if old else ADDED, prefix)
            found.append(
                EntryChange(change, (old[-1].entry.describe() if old else "", history[-1].entry.describe()))
            )
        return sorted(found, key=lambda each: (-each.change.at_ms, each.change.id))

    def _change(self, head: Version, kind: str, prefix: str) -> Change:
        shared = head.id and not head.private and self._project.shared_path.is_dir()
        path = (
            self._project.disk.shown(self._project.shared_path / f"versions/{head.id}.json") if shared else ""
        )
        key, entry = f"{prefix}{ENTRY}{head.entry.id}\n{head.id}", head.entry
        origin = GIT if shared else MEMDESK
        return Change(key, entry.id, kind, path, entry.title, origin, head.recorded_at_ms, author=head.author)
