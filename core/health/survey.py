"""Everything that the checks may know about one layout's folder, and the list of checks."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cached_property
from typing import Protocol

from memdesk.core.decay.usage import Usage
from memdesk.core.formats import roles
from memdesk.core.health.findings import Finding, Hit
from memdesk.core.memory import FACT, NOTE, Memory, MemoryFile, Outline, Problem, Status
from memdesk.core.progress import Progress
from memdesk.core.text import digest


class Surroundings(Protocol):
    """What lies beyond the folder's memories. These are slow, so checks ask only when they must."""

    def exists(self, path: str) -> bool: ...

    def text(self, path: str) -> str | None: ...

    def knows(self, name: str) -> bool:
        """Whether a link's name, in lower case, is that of any memory or of a file near by."""

    def removed(self) -> Mapping[str, str]:
        """The files that git once tracked and that are gone, each with the commit that removed it."""


@dataclass
class Survey:
    home: str
    memories: Sequence[Memory]
    """In the order of their files and lines."""
    outlines: Mapping[MemoryFile, Outline]
    """Of every file but logs, notes and records."""
    problems: Sequence[tuple[Problem, str]]
    """Each with the role of its file."""
    usage: Usage
    now: datetime
    zone: tzinfo | None
    stale_days: int
    around: Surroundings

    def files(self, role: str) -> list[tuple[MemoryFile, Outline]]:
        return [(file, outline) for file, outline in self.outlines.items() if file.role == role]

    @cached_property
    def facts(self) -> list[Memory]:
        """Those outside the archive, superseded ones too."""
        return [m for m in self.memories if m.format == FACT and m.status is not Status.ARCHIVED]

    @cached_property
    def archived(self) -> list[Memory]:
        return [m for m in self.memories if m.format == FACT and m.status is Status.ARCHIVED]

    @cached_property
    def live(self) -> list[Memory]:
        return [memory for memory in self.memories if memory.live]

    @cached_property
    def notes(self) -> dict[str, Memory]:
        return {memory.path: memory for memory in self.memories if memory.format == NOTE}

    @cached_property
    def ids(self) -> set[str]:
        """Every id that a footer of the layer has."""
        others = (name for _, outline in self.files(roles.COMPANION) for name in outline.ids)
        return {*(fact.bare_key for fact in (*self.facts, *self.archived)), *others}

    @cached_property
    def by_path(self) -> dict[str, list[Memory]]:
        found = defaultdict(list)
        for memory in self.memories:
            found[memory.path].append(memory)
        return found

    def memory_at(self, path: str, line: int) -> Memory | None:
        own = self.by_path.get(path, [])
        after = bisect_left(own, line, key=lambda memory: memory.start)
        return own[after - 1] if after and line <= own[after - 1].end else None


_QUOTING = ("dangling", "bad-time", "vague-source")
Check = Callable[[Survey], Iterable[Hit]]
_CHECKS: list[tuple[str, Check]] = []


def check(code: str) -> Callable[[Check], Check]:
    """Registers a check. Its code needs a place in findings.LEVELS."""

    def register(function: Check) -> Check:
        _CHECKS.append((code, function))
        return function

    return register


def _near_secret(hit: Hit, lines: Sequence[int]) -> bool:
    """A quotation that is cut short may no longer look like the credential that it is part of."""
    spans = [(hit.line, hit.line), *([(hit.memory.line, hit.memory.end)] if hit.memory else [])]
    return any(bisect_left(lines, first) < bisect_right(lines, last) for first, last in spans)


def run_checks(survey: Survey, progress: Progress | None = None) -> Iterator[Finding]:
    from memdesk.core.health import check_files, check_layer, check_links, check_stamps  # noqa: F401

    secrets: dict[str, list[int]] = defaultdict(list)
    for problem, _ in survey.problems:
        if problem.code == "secret-material":
            insort(secrets[problem.path], problem.line)
    seen: Counter[str] = Counter()
    wordings: dict[str, str] = {}  # one long memory can draw thousands of hits
    for done, (code, function) in enumerate(_CHECKS):
        if progress:
            progress(done, len(_CHECKS))
        for hit in function(survey):
            if code in _QUOTING and _near_secret(hit, secrets.get(hit.path, ())):
                hit = hit._replace(message="not quoted, since it may hold a credential")
            if (memory := hit.memory) and memory.place not in wordings:
                wordings[memory.place] = digest(memory.wording, 12)
            finding = hit.finding(code, survey.home, wordings[memory.place] if memory else "")
            seen[finding.key] += 1
            yield (
                finding
                if seen[finding.key] == 1
                else finding._replace(key=f"{finding.key}~{seen[finding.key]}")
            )
