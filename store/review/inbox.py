"""The inbox: keeping its items up to date, and the plans that answer them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memdesk.core.errors import Coded, Refused, Stale
from memdesk.core.health.findings import Finding
from memdesk.core.inbox_item import USUAL, Item
from memdesk.core.plan import Plan
from memdesk.core.progress import Progress
from memdesk.store.index.jobs import Input, Job, JobRunner
from memdesk.store.review.check_inputs import CheckInputs
from memdesk.store.review.overview import Overview
from memdesk.store.review.worklist import Health

if TYPE_CHECKING:
    from memdesk.store.review.checker import Checker
    from memdesk.store.review.fixes import Fixes
    from memdesk.store.review.grouper import Grouper


@dataclass
class Inbox:
    _jobs: JobRunner
    _overview: Overview
    _inputs: CheckInputs
    _health: Health
    _get_checker: Callable[[], "Checker"]
    _get_grouper: Callable[[], "Grouper"]
    _get_fixes: Callable[[], "Fixes"]

    def __post_init__(self) -> None:
        self.early_job = Job("Checking", self._before_history, tuple(Input))
        self.job = self._jobs.add(Job("Checking", self._update, tuple(Input), [self._health.job]))

    def items(self) -> list[Item]:
        self._jobs.need(self.job)
        return self._overview.items()

    def grouped(self, findings: Iterable[Finding]) -> list[Item]:
        """Just these, as the inbox would list them."""
        return self._get_grouper().items(findings, {item.id for item in self._overview.items()})

    def findings(self, *items: Item) -> list[Finding]:
        return self._health.rows([key for item in items for key in item.keys])

    def parts(self, item: Item) -> list[Item]:
        findings = self.findings(item)
        return self._get_grouper().parts(findings) if findings else []

    def get(self, id: str) -> Item:
        """An item, or a part of one."""
        items = self.items()
        parts = (part for item in items for part in self.parts(item))
        if found := next((item for item in items if item.id == id), None) or next(
            (p for p in parts if p.id == id), None
        ):
            return found
        cause = Coded(f"no item of the inbox has the id {id}", "that item is no longer in the inbox")
        raise Refused(cause, remedy="`memdesk inbox` lists them")

    def plan(self, items: Sequence[Item], action: str | None = None, argument: str = "") -> Plan:
        """The action is for those of their findings that have it."""
        findings = self.findings(*items)
        if len(findings) < sum(len(item.keys) for item in items):
            raise Stale("that item has changed meanwhile", remedy="`memdesk inbox` lists it afresh")
        if action == USUAL or (not argument and all(action == item.usual for item in items)):
            action = None
        having = [finding for finding in findings if action in finding.fixes]
        return self._get_fixes().plan(having or findings, action, argument)

    def _before_history(self, progress: Progress | None) -> None:
        """So that the first items can be decided while a long history is still being read."""
        if not self._overview.checked:
            self._get_checker().before_history(progress)
            with self._jobs.as_they_stand():
                self._regroup("")

    def _update(self, _: Progress | None) -> None:
        if self._overview.checked != (run := self._inputs.last_run):
            self._regroup(run)

    def _regroup(self, run: str) -> None:
        self._overview.put_items(self.grouped(self._health.due(self._get_grouper().hints())), run)
