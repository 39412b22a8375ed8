"""Settings, from the user's config folder and then `.memdesk.toml` in the root."""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from memdesk.store.files.places import user_settings_file

PROJECT_FILE = ".memdesk.toml"


@dataclass(frozen=True)
class Settings:
    """`paths` are the user's own. `project_paths` may have come with a clone, so they need trust."""

    zone: tzinfo | None = None
    recent_days: int = 30
    stale_days: int = 90
    content_cap: int = 8192
    context_budget: int = 40_000
    chats: bool = True
    retention_days: int | None = None
    audit_with: str = ""
    audit_command: str = ""
    choices: tuple[tuple[str, ...], ...] = ()
    keys: Mapping[str, str] = field(default_factory=dict)
    paths: tuple[str, ...] = ()
    project_paths: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def excludes(self, path: str) -> bool:
        """Whether no pair or check is to look at this file."""
        return bool(self.exclude) and _matcher(self.exclude)(path)


@cache
def _matcher(globs: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(globs).match_file


def _globs(value: Any) -> tuple[str, ...]:
    globs = tuple(glob.removeprefix("./") for glob in _texts(value))
    try:
        _matcher(globs)
    except (ValueError, re.error):
        raise ValueError('must hold patterns as in .gitignore, such as ["logs/", "*.draft.md"]') from None
    return globs


def _count(value: Any) -> int:
    if type(value) is not int or not 1 <= value <= 500_000:
        raise ValueError("must be a whole number from 1 to 500000")
    return value


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("must be true or false")
    return value


def _text(value: Any) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise ValueError("must be a text in quotes")
    return value


def _texts(value: Any) -> tuple[str, ...]:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) and "\0" not in item for item in items):
        raise ValueError('must be a list of texts, such as ["a", "b"]')
    return tuple(items)


def _zone(value: Any) -> tzinfo:
    try:
        return ZoneInfo(value)
    except (KeyError, ValueError, TypeError, OSError):
        raise ValueError('must name a zone, such as "Europe/Paris"') from None


def _choices(value: Any) -> tuple[tuple[str, ...], ...]:
    groups = list(value.values()) if isinstance(value, dict) else value
    if not isinstance(groups, list) or not all(isinstance(group, list) for group in groups):
        raise ValueError('must hold lists of names, such as [["hg", "git"]]')
    return tuple(map(_texts, groups))


def _keys(value: Any, within: str = "") -> dict[str, str]:
    """An id such as `staging.promote`, left unquoted, is a nested table to TOML."""
    if not isinstance(value, dict):
        raise ValueError('must be a table, such as [keys] with undo = "u"')
    keys: dict[str, str] = {}
    for action, bound in value.items():
        nested = isinstance(bound, dict)
        keys |= _keys(bound, f"{within}{action}.") if nested else {within + action: ",".join(_texts(bound))}
    return keys


_READERS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "timezone": ("zone", _zone),
    "recent_days": ("recent_days", _count),
    "stale_days": ("stale_days", _count),
    "content_cap": ("content_cap", _count),
    "context_budget": ("context_budget", _count),
    "chats": ("chats", _switch),
    "retention_days": ("retention_days", _count),
    "audit_with": ("audit_with", _text),
    "audit_command": ("audit_command", _text),
    "choices": ("choices", _choices),
    "keys": ("keys", _keys),
    "paths": ("paths", _texts),
    "exclude": ("exclude", _globs),
}
# A cloned repository must not delete the timeline, name a program, or move the keys that confirm a write.
_USER_ONLY = ("retention_days", "audit_with", "audit_command", "keys")


def load_settings(root: Path) -> Settings:
    """A bad setting is named in `warnings` and leaves its default."""
    warnings: list[str] = []
    user, project = _read(user_settings_file(), warnings), _read(root / PROJECT_FILE, warnings)
    for name in _USER_ONLY:
        if project.pop(name, None) is not None:
            warnings.append(
                f"{root / PROJECT_FILE}: {name} is ignored here; set it in {user_settings_file()}"
            )
    project["chats"] = user.get("chats", True) and project.get("chats", True)  # either may turn it off
    project["project_paths"] = project.pop("paths", ())
    for name in ("choices", "exclude"):
        project[name] = user.get(name, ()) + project.get(name, ())
    return Settings(**user | project, warnings=tuple(warnings))


def _read(file: Path, warnings: list[str]) -> dict[str, Any]:
    try:
        written = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, RecursionError) as error:
        warnings.append(f"{file}: {error}; its settings are not used")
        return {}
    values = {}
    for key, value in written.items():
        known = _READERS.get(key.lower().replace("-", "_"))
        try:
            if not known:
                raise ValueError(f"is not a setting; those are {', '.join(_READERS)}")
            values[known[0]] = known[1](value)
        except ValueError as error:
            warnings.append(f"{file}: {key} {error}")
    return values
