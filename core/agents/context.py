"""What each agent has in its context before the first prompt."""

import posixpath
from dataclasses import dataclass, field
from typing import NamedTuple

from memdesk.core.formats.base import within
from memdesk.core.formats.globs import Globs
from memdesk.core.formats.imports import Files, Import, Outcome
from memdesk.core.formats.layouts import NAMES
from memdesk.core.formats.loading import Limit, Loads
from memdesk.core.text import counted

CHARS_PER_TOKEN = 4
HEADROOM = 0.05
"""Of a file's limit, left free so that the next few lines load too."""
_FAULTS = {
    Outcome.MISSING: "names no file",
    Outcome.CIRCULAR: "leads round in a circle; each file loads once",
    Outcome.UNPARSED: "is spelt in a way that its agent does not follow",
    Outcome.BARRED: "names a file that its agent does not import",
    Outcome.UNTRUSTED: "lies outside the project, and is not read or counted until you trust it",
}


class Part(NamedTuple):
    """One file. Of its `chars`, `cut` are lost; they stand on the lines `lost`, counted from 0."""

    path: str
    loads: Loads
    why: str
    chars: int
    cut: int = 0
    lost: range = range(0)
    limit: Limit | None = None
    hop: int = 0
    globs: Globs | None = None
    kind: str = ""
    name: str = ""
    listed: int = 0
    """The characters by which the agent is told of a skill, a subagent or a command at the start."""
    unmet: str = ""
    misread: str = ""
    belongs: str = ""
    """These three are as in `When`."""
    replaced_by: str = ""
    """The file that the agent loads in its place."""

    @property
    def account(self) -> str:
        if not self.cut:
            return self.why
        return f"{self.why}; {self.cut:,} cut, on lines {self.lost.start + 1} to {self.lost.stop}"


@dataclass
class Context:
    """`parts` are in load order, with those that do not load at the start last."""

    agent: str
    disk: Files = field(compare=False, repr=False)
    parts: list[Part] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)

    @property
    def name(self) -> str:
        return NAMES.get(self.agent, self.agent)

    @property
    def at_start(self) -> list[Part]:
        return [part for part in self.parts if part.loads is Loads.ALWAYS]

    @property
    def chars(self) -> int:
        return sum(part.chars - part.cut for part in self.at_start) + self.listed

    @property
    def listed(self) -> int:
        return sum(part.listed for part in self.parts)

    @property
    def cut(self) -> int:
        return sum(part.cut for part in self.at_start)

    def room_for(self, part: Part) -> int:
        """By how much the start must shrink for a subfolder's file, which shares its limit, to load whole.

        It is 0 if that would take more than half of the start.
        """
        if not (part.cut and part.limit and part.limit.shared) or part.loads is Loads.ALWAYS:
            return 0
        sharing = [each for each in self.parts if each.limit == part.limit]
        above = [each for each in sharing if within(part.path, posixpath.dirname(each.path))]
        needed = sum(each.cut for each in above) + int(part.limit.size * HEADROOM)
        return needed if 2 * needed <= sum(each.chars for each in above if each.loads is Loads.ALWAYS) else 0

    @property
    def tokens(self) -> int:
        """An estimate."""
        return round(self.chars / CHARS_PER_TOKEN)

    @property
    def total(self) -> str:
        cut = f", after {self.cut:,} are cut" if self.cut else ""
        files = counted(len(self.at_start), "file")
        if listed := sum(bool(part.listed) for part in self.parts):
            files += f" and a list of {listed:,} more"
        return f"{self.chars:,} characters in {files}{cut}; an estimated {self.tokens:,} tokens"

    @property
    def remarks(self) -> list[str]:
        faulty = (step for step in self.imports if step.outcome in _FAULTS)
        return [f"{s.origin}:{s.line}: the import of {s.written} {_FAULTS[s.outcome]}" for s in faulty]
