"""Which transcripts are one session: copies, forks, continuations and the work of subagents."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memdesk.core.grouping import grouped
from memdesk.core.moment import Moment

SPECSTORY = "specstory"
PROGRAMS = {"claude": "Claude Code", "codex": "Codex", "gemini": "Gemini CLI", SPECSTORY: "SpecStory"}


class ChatFile(NamedTuple):
    """A transcript that was read, and may be gone by now."""

    number: int
    path: str
    format: str
    session: str
    parent: str
    subagent: bool
    began: Moment
    ended: Moment
    first_message: str
    last_message: str
    messages: int


class Session(NamedTuple):
    """`files` are in time order, and the first gives the session its id."""

    files: tuple[ChatFile, ...]

    @property
    def id(self) -> str:
        return self.files[0].session

    @property
    def ended(self) -> Moment:
        return max((file.ended for file in self.files), key=lambda time: (time.known, time.position))


def sessions_of(files: Iterable[ChatFile], sharing: Iterable[tuple[int, int]]) -> list[Session]:
    """Oldest first. `sharing` are the numbers of files that hold the same message."""
    ordered = sorted(files, key=lambda f: (f.subagent, f.began.position, f.format == SPECSTORY, f.number))
    leaders = {file.number: file.number for file in ordered}

    def leader(number: int) -> int:
        while leaders[number] != number:
            leaders[number] = leaders[leaders[number]]
            number = leaders[number]
        return number

    for one, other in (*sharing, *_named_alike(ordered), *_continued(ordered)):
        if one in leaders and other in leaders:
            leaders[leader(one)] = leader(other)
    groups = grouped(ordered, lambda file: leader(file.number)).values()
    found = (Session(tuple(own)) for own in groups if any(file.messages for file in own))
    return sorted(found, key=lambda session: session.ended.position)


def _named_alike(files: Sequence[ChatFile]) -> Iterator[tuple[int, int]]:
    first: dict[str, int] = {}
    for file in files:
        for name in filter(None, (file.session, file.parent)):
            yield file.number, first.setdefault(name, file.number)


def _continued(files: Sequence[ChatFile]) -> Iterator[tuple[int, int]]:
    """Cursor opens a continuation with the last message of the chat before it."""
    open_ends: dict[str, int] = {}
    for file in files:
        if file.format == SPECSTORY:
            if file.first_message in open_ends:
                yield file.number, open_ends.pop(file.first_message)
            if file.last_message and file.messages > 1:
                open_ends[file.last_message] = file.number
