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
            if line := self._line(path, quote):
                yield self._repeated(lesson, path, line, quote, contexts)

    def noted(self, lessons: Sequence[KnownLesson]) -> Iterator[KnownLesson]:
        """With each sighting marked if its agent lacks the rule, so that mending that closes the warning."""
        contexts = self._contexts.all() if any(lesson.quote for lesson in lessons) else []
        for lesson in lessons:
            if line := lesson.quote and self._line(lesson.path, lesson.quote):
                agents = {each.agent for each in lesson.sightings}
                lacking = {
                    a for a in agents if self._unloaded(self._of({a}, contexts), {a}, lesson.path, line)
                }
                marked = [s._replace(unloaded=s.unloaded or s.agent in lacking) for s in lesson.sightings]
                lesson = lesson._replace(sightings=marked)
            yield lesson

    def _line(self, path: str, quote: str) -> int | None:
        lines = Document(self._project.disk.readable_text(path) or "").lines if self._index.file(path) else []
        return next((span.start + 1 for span in find_quote(lines, quote)), None)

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
        own = self._of(agents, contexts)
        if not (unloaded := self._unloaded(own, agents, path, line)):
            later = [each for each in later if self._loaded_by_then(each, path, own)]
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

    def _of(self, agents: set[str], contexts: Sequence[Context]) -> list[Context]:
        own = [context for context in contexts if "" in agents or context.agent in agents]
        unused = agents - {"", *(context.agent for context in own)}
        return [*own, *(context for agent in unused for context in self._contexts.all(agent))]

    def _loaded_by_then(self, sighting: Sighting, path: str, contexts: Sequence[Context]) -> bool:
        """A rule that loads now may have been imported, or made to load, only since."""
        steps = [s for c in contexts if c.agent == sighting.agent for s in c.imports if s.path == path]
        times = (self._evidence.at(step.origin, step.line).moment for step in steps)
        imported = not steps or any(order(sighting.time, time) is Order.AFTER for time in times)
        return imported and not sighting.unloaded

    def _unloaded(self, contexts: Sequence[Context], agents: set[str], path: str, line: int) -> str:
        """SpecStory does not tell which agent it was, so there one that has the rule clears them all."""
        faults = [self._fault(context, path, line) for context in contexts]
        return "" if "" in agents and not all(faults) else next(filter(None, faults), "")

    def _fault(self, context: Context, path: str, line: int) -> str:
        real = self._project.disk.real
        part = next((part for part in context.parts if real(part.path) == real(path)), None)
        if part is None or part.loads is Loads.NEVER:
            return f"{context.name} does not load this file"
        if part.loads is not Loads.ALWAYS:
            when = "on request" if part.loads is Loads.DEMAND else "for some paths"
            return f"{context.name} loads this file only {when}"
        return f"{context.name} {_CUT}" if part.cut and line - 1 in part.lost else ""
