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

        Where that is more than half of the start, the start gives up only what it has over half of the limit.
        """
        if not (part.cut and part.limit) or part.loads is Loads.ALWAYS:
            return 0
        sharing = self.sharing_with(part)
        needed = sum(each.cut for each in sharing) + int(part.limit.size * HEADROOM)
        top = sum(each.chars for each in sharing if each.loads is Loads.ALWAYS)
        return needed if 2 * needed <= top else min(needed, max(top - part.limit.size // 2, 0))

    def sharing_with(self, part: Part) -> list[Part]:
        """It, and then the files above it that count towards its limit, the nearest first."""
        if not (part.limit and part.limit.shared):
            return [part]
        alike = (each for each in self.parts if each.limit == part.limit)
        above = (each for each in alike if within(part.path, posixpath.dirname(each.path)))
        return sorted(above, key=lambda each: -each.path.count("/"))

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
