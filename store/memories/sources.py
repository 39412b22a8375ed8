"""Following a memory's source to what it names, and finding in git where a memory came from."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from memdesk.core.errors import Unreadable
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.passages import passages
from memdesk.core.markdown.prose import Form
from memdesk.core.memory import Memory
from memdesk.core.secrets import secret_lines
from memdesk.core.text import clip, squeeze
from memdesk.store.files import claude
from memdesk.store.files.git import GitError
from memdesk.store.files.project import Project
from memdesk.store.git.repository import Repositories
from memdesk.store.memories.logs import Logs
from memdesk.store.memories.lookup import Memories


@dataclass
class Sources:
    _project: Project
    _memories: Memories
    _git: Repositories
    _logs: Logs

    def follow(self, source: str) -> str:
        """What a source points to, in a line; empty if memdesk cannot tell."""
        kind, _, target = source.partition(":")
        if kind == "git" and re.fullmatch("[0-9a-fA-F]{4,64}", target):
            return self._subject(target)
        if kind == "memory":
            found = self._memories.find(target)
            return found.title if found else "no such memory"
        if kind == "session" and (log := self._logs.named(target)):
            return f"{log.path}: {_first_words(log)}"
        if kind in ("session", "conversation") and (transcript := self.transcript(target)):
            return f"{transcript}; `memdesk why` reads it"
        if kind in ("session", "conversation"):
            return "no such session log" if kind == "session" else "no transcript here"
        return self._file_line(target) if kind == "file" and "\0" not in target else ""

    def transcript(self, session: str) -> Path | None:
        """In any project's folder, since this one may have moved or be a linked work tree."""
        if not re.fullmatch(r"[\w-]{1,100}", session := session.strip()):
            return None
        return next(filter(os.path.isfile, claude.config_folder().glob(f"projects/*/{session}.jsonl")), None)

    def _subject(self, name: str) -> str:
        repository = self._git.of(self._project.root.folder)
        try:
            commit = repository and repository.resolve(name)
            return repository.describe(commit).subject if repository and commit else "no such commit here"
        except GitError as error:
            return str(error)

    def _file_line(self, target: str) -> str:
        place = re.fullmatch(r"(.*?)(?::L?(\d{1,9})(?:-L?\d+)?)?", target, re.S)
        project = self._project.root.top or self._project.root.folder
        path = Path(os.path.realpath(project / place[1])) if place else project
        # A source is an agent's text, so it may not show files outside the project.
        if not (place and path.is_relative_to(project)):
            return "outside the project"
        try:
            text = self._project.disk.text(str(path))
        except Unreadable as error:
            return str(error)
        if text is None:
            return "no such file"
        lines, number = Document(text).lines, int(place[2] or 1)
        if not 1 <= number <= len(lines):
            return "the file has no such line"
        return _shown(lines[number - 1])


def _first_words(log: Memory) -> str:
    found = passages(Document(log.text).lines)
    return _shown(next((each.text for each in found if each.form is not Form.HEADING), log.title))


def _shown(line: str) -> str:
    return "a line shaped like a credential" if secret_lines(line) else clip(squeeze(line), 200)
