"""Why memory says something: where the words stand, when they came, and from what."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from memdesk.core.errors import Refused
from memdesk.core.history.snapshots import whole_file
from memdesk.core.known import TimeBounds
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.passages import Passage, find_quote, passage_around
from memdesk.core.markdown.prose import Form
from memdesk.core.memory import Memory
from memdesk.core.moment import second_at
from memdesk.core.text import clip, is_utf8, squeeze
from memdesk.core.timeline.model import Entry
from memdesk.core.timeline.views import TimelineFilter
from memdesk.store.chats.conversations import Conversation, Conversations
from memdesk.store.files.git import GitError
from memdesk.store.files.project import Project
from memdesk.store.git.repository import Description, Repositories
from memdesk.store.git.times import Evidence
from memdesk.store.git.tracked import is_dated
from memdesk.store.index.tables import Index
from memdesk.store.memories.logs import Logs
from memdesk.store.memories.lookup import Memories
from memdesk.store.memories.sections import Sections
from memdesk.store.memories.sources import Sources
from memdesk.store.timeline.entries import Timeline

Place = tuple[Memory, Passage | None]
"""Without a passage it is the whole memory."""


class Account(NamedTuple):
    """`sources` are those that the memory names, each with where it leads. `notes` tell what is missing."""

    memory: Memory
    line: int
    text: str
    known: TimeBounds
    commit: Description | None
    sources: list[tuple[str, str]]
    conversation: Conversation | None
    notes: list[str]

    def facts(self) -> Iterator[tuple[str, str]]:
        if self.memory.stamp.written.known:
            yield "Written", self.memory.stamp.written.describe()
        yield "Known", self.known.describe()
        if self.commit:
            yield "Commit", f"{self.known.commit[:7]} by {self.commit.author}: {self.commit.subject}"
        yield from _sources_and_words(self.sources, self.conversation)
        yield from (("Note", note) for note in self.notes)


class EntryAccount(NamedTuple):
    """The same for an entry of the timeline. `versions` has a line for each."""

    entry: Entry
    versions: list[str]
    sources: list[tuple[str, str]]
    conversation: Conversation | None

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Occurred", self.entry.occurred.describe()
        yield from (("Version", version) for version in self.versions)
        yield from _sources_and_words(self.sources, self.conversation)
        yield from (("Memory", id) for id in self.entry.memories)


def _sources_and_words(
    sources: Sequence[tuple[str, str]], talk: Conversation | None
) -> Iterator[tuple[str, str]]:
    yield from (("Source", f"{source}  {found}".rstrip()) for source, found in sources)
    if talk:
        yield "Conversation", f"{talk.id}, {talk.time}"
        yield "You said", talk.said


@dataclass
class Why:
    _project: Project
    _index: Index
    _git: Repositories
    _evidence: Evidence
    _memories: Memories
    _sections: Sections
    _sources: Sources
    _logs: Logs
    _timeline: Timeline
    _conversations: Conversations

    def places(self, asked: str) -> list[Place]:
        """For an id, a `PATH:LINE`, or words: as they are written, or else as a search finds them."""
        if memory := self._memories.find(asked) or self._sections.find(asked):
            return [(memory, None)]
        path, _, line = asked.rpartition(":")
        if re.fullmatch(r"\d{1,9}", line) and self._index.file(path := self._project.disk.shown(path)):
            return [self._place(path, each) for each in self._evidence.of_file(path).on_line(int(line))]
        return list(self._quoting(asked)) or [
            self._matched(each, asked) for each in self._memories.search(asked)
        ]

    def entries(self, asked: str) -> list[Entry]:
        """Those of the timeline with this id, or with these words in their title or summary."""
        if not (words := squeeze(asked).lower()) or not is_utf8(asked):
            return []
        heads = (
            row.head
            for row in self._timeline.rows(self._timeline.keys(TimelineFilter(text=words)))
            if row.head
        )
        found = [
            head.entry
            for head in heads
            if words in squeeze(f"{head.entry.title} {head.entry.summary}").lower()
        ]
        return [version.entry for version in self._timeline.versions(asked)[-1:]] or found

    def entry_account(self, entry: Entry) -> EntryAccount:
        versions = [
            f"{version.number}, recorded {second_at(version.recorded_at_ms)}, {version.entry.status}"
            + (f", by {version.author}" if version.author else "")
            for version in self._timeline.versions(entry.id)
        ]
        sources, talk = [], None
        for id in entry.sources:
            source = self._timeline.source(id)
            sources.append(
                (id, f"{source.origin}: {clip(squeeze(source.content), 200)}" if source else "gone")
            )
            if source and not talk:
                talk = self._conversations.before(f"{source.id} {source.origin}", source.moment)
        return EntryAccount(entry, versions, sources, talk)

    def passages(self, memory: Memory) -> list[Passage]:
        found = self._evidence.of_file(memory.path).within(memory.start, memory.end)
        return [passage for passage in found if passage.form is not Form.HEADING]

    def account(self, memory: Memory, passage: Passage | None = None) -> Account:
        """Runs git and reads transcripts, so it can be slow."""
        known, notes = self._evidence.of(memory, passage), list[str]()
        sources = [(source, self._sources.follow(source)) for source in memory.stamp.sources]
        if not any(source.startswith("session:") for source in memory.stamp.sources):
            first = self._logs.first_naming(memory)
            sources += [(name, self._sources.follow(name)) for name in (first.stamp.sources if first else ())]
        body = (each for each in self.passages(memory) if each.form is not Form.DESCRIPTION)
        words = passage or next(body, None)
        commit = self._commit(memory, known, notes)
        conversation = self._conversations.behind(memory, words.wording if words else "", notes)
        line, text = (passage.line, passage.text) if passage else (memory.line, memory.text)
        return Account(memory, line, text, known, commit, sources, conversation, notes)

    def _matched(self, memory: Memory, query: str) -> Place:
        match = self._sections.match(memory, query)
        on_line = self._evidence.of_file(memory.path).on_line(match.line)
        return memory, max(on_line, key=lambda each: match.snippet.strip("…") in each.text, default=None)

    def _quoting(self, words: str) -> Iterator[Place]:
        solid = "".join(words.lower().split())
        for file in sorted(self._index.files()):
            if is_dated(file):
                lower = (self._project.disk.readable_text(file.path) or "").lower()
                if solid and solid in "".join(lower.replace("\n>", "").split()):
                    passages = self._evidence.of_file(file.path).passages
                    found = (
                        passage_around(passages, span)
                        for span in find_quote(Document(lower).lines, words.lower())
                    )
                    yield from (self._place(file.path, each) for each in dict.fromkeys(filter(None, found)))

    def _place(self, path: str, passage: Passage) -> Place:
        """An index line is no memory, so its file stands in."""
        line, file = passage.span.start, self._index.file(path)
        if file is None:
            raise Refused(f"{path} has gone; look once more")
        holding = (
            memory for memory in self._index.memories("path = ?", path) if memory.start <= line < memory.end
        )
        return next(holding, None) or whole_file(file, ""), passage

    def _commit(self, memory: Memory, known: TimeBounds, notes: list[str]) -> Description | None:
        repository = self._git.of(Path(self._project.disk.real(memory.path)).parent)
        if not repository:
            notes.append("the file is in no git repository")
            return None
        try:
            log = repository.log()
            if not (commit := log.commits.get(known.commit)):
                notes.append("this wording is not committed")
            elif log.shallow and not commit.parents:
                notes.append("this clone is shallow, so the words may be older than this commit")
            return repository.describe(commit.id) if commit else None
        except GitError as error:
            notes.append(str(error))
            return None
