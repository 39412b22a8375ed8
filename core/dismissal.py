"""The person's "no", "not now" or "still true". One kind of mark holds it, for every kind of finding."""

import json
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from memdesk.core.moment import today
from memdesk.core.plan import Mark

KIND = "finding"
DISMISSED, SNOOZED, CONFIRMED = "dismiss", "snooze", "confirm"
SNOOZE_DAYS = 14


class Dismissal(NamedTuple):
    """It ends when the text changes, on the day `until`, or once the layer has `logs` session logs."""

    how: str = DISMISSED
    fingerprint: str = ""
    until: str | None = None
    logs: int | None = None
    reason: str = ""

    @classmethod
    def decode(cls, value: str) -> "Dismissal":
        return cls(*json.loads(value))

    def holds(self, now: datetime, fingerprint: str = "", logs: int = 0) -> bool:
        expired = self.until is not None and today(now).isoformat() >= self.until
        same = fingerprint in ("", self.fingerprint)  # with no fingerprint, the key says it all
        return same and not expired and (self.logs is None or logs < self.logs)

    def marks(self, key: str, paths: Iterable[str]) -> list[Mark]:
        """On each file concerned, since a team shares it only if all are in the repository."""
        value = json.dumps(self if self.reason else self[:-1])  # a teammate's 0.2.0 reads four fields
        return [Mark(path, KIND, key, value) for path in dict.fromkeys(paths)]


def lifted(key: str, paths: Iterable[str]) -> list[Mark]:
    return [Mark(path, KIND, key, None) for path in dict.fromkeys(paths)]


def day_after(now: datetime, days: int) -> str:
    return (today(now) + timedelta(days=min(days, 36_500))).isoformat()
