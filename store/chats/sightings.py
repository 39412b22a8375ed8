"""The quotes behind each lesson. They are the only words of a chat that the store keeps."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from memdesk.core.grouping import grouped
from memdesk.core.memory import Memory
from memdesk.core.moment_parser import parse_moment
from memdesk.store.files.project import Project
from memdesk.store.record.aliases import Aliases
from memdesk.store.record.durable import Durable

if TYPE_CHECKING:
    from memdesk.core.chats.lessons import Sighting

_ALL = """SELECT path, key, content, quote, session, agent, time, message, said, unloaded FROM sightings
          WHERE project_path = ? ORDER BY path, key"""
_ADD = """INSERT INTO sightings
              (project_path, path, key, content, quote, session, agent, time, message, said, unloaded)
          VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
          ON CONFLICT (path, key, message) DO UPDATE SET quote = excluded.quote"""


class KnownLesson(NamedTuple):
    """With a `quote`, `path` is the file of the rule that says it; without one, its candidate's queue."""

    path: str
    key: str
    content: str
    quote: str
    sightings: "list[Sighting]"


@dataclass
class Sightings:
    _project: Project
    _durable: Durable
    _aliases: Aliases

    def lessons(self) -> list[KnownLesson]:
        """With those that were promoted, rejected or reaped."""
        own = [str(self._project.root.main_tree)]
        if not self._project.settings.chats or not (
            rows := self._durable.connection.execute(_ALL, own).fetchall()
        ):
            return []
        from memdesk.core.chats.lessons import Sighting

        return [
            KnownLesson(
                self._project.disk.shown(path),
                key,
                same[0][2],
                same[0][3],
                [
                    Sighting(session, agent, parse_moment(time), *rest)
                    for _, _, _, _, session, agent, time, *rest in same
                ],
            )
            for (path, key), same in grouped(rows, lambda row: row[:2]).items()
        ]

    def of(self, memory: Memory) -> "list[Sighting]":
        """Behind a candidate and those that were joined to it, or behind the memory that it became."""
        if not (lessons := self.lessons()):
            return []
        from memdesk.core.chats.lessons import latest_in_each_session
        from memdesk.core.formats.staging import content_key

        real = self._project.disk.real
        keys = {key for _, key in self._aliases.lineage((real(memory.path), memory.key))}
        keys.add(content_key(memory.body))
        return latest_in_each_session(
            each for lesson in lessons if lesson.key in keys for each in lesson.sightings
        )

    def add(self, lessons: Iterable[KnownLesson]) -> None:
        project, real = str(self._project.root.main_tree), self._project.disk.real
        rows = (
            (project, real(path), key, content, quote, session, agent, time.text or "", *rest)
            for path, key, content, quote, sightings in lessons
            for session, agent, time, *rest in sightings
        )
        self._durable.connection.executemany(_ADD, rows)
