"""Which files an agent's tool call touched, and which cited paths bear on one. It is light to import."""

import re
import shlex
from collections.abc import Mapping

from memdesk.core.patterns import compile_late

FOLDERS_ABOVE = 2
"""What is said of a folder further up is too general."""
_MOST_FILES = 20
_PATCHED = compile_late(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.M)


def named_files(tool_input: Mapping[str, object]) -> list[str]:
    """Codex has no tool for reading, so any word of a shell command may be a file."""
    if isinstance(path := tool_input.get("file_path"), str):
        return [path]
    if not isinstance(command := tool_input.get("command"), str):
        return []
    if patched := _PATCHED.findall(command):
        return [path.strip() for path in patched[:_MOST_FILES]]
    words = shlex.shlex(command[:4000], posix=True, punctuation_chars=True)
    words.whitespace_split = True
    try:
        return list(dict.fromkeys(words))[: 5 * _MOST_FILES]
    except ValueError:  # an open quote, as in a here-document
        return []


def with_close_folders(path: str) -> list[str]:
    """The nearest first."""
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(len(parts), 0, -1)][: FOLDERS_ABOVE + 1]
