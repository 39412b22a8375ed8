"""What is meant to reach an agent and does not: the causes behind `never-loads`."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from memdesk.core.agents.context import Context, Part
from memdesk.core.formats.agent_yaml import LENIENT, agent_header
from memdesk.core.formats.imports import Files, Outcome
from memdesk.core.formats.layouts import IMPORTS
from memdesk.core.formats.loading import Loads
from memdesk.core.formats.matching import is_for_people
from memdesk.core.formats.skills import SKILL, SUBAGENT
from memdesk.core.markdown.document import split_lines
from memdesk.core.memory import beside, is_outside
from memdesk.core.patterns import compile_late

_MAIN_FILES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", "copilot-instructions.md")
_STUB_LINES, _STUB_CHARS = 4, 500
_PATH = r"[\w./-]+\.md"
_NAMED = compile_late(rf"(?<![\w./-]){_PATH}")
_BARE_POINTER = compile_late(rf"[-*>\s]*(?:[@`]?({_PATH})`?|\[[^\]]*\]\(({_PATH})\))\s*")
_COMMENT = compile_late(r"<!--.*?-->", re.S)


class Why(Enum):
    HIDDEN = auto()
    """`path` takes the place of `other`."""
    POINTER = auto()
    """`path` only points to `other`."""
    SPELLING = auto()
    """`path` names `other` as an import, in the words `written`."""
    BARRED = auto()
    MISPLACED = auto()
    """`path` belongs at `other`."""
    HEADER = auto()


class Unloaded(NamedTuple):
    why: Why
    agent: str
    path: str
    line: int
    message: str
    other: str = ""
    written: str = ""


def unloaded(contexts: Sequence[Context], disk: Files) -> Iterator[Unloaded]:
    """Once for each file and cause, though several agents may share it."""
    seen = set()
    for context in contexts:
        others = {p.path for c in contexts if c is not context for p in c.parts if p.loads is not Loads.NEVER}
        for each in _Causes(context, disk, others).all():
            if (key := (disk.real(each.path), each.line, each.other)) not in seen:
                seen.add(key)
                yield each


def is_stub(text: str) -> bool:
    lines = content_lines(text)
    return len(lines) <= _STUB_LINES and sum(map(len, lines)) <= _STUB_CHARS


def content_lines(text: str) -> list[str]:
    """Without the header, comments, headings and blank lines."""
    lines = split_lines(_COMMENT.sub("", agent_header(text, LENIENT).body))
    return [line.strip() for line in lines if re.match(r"[^#\w]*\w", line)]


@dataclass
class _Causes:
    """`_loaded_by_others` are the files that another agent of the project loads."""

    _context: Context
    _disk: Files
    _loaded_by_others: set[str]

    def all(self) -> Iterator[Unloaded]:
        parts = [part for part in self._context.parts if not is_outside(part.path)]
        parts = [part for part in parts if part.chars or (part.kind and self._text(part.path).strip())]
        hidden = list(filter(None, map(self._hidden, parts)))
        spelt = list(self._imports())
        told = {each.path for each in (*hidden, *spelt)}
        yield from (each for each in hidden if each.other not in {own.other for own in spelt})
        yield from spelt
        for part in parts:
            if part.belongs:
                yield from self._misplaced(part)
            elif part.unmet:
                yield from self._header(part)
            elif part.path not in told:
                yield from self._pointer(part)

    def _hidden(self, part: Part) -> Unloaded | None:
        """An override or a fallback is chosen on purpose; a CLAUDE.md hides AGENTS.md by accident."""
        hider = part.replaced_by
        folder = posixpath.dirname(hider).removesuffix(".claude").rstrip("/")
        if not (
            hider and self._context.agent in IMPORTS and part.path == posixpath.join(folder, "AGENTS.md")
        ):
            return None
        own, theirs = self._text(part.path), self._text(hider)
        # An AGENTS.md that sends its readers to CLAUDE.md was written for the other agents.
        defers = "CLAUDE.md" in own and not (is_stub(theirs) and "AGENTS.md" in theirs)
        if defers or self._is_repeated(own):
            return None
        how = "only mentions it" if is_stub(theirs) and "AGENTS.md" in theirs else "does not import it"
        message = f"never loads {part.path}, since {hider} takes its place and {how}"
        return self._said(Why.HIDDEN, hider, 1, message, part.path)

    def _imports(self) -> Iterator[Unloaded]:
        for step in self._context.imports:
            if self._disk.real(step.path) in self._loaded or is_outside(step.origin):
                continue
            if step.outcome is Outcome.UNPARSED:
                message = f"does not read this as an import, so it never loads {step.path}"
                yield self._said(Why.SPELLING, step.origin, step.line, message, step.path, step.written)
            elif step.outcome is Outcome.BARRED:
                inline = IMPORTS[self._context.agent].inline
                what = "from outside the project" if inline else f"a {posixpath.splitext(step.path)[1]} file"
                message = f"does not import {what}, so it never loads {step.path}"
                yield self._said(Why.BARRED, step.origin, step.line, message, step.path)

    def _pointer(self, part: Part) -> Iterator[Unloaded]:
        """An agent without imports can be asked in words to read a file, so only a bare pointer counts."""
        is_main = posixpath.basename(part.path) in _MAIN_FILES and not (part.hop or part.kind)
        if not is_main or part.loads is Loads.NEVER or not is_stub(text := self._text(part.path)):
            return
        lines = content_lines(text)
        if self._context.agent in IMPORTS and not part.path.endswith(("AGENTS.md", "instructions.md")):
            names = [name for line in lines for name in _NAMED.findall(line) if name.endswith(_MAIN_FILES)]
        else:
            bare = [_BARE_POINTER.fullmatch(line) for line in lines]
            names = [each[1] or each[2] for each in bare if each] if all(bare) else []
        targets = [path for name in names for path in (beside(part.path, name), posixpath.normpath(name))]
        there = [path for path in targets if self._disk.is_file(path) and self._disk.may_import(path, "")]
        there = [path for path in there if self._disk.real(path) != self._disk.real(part.path)]
        if (
            there
            and self._loaded.isdisjoint(map(self._disk.real, there))
            and not is_stub(self._text(there[0]))
        ):
            message = f"does not follow a pointer such as this, so it never loads {there[0]}"
            name = posixpath.basename(there[0])
            line = next(n for n, line in enumerate(split_lines(text), 1) if name in line)
            yield self._said(Why.POINTER, part.path, line, message, there[0])

    def _misplaced(self, part: Part) -> Iterator[Unloaded]:
        text = self._text(part.path)
        if part.kind == SKILL:
            folders = [part.path.rsplit("/", up)[0] for up in range(2, part.path.count("/"))]
            is_aid = any(self._disk.exists(f"{folder}/SKILL.md") for folder in folders)
            is_guide = part.path.rpartition("/")[2].removesuffix(".md").isupper() and "SKILL" not in part.path
            is_aid |= not agent_header(text, LENIENT).fields and (is_guide or self._is_named(part.path))
        else:
            is_aid = part.path in self._loaded_by_others or self._is_named(part.path)
        if not (is_aid or (part.chars and self._is_repeated(text))):
            message = f"does not look for this file here, so it never loads; it belongs at {part.belongs}"
            yield self._said(Why.MISPLACED, part.path, 1, message, part.belongs)

    def _header(self, part: Part) -> Iterator[Unloaded]:
        header = agent_header(self._text(part.path), LENIENT)
        if not (header.fields or header.fault) and part.kind != SKILL:
            # A page of notes beside the real ones, or a rule that others send the agent to.
            among_subagents = part.kind == SUBAGENT and not re.search(r"/agents/[a-z][^/]*$", part.path)
            if among_subagents or is_for_people(part.path) or self._is_named(part.path):
                return
        verb = "never loads" if part.loads is Loads.NEVER else "is unlikely to load"
        yield self._said(Why.HEADER, part.path, 1, f"{verb} this {part.kind or 'rule'}: {part.unmet}")

    def _said(
        self, why: Why, path: str, line: int, message: str, other: str = "", written: str = ""
    ) -> Unloaded:
        agent = self._context.agent
        return Unloaded(why, agent, path, line, f"{self._context.name} {message}", other, written)

    def _text(self, path: str) -> str:
        return self._disk.text(path) or ""

    @cached_property
    def _loaded(self) -> set[str]:
        return {self._disk.real(part.path) for part in self._context.parts if part.loads is not Loads.NEVER}

    @cached_property
    def _texts(self) -> dict[str, str]:
        return {p.path: self._text(p.path) for p in self._context.parts if p.loads is not Loads.NEVER}

    @cached_property
    def _lines(self) -> set[str]:
        return {_bare(line) for text in self._texts.values() for line in split_lines(text)}

    def _is_repeated(self, text: str) -> bool:
        """Whether the agent has half of it from other files."""
        lines = set(map(_bare, content_lines(text)))
        return 2 * len(lines & self._lines) >= len(lines)

    def _is_named(self, path: str) -> bool:
        """Whether a file that does load sends the agent there."""
        name = posixpath.basename(path)
        named = name if name not in _MAIN_FILES and name.lower() != "skill.md" else path
        return any(named in text for other, text in self._texts.items() if other != path)


def _bare(line: str) -> str:
    return re.sub(r"\W+", "", line.lower())
