"""Reading what the transcripts have gained since the last look, into the store."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from memdesk.core.chats.events import Replied, Start, Step
from memdesk.core.chats.tally import Tally, wording_digest
from memdesk.core.moment_parser import parse_moment
from memdesk.core.progress import Progress
from memdesk.core.text import is_utf8
from memdesk.store.chats.locating import ChatPlaces
from memdesk.store.chats.transcripts import Transcript
from memdesk.store.files.project import Project
from memdesk.store.record.durable import Durable

_FILES_IN_A_TRANSACTION = 50
_EVENTS_BETWEEN_REPORTS = 2000
_ADD_NOTE = """INSERT INTO chat_notes VALUES (?, ?, ?, ?) ON CONFLICT (file, path) DO UPDATE
               SET opened = coalesce(excluded.opened, opened), written = max(written, excluded.written)"""


class Changed(NamedTuple):
    path: Path
    format: str
    stat: os.stat_result


class _Read(NamedTuple):
    row: dict[str, Any]
    messages: list[tuple[str, int | None]]
    notes: list[tuple[str, str | None, bool]]


@dataclass
class ChatReader:
    _project: Project
    _durable: Durable
    _places: ChatPlaces

    def read(self, changed: Sequence[Changed], progress: Progress | None) -> list[Path]:
        """Returns those that are other projects', of which only the first rows were read."""
        others, ours = self._sorted(changed)
        done, total, batch = 0, sum(each.stat.st_size for each, *_ in ours), list[_Read]()

        def report(within: int) -> None:
            if progress:
                progress(min(done + within, total) // 1024, total // 1024)

        try:
            for each, start, folder in ours:
                try:
                    batch.append(self._read(each, start, folder, report))
                except OSError as error:
                    self._warn(each.path, error)
                done += each.stat.st_size
                if len(batch) == _FILES_IN_A_TRANSACTION:
                    self._store(batch)
                report(0)
        finally:
            self._store(batch)
        return others

    def _sorted(self, changed: Sequence[Changed]) -> tuple[list[Path], list[tuple[Changed, Start, Path]]]:
        others, ours = [], []
        for each in changed:
            try:
                start = Transcript(each.path, each.format).start()
            except OSError as error:
                self._warn(each.path, error)
                continue
            if folder := self._places.working_folder(each.path, each.format, start.folder):
                ours.append((each, start, folder))
            elif start.folder:
                others.append(each.path)
        return others, ours

    def _read(self, changed: Changed, start: Start, folder: Path, report: Callable[[int], None]) -> _Read:
        place = {"project_path": str(self._places.project), "path": str(changed.path)}
        known = self._durable.table("chat_files").rows_where(
            "project_path = :project_path AND path = :path", place
        )
        earlier, transcript, tally = next(known, {}), Transcript(changed.path, changed.format), Tally()
        if earlier and transcript.digest_before(earlier["read_bytes"]) == earlier["read_digest"]:
            transcript.offset, transcript.skipped = earlier["read_bytes"], earlier["skipped"]
        for number, event in enumerate(transcript.events(start)):
            if type(event) is not Step and type(event) is not Replied:
                tally.add(event)
            if not number % _EVENTS_BETWEEN_REPORTS:
                report(transcript.offset)
        began = self._time(start.time) or self._time(tally.first.time if tally.first else "")
        row = place | {
            "format": changed.format,
            "session": _storable(start.session),
            "parent": _storable(start.parent),
            "subagent": start.subagent,
            "began": earlier.get("began") or began,
            "ended": self._time(tally.ended) or earlier.get("ended") or began,
            "first_message": earlier.get("first_message") or wording_digest(tally.first),
            "last_message": wording_digest(tally.last) if tally.last else earlier.get("last_message", ""),
            "size": changed.stat.st_size,
            "modified_ns": changed.stat.st_mtime_ns,
            "read_bytes": transcript.offset,
            "read_digest": transcript.digest_before(transcript.offset),
            "skipped": transcript.skipped,
        }
        messages = [*((each, 1) for each in tally.messages), *((each, None) for each in tally.landmarks)]
        note = partial(self._places.note, folder=folder, format=changed.format)
        return _Read(row, messages, list(self._notes(tally, note, str(row["began"]))))

    def _notes(
        self, tally: Tally, note: Callable[[str], str | None], began: str
    ) -> Iterator[tuple[str, str | None, bool]]:
        opened, written = tally.opened(), tally.written()
        for name in filter(is_utf8, {*opened, *written}):
            if path := note(name):
                yield path, (self._time(opened[name]) or began) if name in opened else None, name in written

    def _store(self, batch: list[_Read]) -> None:
        if not batch:
            return
        with self._durable.transaction():
            sql = self._durable.connection
            for row, messages, notes in batch:
                names, values = ", ".join(row), ", ".join(f":{name}" for name in row)
                sql.execute(
                    f"""INSERT INTO chat_files ({names}) VALUES ({values})
                        ON CONFLICT (project_path, path) DO UPDATE SET ({names}) = ({values})""",
                    row,
                )
                which = "SELECT number FROM chat_files WHERE project_path = :project_path AND path = :path"
                (number,) = sql.execute(which, row).fetchone()
                add = "INSERT OR IGNORE INTO chat_messages VALUES (?, ?, ?)"
                sql.executemany(add, ((number, *message) for message in messages))
                sql.executemany(_ADD_NOTE, ((number, *note) for note in notes))
        batch.clear()

    def _time(self, written: str) -> str:
        return parse_moment(written, self._project.zone).text or ""

    def _warn(self, path: Path, error: OSError) -> None:
        self._project.warnings.append(f"{path}: this chat cannot be read: {error.strerror}")


def _storable(name: str) -> str:
    return name[:300].encode(errors="replace").decode()
