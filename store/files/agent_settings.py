"""What the agents' own settings files say about loading."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

from memdesk.core.errors import Unreadable
from memdesk.core.formats.base import Outside, join
from memdesk.core.formats.declaring import Agent, Layout
from memdesk.core.formats.layouts import AGENTS, GEMINI_HOME, GEMINI_PROJECT
from memdesk.core.patterns import compile_late
from memdesk.store.files.disk import Disk
from memdesk.store.files.outside import locate

_MOST_VALUES = 100
# A cloned project's settings must not make memory of a file outside it.
_LEAVES = compile_late(r"^[/~\\]|^\w+:|(?:^|[/\\])\.\.(?:[/\\]|$)|\0")


@dataclass
class AgentSettings:
    """It reads each file once, so make one for each pass."""

    _disk: Disk
    _root: Path
    _warn: Callable[[str], None]

    def __post_init__(self) -> None:
        self._read = cache(self._read_file)
        self._layouts: dict[str, list[Layout]] = {}

    @cached_property
    def homes(self) -> Mapping[Outside, str]:
        places = {row.home for agent in AGENTS for row in agent.layouts if row.home}
        return {place: self._disk.shown(locate(place)) for place in places}

    def value(self, agent: Agent, key: str) -> object:
        return next(iter(self._values(agent, key)), None)

    def texts(self, agent: Agent, key: str) -> list[str]:
        """Lists of what to leave out add up; of any other setting the strongest counts."""
        values = self._values(agent, key)[: None if key == agent.excludes else 1]
        items = (item for value in values for item in (value if isinstance(value, list) else [value]))
        return [item.strip() for item in items if isinstance(item, str) and item.strip()][:_MOST_VALUES]

    def layouts(self, agent: Agent) -> list[Layout]:
        if agent.id not in self._layouts:
            rows = (*agent.rules, *agent.on_request)
            self._layouts[agent.id] = [filled for row in rows for filled in self._filled(agent, row)]
            self._values(agent, "")  # so that a file that cannot be read is named in any case
        return self._layouts[agent.id]

    def _filled(self, agent: Agent, row: Layout) -> list[Layout]:
        if not row.setting:
            return [row]
        given = self._geminis_names() if row.setting == GEMINI_PROJECT else self.texts(agent, row.setting)
        usual = {other.glob for other in agent.rules if other.home == row.home}
        names = [name.removeprefix("./") for name in given if not (_LEAVES.search(name) or name in usual)]
        return [
            row._replace(glob=row.glob.format(name), unless=(*row.unless, *names[: place * row.first_only]))
            for place, name in enumerate(names)
        ]

    def _geminis_names(self) -> list[str]:
        """A project that Gemini CLI has not seen yet gets its folder's name, unless another has that."""
        known = self._read(join(self.homes[GEMINI_HOME], "projects.json"), False).get("projects")
        known = known if isinstance(known, dict) else {}
        slug = re.sub("[^a-z0-9]+", "-", self._root.name.lower()).strip("-") or "project"
        name = known.get(str(self._root)) or (None if slug in known.values() else slug)
        found = isinstance(name, str) and self._disk.exists(join(self.homes[GEMINI_HOME], f"tmp/{name}"))
        return [str(name)] if found else []

    def _values(self, agent: Agent, key: str) -> list[object]:
        values = []
        for file in agent.settings:
            value: object = self._read(
                file if isinstance(file, str) else join(self.homes[file[0]], file[1]), agent.allows_comments
            )
            for name in key.split("."):
                value = value.get(name) if isinstance(value, dict) else None
            values += [] if value is None else [value]
        return values

    def _read_file(self, path: str, comments: bool) -> dict[str, object]:
        try:
            text = (self._disk.text(path) or "").lstrip("\ufeff")
            return _parsed(text, path.endswith(".toml"), comments) if text.strip() else {}
        except (Unreadable, ValueError, RecursionError) as error:
            self._warn(f"{path}: cannot be read ({error}), so none of its settings counts; mend the file")
            return {}


@lru_cache(maxsize=32)
def _parsed(text: str, is_toml: bool, comments: bool) -> dict[str, object]:
    if is_toml:
        from tomllib import loads as read_toml

        return read_toml(text)
    if comments and re.search(r"(?<!:)//|/\*|,\s*[\]}]", text):  # it is a hundred times slower than json
        from json5 import loads as read_json5

        loaded = read_json5(text)
    else:
        loaded = json.loads(text)
    if not isinstance(loaded, dict):
        raise ValueError("it holds no object")
    return loaded
