"""What becomes of checked lessons: candidates in the queue, or sightings of a rule that stands already."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from memdesk.core import staging_moves as moves
from memdesk.core.answers import as_written, echoed
from memdesk.core.chats.lessons import Lesson, Sighting
from memdesk.core.decay.refresh import day_written
from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.formats.staging import content_key
from memdesk.core.markdown.passages import find_quote, text_at
from memdesk.core.memory import CANDIDATE, Memory, MemoryFile
from memdesk.core.staging import MIN_SESSIONS
from memdesk.core.text import squeeze
from memdesk.store.chats.repeated import RepeatedRules
from memdesk.store.chats.sightings import KnownLesson, Sightings
from memdesk.store.chats.staging import Staging
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index
from memdesk.store.memories.destinations import Destinations
from memdesk.store.record.aliases import Aliases
from memdesk.store.record.durable import Durable
from memdesk.store.record.lock import Lock
from memdesk.store.writing.writer import Writer

Names = Mapping[str, Sequence[str]]
"""By a session's id, the ids of all its transcripts."""


@dataclass
class Learning:
    """It reads the queues and not the index, which is not brought up to date between two answers."""

    _project: Project
    _durable: Durable
    _index: Index
    _lock: Lock
    _writer: Writer
    _aliases: Aliases
    _destinations: Destinations
    _staging: Staging
    _sightings: Sightings
    _rules: RepeatedRules

    def destination(self) -> str:
        queue = self._destinations.queue_for_lessons()
        shared = "git takes that file" if self._destinations.git_takes(queue.path) else "git does not take it"
        return f"Lessons wait in {queue.path}, in the model's words; {shared}. Quotes stay in the store."

    def listed(self) -> list[str]:
        """For a packet. The rejected too, so that the model can name one that it finds in other words."""
        rejected, staged = self._staging.rejected(), self._staged(self._project.draft())
        gone = {lesson.key: lesson.content for lesson in self._sightings.lessons() if lesson.key in rejected}
        sendable = (m for m in staged.values() if not self._project.settings.excludes(m.path))
        waiting = [f"{memory.key}: {memory.text}" for memory in sendable if memory.key not in rejected]
        return [*waiting, *(f"{key} (rejected): {content}" for key, content in gone.items())]

    def learn(self, lessons: Sequence[Lesson], names: Names, warn: Callable[[str], None]) -> int:
        """Returns how many of them gained a session."""
        with self._lock:
            draft, known = self._project.draft(), self._sightings.lessons()
            staged, rejected = self._staged(draft), self._staging.rejected()
            standing = {content_key(memory.body): memory for memory in self._standing()}
            kept, new = list[KnownLesson](), 0
            for lesson in lessons:
                key, earlier = self._identity(lesson, staged, known, rejected)
                if key in rejected:
                    continue
                before = [each for own in earlier for each in own.sightings]
                content = (
                    staged[key].text if key in staged else earlier[0].content if earlier else lesson.content
                )
                whole = lesson._replace(content=content, sightings=[*before, *lesson.sightings])
                gains = _count(whole.sightings) > _count(before)
                if rule := self._rule(
                    draft, whole, earlier, standing.get(key) or self._became(earlier), warn
                ):
                    kept.append(KnownLesson(rule[0], key, content, rule[1], whole.sightings))
                    new += gains
                elif key in staged or gains or _count(before) >= MIN_SESSIONS:  # or else it was reaped
                    marks = len(draft.marks)
                    staged[key] = self._stage(draft, staged.get(key), whole, names)
                    kept.append(KnownLesson(staged[key].path, staged[key].key, content, "", lesson.sightings))
                    new += len(draft.marks) > marks
            self._writer.apply(draft.plan("stage lessons from chats"), actor="agent")
            noted = list(self._rules.noted(kept))
            with self._durable.transaction():
                self._sightings.add(noted)
        return new

    def _became(self, earlier: Sequence[KnownLesson]) -> Memory | None:
        """The memory that it was promoted to in other words."""
        disk = self._project.disk
        places = (self._aliases.last((disk.real(each.path), each.key)) for each in earlier if not each.quote)
        found = (self._index.at(disk.shown(path), key) for path, key in places)
        return next((memory for memory in found if memory and memory.format != CANDIDATE), None)

    def _identity(
        self, lesson: Lesson, staged: Mapping[str, Memory], known: Sequence[KnownLesson], rejected: set[str]
    ) -> tuple[str, list[KnownLesson]]:
        """A model words a lesson anew each time, so the same quotes also show that it is known."""
        keys = {*staged, *rejected, *(each.key for each in known)}
        quoted = (
            each.key
            for each in known
            if any(old.repeats(new) for old in each.sightings for new in lesson.sightings)
        )
        own = content_key(lesson.content)
        key = next((key for key in (lesson.candidate, own, *quoted) if key in keys), own)
        earlier = [each for each in known if each.key == key]
        joined = (self._aliases.last((self._project.disk.real(each.path), key))[1] for each in earlier)
        return next((last for last in joined if last in staged or last in rejected), key), earlier

    def _rule(
        self,
        draft: Draft,
        lesson: Lesson,
        earlier: Sequence[KnownLesson],
        same: Memory | None,
        warn: Callable[[str], None],
    ) -> tuple[str, str] | None:
        """The one that the model names, the one that it named before, or a memory with these very words."""
        path, quote = lesson.rule
        named = [lesson.rule, *((each.path, each.quote) for each in earlier if each.quote)]
        found = next(filter(None, (self._checked(draft, *rule) for rule in named)), None)
        if (path or quote) and not self._checked(draft, path, quote):
            warn(
                f"the rule for “{echoed(lesson.content)}”: “{echoed(quote)}” does not stand in {echoed(path)}"
            )
        return found or (self._checked(draft, same.path, same.body) if same else None)

    def _checked(self, draft: Draft, path: str, quote: str) -> tuple[str, str] | None:
        file = self._index.file(path)
        if not file or file.role in (roles.STAGING, roles.RETIRED, roles.ARCHIVE, roles.SESSION):
            return None
        lines = draft.document(path).lines
        span = next(find_quote(lines, as_written(quote, lines)), None)
        return (path, squeeze(text_at(lines, span))) if span else None

    def _queue(self, lesson: Lesson) -> MemoryFile:
        """A project's own queue may be committed, which the person's very words must not be."""
        queue = self._destinations.queue_for_lessons()
        leaks = lesson.is_verbatim and self._destinations.git_takes(queue.path)
        return self._destinations.private_queue() if leaks else queue

    def _stage(self, draft: Draft, candidate: Memory | None, lesson: Lesson, names: Names) -> Memory:
        queue = candidate.file if candidate else self._queue(lesson)
        counted = self._staging.sessions_in(draft, queue.path)
        seen = [
            moves.Seen(names.get(s.session, [s.session]), day_written(s.time) or "") for s in lesson.sightings
        ]
        return moves.observe(draft, queue, lesson.content, lesson.type, seen, counted)

    def _staged(self, draft: Draft) -> dict[str, Memory]:
        queues = dict.fromkeys([*self._destinations.for_candidates(), self._destinations.private_queue()])
        staged: dict[str, Memory] = {}
        for queue in reversed(queues):
            try:
                staged |= {m.key: m for m in draft.reading(queue).memories if not m.get("problem")}
            except Refused as reason:
                self._project.warnings.append(str(reason))
        return staged

    def _standing(self) -> Iterator[Memory]:
        return self._index.memories("status = 'live' AND format != ?", CANDIDATE)


def _count(sightings: Sequence[Sighting]) -> int:
    return len({each.session for each in sightings})
