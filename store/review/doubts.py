"""What is known against memories, for an agent to verify or to be warned of."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from memdesk.core.conflicts.model import Kind, Origin, Pair
from memdesk.core.conflicts.placing import holder
from memdesk.core.formats.registry import traits
from memdesk.core.grouping import grouped
from memdesk.core.health.findings import Finding
from memdesk.core.memory import CANDIDATE, Memory
from memdesk.core.proposals import Action
from memdesk.core.secrets import redacted
from memdesk.core.text import clip, squeeze
from memdesk.store.conflicts.pairs import Conflicts
from memdesk.store.index.pages import Pages
from memdesk.store.index.tables import Index
from memdesk.store.memories.lookup import Memories
from memdesk.store.review.proposals import Proposals
from memdesk.store.review.worklist import Health

_GONE = ("missing-path", "missing-name")


class Doubt(NamedTuple):
    """`fact` holds only what stands in the files. `message` may hold a model's words."""

    memory: Memory
    line: int
    code: str
    fact: str
    message: str
    rival: str = ""
    """The place of a pair's other side."""


@dataclass
class Doubts:
    _index: Index
    _pages: Pages
    _memories: Memories
    _health: Health
    _conflicts: Conflicts
    _proposals: Proposals

    def to_verify(self) -> list[list[Doubt]]:
        """By memory, the surest first. One for which a proposal waits has had its turn."""
        waiting = [(item.proposal.path, item.line - 1) for item in self._proposals.all() if item.line]
        doubts = *self._findings(*_GONE), *self._sides(self._conflicts.all()), *self._findings("code-changed")

        def answered(memory: Memory) -> bool:
            return any(path == memory.path and memory.start <= row < memory.end for path, row in waiting)

        due = (doubt for doubt in doubts if doubt.memory.format != CANDIDATE and not answered(doubt.memory))
        return list(grouped(due, lambda doubt: (doubt.memory.id, doubt.memory.line)).values())

    def to_warn_of(self) -> list[Doubt]:
        """Stale or disputed, among what an agent can load: the surest first, and one pair to a place."""
        conflicts = [pair for pair in self._conflicts.all() if pair.kind is Kind.CONFLICT]
        read = self._sides(pair for pair in conflicts if pair.origin is not Origin.DETECTOR)
        guessed = self._sides(pair for pair in conflicts if pair.origin is Origin.DETECTOR)
        found, paired = [], set[str]()
        for group in (self._findings(*_GONE), read, self._proposed(), guessed):
            for doubt in sorted(group, key=lambda doubt: not traits(doubt.memory.file).at_start):
                loads = doubt.memory.format != CANDIDATE and not self._memories.past_limit(doubt.memory)
                places = {f"{doubt.memory.path}:{doubt.line}", doubt.rival} if doubt.rival else set()
                if loads and not places & paired:
                    found.append(doubt)
                    paired |= places
        return found

    def _findings(self, *codes: str) -> Iterator[Doubt]:
        present = [code for code in self._health.counts() if code in codes]
        for finding in self._health.rows([key for code in present for key in self._health.keys(code=code)]):
            if memory := self._health.memory(finding) or self._index_line(finding):
                ref, _, now = finding.proof
                fact = f"cites {_quoted(ref)}, which is {f'now {_quoted(now)}' if now else 'gone'}"
                yield Doubt(memory, finding.line, finding.code, fact, redacted(finding.message))

    def _index_line(self, finding: Finding) -> Memory | None:
        """It is no memory of its own, yet it loads with every session."""
        file, page = self._index.file(finding.path), self._pages.of(finding.path)
        here = page.quoting(finding.proof.ref, finding.line - 1, finding.line)
        return holder(file, (), here[0]) if file and here else None

    def _sides(self, pairs: Iterable[Pair]) -> Iterator[Doubt]:
        for pair in pairs:
            verb = "seems to disagree with" if pair.kind is Kind.CONFLICT else "seems to repeat"
            for own in pair.sides:
                other = pair.facing(own)
                fact = f"{_quoted(own.quote.text)} {verb} {other.place}"
                message = f"{fact}: {_quoted(other.quote.text, 300)}. {redacted(pair.reason)}"
                yield Doubt(own.memory, own.line, pair.kind.value, fact, message, other.place)

    def _proposed(self) -> Iterator[Doubt]:
        for proposal, line in self._proposals.all():
            memory = self._proposals.memory(proposal)
            if line and memory and memory.path == proposal.path and proposal.action is not Action.CONFIRM:
                fact = f"{_quoted(proposal.old)} has a proposed correction waiting"
                yield Doubt(memory, line, "proposal", fact, proposal.reason)


def _quoted(text: str, most: int = 100) -> str:
    return f'"{clip(squeeze(redacted(text)), most)}"'
