"""Rules that the person has had to say although they stand in writing, and the likely cause."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memdesk.core.agents.context import Context
from memdesk.core.chats.lessons import Sighting, latest_in_each_session
from memdesk.core.formats.loading import Loads
from memdesk.core.formats.staging import content_key
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.passages import find_quote
from memdesk.core.memory import CANDIDATE, Memory
from memdesk.core.moment import Order, order
from memdesk.store.agents.contexts import Contexts
from memdesk.store.chats.sightings import KnownLesson
from memdesk.store.files.project import Project
from memdesk.store.git.times import Evidence
from memdesk.store.index.tables import Index

_CUT = "cuts the file off above this line"


class Repeated(NamedTuple):
    """`later` are the sightings that surely came after the rule. `unloaded` says why an agent lacked it."""

    key: str
    content: str
    path: str
    line: int
    quote: str
    memory: Memory | None
    written: str
    sightings: list[Sighting]
    later: list[Sighting]
    unloaded: str
    crowded: str

    @property
    def is_cut(self) -> bool:
        return self.unloaded.endswith(_CUT)


@dataclass
class RepeatedRules:
    _project: Project
    _index: Index
    _evidence: Evidence
    _contexts: Contexts

    def of(self, lessons: Sequence[KnownLesson]) -> Iterator[Repeated]:
        """A rule that has been reworded since is left out: the new words have not failed yet."""
        contexts = self._contexts.all()
        at_start = {part.path for context in contexts for part in context.at_start}
        loaded = (
            m for path in at_start for m in self._index.memories("path = ? AND format != ?", path, CANDIDATE)
        )
        added = {content_key(memory.body): memory for memory in loaded}
        for lesson in lessons:
            copy = added.get(content_key(lesson.content))
            path, quote = (copy.path, copy.body) if copy else (lesson.path, lesson.quote)
            lines = (
                Document(self._project.disk.readable_text(path) or "").lines if self._index.file(path) else []
            )
            if span := next(find_quote(lines, quote), None):
                yield self._repeated(lesson, path, span.start + 1, quote, contexts)

    def _repeated(
        self, lesson: KnownLesson, path: str, line: int, quote: str, contexts: Sequence[Context]
    ) -> Repeated:
        memory = next((m for m in self._index.memories("path = ?", path) if m.start < line <= m.end), None)
        known, sightings = self._evidence.at(path, line).moment, latest_in_each_session(lesson.sightings)
        stated = memory.stated if memory and memory.stated.known else known

        def is_later(sighting: Sighting) -> bool:
            orders = order(sighting.time, known), order(sighting.time, stated)
            return Order.AFTER in orders and Order.BEFORE not in orders

        later = list(filter(is_later, sightings))
        agents = {each.agent for each in later or sightings}
        own = [context for context in contexts if "" in agents or context.agent in agents]
        own += (c for agent in agents - {"", *(c.agent for c in own)} for c in self._contexts.all(agent))
        faults = [self._unloaded(context, path, line) for context in own]
        # SpecStory does not tell which agent it was, so one that has the rule clears them all.
        unloaded = "" if "" in agents and not all(faults) else next(filter(None, faults), "")
        heavy = (c for c in own if c.chars > self._project.settings.context_budget)
        crowded = next(
            (f"it is one rule among the {c.chars:,} characters that {c.name} starts with" for c in heavy), ""
        )
        return Repeated(
            lesson.key,
            lesson.content,
            path,
            line,
            quote,
            memory,
            str(stated),
            sightings,
            later,
            unloaded,
            crowded,
        )

    def _unloaded(self, context: Context, path: str, line: int) -> str:
        real = self._project.disk.real
        part = next((part for part in context.parts if real(part.path) == real(path)), None)
        if part is None or part.loads is Loads.NEVER:
            return f"{context.name} does not load this file"
        if part.loads is not Loads.ALWAYS:
            when = "on request" if part.loads is Loads.DEMAND else "for some paths"
            return f"{context.name} loads this file only {when}"
        return f"{context.name} {_CUT}" if part.cut and line - 1 in part.lost else ""
