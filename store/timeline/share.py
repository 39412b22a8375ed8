"""`memdesk share`: puts the private timeline and dismissals into `.memdesk/`."""

from dataclasses import dataclass

from memdesk.core.moment import milliseconds
from memdesk.core.plan import Mark, Plan
from memdesk.core.sharing.additions import Additions
from memdesk.core.sharing.files import FIXED_FILES, fingerprint
from memdesk.core.sharing.marks import SHARED_KINDS, is_shareable
from memdesk.core.sharing.warnings import disclosures
from memdesk.core.text import counted
from memdesk.core.timeline import lineage
from memdesk.core.timeline.model import TimelineChange, Write
from memdesk.store.files.project import Project
from memdesk.store.record.durable import Durable
from memdesk.store.record.ledger import Ledger
from memdesk.store.record.shared_folder import SharedFolder
from memdesk.store.record.team import Team


@dataclass
class Sharing:
    _project: Project
    _durable: Durable
    _own_ledger: Ledger
    _shared_folder: SharedFolder
    _team: Team

    def plan(self) -> Plan:
        """The store keeps its copy, for branches that lack the folder. Credentials lead the notes."""
        folder, own = self._shared_folder, self._own_ledger
        folder.check_writable()
        contents, sources = folder.look().contents, {source.id: source for source in own.sources()}
        new = Additions(contents, sources.get, milliseconds(self._project.now()), None)
        writes, notes = list[Write](), []
        for entry, history in own.histories().items():
            added, _ = lineage.graft(contents.histories.get(entry, []), history)
            cited = {sources[id] for write in added for id in write.entry.sources if id in sources}
            if any(fingerprint(source) in contents.purged_copies for source in cited):
                notes.append(f"{entry} stays private, since it cites a source that the team has purged")
                continue
            for write in added:
                new.write(write)
            writes += added
        notes += [f"{entry} differs from the shared entry of that id, so it forks" for entry in new.forked()]
        marks = self._moved_marks(new)
        fixed = {name: text for name, text in FIXED_FILES.items() if not (folder.path / name).exists()}
        if not (fixed or new.texts or marks):
            return Plan("Everything is shared already; nothing to write", notes=tuple(notes))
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
        warnings = disclosures(TimelineChange(tuple(writes), tuple(new.sources.values())))
        return Plan(summary, folder.created(fixed | new.texts), marks=marks, notes=(*warnings, *notes))

    def _moved_marks(self, new: Additions) -> tuple[Mark, ...]:
        """Adds the shareable marks to `new`, and returns their removals from the store."""
        rows = self._durable.table("marks").rows_where("kind IN (?, ?)", SHARED_KINDS)
        marks = [Mark(**row) for row in rows if is_shareable(row["kind"], row["value"])]
        places = self._team.shared_marks(marks)
        moved = [mark for mark in marks if (mark.kind, mark.key) in places]
        for _, kind, key, value in moved:
            new.mark(kind, places[kind, key], key, value)
        return tuple(mark._replace(path=self._project.disk.shown(mark.path), value=None) for mark in moved)


_IGNORED = "git ignores .memdesk/, so no commit will carry it; take it out of your ignore rules"
