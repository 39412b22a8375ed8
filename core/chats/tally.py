"""What is kept of a transcript: digests of the person's messages, and the paths of notes."""

from dataclasses import dataclass, field

from memdesk.core.chats.events import Event, Failed, Landmark, Opened, Said, Wrote
from memdesk.core.chats.shell import is_note
from memdesk.core.text import digest, squeeze

_TELLING_MESSAGE = 12
"""A shorter one, such as "go on", is typed too often to show that one chat continues another."""


def message_digest(said: Said) -> str:
    return digest(f"{said.id}\0{said.time}\0{squeeze(said.text)}", 16)


@dataclass
class Tally:
    messages: list[str] = field(default_factory=list)
    landmarks: list[str] = field(default_factory=list)
    first: Said | None = None
    last: Said | None = None
    ended: str = ""
    _touches: list[tuple[str, str, str | None]] = field(default_factory=list)
    """The call, the path, and the time if it was opened and not written."""
    _failed: set[str] = field(default_factory=set)

    def add(self, event: Event) -> None:
        if type(event) is Said:
            self.messages.append(message_digest(event))
            self.first, self.last, self.ended = self.first or event, event, event.time or self.ended
        elif type(event) is Opened and is_note(event.path):
            self._touches.append((event.call, event.path, event.time))
            self.ended = event.time or self.ended
        elif type(event) is Wrote and is_note(event.path):
            self._touches.append((event.call, event.path, None))
        elif type(event) is Failed and event.call:
            self._failed.add(event.call)
        elif type(event) is Landmark:
            self.landmarks.append(digest(event.id, 16))

    def opened(self) -> dict[str, str]:
        """By path, the last time."""
        return {
            path: time for call, path, time in self._touches if time is not None and call not in self._failed
        }

    def written(self) -> set[str]:
        return {path for call, path, time in self._touches if time is None and call not in self._failed}


def wording_digest(said: Said | None) -> str:
    words = squeeze(said.text) if said else ""
    return digest(words, 16) if len(words) >= _TELLING_MESSAGE else ""
