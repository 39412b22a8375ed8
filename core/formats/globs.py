"""The paths that a scoped rule is for, matched as its agent matches them. It is light to import."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from memdesk.core.patterns import compile_late

# A comma within braces belongs to its pattern.
_PATTERN = compile_late(r"(?:\{(?:[^{}]|\{[^{}]*+\})*+\}|[^,])++")
_MOST_EXPANSIONS = 1000


class Globs(NamedTuple):
    """`patterns` start at the folder `top`. With `anywhere` they are read as a .gitignore's lines are."""

    patterns: tuple[str, ...]
    top: str = ""
    anywhere: bool = False

    def __str__(self) -> str:
        return ", ".join(self.patterns)

    def matches(self, path: str) -> bool:
        """`path` is from the project's root."""
        if self.top and not path.startswith(f"{self.top}/"):
            return False
        return _matcher(tuple(self.patterns), self.anywhere)(path[len(self.top) :].lstrip("/"))

    def faults(self) -> list[str]:
        """The patterns that cannot be parsed, which match nothing."""
        return [pattern for pattern in self.patterns if _expanded(pattern) is None]


def split_globs(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (found.strip() for found in _PATTERN.findall(text))))


def _expanded(pattern: str) -> list[str] | None:
    import bracex

    bare = re.sub(r"\\.", "", pattern)
    if bare.count("{") != bare.count("}") or "[" in re.sub(r"\[[^\]]*+\]", "", bare):
        return None
    try:
        return list(bracex.expand(pattern, keep_escapes=True, limit=_MOST_EXPANSIONS))
    except (bracex.ExpansionLimitException, RecursionError):
        return None


@lru_cache(maxsize=4096)
def _matcher(patterns: tuple[str, ...], anywhere: bool) -> Callable[[str], bool]:
    plain = [each for pattern in patterns for each in _expanded(pattern) or ()]
    try:
        if anywhere:
            from pathspec import GitIgnoreSpec

            # Claude Code drops a closing `/**`, and its library `ignore` is blind to case.
            spec = GitIgnoreSpec.from_lines(each.removesuffix("/**").lower() for each in plain)
            return lambda path: spec.match_file(path.lower())
        from wcmatch import glob

        flags = glob.GLOBSTAR | glob.DOTGLOB | glob.EXTGLOB | glob.NEGATE | glob.FORCEUNIX
        # Editors look for a pattern in any folder, unless it starts at the top.
        rooted = [re.sub(r"^(!?)(?:(\.?/)|(?!\*\*/))", _at_any_depth, each) for each in plain]
        return glob.compile(rooted, flags=flags, limit=0).match
    except (ValueError, re.error):
        return lambda path: False


def _at_any_depth(start: re.Match[str]) -> str:
    return start[1] + ("" if start[2] else "**/")
