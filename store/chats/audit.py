"""The third kind of packet: the person's chats are read for what they keep telling their agent."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Protocol

from memdesk.core.answers import sifted
from memdesk.core.chats.events import Said
from memdesk.core.chats.lessons import Typed, checked
from memdesk.core.chats.packing import CHATS, Message, RuleFile, messages_in, packets
from memdesk.core.chats.sessions import SPECSTORY, ChatFile, Session
from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.formats.registry import traits
from memdesk.core.moment import Moment
from memdesk.core.moment_parser import parse_moment
from memdesk.core.packets import Json, Packet, Receipt, Scope
from memdesk.core.text import counted
from memdesk.store.chats.learning import Learning
from memdesk.store.chats.sessions import Chats, events_in
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index


class Sendable(Protocol):
    """A memory file that may leave the machine."""

    @property
    def path(self) -> str: ...

    @property
    def text(self) -> str: ...

    @property
    def at_start(self) -> bool: ...


@dataclass
class ChatAudit:
    _project: Project
    _index: Index
    _chats: Chats
    _learning: Learning
    _sendable: Callable[[], Iterable[Sendable]]

    def __post_init__(self) -> None:
        self.name, self.noun, self.shown_by = CHATS, "lesson", "memdesk staging list"
        self.lists: tuple[str, ...] = ("lessons",)

    def packets(self, scope: Scope) -> Iterator[Packet]:
        self._require_chats()
        if scope.paths:
            raise Refused("chats are read as a whole, so they take no paths")
        return self._packets(None if scope.again else self._chats.waiting(), scope.size)

    def renewed(self, packet: Packet) -> Packet:
        """The same messages, with the candidates that the packets before it have added."""
        own = set(packet.about["messages"])
        waiting = {file: messages & own for file, messages in self._chats.waiting().items()}
        fresh = list(self._packets(waiting, packet.about["size"] * 9 // 8, packet.paths))
        return fresh[0] if len(fresh) == 1 else packet

    def disclosure(self, packets: Sequence[Packet]) -> list[str]:
        digests = {digest for packet in packets for digest in packet.about["messages"]}
        sessions = {session for packet in packets for session in packet.about["sessions"]}
        return [
            f"THESE ARE YOUR CHATS: {counted(len(digests), 'message')} that you typed in "
            f"{counted(len(sessions), 'session')} of this project, each with the end of the reply that it "
            "answers, and the waiting candidates. Long pastes are cut, and no tool's output is sent.",
            self._learning.destination(),
        ]

    def take(self, packet: Packet, answer: Json) -> Receipt:
        self._require_chats()
        by_name = {file.session: session for session in self._chats.sessions() for file in session.files}
        typed_in = cache(lambda name: list(self._typed(by_name[name])) if name in by_name else [])
        unfounded: list[str] = []
        check = partial(checked, typed_in=typed_in, drop=unfounded.append)
        lessons, dropped = sifted(answer["lessons"], "lesson", check)
        names = {name: [file.session for file in session.files] for name, session in by_name.items()}
        new = self._learning.learn(lessons, names, dropped.append) if lessons else 0
        receipt = Receipt(len(lessons), new, [*dropped, *unfounded])
        if receipt.read:
            self._chats.mark_read(packet.about["messages"])
        return receipt

    def start_over(self, scope: Scope) -> None:
        self._chats.mark_unread()

    def _require_chats(self) -> None:
        if not self._project.settings.chats:
            raise Refused("the setting `chats = false` keeps memdesk from reading chats")

    def _packets(
        self, waiting: dict[int, set[str]] | None, size: int, only: Sequence[str] | None = None
    ) -> Iterator[Packet]:
        if messages := list(self._messages(waiting)):
            rules = [rule for rule in self._rules() if only is None or rule.path in only]
            yield from packets(messages, rules, self._learning.listed(), size)

    def _messages(self, waiting: dict[int, set[str]] | None) -> Iterator[Message]:
        excluded, shown = self._project.settings.excludes, self._project.disk.shown
        for session in self._chats.sessions():
            for file in session.files:
                wanted = None if waiting is None else waiting.get(file.number, set())
                if (
                    file.messages
                    and wanted != set()
                    and not (file.format == SPECSTORY and excluded(shown(file.path)))
                ):
                    yield from messages_in(session.id, events_in(file.path, file.format), wanted)

    def _rules(self) -> Iterator[RuleFile]:
        """Instructions, what loads at the start, and the notes in which agents keep corrections."""
        feedback = {m.path for m in self._index.memories("key = ''") if m.get("type") in ("feedback", "user")}
        for source in self._sendable():
            if file := self._index.file(source.path):
                is_rule = traits(file).instructions or file.role == roles.PROMOTED or file.path in feedback
                if source.at_start or is_rule:
                    yield RuleFile(source.path, source.text, source.at_start)

    def _typed(self, session: Session) -> Iterator[Typed]:
        for file in session.files:
            agent = "" if file.format == SPECSTORY else file.format
            for event in events_in(file.path, file.format) if file.messages else ():
                if type(event) is Said:
                    yield Typed(session.id, agent, partial(self._time, event, file), event)

    def _time(self, said: Said, file: ChatFile) -> Moment:
        return time if (time := parse_moment(said.time, self._project.zone)).known else file.began
