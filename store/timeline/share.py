"""`memdesk share`: puts the private timeline and dismissals into `.memdesk/`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from memdesk.core.errors import Refused
from memdesk.core.moment import milliseconds
from memdesk.core.plan import Mark, Plan
from memdesk.core.sharing.additions import Additions
from memdesk.core.sharing.contents import Contents
from memdesk.core.sharing.files import FIXED_FILES, SharedFile, fingerprint
from memdesk.core.sharing.marks import SHARED_KINDS, is_shareable
from memdesk.core.text import counted
from memdesk.core.timeline import lineage
from memdesk.core.timeline.model import SHORT_ID, Source, Write
from memdesk.core.timeline.wire import dumps
from memdesk.store.files.project import Project
from memdesk.store.record.durable import Durable
from memdesk.store.record.ledger import Ledger
from memdesk.store.record.privacy import Privacy, stays_private
from memdesk.store.record.shared_folder import SharedFolder
from memdesk.store.record.team import Team


@dataclass
class Sharing:
    _project: Project
    _durable: Durable
    _own_ledger: Ledger
    _shared_folder: SharedFolder
    _team: Team

    def withheld(self) -> dict[str, str]:
        """The entries that `plan` leaves private unless it is given their ids, each with why."""
        sources = {source.id: source for source in self._own_ledger.sources()}
        return self._withheld(self._shared_folder.look().contents, sources)[1]

    def quoting(self, name: str) -> list[SharedFile]:
        """The hidden files that go with the one whose id starts so. Empty if there is none."""
        contents, start = self._shared_folder.look().contents, Path(name).stem
        ids = [id for id in contents.quoting if len(start) >= SHORT_ID and id.startswith(start)]
        return contents.quoting_with(ids[0]) if ids else []

    def plan(self, include: Collection[str] = ()) -> Plan:
        """The store keeps its copy, for branches that lack the folder.

        `include` names withheld entries to share, and hidden files to show again.
        """
        folder, own = self._shared_folder, self._own_ledger
        folder.check_writable()
        contents, sources = folder.look().contents, {source.id: source for source in own.sources()}
        new = Additions(contents, sources.get, milliseconds(self._project.now()), None)
        unshared, withheld = self._withheld(contents, sources)
        shown = {name: self.quoting(name) for name in include}
        if unknown := [name for name in include if not (shown[name] or own.head(name))]:
            raise Refused(f"{unknown[0]} is neither an entry of your store nor a hidden file of .memdesk/")
        if items := [file.item for files in shown.values() for file in files if file.item]:
            new.marker((), contents.quotes.exemptions(items))
        writes, notes = list[Write](), []
        for entry, added in unshared.items():
            cited = {sources[id] for write in added for id in write.entry.sources if id in sources}
            if any(fingerprint(source) in contents.purged_copies for source in cited):
                notes.append(f"{entry} stays private, since it cites a source that the team has purged")
            elif entry in withheld and entry not in include:
                notes.append(stays_private(entry, withheld[entry]))
            else:
                for write in added:
                    new.write(write)
                writes += added
        notes += [f"{entry} differs from the shared entry of that id, so it forks" for entry in new.forked()]
        marks = self._moved_marks(new)
        fixed = {name: text for name, text in FIXED_FILES.items() if not (folder.path / name).exists()}
        if not (fixed or new.texts or marks):
            return Plan(
                f"Everything {'else ' * bool(notes)}is shared already; nothing to write", notes=tuple(notes)
            )
        if self._project.root.top:
            notes += [] if self._team.in_repository({f"{folder.path}/format.json"}) else [_IGNORED]
        else:
            notes.append(f"{folder.top} is in no git repository, so nothing carries the folder to a team yet")
        counts = (
            counted(len({write.entry.id for write in writes}), "entry", "entries"),
            counted(len(new.sources), "source"),
            counted(len({(mark.kind, mark.key) for mark in marks}), "mark"),
        )
        summary = "Share {}, {} and {} in ".format(*counts) + f"{folder.shown('')}/"
        return Plan(summary, folder.created(fixed | new.texts), marks=marks, notes=tuple(notes))

    def _withheld(
        self, contents: Contents, sources: Mapping[str, Source]
    ) -> tuple[dict[str, list[Write]], dict[str, str]]:
        """By entry, the versions that the folder lacks, and why some should stay out of it."""
        unshared = {
            entry: lineage.graft(contents.histories.get(entry, []), history)[0]
            for entry, history in self._own_ledger.histories().items()
        }
        entries = [write.entry for writes in unshared.values() for write in writes]
        return unshared, Privacy(self._project, self._team).reasons(entries, sources.get, contents)

    def _moved_marks(self, new: Additions) -> tuple[Mark, ...]:
        """Adds the shareable marks to `new`, and returns their removals from the store."""
        rows = self._durable.table("marks").rows_where(
            "kind IN (SELECT value FROM json_each(?))", [dumps(SHARED_KINDS)]
        )
        marks = [Mark(**row) for row in rows if is_shareable(row["kind"], row["value"])]
        places = self._team.shared_marks(marks)
        moved = [mark for mark in marks if (mark.kind, mark.key) in places]
        for _, kind, key, value in moved:
            new.mark(kind, places[kind, key], key, value)
        return tuple(mark._replace(path=self._project.disk.shown(mark.path), value=None) for mark in moved)


_IGNORED = "git ignores .memdesk/, so no commit will carry it; take it out of your ignore rules"
