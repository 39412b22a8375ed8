"""A change that an agent proposes. It waits in the store, and changes no file until the person applies it."""

import json
import posixpath
import re
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import NamedTuple

from memdesk.core.dismissal import Dismissal
from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.passages import Span, text_at
from memdesk.core.memory import Memory, MemoryFile, beside
from memdesk.core.patterns import compile_late
from memdesk.core.plan import TABLE, Mark
from memdesk.core.rewording import places_of, quote_replaced, reword
from memdesk.core.text import canonical, digest, squeeze

PROPOSED = f"{TABLE}proposals"
CODE = "proposal"
"""The rule's. A rejection is a dismissal of its finding."""
_EVIDENCE = compile_late(r"(.+?)(?::([1-9]\d{0,8})(?:[-:]\d+)?)?")
_REST_OF_A_PATH = compile_late(r"/[\w./-]*\w")


class Action(StrEnum):
    """In the order of applying, since an edit may give a memory another id."""

    CONFIRM = "confirm"
    ARCHIVE = "archive"
    EDIT = "edit"


@dataclass(frozen=True)
class Proposal:
    """For an action on a whole memory, `old` is that memory's wording.

    `about` has the memories concerned, each as its file, seen from the folder of `path`, and its key.
    """

    path: str
    action: Action
    old: str
    new: str
    reason: str
    evidence: str
    about: tuple[tuple[str, str], ...]
    within: str = ""
    """`old` with the rest of any path that it is part of. Another path makes the proposal outdated."""

    @property
    def key(self) -> str:
        """The same for the same change, whatever reason is given."""
        return digest(f"{self.action}\0{canonical(self.old)}\0{canonical(self.new)}", 16)

    @property
    def id(self) -> str:
        return digest(f"{self.path}\0{self.key}", 8)

    @property
    def places(self) -> list[tuple[str, str]]:
        """With `/` between folders on any system."""
        return [(beside(self.path.replace("\\", "/"), name), key) for name, key in self.about]

    def mark(self) -> Mark:
        fields = {name: value for name, value in asdict(self).items() if name != "path"}
        return Mark(self.path, PROPOSED, self.key, json.dumps(fields, ensure_ascii=False))

    def removal(self) -> Mark:
        return Mark(self.path, PROPOSED, self.key, None)

    def rejection(self) -> list[Mark]:
        return Dismissal().marks(f"{CODE}:{self.id}", [self.path])

    @classmethod
    def read(cls, path: str, value: str) -> "Proposal":
        fields = json.loads(value)
        listed = fields["about"]  # a text once it has been in the table
        about = tuple(
            (name, key) for name, key in (json.loads(listed) if isinstance(listed, str) else listed)
        )
        return cls(path, **fields | {"action": Action(fields["action"]), "about": about})


class Open(NamedTuple):
    """A proposal that is not decided. `line` is None once its text has moved on."""

    proposal: Proposal
    line: int | None

    @property
    def state(self) -> str:
        return "waiting" if self.line else "outdated"

    @property
    def place(self) -> str:
        return f"{self.proposal.path}:{self.line}" if self.line else self.proposal.path


def cited(evidence: str) -> tuple[str, int]:
    """The path and the line of PATH:LINE."""
    if not (found := _EVIDENCE.fullmatch(evidence)):
        raise Refused("evidence is one PATH:LINE, such as src/app.py:12")
    return found[1], int(found[2] or 1)


def place_of(document: Document, path: str, old: str, new: str) -> Span:
    spans = places_of(document, old)
    if not spans:
        raise Refused(f"the old text does not stand in {path}; quote it as it is there now")
    if spans[1:]:
        raise Refused(
            f"the old text stands in {path} more than once, from line {spans[0].start + 1} on; quote more"
        )
    if canonical(old) in canonical(new) and places_of(document, new):
        raise Refused(f"{path} already reads as proposed")
    return spans[0]


def with_its_path(document: Document, span: Span) -> str:
    before = re.split(r"[^\w./-]", document.lines[span.start][: span.column][-200:])[-1]
    after = _REST_OF_A_PATH.match(document.lines[span.end - 1], span.end_column)
    return squeeze(
        before * before.endswith("/") + text_at(document.lines, span) + (after[0] if after else "")
    )


def edit(draft: Draft, file: MemoryFile, old: str, new: str) -> list[Memory]:
    document = draft.document(file.path)
    return reword(draft, file, quote_replaced(document, place_of(document, file.path, old, new), new))


def concerned(draft: Draft, file: MemoryFile, span: Span) -> tuple[tuple[str, str], ...]:
    """The memories at a span, and the notes whose index lines are there."""
    reading = draft.reading(file)
    places = [(m.path, m.key) for m in reading.memories if m.start < span.end and span.start < m.end]
    links = (link for link in reading.outline.links if link.start < span.end and span.start < link.end)
    places += [(link.target, "") for link in links if link.leads]
    return tuple((posixpath.relpath(path, posixpath.dirname(file.path) or "."), key) for path, key in places)
