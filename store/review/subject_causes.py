"""Which findings belong to which subject. It is kept in the index, so a quiet check gathers no subjects."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memdesk.core.conflicts.model import FLAGGED, Kind
from memdesk.core.health.findings import Cause, Finding
from memdesk.core.moment import today
from memdesk.core.text import digest
from memdesk.store.audit.checked import CheckedClaims
from memdesk.store.files.project import Project
from memdesk.store.git.times import Evidence
from memdesk.store.index.tables import Index
from memdesk.store.record.dismissals import Dismissals
from memdesk.store.record.durable import Durable
from memdesk.store.record.marks import Marks
from memdesk.store.review.drift import Drift
from memdesk.store.review.worklist import Health

if TYPE_CHECKING:
    from memdesk.core.audit.claims import Checked
    from memdesk.core.conflicts.subjects import Subject
    from memdesk.core.drift.stated import Stated
    from memdesk.store.conflicts.subjects import Subjects

_STORED = "subject causes"
_STATED = ("wrong-version", "wrong-tool")
_CODES = ("conflict", "disproved", *_STATED)


@dataclass
class SubjectCauses:
    _project: Project
    _index: Index
    _durable: Durable
    _marks: Marks
    _dismissals: Dismissals
    _evidence: Evidence
    _checked: CheckedClaims
    _drift: Drift
    _health: Health
    _get_subjects: Callable[[], "Subjects"]

    def pairs_signature(self) -> str:
        """It differs whenever the pairs may."""
        audited = self._durable.connection.execute("SELECT * FROM audit_pairs").fetchall()
        dismissed = [sorted(self._dismissals.of(kind)) for kind in Kind]
        settings = self._project.settings
        chosen = settings.choices, settings.exclude, settings.recent_days
        return digest(repr((self._index.generation, audited, dismissed, self._marks.all(FLAGGED), chosen)))

    def signature(self) -> str:
        """It differs whenever the subjects may."""
        claims = [(claim.key, claim.proof) for claim in self.checked()]
        times = self._evidence.signature, today(self._project.now())
        return digest(repr((self.pairs_signature(), claims, self.stated(), times)))

    def checked(self) -> "list[Checked]":
        """A model's claims, less those whose findings are put off."""
        dismissed = self._dismissals.of("disproved")
        return [claim for claim in self._checked.claims() if claim.key not in dismissed]

    def stated(self) -> "list[Stated]":
        """The same for the offline rules."""
        codes = [code for code in _STATED if self._dismissals.of(code)]
        hidden = {_name(finding) for code in codes for finding in self._health.all(code, hidden=True)}
        return [
            s
            for s in self._drift.stated()
            if f"{s.path}:{s.line} {s.proof.path}:{s.proof.line}" not in hidden
        ]

    def findings_of(self, subjects: "Iterable[Subject]") -> list[Finding]:
        names = {name for subject in subjects for name in subject.findings}
        return [finding for code in _CODES for finding in self._health.all(code) if _name(finding) in names]

    def given_to(self, findings: Iterable[Finding]) -> list[Finding]:
        """The same findings, each of a subject with that subject as its cause."""
        findings = list(findings)
        causes = self._causes() if any(finding.code in _CODES for finding in findings) else {}
        return [
            f._replace(cause=Cause(*causes[name])) if (name := _name(f)) in causes else f for f in findings
        ]

    def _causes(self) -> dict[str, list[str]]:
        signature, causes = json.loads(str(self._index.state(_STORED) or '["", {}]'))
        if signature != (present := self.signature()):
            from memdesk.core.health.pair_hits import subject_cause

            subjects = self._get_subjects().all()
            causes = {name: list(subject_cause(subject)) for subject in subjects for name in subject.findings}
            self._index.set_state(_STORED, json.dumps([present, causes]))
        return dict(causes)


def _name(finding: Finding) -> str:
    """As in `ProvedClaim.finding`."""
    return f"{finding.place} {finding.proof}" if finding.code in _STATED else finding.dismissed_as
