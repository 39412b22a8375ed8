"""Which agents a project uses, and which files each of them finds."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from memdesk.core.agents.sizes import stripped
from memdesk.core.errors import Unreadable
from memdesk.core.formats.base import Outside, join
from memdesk.core.formats.declaring import Agent, Layout
from memdesk.core.formats.imports import Files
from memdesk.core.formats.layouts import BY_ID
from memdesk.core.formats.matching import Match, best_fit, is_literal
from memdesk.core.formats.registry import traits
from memdesk.core.formats.skills import SKILL
from memdesk.core.memory import MemoryFile


def in_use(files: Sequence[MemoryFile], disk: Files, known: Iterable[str]) -> list[str]:
    """The person's own files show nothing, nor do skills that an installer put in each agent's folder."""
    kinds = {traits(file) for file in files}
    here = [own for own in kinds if not (own.instructions and own.users_own)]
    used = {*known, *(own.agent for own in here if own.kind != SKILL)}
    used.update(agent.id for agent in BY_ID.values() if any(map(disk.exists, agent.signs)))
    for file in sorted(files, key=lambda file: traits(file).installed):
        own = traits(file)
        if own.kind == SKILL and not own.users_own and own.agent not in used:
            rows = (row for id in used if id in BY_ID for row in BY_ID[id].on_request if not row.home)
            copied = own.installed or disk.real(file.path) != file.path
            if not (best_fit(rows, file.path, {}) or (used and copied)):
                used.add(own.agent)
    return [id for id in dict.fromkeys([*BY_ID, *sorted(used)]) if id and id in used]


def found_by(
    rows: Sequence[Layout], paths: Iterable[str], disk: Files, homes: Mapping[Outside, str]
) -> Iterator[Match]:
    """Among these paths, and the files that an agent's settings name, which need not be memory."""
    named = (join(homes[row.home] if row.home else "", row.glob) for row in rows if row.setting)
    there = [path for path in named if is_literal(path) and disk.is_file(path)]
    for path in dict.fromkeys([*paths, *there]):
        found = best_fit(rows, path, homes)
        if found and (found.layout.home or not found.layout.setting or disk.may_import(path, "")):
            yield found


def replacement(found: Match, agent: Agent, disk: Files, homes: Mapping[Outside, str]) -> str:
    """The file that the agent loads in this one's place, if any."""
    for path in (path for other in found.layout.unless for path in _places(other, found.top, disk, homes)):
        if disk.exists(path) and not (found.layout.unless_empty and _is_empty(agent, disk.text(path))):
            return path
    return ""


def above_project(disk: Files, name: str) -> list[str]:
    """The files of that name in the folders above the project, the farthest first."""
    paths = (
        disk.locate("../" * up + name, "")
        for up in range(len(re.findall(r"[/\\]", disk.absolute(""))), 0, -1)
    )
    return [path for path in dict.fromkeys(paths) if disk.is_file(path)]


def _places(other: str | Layout, top: str, disk: Files, homes: Mapping[Outside, str]) -> list[str]:
    if isinstance(other, Layout):
        return [join(homes[other.home] if other.home else top, other.glob)]
    if other.startswith("../"):
        return above_project(disk, other[3:])
    return [other[1:] if other.startswith("/") else join(top, other)]


def _is_empty(agent: Agent, text: str | None) -> bool:
    with suppress(Unreadable):
        return text is not None and not (stripped(text) if agent.strips else text).strip()
    return False
