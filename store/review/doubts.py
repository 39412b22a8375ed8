"""Findings as an agent is told of them: those to be warned of, those to verify, and those that wait."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from memdesk.core.conflicts.placing import holder
from memdesk.core.formats.registry import traits
from memdesk.core.grouping import grouped
from memdesk.core.health.code_entries import TIMELINE
from memdesk.core.health.findings import Finding, Harm, Level, Place, quoted
from memdesk.core.memory import CANDIDATE, Memory
from memdesk.core.secrets import redacted
from memdesk.core.text import clip, squeeze
from memdesk.core.timeline.forks import FORK_KEY
from memdesk.store.index.pages import Pages
from memdesk.store.index.tables import Index
from memdesk.store.memories.lookup import Memories
from memdesk.store.review.registry import all_rules
from memdesk.store.review.worklist import Health

_DOUBTS = Harm.WRONG, Harm.UNSURE
_ALSO_DOUBTS = ("conflict-marker", "stale", "thread-stale", "timeline-behind")
_LONGEST_FACT = 400


class Doubt(NamedTuple):
    """One passage of a finding. `message` may hold a model's words; `fact` quotes only files."""

    memory: Memory
    line: int
    code: str
    message: str
    fact: str
    sure: bool
    """It is more than a hint."""


def told(finding: Finding) -> str:
    """Which words are doubted, and why, as an agent is told."""
    fact = squeeze(redacted(finding.fact or finding.message))
    start = squeeze(redacted(finding.quote))[:30]
    return clip(fact if start in fact else f"{quoted(finding.quote)}: {fact}", _LONGEST_FACT)


@dataclass
class Doubts:
    _index: Index
    _pages: Pages
    _memories: Memories
    _health: Health

    def to_warn_of(self) -> list[Finding]:
        """What is wrong or outdated in text that an agent can load, the surest first."""
        findings = [f for f in self._health.all() if f.harm in (Harm.WRONG, Harm.OUTDATED) and self._loads(f)]
        findings.sort(key=lambda f: (f.harm, f.level is Level.HINT, not self._at_start(f)))
        found, named = [], set[str]()
        for finding in findings:  # one line will do for a passage in many pairs, and for all footers
            about = {finding.place, *map(str, finding.others)} if finding.others else set()
            about |= {finding.cause.key} if finding.cause and finding.harm is Harm.OUTDATED else set()
            if not about & named:
                found.append(finding)
                named |= about
        return found

    def open(self, paths: Collection[str] | None = None) -> list[Doubt]:
        """All that casts doubt on what a memory says, in those files. The surest come first."""
        findings = (f for f in self._doubting() if paths is None or any(path in paths for path in f.paths))
        return [doubt for finding in findings for doubt in self._doubts(finding)]

    def of_entries(self) -> dict[str, list[str]]:
        """The codes, by the id of a timeline entry."""
        codes: dict[str, list[str]] = {}
        for finding in self._doubting():
            on_entry = finding.code in ("fork", "timeline-behind")
            entry = (
                finding.target.removeprefix(FORK_KEY) if on_entry else finding.id * (finding.home == TIMELINE)
            )
            if entry and finding.code not in codes.setdefault(entry, []):
                codes[entry].append(finding.code)
        return codes

    def _doubting(self) -> list[Finding]:
        harmful = {code for code, rule in all_rules().items() if rule.harm in _DOUBTS}
        codes = {*harmful, *_ALSO_DOUBTS} - {"duplicate"}
        keys = self._health.keys()
        return self._health.rows([key for key in keys if key.partition(":")[0] in codes])

    def waiting(self) -> list[Finding]:
        """What only the person can settle."""
        rules = all_rules()
        return [finding for finding in self._health.all() if rules[finding.code].person_only]

    def to_verify(self) -> list[list[Doubt]]:
        """By memory, the surest first. One for which a proposal waits has had its turn."""
        rules = all_rules()
        findings = [f for f in self._health.all() if f.harm in (Harm.WRONG, Harm.UNSURE)]
        proposed = [(f.path, f.line - 1) for f in findings if f.code == "proposal"]

        def due(memory: Memory) -> bool:
            answered = any(path == memory.path and memory.start <= row < memory.end for path, row in proposed)
            return memory.format != CANDIDATE and not answered

        doubts = (doubt for f in findings if not rules[f.code].person_only for doubt in self._doubts(f))
        by_memory = grouped((d for d in doubts if due(d.memory)), lambda d: (d.memory.id, d.memory.line))
        return list(by_memory.values())

    def _doubts(self, finding: Finding) -> Iterator[Doubt]:
        message, fact, sure = redacted(finding.message), told(finding), finding.level is not Level.HINT
        memory = self._health.memory(finding)
        if not memory or memory.path != finding.path:
            memory = self._holder(Place(finding.path, finding.line, finding.quote or finding.cited.ref))
        if memory:
            yield Doubt(memory, finding.line, finding.code, message, fact, sure)
        for other in finding.others:
            if memory := self._holder(other):
                said = f"{quoted(other.quote)}; at {finding.place}, {fact}"
                yield Doubt(memory, other.line, finding.code, f"{finding.place}: {message}", said, sure)

    def _holder(self, place: Place) -> Memory | None:
        """An index line is no memory of its own, yet it loads with every session."""
        if not (file := self._index.file(place.path)):
            return None
        page, row = self._pages.of(place.path), place.line - 1
        here = page.quoting(place.quote, row, row + 1) or page.within(row, row + 1)
        above = self._index.memories(
            "path = ? AND line <= ? ORDER BY line DESC LIMIT 1", place.path, place.line
        )
        return holder(file, list(above), here[0]) if here else None

    def _loads(self, finding: Finding) -> bool:
        memory = self._health.memory(finding)
        return (
            not memory
            or bool(finding.others)
            or not (memory.format == CANDIDATE or self._memories.past_limit(memory))
        )

    def _at_start(self, finding: Finding) -> bool:
        return any(traits(file).at_start for file in map(self._index.file, finding.paths) if file)
