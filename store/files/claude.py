"""Where Claude Code keeps memory, which is outside the project.

Folder names follow `_internal/sessions.py` of anthropics/claude-agent-sdk-python. Settings follow
code.claude.com/docs/en/memory ("Storage location") and /docs/en/settings (the local file's place).
"""

import json
import os
import re
import struct
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from memdesk.store.files.root import Root
from memdesk.store.files.trust import Trust

SLUG_LIMIT = 200
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def config_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser().absolute()


def project_slug(project: Path) -> str:
    """Claude Code is JavaScript, so it counts UTF-16 code units: a character beyond them gives two dashes."""
    path = unicodedata.normalize("NFC", str(project))
    slug = re.sub("[^A-Za-z0-9]", lambda char: "--" if char[0] > "\uffff" else "-", path)
    return slug if len(slug) <= SLUG_LIMIT else f"{slug[:SLUG_LIMIT]}-{_path_hash(path)}"


def _path_hash(path: str) -> str:
    """The signed 32-bit hash `31 * h + unit`, without its sign, in base 36."""
    value = 0
    for (unit,) in struct.iter_unpack("<H", path.encode("utf-16-le", "surrogatepass")):
        value = (31 * value + unit) % 2**32
    value, digits = min(value, 2**32 - value), ""
    while value:
        value, digit = divmod(value, 36)
        digits = _DIGITS[digit] + digits
    return digits or "0"


def slug_folder(project: Path) -> Path:
    return config_folder() / "projects" / project_slug(project) / "memory"


def gone_project(slug: str, known: Path | None) -> Path | None:
    """A path with this slug, if none exists. A slug cannot be read back, so the disk is searched for it."""
    top = re.match("([A-Za-z])--|-", slug)
    if len(slug) > SLUG_LIMIT or not top:  # the first is cut short, and the second was chosen by hand
        return known
    nearest = [Path(f"{top[1]}:/" if top[1] else "/")]
    for folder in nearest:
        try:
            inner = [path for path in folder.iterdir() if f"{slug}-".startswith(f"{project_slug(path)}-")]
        except PermissionError:
            return None
        except OSError:
            continue
        if any(project_slug(path) == slug and path.is_dir() and not path.is_symlink() for path in inner):
            return None
        nearest += (path for path in inner if project_slug(path) != slug and path.is_dir())
    return known or nearest[-1] / slug[len(project_slug(nearest[-1] / "x")) - 1 :]


def project_folders() -> list[Path]:
    return [
        folder for folder in sorted(config_folder().glob("projects/*/memory")) if any(folder.glob("*.md"))
    ]


def subagent_folders() -> list[Path]:
    return sorted(index.parent for index in config_folder().glob("agent-memory/*/MEMORY.md"))


@dataclass
class ClaudeSettings:
    _root: Root
    _trust: Trust
    _warn: Callable[[str], None]

    def memory_folder(self) -> Path:
        """It need not exist."""
        if (asked := self.project_choice()) and self.allows(asked):
            return asked
        if moved := self._moved(config_folder() / "settings.json"):
            return moved
        if os.environ.get("CLAUDE_CONFIG_DIR") and (name := os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")):
            return config_folder() / "projects" / name / "memory"
        return slug_folder(self._root.main_tree)

    def project_choice(self) -> Path | None:
        """The main checkout's local settings come first, also in a linked work tree."""
        own, main = self._root.folder / ".claude", self._root.main_tree / ".claude"
        files = dict.fromkeys(
            [main / "settings.local.json", own / "settings.local.json", own / "settings.json"]
        )
        return None if own == config_folder() else next(filter(None, map(self._moved, files)), None)

    def allows(self, folder: Path) -> bool:
        return self._trust.allows(folder) or folder.is_relative_to(self._root.main_tree)

    def _moved(self, settings_file: Path) -> Path | None:
        try:
            moved = json.loads(settings_file.read_bytes()).get("autoMemoryDirectory")
        except (OSError, ValueError, AttributeError, RecursionError):
            return None  # AgentSettings names the file and the cause
        if isinstance(moved, str) and "\0" not in moved and (moved.startswith("~/") or os.path.isabs(moved)):
            return Path(moved).expanduser().resolve()
        if moved:
            self._warn(
                f"{settings_file}: autoMemoryDirectory is ignored, as Claude Code ignores it; "
                "it must be an absolute path or start with ~/"
            )
        return None
