"""A decision as the files and git tell it, before anyone has made an entry of it."""

from collections.abc import Sequence
from typing import NamedTuple

from memdesk.core.moment import Moment
from memdesk.core.timeline.model import EntryStatus
from memdesk.core.timeline.wire import Json


class DecisionVersion(NamedTuple):
    """`status` is None where the text leaves it open. `commit` is empty for what is not committed."""

    title: str
    text: str
    status: EntryStatus | None
    at_ms: int = 0
    commit: str = ""


class RuleCommit(NamedTuple):
    """A commit that added, reversed or removed standing rules. `text` lists what it did.

    `versions` follow those rules from their first wording to today, oldest first.
    """

    path: str
    commit: str
    at_ms: int
    title: str
    text: str
    versions: Sequence[DecisionVersion]


class FileDecision(NamedTuple):
    """`moment` is the written date, or else the time by which it is known to have stood there."""

    source: str
    title: str
    path: str
    moment: Moment
    status: EntryStatus | None

    def json(self, versions: int) -> Json:
        occurred = str(self.moment) if self.moment.known else None
        told = {"source": self.source, "title": self.title, "path": self.path, "occurred": occurred}
        return told | {"status": self.status, "versions": versions}
