"""Turns the part of a plan that the team shares into new files of `.memdesk/`, and answers it on undo."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.moment import milliseconds
from memdesk.core.plan import FileChange, Mark, Plan
from memdesk.core.sharing.additions import Additions
from memdesk.core.sharing.contents import Contents
from memdesk.core.sharing.files import FIXED_FILES, FORMAT_FILE, MARKS, SOURCES, VERSIONS, decode, subject
from memdesk.core.sharing.marks import SHARED_KINDS, is_shareable
from memdesk.core.sharing.undoing import answers, check_unneeded
from memdesk.core.text import counted
from memdesk.core.timeline.model import Source, TimelineChange, Write
from memdesk.store.files.project import Project
from memdesk.store.record.ledger import Ledger
from memdesk.store.record.marks import Marks
from memdesk.store.record.privacy import Privacy, stays_private
from memdesk.store.record.shared_folder import SharedFolder
from memdesk.store.record.team import Team


@dataclass
class Routing:
    _project: Project
    _marks: Marks
    _own_ledger: Ledger
    _shared_folder: SharedFolder
    _team: Team

    def __post_init__(self) -> None:
        self._privacy = Privacy(self._project, self._team)

    def routed(self, plan: Plan, actor: str = "person") -> Plan:
        """What stays in its `timeline` and `marks` is private. Raises Conflict."""
        folder, change = self._shared_folder, plan.timeline or TimelineChange()
        if not (change.writes or any(mark.kind in SHARED_KINDS for mark in plan.marks)):
            return plan
        readable, obstacle = folder.standing()
        if change.writes:
            folder.check_writable()
        if obstacle or not readable:
            return plan
        contents = self._concerned(change, marks=bool(plan.marks))
        captures = {source.id: source for source in change.captures}

        def unshared(id: str) -> Source | None:
            return captures.get(id) or (None if id in contents.sources else self._own_ledger.source(id))

        new = Additions(contents, unshared, milliseconds(self._project.now()), self._team.author(actor))
        private, withheld = [], self._withheld(change, contents)
        for write in change.writes:
            id = write.entry.id
            if id in contents.histories or not (id in withheld or self._own_ledger.head(id)):
                new.write(write)
            else:
                private.append(write)
        if change.writes:
            change = TimelineChange(tuple(private), self._missing(private, contents.sources | captures))
        marks, changes = self._private_marks(plan, new), (*plan.changes, *folder.created(new.texts))
        return replace(plan, changes=changes, marks=marks, timeline=change or None)

    def previewed(self, plan: Plan) -> Plan:
        """With the files that applying it would add."""
        return replace(plan, changes=self.routed(plan).changes)

    def notices(self, plan: Plan) -> list[str]:
        """For a preview that shows the change itself, and not those files."""
        added = len(self.routed(plan).changes) - len(plan.changes)
        shared = [f"The team gets this too, as {counted(added, 'new file')} in .memdesk/"] if added else []
        return shared + [note for note in self.private_notes(plan.timeline) if note not in plan.notes]

    def private_notes(self, change: TimelineChange | None) -> list[str]:
        """For each new entry that will not go to the team, why."""
        if not (change and change.writes and self._shared_folder.standing().readable):
            return []
        return [stays_private(*each) for each in self._withheld(change, self._concerned(change)).items()]

    def take_back(self, draft: Draft, changes: Sequence[FileChange]) -> tuple[list[FileChange], list[Write]]:
        """The changes, by real path, that undo should revert, and the writes that answer the others.

        Teammates may have built on what a person wrote here, so it is answered by a new version. What
        `share` or an import copied here is taken out again, since the store or the export still has it.
        """
        folder = self._shared_folder
        inside = {name: change for change in changes if (name := folder.name_of(change.path))}
        if not inside:
            return list(changes), []
        folder.check_writable()
        contents = folder.look().contents
        made = [decode(name, c.after) for name, c in inside.items() if c.after and name not in FIXED_FILES]
        if all(file.data.get("author") is None for file in made):
            check_unneeded(contents, made, FORMAT_FILE in inside and inside[FORMAT_FILE].before is None)
            return list(changes), []
        new = Additions(contents, lambda _: None, milliseconds(draft.now), self._team.author())
        writes = answers(contents, made, new)
        for path, _, text in folder.created(new.texts):
            draft.replace(path, text)
        return [change for change in changes if not folder.name_of(change.path)], writes

    def _concerned(self, change: TimelineChange, marks: bool = False) -> Contents:
        """The part of the folder that a change builds on."""
        entries = [write.entry for write in change.writes]
        subjects = {subject(VERSIONS, entry.id) for entry in entries}
        subjects |= {subject(SOURCES, id) for entry in entries for id in entry.sources}
        return self._shared_folder.look_at([*subjects, *[MARKS] * marks]).contents

    def _withheld(self, change: TimelineChange, contents: Contents) -> dict[str, str]:
        """The new entries that stay private, with why. An edit of a shared entry cannot, and is refused."""
        own, captures = self._own_ledger, {source.id: source for source in change.captures}
        entries = [
            w.entry for w in change.writes if w.entry.id in contents.histories or not own.head(w.entry.id)
        ]
        if change.disclose or not entries:
            return {}
        found = self._privacy.reasons(entries, lambda id: captures.get(id) or own.source(id), contents)
        for id in found.keys() & contents.histories.keys():
            raise Refused(
                f"the team shares entry {id}, and this version is not for them: {found[id]}",
                remedy="`memdesk timeline edit --share-anyway` writes it",
            )
        return found

    def _missing(self, writes: Sequence[Write], sources: dict[str, Source]) -> tuple[Source, ...]:
        """A private entry needs its sources in the store, whatever branch is checked out."""
        cited = dict.fromkeys(id for write in writes for id in write.entry.sources)
        return tuple(sources[id] for id in cited if id in sources and not self._own_ledger.source(id))

    def _private_marks(self, plan: Plan, new: Additions) -> tuple[Mark, ...]:
        """An undo puts private marks back as they were. A removal takes one's own mark before the team's."""
        real, private = self._project.disk.real, []
        places = self._team.shared_marks(mark._replace(path=real(mark.path)) for mark in plan.marks)
        for mark in plan.marks:
            path, kind, key, value = mark
            own = self._marks.value(real(path), kind, key)
            shared = own is None if value is None else not plan.undoes and is_shareable(kind, value)
            if shared and (kind, key) in places:
                new.mark(kind, places[kind, key], key, value)
                private += [mark._replace(value=None)] if own is not None else []
            else:
                private.append(mark)
        return tuple(private)
