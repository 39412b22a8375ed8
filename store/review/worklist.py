"""The worklist of findings."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memdesk.core.formats import roles
from memdesk.core.formats.mentions import Mention, mentions, names_of
from memdesk.core.health.checks import LEVELS, run_checks
from memdesk.core.health.findings import Finding, Fix, Hit, Level
from memdesk.core.health.hiding import KIND, Hiding, decode_hiding
from memdesk.core.memory import Memory
from memdesk.core.progress import Progress
from memdesk.store.agents.contexts import Contexts
from memdesk.store.agents.moving import Moving
from memdesk.store.files.project import Project
from memdesk.store.git.times import Evidence
from memdesk.store.index.jobs import Input, Job, JobRunner
from memdesk.store.index.tables import Index, holding
from memdesk.store.memories.decay import Decay
from memdesk.store.memories.lookup import Memories
from memdesk.store.record.marks import Marks
from memdesk.store.review.drift import Drift
from memdesk.store.review.results import RANKS, Results, decode_finding, replace_rows
from memdesk.store.review.survey import Surveyor

if TYPE_CHECKING:
    from memdesk.store.conflicts.index_lines import IndexLines
    from memdesk.store.timeline.outdated_entries import OutdatedEntries

_MENTION = ["name", "home", "path", "line", "id", "how"]
_COLUMNS = ", ".join(f"findings.{name}" for name in Finding._fields)
_SEARCHED = "code || ' ' || id || ' ' || path || ' ' || message"
_WANTED = "json_each(?) AS wanted CROSS JOIN findings ON findings.key = wanted.value"


@dataclass
class Health:
    _project: Project
    _index: Index
    _jobs: JobRunner
    _marks: Marks
    _memories: Memories
    _decay: Decay
    _contexts: Contexts
    _moving: Moving
    _get_outdated_entries: Callable[[], "OutdatedEntries"]
    _get_index_lines: Callable[[], "IndexLines"]
    _drift: Drift
    _evidence: Evidence

    def __post_init__(self) -> None:
        # Checks of the whole project, which need more than a Survey. They run at every update.
        self._project_checks: dict[str, Callable[[], Iterable[Hit]]] = {
            "timeline-behind": self._timeline_behind,
            "stranded": self._moving.stranded,
        }
        after = self._decay.job, self._evidence.job
        self.job = self._jobs.add(Job("Checking", self._update, tuple(Input), after))

    def count(self) -> int:
        """What waits: errors and warnings."""
        return sum(count for code, count in self.counts().items() if LEVELS[code] is not Level.HINT)

    def counts(self) -> dict[str, int]:
        """By code, in the worklist's order."""
        self._refresh()
        codes = list(LEVELS)
        rows = self._index.rows("SELECT rank, count(*) FROM findings GROUP BY rank")
        counts = Counter({codes[rank]: count for rank, count in rows})
        counts.subtract(key.partition(":")[0] for key in self.hidden())
        return dict(+counts)

    def keys(self, query: str = "", code: str = "", hidden: bool = False) -> list[str]:
        """`query` is a code, a level or words to look for. `hidden` lists what is put off instead."""
        self._refresh()
        words = query.lower().split()
        exact = {word for word in [*words, code] if word in LEVELS or word in list(Level)}
        ranks = [RANKS[name] for name, level in LEVELS.items() if exact <= {name, level}]
        words = [word for word in words if word not in exact][:20]
        sought = "".join(f" AND {holding(_SEARCHED, word)}" for word in words)
        sql = f"SELECT key FROM findings WHERE rank IN (SELECT value FROM json_each(?)){sought}"
        keys = self._index.column(f"{sql} ORDER BY rank, sort_key, path, line", json.dumps(ranks), *words)
        away = self.hidden()
        return [key for key in keys if (key in away) == hidden]

    def rows(self, keys: Sequence[str]) -> list[Finding]:
        self._refresh()
        sql = f"SELECT {_COLUMNS} FROM {_WANTED} ORDER BY wanted.key"
        return [decode_finding(row) for row in self._index.execute(sql, json.dumps(list(keys)))]

    def same_rename(self, finding: Finding) -> list[str]:
        """The keys of every citation of its path that can be rewritten."""
        alike = (other for other in self.rows(self.keys(code=finding.code)) if other.target == finding.target)
        return [other.key for other in alike if Fix.REWRITE in other.fixes]

    def hidden(self) -> dict[str, Hiding]:
        """The findings that are snoozed, dismissed or confirmed, by key."""
        self._refresh()
        marks = self._marks.all(KIND)
        sql = """SELECT findings.key, value, fingerprint, coalesce(logs, 0) FROM json_each(?)
                 CROSS JOIN findings ON findings.key BETWEEN value AND value || '~~'
                 LEFT JOIN layers USING (home) WHERE findings.key = value OR proof != ''"""
        now = self._project.now()
        return {
            key: hiding
            for key, mark, fingerprint, logs in self._index.rows(sql, json.dumps(list(marks)))
            if (hiding := decode_hiding(marks[mark])).holds(fingerprint, now, logs)
        }

    def memory(self, finding: Finding) -> Memory | None:
        return self._memories.find(finding.id) if finding.id else None

    def links_to(self, memory: Memory) -> list[Mention]:
        self._jobs.need(self.job)
        sql = """SELECT min(name), path, line, id, how FROM mentions
                 WHERE name IN (SELECT value FROM json_each(?)) AND id != ? AND (home = ? OR instr(name, '/'))
                 GROUP BY path, line, id, how LIMIT 200"""
        rows = self._index.rows(sql, json.dumps(list(names_of(memory))), memory.id, memory.file.home)
        return [Mention(*row) for row in rows]

    def _refresh(self) -> None:
        self._jobs.need(self.job)
        self._jobs.need(self._drift.job)

    def _timeline_behind(self) -> Iterable[Hit]:
        return self._get_outdated_entries().hits() if self._index.files(roles.RECORD) else ()

    def _check_index_lines(self) -> None:
        """What compares them is slow to load, so it waits for a change to memory or its known times."""
        results = Results(self._project, self._index, "index lines")
        signature = f"{self._evidence.signature} {self._project.settings.exclude}"
        if results.outdated({"": signature}):
            hits = self._get_index_lines().behind() if any(map(self._index.files, roles.INDEXES)) else ()
            results.store("", (("index-behind", hit) for hit in hits), signature)

    def _update(self, progress: Progress | None) -> None:
        """Checks the folders whose findings may have changed."""
        surveyor = Surveyor(self._project, self._index, self._decay)
        hits = [(code, hit) for code, check in self._project_checks.items() for hit in check()]
        hits += self._contexts.findings()
        Results(self._project, self._index, "project").store("", hits)
        self._check_index_lines()
        folders, signatures = Results(self._project, self._index, "folder"), surveyor.signatures()
        sql = "DELETE FROM mentions WHERE home = ?"
        self._index.many(sql, [(home,) for home in folders.homes() - signatures.keys()])
        for home in folders.outdated(signatures):
            self._check(surveyor, folders, home, signatures[home], progress)

    def _check(
        self, surveyor: Surveyor, folders: Results, home: str, signature: str, progress: Progress | None
    ) -> None:
        """A method of its own, so that one folder's memories are let go before the next one's are read."""
        survey, surroundings = surveyor.survey(home)
        found = list(run_checks(survey, progress))
        links = mentions(survey.files(*roles.INDEXES), survey.memories, survey.ids)
        made = {(name, home, *place) for name, *place in links}
        del survey, links
        with self._index.transaction():
            replace_rows(self._index, "mentions", _MENTION, {"home": home}, made)
            folders.store(home, found, "" if surroundings.consulted else signature)
