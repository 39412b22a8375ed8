"""Working out an agent's context from its files, by its own rules."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from memdesk.core.agents.context import Context, Part
from memdesk.core.errors import Unreadable
from memdesk.core.formats import roles
from memdesk.core.formats.base import join, within
from memdesk.core.formats.globs import Globs, split_globs
from memdesk.core.formats.imports import Files, Outcome, follow
from memdesk.core.formats.layouts import AGENTS_MD, BY_ROLE, IMPORTS, LAYOUTS, match
from memdesk.core.formats.load import MAX_LINES, MAX_UNITS
from memdesk.core.formats.loading import AT_START, ON_REQUEST, Loads, When
from memdesk.core.formats.registry import traits
from memdesk.core.markdown.blocks import Kind, blocks
from memdesk.core.markdown.document import BOM, Document, Edit, split_lines
from memdesk.core.markdown.frontmatter import Header, read_header
from memdesk.core.memory import MemoryFile

_ORDER = {layout.role: place for place, layout in enumerate(LAYOUTS)}


@dataclass
class Loader:
    """`files` includes symlinks' second names. `limits` has, by agent, the size that its settings give.

    `index_cuts` has each Claude Code index with its first line that is cut, and `own_index` is the real
    path of the one that Claude Code loads, or None where that cannot be told.
    """

    disk: Files
    files: Sequence[MemoryFile]
    index_cuts: Mapping[str, int | None]
    own_index: str | None
    limits: Mapping[str, int]

    def context(self, agent: str) -> Context:
        context, seen = Context(agent), set[str]()
        found = [(file, self._part(file, agent)) for file in self._ordered(agent)]
        for file, part in sorted(found, key=lambda pair: list(Loads).index(pair[1].loads)):
            if (real := self.disk.real(file.path)) not in seen:
                seen.add(real)
                context.parts.append(part)
                if agent in IMPORTS and traits(file).instructions and part.loads is not Loads.NEVER:
                    context.parts += self._imported(context, file, part, seen)
        context.parts.sort(key=lambda part: part.loads is Loads.NEVER)
        return context

    def _ordered(self, agent: str) -> list[MemoryFile]:
        own = [file for file in self.files if traits(file).agent == agent]
        if agent == "claude":
            own += (
                f for f in self.files if f.role == AGENTS_MD.role and not (f.home and self._has_claude_md())
            )
        return sorted(
            own, key=lambda f: (_top(f).count("/") + bool(_top(f)), _top(f), _ORDER.get(f.role, 99), f)
        )

    def _part(self, file: MemoryFile, agent: str) -> Part:
        if (text := self.disk.text(file.path)) is not None:
            with suppress(Unreadable):
                document = Document(text)
                when = self._when(file, agent, read_header(document.lines))
                sized = self._claudes(file.path, document, when) if agent == "claude" else None
                return (sized or self._sized(file, text, when))._replace(globs=self._globs(file, agent, when))
        loads = self._when(file, agent, Header()).loads
        return Part(file.path, loads, "unreadable, so its size is not known", 0)

    def _when(self, file: MemoryFile, agent: str, header: Header) -> When:
        if file.role == roles.INDEX:
            if self.own_index in (None, self.disk.real(file.path)):
                return When(Loads.ALWAYS, "the memory index; its notes load on request")
            if "/agent-memory" in file.path:
                return When(Loads.DEMAND, "when its subagent starts")
            return When(Loads.DEMAND, "not in Claude Code's memory folder for this project")
        if file.role == roles.OPENCLAW_INDEX and any(
            f.role == file.role and join(f.home, "memory") == file.home for f in self.files
        ):
            return ON_REQUEST
        if not (layout := BY_ROLE.get(file.role)):
            return AT_START if traits(file).at_start else ON_REQUEST
        folder, name = file.path[: -len(layout.glob)], file.path[-len(layout.glob) :]
        if "*" not in layout.glob and name != layout.glob and not self.disk.exists(folder + layout.glob):
            return When(Loads.NEVER, f"it must be named {layout.glob} here")
        if layout.agent != agent and self._has_claude_md():
            return When(Loads.NEVER, "the project has a CLAUDE.md, which does not import it")
        if layout.agent == agent and self._overridden(file):
            return When(Loads.NEVER, "AGENTS.override.md takes its place")
        when, top = layout.when(header), _top(file)
        return When(Loads.DEMAND, f"in {top}/") if top and when.loads is Loads.ALWAYS else when

    def _globs(self, file: MemoryFile, agent: str, when: When) -> Globs | None:
        patterns = split_globs(when.why.removeprefix("with "))
        return Globs(patterns, _top(file), agent == "claude") if when.loads is Loads.GLOB else None

    def _has_claude_md(self) -> bool:
        return any(f.role in ("claude", "claude-hidden", "claude-local") and not f.home for f in self.files)

    def _overridden(self, file: MemoryFile) -> bool:
        return any((f.role, f.home) == (f"{file.role}-override", file.home) for f in self.files)

    def _sized(self, file: MemoryFile, text: str, when: When) -> Part:
        own = traits(file)
        if not own.limit or when.loads is Loads.NEVER:
            return Part(file.path, *when, len(text.removeprefix(BOM)))
        limit = own.limit._replace(size=self.limits.get(own.agent, own.limit.size))
        above = [
            other
            for other in (self.files if limit.shared else ())
            if traits(other).limit == own.limit and other.home != file.home and within(file.home, other.home)
        ]
        used = sum(limit.measure(self.disk.text(f.path) or "") for f in above if not self._overridden(f))
        lines = cut = limit.lost(text, used)
        if cut:
            lines = range(len(split_lines(text[: cut.start])) - 1, len(split_lines(text[: cut.stop - 1])))
        why = when.why + (f"; the limit is {limit}" if cut or not limit.cuts else "")
        return Part(file.path, when.loads, why, len(text.removeprefix(BOM)), len(cut), lines, limit)

    def _claudes(self, path: str, document: Document, when: When, whole: bool = False) -> Part:
        """Claude Code leaves out a file's header and its block comments."""
        header = read_header(document.lines)
        hidden = [Edit(0, header.end)] if header.start == 0 else []
        if any(line.startswith("<!--") for line in document.lines):
            hidden += (
                Edit(b.start, b.end) for b in blocks(document.lines, header.end) if b.kind is Kind.COMMENT
            )
        chars = len(document.edited(hidden).removeprefix(BOM))
        if whole or (first := self.index_cuts.get(path)) is None:
            return Part(path, *when, chars)
        kept = document.edited([*(e for e in hidden if e.end <= first), Edit(first, len(document.lines))])
        why = f"{when.why}; the limit is {MAX_LINES} lines or {MAX_UNITS:,} UTF-16 units"
        cut = chars - len(kept.removeprefix(BOM))
        return Part(path, when.loads, why, chars, cut, range(first, len(document.lines)))

    def _imported(self, context: Context, file: MemoryFile, importer: Part, seen: set[str]) -> Iterator[Part]:
        syntax = IMPORTS[context.agent]
        for step in follow(self.disk, syntax, file.path, file.home, seen):
            context.imports.append(step)
            text = self.disk.text(step.path) if step.outcome is Outcome.LOADED else None
            when = When(importer.loads, f"imported by {step.origin}:{step.line}")
            if step.outcome is Outcome.TOO_DEEP:
                yield Part(step.path, Loads.NEVER, f"{when.why}, past the limit of {syntax.hops} hops", 0)
            elif step.outcome is Outcome.LOADED:
                part = Part(step.path, *when, len((text or "").removeprefix(BOM)))
                if context.agent == "claude" and text:
                    with suppress(Unreadable):
                        part = self._claudes(step.path, Document(text), when, whole=True)
                yield part._replace(hop=step.hop)


def _top(file: MemoryFile) -> str:
    """The subfolder whose file it is, if it is not the whole project's."""
    found = match(file.path) if file.role in BY_ROLE and not BY_ROLE[file.role].home else None
    return found.top if found else ""
