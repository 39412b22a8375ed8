"""How each memory file loads, over all the agents in use."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from memdesk.core.agents.context import Context
from memdesk.core.formats.globs import Globs
from memdesk.core.formats.loading import Loads
from memdesk.core.formats.registry import traits
from memdesk.core.memory import MemoryFile


class Loading(NamedTuple):
    """The most that any agent has of a file, and the `agents` that have that."""

    loads: Loads
    agents: tuple[str, ...] = ()


class ScopedRule(NamedTuple):
    path: str
    agent: str
    globs: Globs


class Loadings:
    def __init__(
        self,
        contexts: Iterable[Context],
        real: Callable[[str], str],
        file_at: Callable[[str], MemoryFile | None],
    ) -> None:
        self._file_at = file_at
        self._by_path: dict[str, dict[str, Loads]] = {}
        self.scoped_rules: list[ScopedRule] = []
        for context in contexts:
            for part in context.parts:
                for path in {part.path, target := real(part.path)}:
                    self._by_path.setdefault(path, {}).setdefault(context.agent, part.loads)
                if part.globs:
                    listed = part.path if file_at(part.path) else target
                    self.scoped_rules.append(ScopedRule(listed, context.agent, part.globs))

    def of(self, path: str) -> Loading:
        """A note, a record or any other file that no agent loads by itself is there on demand."""
        if not (by_agent := self._by_path.get(path)):
            agent = traits(file).agent if (file := self._file_at(path)) else ""
            return Loading(Loads.DEMAND, (agent,) if agent else ())
        most = min(by_agent.values(), key=list(Loads).index)
        return Loading(most, tuple(agent for agent, loads in by_agent.items() if loads is most))

    def rules_for(self, source_path: str) -> list[ScopedRule]:
        """The rules that load when an agent works on that file."""
        return [rule for rule in self.scoped_rules if rule.globs.matches(source_path)]
