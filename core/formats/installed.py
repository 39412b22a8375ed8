"""Telling the project's own skills from those installed from elsewhere, which speak of other projects."""

import json
from collections import Counter
from collections.abc import Collection

from memdesk.core.formats.base import Tree, join
from memdesk.core.formats.matching import Match
from memdesk.core.patterns import compile_late

# Installers keep one of these, with the names of their skills as the keys of "skills".
_LOCKS = ("skills-lock.json", ".agents/.skill-lock.json")
_LICENCES = ("LICENSE", "LICENSE.txt", "LICENSE.md")
_PUBLISHED = compile_late(
    r"\ufeff?---\s*\n(?:(?!---).*\n){0,80}?[ \t]*"
    r"(?:license|homepage|repository|upstream|github-repo|generatedBy|source|origin):"
)
_CITED = compile_late(r"`(\w[\w.-]*/[\w./-]*\w\.\w+)`")
_A_COLLECTION = 50


def installed_skills(tree: Tree, skills: Collection[Match]) -> set[str]:
    """Those that are in an installer's lock file, or name a licence or a source.

    Few people write fifty, so in such a folder only those that cite a file of the project are its own.
    """
    locked = {
        top: {n for lock in _LOCKS for n in _names(tree, join(top, lock))} for top in {s.top for s in skills}
    }
    beside = Counter(skill.path.partition("/skills/")[0] for skill in skills)

    def is_installed(path: str, top: str) -> bool:
        folder = path.rpartition("/")[0]
        if folder.rpartition("/")[2] in locked[top] or _PUBLISHED.match(text := tree.peek(path)):
            return True
        if beside[path.partition("/skills/")[0]] >= _A_COLLECTION:
            return not any(tree.exists(join(top, cited)) for cited in set(_CITED.findall(text)))
        return any(tree.exists(join(folder, name)) for name in _LICENCES)

    return {skill.path for skill in skills if is_installed(skill.path, skill.top)}


def _names(tree: Tree, lock: str) -> list[str]:
    try:
        return (
            list(json.loads(tree.peek(lock).lstrip("\ufeff"))["skills"].keys()) if tree.exists(lock) else []
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []
