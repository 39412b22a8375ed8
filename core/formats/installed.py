"""Telling the project's own skills from those installed from elsewhere, which speak of other projects."""

import json
import re
from collections.abc import Callable
from functools import cache

from memdesk.core.formats.base import Tree, join

# Installers keep one of these, with the names of their skills as the keys of "skills".
_LOCKS = ("skills-lock.json", ".agents/.skill-lock.json")
_LICENCES = ("LICENSE", "LICENSE.txt", "LICENSE.md")
_PUBLISHED = re.compile(
    r"\ufeff?---\s*\n(?:(?!---).*\n){0,80}?[ \t]*"
    r"(?:license|homepage|repository|upstream|github-repo|generatedBy|(?:source|origin|url): *[\"']?https?):",
)


def installed_skills(tree: Tree) -> Callable[[str, str], bool]:
    """A test of a skill's path and top folder: it is in an installer's lock file, or names a publisher."""

    @cache
    def locked(top: str) -> set[str]:
        return {name for lock in _LOCKS for name in _names(tree, join(top, lock))}

    def is_installed(path: str, top: str) -> bool:
        folder = path.rpartition("/")[0]
        return (
            folder.rpartition("/")[2] in locked(top)
            or any(tree.exists(join(folder, name)) for name in _LICENCES)
            or bool(_PUBLISHED.match(tree.peek(path)))
        )

    return is_installed


def _names(tree: Tree, lock: str) -> list[str]:
    try:
        return (
            list(json.loads(tree.peek(lock).lstrip("\ufeff"))["skills"].keys()) if tree.exists(lock) else []
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []
