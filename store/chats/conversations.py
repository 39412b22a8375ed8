"""The conversation that a memory's words came from. Transcripts are read only when asked, and never kept."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from memdesk.core.chats.events import Event, Said
from memdesk.core.chats.origins import is_same_file, origin_in
from memdesk.core.chats.sessions import Session
from memdesk.core.memory import Memory
from memdesk.core.moment import Moment, Order, order
from memdesk.core.moment_parser import parse_moment
from memdesk.core.text import clip
from memdesk.store.chats.sessions import Chats, events_in
from memdesk.store.chats.sightings import Sightings
from memdesk.store.files.project import Project
from memdesk.store.memories.sources import Sources
from memdesk.store.record.aliases import Aliases

_LONGEST_SAYING = 4000


class Conversation(NamedTuple):
    id: str
    time: Moment
    said: str


class _Chat(NamedTuple):
    id: str
    path: str
    format: str
    session: Session | None = None
    began: Moment = Moment()


@dataclass
class Conversations:
    _project: Project
    _aliases: Aliases
    _sources: Sources
    _chats: Chats
    _sightings: Sightings

    def behind(self, memory: Memory, words: str, notes: list[str]) -> Conversation | None:
        """The session that a note names comes first. A later one may have written these very words."""
        if not self._project.settings.chats:
            return None
        if sightings := self._sightings.of(memory):
            return Conversation(sightings[-1].session, sightings[-1].time, sightings[-1].said)
        ids = [s.partition(":")[2] for s in memory.stamp.sources if s.startswith("conversation:")]
        named = [chat for id in ids for chat in self._named(id)]
        if len(named) < len(ids):
            notes.append("the transcript that it names is gone; Claude Code keeps them for 30 days")
        real = self._project.disk.real(memory.path)
        paths = [
            self._project.disk.full(memory.path),
            *(path for path, _ in self._aliases.lineage((real, ""))),
        ]
        chosen = None
        for chat in {chat.path: chat for chat in (*named, *self._writing(paths))}.values():
            origin = origin_in(events_in(chat.path, chat.format), paths, words)
            if origin and (origin.brought or (not chosen and chat.path in (each.path for each in named))):
                chosen = origin.brought, self._conversation(chat, origin.said)
                if origin.brought:
                    break
        if named and not (chosen and chosen[1]):
            notes.append("its transcript does not show what was said before the write; it may be cut off")
        elif chosen and not chosen[0]:
            notes.append("that conversation wrote the file, but these words were not found in it")
        return chosen[1] if chosen else None

    def before(self, text: str, time: Moment) -> Conversation | None:
        """The last message before that time, in the session whose id stands in the text."""
        named = (
            s
            for s in self._chats.sessions()
            if any(len(f.session) > 7 and f.session in text for f in s.files)
        )
        return next((self._last_before(session, time) for session in named), None)

    def _conversation(self, chat: _Chat, said: Said | None) -> Conversation | None:
        if said:
            time = parse_moment(said.time, self._project.zone)
            return Conversation(chat.id, time if time.known else chat.began, said.text)
        by_subagent = chat.session and any(f.subagent and f.path == chat.path for f in chat.session.files)
        return self._last_before(chat.session, chat.began) if chat.session and by_subagent else None

    def _last_before(self, session: Session, time: Moment) -> Conversation | None:
        events: Iterator[Event] = (e for file in session.files for e in events_in(file.path, file.format))
        timed = ((parse_moment(e.time, self._project.zone), e.text) for e in events if type(e) is Said)
        earlier = [each for each in timed if order(each[0], time) in (Order.BEFORE, Order.SAME)]
        return (
            Conversation(session.id, earlier[-1][0], clip(earlier[-1][1], _LONGEST_SAYING))
            if earlier
            else None
        )

    def _all(self) -> Iterator[tuple[int, str, _Chat]]:
        for session in self._chats.sessions():
            for file in session.files:
                yield (
                    file.number,
                    file.session,
                    _Chat(session.id, file.path, file.format, session, file.began),
                )

    def _named(self, id: str) -> list[_Chat]:
        """Claude Code's may lie in another project's folder, since this one may have moved."""
        if path := self._sources.transcript(id):
            return [_Chat(path.stem, str(path), "claude")]
        return [chat for _, name, chat in self._all() if name == id and self._project.disk.exists(chat.path)][
            :1
        ]

    def _writing(self, paths: list[str]) -> list[_Chat]:
        """Those that wrote the file, oldest first."""
        written = ((file, path) for file, path, _, wrote in self._chats.notes() if wrote)
        places = [*paths, *map(self._chats.places.in_main_tree, paths)]
        files = {file for file, path in written if any(is_same_file(path, own) for own in places)}
        return [chat for number, _, chat in self._all() if number in files]
