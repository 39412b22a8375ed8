"""The table of agents' files, each agent's in load order. docs/agents.md gives the source of each fact."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from memdesk.core.formats import loading
from memdesk.core.formats.base import Outside, Tree, join, within
from memdesk.core.formats.imports import AT_SIGN, FILE_REFERENCE, Syntax
from memdesk.core.formats.loading import Limit, Rule
from memdesk.core.memory import is_outside
from memdesk.core.patterns import compile_late

NAMES = {
    "claude": "Claude Code",
    "codex": "Codex",
    "gemini": "Gemini CLI",
    "copilot": "Copilot",
    "cursor": "Cursor",
    "windsurf": "Windsurf",
    "kiro": "Kiro",
    "cline": "Cline",
    "kilo": "Kilo",
    "serena": "Serena",
    "basic-memory": "Basic Memory",
    "openclaw": "OpenClaw",
    "hermes": "Hermes",
}
IMPORTS = {
    "claude": Syntax(AT_SIGN, 4),
    "gemini": Syntax(AT_SIGN, 5),
    "kiro": Syntax(FILE_REFERENCE, 1, True),
}


class Layout(NamedTuple):
    """`glob` starts at any folder of the project, or at `home` for the user's own files.

    Saved versions keep their `role`, so a released one is never renamed.
    """

    role: str
    agent: str
    glob: str
    when: Rule = loading.always
    limit: Limit | None = None
    home: Outside | None = None
    read_only: str = ""


_CLAUDE = Outside("~/.claude", ("CLAUDE.md", "rules/**/*.md"), "CLAUDE_CONFIG_DIR")
CODEX = Outside("~/.codex", ("AGENTS.md", "AGENTS.override.md"), "CODEX_HOME")
_GEMINI = Outside("~", ("GEMINI.md",), "GEMINI_CLI_HOME", ".gemini")
_CODEX_MEMORY = Outside("~/.codex", ("**/*.md",), "CODEX_HOME", "memories", shared=False)
_PROJECT_DOCS = Limit(32 * 1024, "bytes", shared=True)
_REGENERATED = (
    "Codex regenerates its memory from past sessions, so an edit would be lost; correct it in AGENTS.md"
)

AGENTS_MD = Layout("codex", "codex", "AGENTS.md", limit=_PROJECT_DOCS)
INSTRUCTIONS = (
    Layout("claude-user", "claude", "CLAUDE.md", home=_CLAUDE),
    Layout("claude-user-rule", "claude", "rules/**/*.md", loading.by_paths, home=_CLAUDE),
    Layout("claude", "claude", "CLAUDE.md"),
    Layout("claude-hidden", "claude", ".claude/CLAUDE.md"),
    Layout("claude-rule", "claude", ".claude/rules/**/*.md", loading.by_paths),
    Layout("claude-local", "claude", "CLAUDE.local.md"),
    Layout("codex-user-override", "codex", "AGENTS.override.md", home=CODEX),
    Layout("codex-user", "codex", "AGENTS.md", home=CODEX),
    Layout("codex-override", "codex", "AGENTS.override.md", limit=_PROJECT_DOCS),
    AGENTS_MD,
    Layout("gemini-user", "gemini", "GEMINI.md", home=_GEMINI),
    Layout("gemini", "gemini", "GEMINI.md"),
    Layout("gemini-hidden", "gemini", ".gemini/GEMINI.md"),
    Layout("copilot", "copilot", ".github/copilot-instructions.md"),
    Layout("copilot-rule", "copilot", ".github/instructions/**/*.instructions.md", loading.by_apply_to),
    Layout("cursor", "cursor", ".cursorrules"),
    Layout("cursor-rule", "cursor", ".cursor/rules/**/*.mdc", loading.by_always_apply),
    Layout("windsurf", "windsurf", ".windsurfrules", limit=Limit(12_000)),
    Layout("windsurf-rule", "windsurf", ".windsurf/rules/*.md", loading.by_trigger, Limit(12_000)),
    Layout("kiro", "kiro", ".kiro/steering/*.md", loading.by_inclusion),
    Layout("cline", "cline", ".clinerules"),
    Layout("cline-rule", "cline", ".clinerules/**/*.md", loading.by_paths),
)
REGENERATED = (
    Layout("codex-memory", "codex", "**/*.md", loading.on_request, None, _CODEX_MEMORY, _REGENERATED),
    Layout(
        "codex-local-memory", "codex", ".codex/memories/**/*.md", loading.on_request, None, None, _REGENERATED
    ),
)
NOTES = (
    Layout("serena", "serena", ".serena/memories/**/*.md", loading.on_request),
    Layout("kilo-bank", "kilo", ".kilocode/rules/memory-bank/*.md"),
    Layout("memory-bank", "cline", "memory-bank/*.md"),
    Layout("basic-memory", "basic-memory", ".basic-memory/**/*.md", loading.on_request),
    Layout("unindexed", "", ".claude/memory/**/*.md", loading.on_request),
)
LAYOUTS = (*INSTRUCTIONS, *REGENERATED, *NOTES)
BY_ROLE = {layout.role: layout for layout in LAYOUTS}

_IN_PROJECT = [layout for layout in LAYOUTS if not layout.home]
_LONE_NAMES = {layout.glob.lower() for layout in _IN_PROJECT if "/" not in layout.glob}
# What lies there is test data, or was written for or by another project.
_NOT_OUR_OWN = compile_late(
    r"(?:^|/)(?:(?:[^/]*[-_.])?(?:fixtures?|templates?|snapshots|mocks)_*|test[-_]?data|scaffolds?|skeleton"
    r"|boilerplates?|_?vendor(?:ed|s)?|(?:third|3rd)[-_]?party|externals?|_?deps|skills|\.[^/]+"
    r"|[^/]*\{\{[^/]*|(?:examples?|samples?)/[^/]+)(?:/|$)",
    re.I,
)


class Match(NamedTuple):
    """`top` is the folder at which the layout's glob starts."""

    path: str
    layout: Layout
    top: str


