"""The files that moved text goes into, by each agent's own rules."""

import json
import posixpath
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

SKILLS = {
    "claude": ".claude/skills/{}/SKILL.md",
    "codex": ".agents/skills/{}/SKILL.md",
    "gemini": ".agents/skills/{}/SKILL.md",
}
SUBFOLDER_FILES = {"gemini": "GEMINI.md"}
"""For agents with no scoped rules that load a folder's file when they work in it."""


class ScopedRule(NamedTuple):
    """`path` has {} for the name. `header` gives its lines from the globs."""

    path: str
    header: Callable[[Sequence[str]], list[str]]


def note_places(folder: str) -> tuple[str, ...]:
    """With {} for the name. The first that git does not ignore is used."""
    literal = folder.replace("{", "{{").replace("}", "}}")
    beside = (posixpath.join(literal, place) for place in (".agents/notes/{}.md", "agent-notes/{}.md"))
    return *beside, "agent-notes/{}.md"


def quoted(text: str) -> str:
    """JSON's strings are YAML too."""
    return json.dumps(text, ensure_ascii=False)


def _paths(globs: Sequence[str]) -> list[str]:
    return ["paths:", *(f"  - {quoted(glob)}" for glob in globs)]


SCOPED_RULES = {
    "claude": ScopedRule(".claude/rules/{}.md", _paths),
    "cursor": ScopedRule(
        ".cursor/rules/{}.mdc", lambda globs: [f"globs: {','.join(globs)}", "alwaysApply: false"]
    ),
    "copilot": ScopedRule(
        ".github/instructions/{}.instructions.md", lambda globs: [f"applyTo: {quoted(','.join(globs))}"]
    ),
    "windsurf": ScopedRule(
        ".windsurf/rules/{}.md", lambda globs: ["trigger: glob", f"globs: {','.join(globs)}"]
    ),
    "kiro": ScopedRule(
        ".kiro/steering/{}.md",
        lambda globs: ["inclusion: fileMatch", f"fileMatchPattern: [{', '.join(map(quoted, globs))}]"],
    ),
    "cline": ScopedRule(".clinerules/{}.md", _paths),
}


def globs_for(folders: Sequence[str]) -> list[str]:
    """A folder such as `app/[id]` would read as a pattern, so its glob starts above it."""
    plain = (re.split(r"(?:^|/)[^/]*[^\w./@-]", folder)[0] for folder in folders)
    globs = [f"{folder}/**" for folder in plain]
    return [] if "/**" in globs else globs


def skill_header(name: str, description: str) -> list[str]:
    return [f"name: {name}", f"description: {quoted(description)}"]
