"""Takes a timeline out of the store, into it, or over to another project id."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from memdesk.core.errors import Refused
from memdesk.core.plan import Plan
from memdesk.core.text import counted
from memdesk.core.timeline.decision_log import decision_log
from memdesk.core.timeline.exchange import Record, export_lines, merge, read_export
from memdesk.core.timeline.model import TimelineChange
from memdesk.store.files.project import Project
from memdesk.store.record.ledger import Ledger
from memdesk.store.record.lock import Lock
from memdesk.store.record.tables import rekey
from memdesk.store.writing.journal import Journal
from memdesk.store.writing.recorder import Recorder


@dataclass
class Transfer:
    _project: Project
    _lock: Lock
    _journal: Journal
    _ledger: Ledger
    _own_ledger: Ledger
    _recorder: Recorder

    def json_lines(self) -> Iterator[str]:
        with self._ledger.db.transaction():  # or a rival's write could cite a source that is left out
            sources, versions = self._ledger.sources(), self._ledger.all_versions()
        cited = {id for version in versions for id in version.entry.sources}
        kept = sorted((source for source in sources if source.id in cited), key=lambda source: source.id)
        return export_lines(Record(kept, versions))

    def markdown(self) -> Iterator[str]:
        entries = [head.entry for head in self._ledger.heads()]
        return decision_log(self._ledger.project, entries, self._ledger.forked())

    def plan_import(self, data: bytes, name: str, fork: bool = False) -> Plan:
        try:
            text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise Refused(
                f"{name}:{line}: the file is cut short or is not UTF-8; nothing was imported"
            ) from None
        record = read_export(text, name, self._project.now())
        change = merge(record, self._ledger.source, self._ledger.versions, fork)
        if not change:
            return Plan("Already imported; nothing to write")
        versions, sources = counted(len(change.writes), "version"), counted(len(change.captures), "source")
        forked = (
            w.entry.id for w in change.writes if w.expected_version and w.parents != (w.expected_version,)
        )
        notes = (
            f"the history of {entry} branches; `memdesk timeline forks` lists what is left to settle"
            for entry in dict.fromkeys(forked)
        )
        return Plan(f"Import {versions} and {sources} into the timeline", timeline=change, notes=tuple(notes))

    def move(self, old: str | None, dry_run: bool = False) -> tuple[str, TimelineChange]:
        """Takes over the record kept under `old`: by default, this folder's id without a remote."""
        own, db, new = self._own_ledger, self._own_ledger.db, self._own_ledger.project
        old = old or f"path:{self._project.root.main_tree}"
        with self._lock, db.transaction():
            others = [project for project in own.projects() if project != new]
            if old not in others:
                known = f"name one of: {', '.join(others)}" if others else "no other project has one"
                raise Refused(f"there is no timeline under {old} to move to {new}; {known}")
            former = Ledger(db, replace(self._project.root, chosen_project=old))
            change = merge(Record(former.sources(), former.all_versions()), own.source, own.versions)
            if not dry_run:
                self._recorder.commit(change)
                for source in change.captures:
                    own.set_withdrawn(source.id, former.withdrawn(source.id))
                former.clear()
                self._journal.move_project(old, new)
                rekey(db, "project", old, new)
        return old, change
