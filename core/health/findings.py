"""What a check reports, and the fixes that it can offer."""

from enum import StrEnum
from typing import NamedTuple, Self

from memdesk.core.memory import Memory
from memdesk.core.secrets import redacted


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"


class Fix(StrEnum):
    """Each has its name, what a menu calls it, and what a summary says; {} is a count of the noun.

    They are applied in this order: changes in place before moves, and the review's stamp after both.
    """

    label: str
    summary: str
    noun: str

    def __new__(cls, name: str, label: str = "", summary: str = "", noun: str = "") -> Self:
        fix = str.__new__(cls, name)
        fix._value_, fix.label, fix.summary, fix.noun = name, label, summary, noun
        return fix

    REFRESH = "refresh", "refresh the footer", "refresh {}", "footer"
    MEND_HEADER = "mend-header", "make the header valid YAML", "mend {}", "header"
    REWRITE = "rewrite", "rewrite every citation of it to the new path", "rewrite {}", "citation"
    EDIT_PASSAGE = "edit-passage", "edit the passage", "reword the text with {}", "dead citation"
    REMOVE_PASSAGE = "remove-passage", "remove the passage", "remove the text with {}", "dead citation"
    RETARGET = "retarget", "point the link elsewhere", "retarget {}", "dead link"
    REMOVE_LINK = "remove-link", "remove the link", "remove {}", "dead link"
    UPDATE_ENTRY = "update-entry", "give the entry the record's status", "restate the entry of {}", "record"
    UPDATE_RECORD = "update-record", "give the record the entry's status", "restate {}", "record"
    CLOSE = "close", "close the thread", "close {}", "thread"
    PIN = "pin", "pin as core", "pin {}", "fact"
    CONFIRM = "confirm", "confirm that it still holds", "confirm {}", "memory"
    ADD_LINE = "add-line", "add its index line", "add {}", "index line"
    MOVE_UP = "move-up", "move above the load limit", "move {} above the load limit", "item"
    ARCHIVE = "archive", "archive", "archive {}", "memory"
    REACTIVATE = "reactivate", "reactivate", "reactivate {}", "fact"
    DROP_COPY = "drop-copy", "remove the identical copy", "remove {}", "duplicate"
    STAMP = "stamp", "stamp from git", "stamp {}", "memory"
    MOVE_TO_NOTE = "move-to-note", "move into a note", "move {} into a note", "item"
    FIT = "fit", "move older lines into notes, so that all loads", "make room for {}", "item"
    FINISH_REVIEW = "finish-review", "finish the review", "finish the review of {}", "layer"
    SNOOZE = "snooze", "snooze", "snooze {}", "finding"
    DISMISS = "dismiss", "dismiss", "dismiss {}", "finding"
    UNHIDE = "unhide", "list again", "list {} again", "finding"

    @property
    def asks(self) -> str:
        """What to ask the person for, as the fix's argument; empty if it takes none."""
        return _QUESTIONS.get(self, "")


_QUESTIONS = {
    Fix.RETARGET: "New target",
    Fix.MOVE_TO_NOTE: "Title of the new note",
    Fix.EDIT_PASSAGE: "New wording",
}
ON_REQUEST = (Fix.EDIT_PASSAGE, Fix.REMOVE_PASSAGE)
ALWAYS = (Fix.SNOOZE, Fix.DISMISS, Fix.UNHIDE)


class Proof(NamedTuple):
    """`ref` is as cited. `commit` removed it, unless that is not committed; `now` is its new path, if any."""

    ref: str = ""
    commit: str = ""
    now: str = ""


class Finding(NamedTuple):
    """`id` is a memory's, or empty.

    `target` is what a link names, and `suggestion` what it may have meant.
    A dismissal lasts while `fingerprint` stays; `key` is the same from run to run.
    """

    key: str
    home: str
    code: str
    level: Level
    id: str
    fingerprint: str
    path: str
    line: int
    message: str
    fixes: tuple[Fix, ...]
    target: str
    suggestion: str
    sort_key: str
    proof: Proof

    @property
    def removed(self) -> bool:
        """Whether it is about a citation of something that git removed."""
        return bool(self.proof.ref) and self.code != "code-changed"

    @property
    def hidden_by(self) -> str:
        """The key of its mark. One memory's citations of one thing are put off together."""
        return self.key.partition("~")[0] if self.removed else self.key

    @property
    def usual(self) -> Fix | None:
        """The fix that it gets when none is named. Words are never removed unasked."""
        return next((fix for fix in self.fixes if fix not in ON_REQUEST), None)

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"


class Hit(NamedTuple):
    """What a check yields. `detail` tells apart hits of one check on one memory or file.

    Those of one code are listed by `sort_key`, and then by place.
    """

    path: str
    line: int
    message: str
    memory: Memory | None = None
    fixes: tuple[Fix, ...] = ()
    target: str = ""
    suggestion: str = ""
    sort_key: str = ""
    proof: Proof = Proof()
    detail: str = ""


def about(memory: Memory, message: str, *fixes: Fix) -> Hit:
    return Hit(memory.path, memory.line, message, memory, fixes)


def shown(finding: Finding) -> Finding:
    """Messages quote links and dates, in which a secret could stand."""
    return finding._replace(message=redacted(finding.message), id=redacted(finding.id))
