"""What each agent of the project starts with."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from memdesk.core.agents.context import Context
from memdesk.core.agents.finding import in_use
from memdesk.core.agents.loader import Loader
from memdesk.core.agents.loadings import Loadings
from memdesk.core.formats import roles
from memdesk.core.formats.index_lines import INDEX_NAME
from memdesk.core.formats.registry import roles_with
from memdesk.core.health.survey import AgentSurvey
from memdesk.core.memory import Memory, MemoryFile
from memdesk.store.files.discovery import Discovery
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index


@dataclass
class Contexts:
    _project: Project
    _index: Index
    _discovery: Discovery

    def all(self, agent: str | None = None) -> list[Context]:
        """Of each agent that the project uses, or of the one named, whether it is used or not."""
        return self._load(roles_with("agent"), agent)

    def summary(self) -> list[Context]:
        """Quick, since it leaves out notes that load on request: for `name`, `chars`, `cut` and `tokens`."""
        return [
            context for context in self._load(roles_with("at_start")) if context.chars or context.at_start
        ]

    def loadings(self) -> Loadings:
        """How each memory file loads. Ask once for many files: it reads the instruction files."""
        return Loadings(self._load(roles_with("at_start")), self._project.disk.unlinked, self._index.file)

    def survey(self, slimming_helps: Callable[[Context], set[str]]) -> AgentSurvey:
        contexts = self._load(role for role in roles_with("at_start") if role != roles.INDEX)
        return AgentSurvey(contexts, self._memories_in, slimming_helps)

    def _load(self, wanted: Iterable[str], agent: str | None = None) -> list[Context]:
        # Imports are followed afresh, and an index stands for its notes.
        listed = {*wanted, *roles_with("kind")} - {roles.INDEXED_NOTE}
        sql = "SELECT path, role, home FROM files WHERE role IN (SELECT value FROM json_each(?))"
        files = [MemoryFile(*row) for row in self._index.rows(sql, json.dumps(list(listed)))]
        files += (file for file in self._index.second_names() if file.role in listed)
        reach, folder = self._discovery.reach(files), self._discovery.claude_folder()
        loads = {file.path: self._index.outline(file.path).load for file in files if file.role == roles.INDEX}
        loader = Loader(
            reach,
            files,
            {path: load.cut for path, load in loads.items() if load},
            reach.real(str(folder / INDEX_NAME)) if folder else None,
            self._discovery.agent_settings(),
        )
        if agent:
            return [loader.context(agent)]
        known_to_claude = bool(folder and folder.parent.is_dir())
        contexts = map(loader.context, in_use(files, reach, ["claude"] * known_to_claude))
        return [context for context in contexts if context.parts]

    def _memories_in(self, path: str) -> Iterator[Memory]:
        return self._index.memories("path IN (?, ?)", path, self._project.disk.unlinked(path))