@cache
def _pattern(glob: str) -> re.Pattern[str]:
    """A file's name may be in any case at the top, where it can have been meant as nothing else."""
    own = re.escape(glob).replace(r"\*\*/", "(?:[^/]+/)*").replace(r"\*", "[^/]*")
    return re.compile(f"(?i:{own})|(?P<top>.*?)/{own}", re.S)


def _could_fit(glob: str, path: str) -> bool:
    """Spares compiling a pattern for every layout, on every start."""
    return not path.isascii() or glob.partition("*")[0].lower() in path.lower()


def match(path: str) -> Match | None:
    """The layout that explains most of a path in the project: `.claude/CLAUDE.md` is no subfolder's file."""
    found = (
        Match(path, layout, fit["top"] or "")
        for layout in _IN_PROJECT
        if _could_fit(layout.glob, path) and (fit := _pattern(layout.glob).fullmatch(path))
    )
    best = min(found, key=lambda each: len(each.top), default=None)
    return best if best and not is_outside(path) and not _NOT_OUR_OWN.search(best.top) else None


def is_standing_name(name: str) -> bool:
    """Such a file is no note, wherever it lies."""
    return name.lower() in _LONE_NAMES


def matches(tree: Tree, layouts: tuple[Layout, ...]) -> Iterator[Match]:
    for layout in layouts:
        if layout.home and (top := tree.homes.get(layout.home)) is not None:
            for path in tree.below(top) if tree.exists(top) else ():
                fit = _pattern(layout.glob).fullmatch(path.removeprefix(join(top, "")))
                if fit and not fit["top"]:
                    yield Match(path, layout, top)
    yield from (
        found for found in map(match, _candidates(tree, layouts)) if found and found.layout in layouts
    )


def _candidates(tree: Tree, layouts: tuple[Layout, ...]) -> Iterator[str]:
    """Few of a large project's files, since matching is slow."""
    globs = [layout.glob for layout in layouts if not layout.home]
    exact = {glob.rpartition("/")[2].lower() for glob in globs if "*" not in glob}
    likely = re.compile("|".join(re.escape(glob.partition("/*")[0]) for glob in globs if "*" in glob))
    yield from tree.others
    for folder, names in tree.folders.items():
        if likely.search(folder):
            yield from tree.inside(folder)
        elif exact:
            yield from (join(folder, name) for name in names if name.lower() in exact)
    for link, target in tree.links.items():  # the walk lists a folder once, under its own name
        if any(glob.startswith(f"{link}/") for glob in globs) or likely.search(link):
            paths = (*tree.below(target), *(path for path in tree.others if within(path, target)))
            yield from (link + path.removeprefix(target) for path in paths)
