"""Decisions that stand in files, joined with the sources in the store."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from memdesk.core.adoption import file_source, rule_source
from memdesk.core.errors import Refused
from memdesk.core.formats.registry import traits
from memdesk.core.memory import Memory, decision_source
from memdesk.core.moment import UNDATED
from memdesk.core.patterns import compile_late
from memdesk.core.progress import Progress
from memdesk.core.timeline.file_decisions import RuleCommit
from memdesk.core.timeline.model import Source
from memdesk.store.files.project import Project
from memdesk.store.index.jobs import Input, Job, JobRunner
from memdesk.store.index.tables import Index
from memdesk.store.memories.sections import Sections
from memdesk.store.record.ledger import Ledger

if TYPE_CHECKING:
    from memdesk.store.timeline.file_history import FileHistory

_RULE_COMMIT = compile_late(r"commit:[0-9a-f]{12}")
UNDATED_MS = UNDATED.position * 1000
_BATCH = 64


@dataclass
class Decisions:
    """Once a decision has been copied into the store, the copy speaks for it."""

    _project: Project
    _index: Index
    _jobs: JobRunner
    _ledger: Ledger
    _sections: Sections
    _get_file_history: Callable[[], "FileHistory"]

    def __post_init__(self) -> None:
        self._times: dict[str, int] = {}
        self._texts: dict[str, str] = {}
        self._named: dict[str, Memory] = {}
        self._rule_commits: dict[str, RuleCommit] = {}
        self._timing = Job("Listing decisions", self._find_times, [Input.MEMORY, Input.SURROUNDINGS])
        self._wording = Job("Reading decisions", self._find_texts, [Input.MEMORY, Input.SURROUNDINGS])

    def in_file(self, id: str) -> Memory | None:
        return dict(self._index.decisions("source = ? LIMIT 1", id)).get(id) or self._named.get(id)

    def rule_commit(self, id: str) -> RuleCommit | None:
        if id not in self._rule_commits and _RULE_COMMIT.fullmatch(id):
            self.read_rule_commits()
        return self._rule_commits.get(id)

    def read_rule_commits(self, progress: Progress | None = None) -> dict[str, RuleCommit]:
        """By source id. They are adopted like other decisions, but nothing lists them as uncovered."""
        found = self._get_file_history().rule_commits(progress)
        self._rule_commits = {f"commit:{commit.commit[:12]}": commit for commit in found}
        return self._rule_commits

    def named(self, id: str) -> str:
        """The source id of a section, which is a decision once the person says so, or of a record's path."""
        if self.source(id):
            return id
        if not (section := self._sections.find(id)):
            return self.source_at(id) or id
        source = decision_source(section, self._project.root.prefix)
        self._named[source] = section
        return source

    def source_at(self, name: str) -> str | None:
        """The id of the decision that is this whole file, or this `PATH#slug`."""
        found = list(self._index.decisions("path = ?", name.rsplit("#", 1)[0]))
        return next((id for id, decision in found if decision.id == name), None)

    def under(self, place: str) -> list[str]:
        """The decisions in a file or folder of the root, oldest first. The root itself stands for all."""
        path = self._project.disk.shown((self._project.root.folder / place).resolve())
        if path in ("", "."):
            return [id for _, id in sorted(self.positions())]
        rows = self._index.rows("SELECT source, path FROM decisions ORDER BY position, source")
        if (file := self._index.file(path)) and traits(file).instructions:
            rows += [(id, commit.path) for id, commit in self.read_rule_commits().items()]
        if not (found := [id for id, name in rows if f"{name}/".startswith(f"{path}/")]):
            raise Refused(
                f"no decision stands in {place}; give a path from the root, {self._project.root.folder}"
            )
        return found

    def source(self, id: str) -> Source | None:
        if stored := self._ledger.source(id):
            return stored
        if commit := self.rule_commit(id):
            return rule_source(id, commit)
        decision = self.in_file(id)
        return file_source(id, decision) if decision else None

    def uncovered(self, limit: int | None = None) -> list[Source]:
        """Newest first and the undated last; on a tie, the later capture."""
        found = [*self._ledger.uncovered(limit), *islice(self._uncopied(), limit)]
        found.sort(key=lambda source: (ms := source.position_ms) is None or -ms)
        return found[:limit]

    def positions(self, words: Sequence[str] = ()) -> list[tuple[int, str]]:
        """The time and id of each uncovered decision that holds all the words."""
        self._jobs.update(self._timing)
        found = [(ms, id) for id, ms in self._times.items()]
        if not words:
            return found
        self._jobs.update(self._wording)
        return [(ms, id) for ms, id in found if all(word in self._texts.get(id, "") for word in words)]

    def _uncopied(self) -> Iterator[Source]:
        seen: set[str] = set()
        for dated in ("<", "="):
            where = f"position {dated} ? ORDER BY position DESC, arrival DESC"
            with closing(self._index.decisions(where, UNDATED.position)) as found:
                while batch := list(islice(found, _BATCH)):
                    seen |= self._ledger.stored_among([id for id, _ in batch])
                    for id, decision in batch:
                        if id not in seen:
                            seen.add(id)
                            yield file_source(id, decision)

    def _find_times(self, _: object) -> None:
        """Once for the list, its picture and the count on the tab."""
        rows = self._index.rows("SELECT source, position FROM decisions ORDER BY position, source")
        stored = self._ledger.source_ids()
        times = {id: seconds * 1000 for id, seconds in rows if id not in stored}
        self._times = times | {s.id: s.position_ms or UNDATED_MS for s in self._ledger.uncovered()}

    def _find_texts(self, _: object) -> None:
        """Kept, since a filter runs at every keystroke."""
        self._texts = {s.id: f"{s.origin} {s.content}".casefold() for s in self.uncovered()}
