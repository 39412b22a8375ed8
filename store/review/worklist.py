"""The findings, fresh for whoever reads them, less those that are put off."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memdesk.core.dismissal import Dismissal
from memdesk.core.formats.mentions import Mention, names_of
from memdesk.core.health.findings import Finding, Level
from memdesk.core.memory import Memory
from memdesk.core.progress import Progress
from memdesk.store.files.project import Project
from memdesk.store.index.jobs import Input, Job, JobRunner
from memdesk.store.index.tables import Index, holding
from memdesk.store.record.dismissals import Dismissals
from memdesk.store.review.check_inputs import CheckInputs
from memdesk.store.review.proved import proved_findings
from memdesk.store.review.results import COLUMNS, decode_findings

if TYPE_CHECKING:
    from memdesk.store.audit.checked import CheckedClaims
    from memdesk.store.memories.lookup import Memories
    from memdesk.store.review.checker import Checker

_LIMIT = "checks limit"
_COLUMNS = ", ".join(f"findings.{name}" for name in COLUMNS)
_SEARCHED = "code || ' ' || id || ' ' || path || ' ' || message"
_WANTED = "json_each(?) AS wanted CROSS JOIN findings ON findings.key = wanted.value"
_ORDER = "ORDER BY rank, code, sort_key, path, line"


@dataclass
class Health:
    _project: Project
    _index: Index
    _jobs: JobRunner
    _dismissals: Dismissals
    _inputs: CheckInputs
    _get_checker: Callable[[], "Checker"]
    _get_memories: Callable[[], "Memories"]
    _get_checked: Callable[[], "CheckedClaims"]

    def __post_init__(self) -> None:
        self.job = self._jobs.add(Job("Checking", self._update, tuple(Input)))

    def _update(self, progress: Progress | None) -> None:
        if not self._inputs.were_checked(inputs := self._inputs.now()):
            with self._inputs.checking(inputs):
                self._index.set_state(_LIMIT, self._get_checker().run(progress))

    @property
    def limit(self) -> str:
        """What could not be checked against the code, and why."""
        self._jobs.need(self.job)
        return str(self._index.state(_LIMIT) or "")

    def counts(self) -> dict[str, int]:
        """By code, in the worklist's order."""
        return dict(Counter(key.partition(":")[0] for key in self.keys()))

    def all(self, code: str = "", hidden: bool = False) -> list[Finding]:
        return self.rows(self.keys(code=code, hidden=hidden))

    def due(self, hints: Sequence[str]) -> list[Finding]:
        """The errors and warnings, and the hints of these codes."""
        self._jobs.need(self.job)
        away, wanted = self.hidden(), "level != ? OR code IN (SELECT value FROM json_each(?))"
        sql = f"SELECT {_COLUMNS} FROM findings WHERE {wanted} {_ORDER}"
        rows = self._index.execute(sql, Level.HINT, json.dumps(hints))
        return decode_findings(row for row in rows if row[0] not in away)

    def keys(self, query: str = "", code: str = "", hidden: bool = False) -> list[str]:
        """`query` is a code, a level or words to look for. `hidden` lists what is put off instead."""
        self._jobs.need(self.job)
        words = query.lower().split()[:20]
        names = {*self._index.column("SELECT DISTINCT code FROM findings"), *Level} if words else set()
        exact = [word for word in words if word in names] + [code] * bool(code)
        words = [word for word in words if word not in names]
        tests = ["1", *["? IN (code, level)"] * len(exact), *(holding(_SEARCHED, word) for word in words)]
        keys = self._index.column(
            f"SELECT key FROM findings WHERE {' AND '.join(tests)} {_ORDER}", *exact, *words
        )
        away = self.hidden()
        return [key for key in keys if (key in away) == hidden]

    def rows(self, keys: Sequence[str]) -> list[Finding]:
        self._jobs.need(self.job)
        sql = f"SELECT {_COLUMNS} FROM {_WANTED} ORDER BY wanted.key"
        return decode_findings(self._index.execute(sql, json.dumps(list(keys))))

    def hidden(self) -> dict[str, Dismissal]:
        """The findings that are snoozed, dismissed or confirmed, by key."""
        self._jobs.need(self.job)
        dismissals, now = self._dismissals.all(), self._project.now()
        sql = """SELECT findings.key, dismissed_as, fingerprint, coalesce(logs, 0) FROM json_each(?)
                 CROSS JOIN findings ON findings.key BETWEEN value AND value || '~~' AND dismissed_as = value
                 LEFT JOIN layers USING (home)"""
        return proved_findings(self._index, self._get_checked()) | {
            key: dismissals[filed]
            for key, filed, fingerprint, logs in self._index.rows(sql, json.dumps(list(dismissals)))
            if dismissals[filed].holds(now, fingerprint, logs)
        }

    def memory(self, finding: Finding) -> Memory | None:
        return self._get_memories().find(finding.id) if finding.id else None

    def links_to(self, memory: Memory) -> list[Mention]:
        self._jobs.need(self.job)
        sql = """SELECT min(name), path, line, id, how FROM mentions
                 WHERE name IN (SELECT value FROM json_each(?)) AND id != ? AND (home = ? OR instr(name, '/'))
                 GROUP BY path, line, id, how LIMIT 200"""
        rows = self._index.rows(sql, json.dumps(list(names_of(memory))), memory.id, memory.file.home)
        return [Mention(*row) for row in rows]
