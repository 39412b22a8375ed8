"""What a check reports, and the fixes that it can offer."""

import re
from enum import StrEnum
from typing import NamedTuple

from memdesk.core.health.secrets import redacted
from memdesk.core.memory import Memory
from memdesk.core.text import digest


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"


# In the order of a review: repair, refresh, archive, tidy, stamp.
LEVELS = {
    **dict.fromkeys(
        ("unreadable", "conflict-marker", "both", "duplicate-id", "over-archived", "version-manifest"),
        Level.ERROR,
    ),
    **dict.fromkeys(
        (
            *("secret-material", "stale-metadata", "overdue", "thread-stale", "not-loaded"),
            *("orphan", "dangling"),
            *("missing-path", "thread-file", "duplicate-state-key", "date-only-session"),
            *("review-overdue", "continuity-bloat", "closed-thread-bloat"),
        ),
        Level.WARNING,
    ),
    **dict.fromkeys(
        ("invariants-due", "bad-time", "never-used", "stale", "vague-source", "unstamped"), Level.HINT
    ),
}
RANKS = {code: rank for rank, code in enumerate(LEVELS)}


class Fix(StrEnum):
    REFRESH = "refresh"
    ARCHIVE = "archive"
    REACTIVATE = "reactivate"
    PIN = "pin"
    DROP_COPY = "drop-copy"
    CLOSE = "close"
    CONFIRM = "confirm"
    STAMP = "stamp"
    ADD_LINE = "add-line"
    REMOVE_LINK = "remove-link"
    RETARGET = "retarget"
    MOVE_UP = "move-up"
    MOVE_TO_NOTE = "move-to-note"
    FINISH_REVIEW = "finish-review"
    SNOOZE = "snooze"
    DISMISS = "dismiss"
    UNHIDE = "unhide"

    @property
    def label(self) -> str:
        return _LABELS.get(self, self.value)

    @property
    def asks(self) -> str:
        """What to ask the person for, as the fix's argument; empty if it takes none."""
        return {Fix.RETARGET: "New target", Fix.MOVE_TO_NOTE: "Title of the new note"}.get(self, "")


_LABELS = {
    Fix.REFRESH: "refresh the footer",
    Fix.PIN: "pin as core",
    Fix.DROP_COPY: "remove the identical copy",
    Fix.CLOSE: "close the thread",
    Fix.CONFIRM: "confirm that it still holds",
    Fix.STAMP: "stamp from git",
    Fix.ADD_LINE: "add its index line",
    Fix.REMOVE_LINK: "remove the link",
    Fix.RETARGET: "point the link elsewhere",
    Fix.MOVE_UP: "move above the load limit",
    Fix.MOVE_TO_NOTE: "move into a note",
    Fix.FINISH_REVIEW: "finish the review",
    Fix.UNHIDE: "list again",
}
ALWAYS = (Fix.SNOOZE, Fix.DISMISS, Fix.UNHIDE)


class Finding(NamedTuple):
    """`id` is a memory's, or empty. The first of `fixes` is the usual one.

    `target` is what a link names, and `suggestion` what it may have meant.
    A dismissal lasts while `fingerprint` stays; `key` is the same from run to run.
    """

    key: str
    home: str
    code: str
    path: str
    line: int
    id: str
    message: str
    fixes: tuple[Fix, ...]
    target: str
    suggestion: str
    fingerprint: str

    @property
    def level(self) -> Level:
        return LEVELS[self.code]

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"


class Hit(NamedTuple):
    """What a check yields. `detail` tells apart hits of one check on one memory or file."""

    path: str
    line: int
    message: str
    memory: Memory | None = None
    fixes: tuple[Fix, ...] = ()
    target: str = ""
    suggestion: str = ""
    detail: str = ""

    def finding(self, code: str, home: str, wording: str) -> Finding:
        """`wording` is a digest of the memory's, if there is a memory."""
        memory = self.memory
        identity = "\0".join((self.path, memory.key if memory else "", self.target, self.detail))
        return Finding(
            f"{code}:{digest(identity, 10)}",
            home,
            code,
            self.path,
            self.line,
            memory.id if memory else "",
            self.message,
            self.fixes,
            self.target,
            self.suggestion,
            # Counts in a message move with every session, which must not end a snooze.
            wording or digest(re.sub(r"[\d,]+", "", self.message), 12),
        )


def about(memory: Memory, message: str, *fixes: Fix) -> Hit:
    return Hit(memory.path, memory.line, message, memory, fixes)


def shown(finding: Finding) -> Finding:
    """Messages quote links and dates, in which a secret could stand."""
    return finding._replace(message=redacted(finding.message), id=redacted(finding.id))
