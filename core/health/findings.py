"""A finding is one thing that needs the person. The inbox, `check`, `brief` and MCP are views of them."""

from enum import IntEnum, StrEnum
from typing import NamedTuple

from memdesk.core.secrets import redacted
from memdesk.core.text import clip, squeeze


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"


class Harm(IntEnum):
    """What a finding costs while it stays, worst first."""

    DAMAGE = 0
    """A secret, or a file that is broken."""
    WRONG = 1
    """An agent is told something false or disputed."""
    UNLOADED = 2
    """An agent is not told what it should be, or is told too much to heed."""
    OUTDATED = 3
    """Bookkeeping that lags behind."""
    TIDYING = 4
    UNSURE = 5
    """It may have become false; only reading the code can tell."""
    CLOSING = 6
    """The last step of a review."""


def rank(level: Level, harm: Harm) -> int:
    """Findings are listed in this order."""
    return _LEVELS.index(level) * len(Harm) + harm


_LEVELS = list(Level)


class Place(NamedTuple):
    """Words in a file, at a line that is counted from 1."""

    path: str
    line: int
    quote: str = ""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Cited(NamedTuple):
    """`ref` is as written. If it is `gone`, `commit` removed it, and `now` is its new path, if it has one."""

    ref: str = ""
    commit: str = ""
    now: str = ""
    gone: bool = True


class Cause(NamedTuple):
    """Findings with one `key`, of whichever rules, are one item of the inbox, under `title`.

    In the title, "{count dead link}" becomes "3 dead links", and "{targets file}" counts what they name.
    With a `pane`, the key is "kind:row", and that row of the pane knows more.
    """

    key: str
    title: str
    why: str = ""
    pane: str = ""


class Finding(NamedTuple):
    """A rule's `Hit` as the index keeps it; see there for the fields. `id` is a memory's, or empty.

    `key` is the same from run to run. A dismissal is filed under `dismissed_as`, and lasts while
    `fingerprint` stays. `fixes` are names; `usual` is the one that it gets when none is named.
    """

    key: str
    dismissed_as: str
    home: str
    code: str
    level: Level
    harm: Harm
    id: str
    fingerprint: str
    path: str
    line: int
    message: str
    fixes: tuple[str, ...]
    usual: str
    target: str
    suggestion: str
    sort_key: str
    sure: bool = False
    quote: str = ""
    fact: str = ""
    cited: Cited = Cited()
    proof: Place | None = None
    others: tuple[Place, ...] = ()
    cause: Cause | None = None

    @property
    def removed(self) -> bool:
        """Whether it is about a citation of something that git removed."""
        return bool(self.cited.ref) and self.cited.gone

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys([self.path, *(other.path for other in self.others)]))


def shown(finding: Finding) -> Finding:
    """Messages and proofs quote files, in which a secret could stand."""
    proof = finding.proof and finding.proof._replace(quote=redacted(finding.proof.quote))
    return finding._replace(message=redacted(finding.message), id=redacted(finding.id), proof=proof)


def quoted(text: str, most: int = 100) -> str:
    """Words from a file, for a message."""
    return f'"{clip(squeeze(redacted(text)), most)}"'
