"""Reading the dismissals of the person and of their team. They are written by plans."""

from dataclasses import dataclass

from memdesk.core.dismissal import DISMISSED, KIND, Dismissal
from memdesk.store.files.project import Project
from memdesk.store.record.marks import Marks


@dataclass
class Dismissals:
    _project: Project
    _marks: Marks

    def all(self) -> dict[str, Dismissal]:
        """By the key of the finding, whether or not they still hold."""
        return {key: Dismissal.decode(value) for key, value in self._marks.all(KIND).items()}

    def of(self, code: str) -> set[str]:
        """Each `Hit.identity` of this rule that is dismissed or snoozed now."""
        now, prefix = self._project.now(), f"{code}:"
        own = ((key, each) for key, each in self.all().items() if key.startswith(prefix))
        return {key.removeprefix(prefix) for key, each in own if each.holds(now)}

    def for_good(self, code: str) -> set[str]:
        """As `of`, without those that are only snoozed."""
        dismissed = (key for key, each in self.all().items() if each.how == DISMISSED)
        return {key.removeprefix(f"{code}:") for key in dismissed if key.startswith(f"{code}:")}
