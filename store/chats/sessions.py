"""This project's sessions with agents, kept up to date from their transcripts."""

import json
import os
import stat
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memdesk.core.chats.events import Event
from memdesk.core.chats.sessions import ChatFile, Session, sessions_of
from memdesk.core.moment_parser import parse_moment
from memdesk.core.progress import Progress
from memdesk.core.text import digest, is_utf8
from memdesk.store.chats.locating import ChatPlaces
from memdesk.store.files.project import Project
from memdesk.store.index.jobs import Input, Job, JobRunner
from memdesk.store.index.tables import Index
from memdesk.store.record.durable import Durable

_OTHER_PROJECTS = "chats of other projects"
_OURS = "file IN (SELECT number FROM chat_files WHERE project_path = :project)"
_FILES = """SELECT number, path, format, session, parent, subagent, began, ended, first_message, last_message,
                   (SELECT count(waits) FROM chat_messages WHERE file = number)
            FROM chat_files WHERE project_path = :project"""
_SHARING = (
    f"""SELECT group_concat(file) FROM chat_messages WHERE {_OURS} GROUP BY digest HAVING count(*) > 1"""
)


@dataclass
class Chats:
    """With the setting `chats = false` nothing is read, and what was read is not shown."""

    _project: Project
    _durable: Durable
    _index: Index
    _jobs: JobRunner

    def __post_init__(self) -> None:
        self.places = ChatPlaces(self._project.root)
        self.job = self._jobs.add(Job("Reading chats", self._update, [Input.SURROUNDINGS]))
        self._sessions: tuple[object, list[Session]] = None, []

    def signature(self) -> object:
        """It differs whenever the sessions or their notes may."""
        self._jobs.need(self.job)
        sql = "SELECT count(*), total(size), max(modified_ns) FROM chat_files WHERE project_path = :project"
        return self._rows(sql)

    def sessions(self) -> list[Session]:
        """Oldest first, with those whose transcripts are gone."""
        if (signature := self.signature()) != self._sessions[0]:
            stored = map(ChatFile._make, self._rows(_FILES))
            files = (
                f._replace(began=parse_moment(str(f.began)), ended=parse_moment(str(f.ended))) for f in stored
            )
            groups = {tuple(map(int, numbers.split(","))) for (numbers,) in self._rows(_SHARING)}
            self._sessions = signature, sessions_of(files, ((group[0], n) for group in groups for n in group))
        return self._sessions[1]

    def notes(self) -> list[tuple[int, str, str | None, bool]]:
        """A file's number, a note's path, when the agent last opened it, and whether it wrote it."""
        self._jobs.need(self.job)
        return self._rows(f"SELECT file, path, opened, written FROM chat_notes WHERE {_OURS}")

    def skipped(self) -> int:
        """How many rows were not understood."""
        rows = self._rows("SELECT skipped FROM chat_files WHERE project_path = :project")
        return sum(count for (count,) in rows)

    def waiting(self) -> dict[int, set[str]]:
        """By file, the messages that no model has read, there or in a copy."""
        self._jobs.need(self.job)
        read = f"SELECT digest FROM chat_messages WHERE waits = 0 AND {_OURS}"
        found: dict[int, set[str]] = {}
        for file, message in self._rows(
            f"SELECT file, digest FROM chat_messages WHERE waits AND {_OURS} AND digest NOT IN ({read})"
        ):
            found.setdefault(file, set()).add(message)
        return found

    def waiting_sessions(self) -> int:
        """Those with a message that no model has read, in a transcript that is still there."""
        waiting = self.waiting()
        return sum(
            any(f.number in waiting and os.path.exists(f.path) for f in s.files) for s in self.sessions()
        )

    def mark_read(self, messages: Collection[str]) -> None:
        read = "digest IN (SELECT value FROM json_each(:read))"
        self._rows(
            f"UPDATE chat_messages SET waits = 0 WHERE {_OURS} AND {read}", read=json.dumps(list(messages))
        )

    def mark_unread(self) -> None:
        self._rows(f"UPDATE chat_messages SET waits = 1 WHERE waits = 0 AND {_OURS}")

    def _rows(self, sql: str, **given: str) -> list[Any]:
        if not self._project.settings.chats:
            return []
        return self._durable.connection.execute(sql, given | {"project": str(self.places.project)}).fetchall()

    def _update(self, progress: Progress | None) -> None:
        if not self._project.settings.chats or not (found := list(self.places.candidates())):
            return
        sql = "SELECT path, size, modified_ns FROM chat_files WHERE project_path = :project"
        known = {path: (size, modified) for path, size, modified in self._rows(sql)}
        others = set(json.loads(self._index.state(_OTHER_PROJECTS) or "[]"))
        changed = []
        for path, format in found:
            if _name(path) in others or not is_utf8(str(path)):
                continue
            with suppress(OSError):
                now = path.stat()
                if stat.S_ISREG(now.st_mode) and known.get(str(path)) != (now.st_size, now.st_mtime_ns):
                    changed.append((path, format, now))
        if changed:
            from memdesk.store.chats.reading import Changed, ChatReader

            reader = ChatReader(self._project, self._durable, self.places)
            if more := reader.read([Changed(*each) for each in changed], progress):
                self._index.set_state(_OTHER_PROJECTS, json.dumps(sorted(others.union(map(_name, more)))))


def events_in(path: str, format: str) -> Iterator[Event]:
    """From a transcript, as far as it is still there."""
    from memdesk.store.chats.transcripts import Transcript

    with suppress(OSError):
        if os.path.isfile(path):
            transcript = Transcript(Path(path), format)
            yield from transcript.events(transcript.start())


def _name(path: Path) -> str:
    return digest(str(path), 12)
