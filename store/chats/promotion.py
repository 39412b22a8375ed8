"""Where a promoted candidate goes, so that the project's agents load it, and who sees it there."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from memdesk.core.formats import roles
from memdesk.core.formats.base import join
from memdesk.core.formats.index_lines import INDEX_NAME
from memdesk.core.formats.layouts import NAMES, match
from memdesk.core.formats.note_editor import DESCRIPTION_LENGTH
from memdesk.core.generated import generated_parts
from memdesk.core.memory import MemoryFile, is_outside
from memdesk.core.staging import CORRECTION
from memdesk.store.agents.contexts import Contexts
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index
from memdesk.store.memories.destinations import Destinations

_OWN_FILES = {"claude": "CLAUDE.md", "gemini": "GEMINI.md"}
_COMMON_FILE = "AGENTS.md"


@dataclass
class Promotion:
    """Made for one plan, since it asks once what each agent loads."""

    _project: Project
    _index: Index
    _destinations: Destinations
    _contexts: Contexts

    def __post_init__(self) -> None:
        self._claude_home = self._destinations.claude_home()
        self._agents = ["claude"] if self._claude_home else []
        self._readers: dict[str, set[str]] = {}
        """By file, the agents that start with it."""
        self._cut: set[str] = set()
        for context in self._contexts.summary():
            for part in context.at_start:
                path = self._unlinked(part.path)
                self._readers.setdefault(path, set()).add(context.agent)
                self._cut.update([path] if part.cut else [])
                if context.agent not in self._agents and not is_outside(path):
                    self._agents.append(context.agent)
        if self._claude_home and not self._project.disk.exists(index := join(self._claude_home, INDEX_NAME)):
            self._readers[index] = {"claude"}

    def places(self, queue: MemoryFile, type: str, text: str, into: str | Path | None) -> list[MemoryFile]:
        """More than one where the agents share no file."""
        if into is not None:
            return [self._destinations.memory(into)]
        beside, private = self._destinations.beside(queue, type), self._destinations.is_private(queue)
        of_another_tool = is_outside(queue.path) and not private and queue.home != self._claude_home
        has_memory = beside.role != roles.PROMOTED or self._project.disk.exists(beside.path)
        if of_another_tool or not (self._agents or private):
            return [beside]
        if has_memory and type != CORRECTION and queue.home != self._claude_home:
            return [beside]
        if not self._agents:
            notes = [place for place in self._destinations.for_memories() if place.role in roles.INDEX_OF]
            return notes if len(notes) == 1 and type != CORRECTION else [self._first_file()]
        return self._covering(self._options(type, text)) or [self._first_file()]

    def places_besides(self, path: str, text: str, agents: Iterable[str]) -> list[MemoryFile]:
        """For a rule that stands at `path`: where the agents get it that do not start with that file."""
        served = set() if path in self._cut else self._readers.get(path, set())
        self._agents = [agent for agent in dict.fromkeys([*agents, *self._agents]) if agent not in served]
        return self._covering(self._options(CORRECTION, text)) or [self._first_file()]

    def audience(self, places: Sequence[MemoryFile]) -> list[str]:
        """For the preview: which agents will see it, and whether teammates will."""
        lines, reached = [], set[str]()
        for place in places:
            path, readers = _loaded_file(place), self._loading(place)
            reached |= readers
            if readers and path not in self._cut:
                agents = f"{_named(readers)} will see it at the start of each session"
            else:
                agents = "no agent that memdesk knows will see it at the start of a session"
            shared = self._destinations.git_takes(path)
            people = "git takes the file, so teammates see it too" if shared else "git does not take the file"
            lines.append(f"in {path}, {agents}; {people}")
        if reached and (others := set(self._agents) - reached):
            lines.append(f"{_named(others)} will not see it")
        return lines

    def _options(self, type: str, text: str) -> list[MemoryFile]:
        """The better first. An agent starts with only a note's opening, which may not hold a whole rule."""
        whole = (path for path in self._readers if path not in self._cut)
        files = list(filter(None, map(self._index.file, whole)))
        notes = [
            MemoryFile(f.home or ".", roles.INDEXED_NOTE, f.home) for f in files if f.role == roles.INDEX
        ]
        rules = sorted(filter(self._takes_rules, files), key=lambda file: len(file.path))
        home = self._claude_home
        first_note = [] if not home or self._index.file(join(home, INDEX_NAME)) else [_notes(home)]
        if type != CORRECTION:
            return [*notes, *first_note, *rules]
        return [*notes, *rules, *first_note] if len(text) <= DESCRIPTION_LENGTH else rules

    def _takes_rules(self, file: MemoryFile) -> bool:
        """An agent's main file, and not one rule of a folder or a file that a tool generates."""
        found, disk = match(file.path), self._project.disk
        if not found or "*" in found.layout.glob:
            return False
        text = disk.readable_text(file.path)
        generated = generated_parts(disk, file.path, text or "")
        return text is not None and not any(part.lines.start == 0 for part in generated)

    def _covering(self, options: Sequence[MemoryFile]) -> list[MemoryFile]:
        """The fewest places that reach the most agents."""
        chosen, waiting = [], set(self._agents)
        while options:
            best = max(options, key=lambda place: len(self._loading(place) & waiting))
            if not self._loading(best) & waiting:
                break
            chosen.append(best)
            waiting -= self._loading(best)
        return chosen

    def _first_file(self) -> MemoryFile:
        """For a project whose agents have no file that could take it."""
        agent = next(iter(self._agents), "claude" if self._project.disk.exists(".claude") else "codex")
        name = _OWN_FILES.get(agent, _COMMON_FILE)
        self._readers.setdefault(name, set()).add(agent)
        return MemoryFile(name, agent if agent in _OWN_FILES else "codex", "")

    def _loading(self, place: MemoryFile) -> set[str]:
        return self._readers.get(self._unlinked(_loaded_file(place)), set())

    def _unlinked(self, path: str) -> str:
        """A symlink's file is listed under its own name."""
        disk = self._project.disk
        return path if self._index.file(path) or not disk.exists(path) else disk.unlinked(path)


def _notes(home: str) -> MemoryFile:
    return MemoryFile(home, roles.INDEXED_NOTE, home)


def _loaded_file(place: MemoryFile) -> str:
    return join(place.home, INDEX_NAME) if place.role in roles.INDEX_OF else place.path


def _named(agents: Iterable[str]) -> str:
    *first, last = sorted(NAMES.get(agent, agent) for agent in agents)
    return f"{', '.join(first)} and {last}" if first else last
