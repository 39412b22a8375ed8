"""Working out an agent's context from its files, by its declaration."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from memdesk.core.agents import sizes
from memdesk.core.agents.context import Context, Part
from memdesk.core.agents.finding import above_project, found_by, replacement
from memdesk.core.errors import Unreadable
from memdesk.core.formats import roles
from memdesk.core.formats.base import Outside, join, within
from memdesk.core.formats.declaring import Agent, Layout
from memdesk.core.formats.globs import Globs
from memdesk.core.formats.import_syntax import Syntax
from memdesk.core.formats.imports import Files, Outcome, follow
from memdesk.core.formats.layouts import BY_ID
from memdesk.core.formats.loading import AT_START, ON_REQUEST, Loads, Source, When, never
from memdesk.core.formats.matching import Match
from memdesk.core.formats.registry import traits
from memdesk.core.formats.skills import SUBAGENT
from memdesk.core.markdown.document import BOM
from memdesk.core.memory import MemoryFile, is_outside

_RANK = list(Loads).index


class Settings(Protocol):
    @property
    def homes(self) -> Mapping[Outside, str]: ...

    def value(self, agent: Agent, key: str) -> object: ...

    def texts(self, agent: Agent, key: str) -> list[str]: ...

    def layouts(self, agent: Agent) -> Sequence[Layout]:
        """Its rows for instructions, with those that wait for a setting filled in."""


@dataclass
class Loader:
    """`files` includes symlinks' second names.

    `index_cuts` has each Claude Code index with its first line that is cut, and `own_index` is the real
    path of the one that Claude Code loads, or None where that cannot be told.
    """

    disk: Files
    files: Sequence[MemoryFile]
    index_cuts: Mapping[str, int | None]
    own_index: str | None
    settings: Settings

    def context(self, id: str) -> Context:
        agent, context = BY_ID.get(id) or Agent(id, id), Context(id, self.disk)
        found = self._instructions(agent)
        parts: list[tuple[Match | None, Part]] = [
            (each, self._instruction(agent, each, found)) for each in found
        ]
        own = sorted(f for f in self.files if traits(f).agent == id and not traits(f).instructions)
        parts += ((None, self._memory(agent, file)) for file in own)
        direct, seen, names = set[str](), set[str](), dict[tuple[bool, str], str]()
        for match, part in sorted(parts, key=lambda pair: _RANK(pair[1].loads)):
            real = self.disk.real(part.path)
            again = agent.imports and agent.imports.inline and part.loads is Loads.ALWAYS
            if real in direct or (real in seen and not again):
                continue
            direct.add(real)
            seen.add(real)
            if (
                part.name
                and (first := names.setdefault((part.kind == SUBAGENT, part.name), part.path)) != part.path
            ):
                part = Part(part.path, Loads.NEVER, f"{first} has the same name", part.chars, kind=part.kind)
            context.parts.append(part)
            # A rule whose globs can match nothing is read all the same, for its imports.
            is_read = part.loads is not Loads.NEVER or (part.unmet and not part.belongs)
            is_above = match and is_outside(match.path) and not match.layout.home
            if match and agent.imports and is_read and not (part.kind or is_above):
                context.parts += self._imported(context, agent, agent.imports, match, part, seen)
        context.parts.sort(key=lambda part: _RANK(part.loads))
        if agent.listing_room:
            context.parts = sizes.within_room(context.parts, agent.listing_room)
        return context

    def _instructions(self, agent: Agent) -> list[Match]:
        """In load order: the user's files, the project's, and then those of its subfolders."""
        rows = self.settings.layouts(agent)
        if agent.in_workspace:
            homes = {f.home for f in self.files if traits(f).agent == agent.id}
            tops = sorted(homes - {join(home, "memory") for home in homes})
            there = (Match(join(top, row.glob), row, top) for top in tops for row in rows)
            return [
                each for each in there if self.disk.is_file(each.path) and self.disk.may_import(each.path, "")
            ]
        named = any(row.setting for row in rows)
        paths = sorted(file.path for file in self.files if named or traits(file).instructions)
        order = {id(row): place for place, row in enumerate(rows)}
        found = list(found_by(rows, paths, self.disk, self.settings.homes))
        for row in (row for row in rows if row.above):
            found[:0] = (
                Match(path, row, path.rpartition("/")[0]) for path in above_project(self.disk, row.glob)
            )
        return sorted(found, key=lambda m: (_subfolder(m).count("/"), _subfolder(m), order[id(m.layout)]))

    def _instruction(self, agent: Agent, found: Match, all_found: Sequence[Match]) -> Part:
        path, row, text = found.path, found.layout, self.disk.text(found.path)
        if other := replacement(found, agent, self.disk, self.settings.homes):
            when = When(Loads.NEVER, f"{other} takes its place")
        else:
            when = self._when(agent, found, text)
        part = self._sized(agent, path, when, text)._replace(kind=row.kind, replaced_by=other)
        if not (text and row.limit) or part.loads is Loads.NEVER:
            return part
        size = self.settings.value(agent, row.limit.setting) if row.limit.setting else None
        limit = row.limit._replace(size=size) if type(size) is int and size >= 0 else row.limit
        above = (
            each.path
            for each in (all_found if limit.shared else ())
            if each.layout.limit == row.limit and each.top != found.top and within(found.top, each.top)
            if each.exact and not replacement(each, agent, self.disk, self.settings.homes)
        )
        return sizes.within_limit(
            part, text, limit, sum(limit.measure(self.disk.text(p) or "") for p in above)
        )

    def _when(self, agent: Agent, found: Match, text: str | None) -> When:
        top, excluded = (
            _subfolder(found),
            self.settings.texts(agent, agent.excludes) if agent.excludes else [],
        )
        proper = found.path if found.exact else _proper_name(found)
        # Where the file system is blind to case, the proper name exists without being listed.
        if not found.exact and (not self.disk.exists(proper) or any(f.path == proper for f in self.files)):
            return never(f"it must be named {proper.rpartition('/')[2]} here")._replace(belongs=proper)
        if excluded and not found.layout.kind and _is_excluded(self.disk.absolute(found.path), excluded):
            return When(Loads.NEVER, f"{agent.excludes} leaves it out")
        when = self._by_rule(found.layout, found.path, found.inner, text)
        if when.belongs:
            return when._replace(belongs=join(found.top, when.belongs))
        if top and when.loads is Loads.ALWAYS:
            return when._replace(loads=Loads.DEMAND, why=f"in {top}/")
        if top and when.loads is Loads.DEMAND:
            return when._replace(why=f"{when.why}, in {top}/", name="", listed="")
        return when._replace(globs=when.globs._replace(top=top)) if when.globs else when

    def _by_rule(self, row: Layout, path: str, inner: str, text: str | None) -> When:
        folder, _, name = path.rpartition("/")
        is_link = bool(row.kind) and self.disk.real(path) != join(self.disk.real(folder), name)
        try:
            if text is not None:
                return row.when(Source(text, inner, self.disk.absolute(path), is_link))
        except Unreadable:
            pass
        return When(row.when(Source("", inner)).loads, "unreadable")

    def _memory(self, agent: Agent, file: MemoryFile) -> Part:
        text, limit = self.disk.text(file.path), traits(file).limit
        part = self._sized(agent, file.path, self._when_memory(agent, file), text)
        if text and part.chars and (first := self.index_cuts.get(file.path)) is not None:
            return sizes.index_cut_at(part, text, first)
        return sizes.within_limit(part, text, limit) if text and limit else part

    def _when_memory(self, agent: Agent, file: MemoryFile) -> When:
        if file.role == roles.INDEX:
            if "/agent-memory" in file.path and self.own_index != self.disk.real(file.path):
                return When(Loads.DEMAND, "when its subagent starts")
            if self.own_index not in (None, self.disk.real(file.path)):
                return When(Loads.DEMAND, "not in Claude Code's memory folder for this project")
            if self.settings.value(agent, "autoMemoryEnabled") is False:
                return When(Loads.NEVER, "autoMemoryEnabled is false")
            return When(Loads.ALWAYS, "the memory index; its notes load on request")
        inner = file.role == roles.OPENCLAW_INDEX and any(
            f.role == file.role and join(f.home, "memory") == file.home for f in self.files
        )
        if not traits(file).at_start or inner:
            return ON_REQUEST
        found = found_by(agent.notes, [file.path], self.disk, self.settings.homes)
        top = next(map(_subfolder, found), "")
        return When(Loads.DEMAND, f"in {top}/") if top else AT_START

    def _sized(self, agent: Agent, path: str, when: When, text: str | None) -> Part:
        part = Part(path, when.loads, when.why, 0, globs=when.globs, name=when.name, listed=len(when.listed))
        part = part._replace(unmet=when.unmet, misread=when.misread, belongs=when.belongs)
        try:
            if text is not None:
                return part._replace(
                    chars=len(sizes.stripped(text) if agent.strips else text.removeprefix(BOM))
                )
        except Unreadable:
            pass
        return part._replace(why="unreadable, so its size is not known")

    def _imported(
        self, context: Context, agent: Agent, syntax: Syntax, found: Match, importer: Part, seen: set[str]
    ) -> Iterator[Part]:
        for step in follow(self.disk, syntax, found.path, found.top, seen):
            context.imports.append(step)
            why = f"imported by {step.origin}:{step.line}"
            if step.outcome is Outcome.TOO_DEEP:
                yield Part(step.path, Loads.NEVER, f"{why}, past the limit of {syntax.hops} hops", 0)
            elif step.outcome is Outcome.LOADED:
                text, when = self.disk.text(step.path), When(importer.loads, why, importer.globs)
                if found.layout.scopes_imports and not _subfolder(found):
                    own = self._by_rule(found.layout, step.path, step.path, text)
                    when = When(own.loads, why, own.globs)
                yield self._sized(agent, step.path, when, text)._replace(hop=step.hop)


def _subfolder(found: Match) -> str:
    """The one whose file it is, if it is not the whole project's."""
    return "" if found.layout.home or found.layout.top_only or is_outside(found.path) else found.top


def _proper_name(found: Match) -> str:
    """Its path in the letter case of its layout's glob."""
    folder, _, name = found.path.rpartition("/")
    wanted = found.layout.glob.rpartition("/")[2]
    ending = wanted.rpartition("*")[2] if "{" not in wanted else name[name.rfind(".") :].lower()
    return join(folder, name[: -len(ending)] + ending)


def _is_excluded(absolute: str, patterns: Sequence[str]) -> bool:
    """They are matched against the whole path, so a bare name excludes nothing."""
    return Globs(tuple(f"/{each.lstrip('/')}" for each in patterns)).matches(absolute.lstrip("/"))
