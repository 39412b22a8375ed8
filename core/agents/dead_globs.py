"""Scoped rules whose globs match no file any more, and where git says that those files went."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import starmap
from typing import NamedTuple

from memdesk.core.drift.paths import Removal
from memdesk.core.drift.sure_renames import is_shelved
from memdesk.core.formats.globs import Globs


class DeadGlobs(NamedTuple):
    """`renamed` has the patterns that follow their files; `sure` says that they find them all."""

    reason: str
    renamed: dict[str, str]
    sure: bool = False


def dead_globs(
    globs: Globs,
    files: Collection[str],
    removals: Sequence[Removal],
    ignored: Callable[[Collection[str]], set[str]],
) -> DeadGlobs | None:
    """A rule for files that the project does not have yet, or that git ignores, is not dead."""
    if any(map(globs.matches, files)):
        return None
    if once := {removal.path for removal in removals if globs.matches(removal.path)}:
        if ignored(sorted(once)[:20]):
            return None
        now = {old: new for old, new in _followed(once, removals).items() if new in files}
        renamed = {p: new for p in globs.patterns if (new := _following(globs._replace(patterns=(p,)), now))}
        after = globs._replace(patterns=tuple(renamed.values()))
        sure = bool(renamed) and all(map(after.matches, now.values()))
        sure = sure and 2 * len(now) >= len(once) and 5 * len(now) >= 4 * sum(map(after.matches, files))
        # A folder that was split leads up to its parent, which holds other things too.
        sure = sure and not any(_folder(old).startswith(f"{_folder(new)}/") for old, new in renamed.items())
        sure = sure and not any(starmap(is_shelved, now.items()))
        return DeadGlobs("they were renamed" if renamed else "they were removed", renamed, sure)
    folders = {f"{globs.top}/{_folder(pattern)}".strip("/") for pattern in globs.patterns if _folder(pattern)}
    has_code = any(not re.search(r"(?:^|/)\.|\.md$", file) for file in files)
    there = any(f"/{file}".find(f"/{folder}/") >= 0 for folder in folders for file in files)
    if has_code and not there and all(map(_folder, globs.patterns)) and not ignored(folders):
        return DeadGlobs(f"there is no {' or '.join(f'{folder}/' for folder in sorted(folders)[:3])}", {})
    return None


def _folder(pattern: str) -> str:
    """The part before its first wildcard."""
    return re.split(r"[*?{\[!]", pattern.removeprefix("./").lstrip("/"))[0].rpartition("/")[0]


def _followed(paths: Collection[str], removals: Sequence[Removal]) -> dict[str, str]:
    """Each path's last name."""
    firsts: dict[str, set[str]] = {path: {path} for path in paths}
    for removal in removals:
        if removal.new and removal.path in firsts:
            firsts.setdefault(removal.new, set()).update(firsts.pop(removal.path))
    return {old: new for new, olds in firsts.items() for old in olds if old != new}


def _following(single: Globs, now: dict[str, str]) -> str:
    """The pattern with the commonest change of folder, name or ending that finds most of its files again."""
    (pattern,) = single.patterns
    moved = {old: new for old, new in now.items() if single.matches(old)}
    tried = Counter(each for old, new in moved.items() for each in _changed(pattern, old, new, single.top))

    def found(candidate: str) -> int:
        return sum(map(single._replace(patterns=(candidate,)).matches, moved.values()))

    # Not the one that finds the most: a single stray file would widen it.
    return next((each for each, _ in tried.most_common(10) if 2 * found(each) > len(moved)), "")


def _changed(pattern: str, old: str, new: str, top: str) -> list[str]:
    was, now = (path.removeprefix(f"{top}/").split("/") for path in (old, new))
    ending, new_ending = (parts[-1].rpartition(".")[2] for parts in (was, now))
    if not re.search(r"[*?{\[]", pattern) and pattern.strip("/") == "/".join(was):
        return ["/".join(now)]
    pattern = re.sub(rf"\.{re.escape(ending)}$", lambda _: f".{new_ending}", pattern)
    depth = len(_folder(pattern).split("/")) if _folder(pattern) else 0
    below = len(was) - depth
    folder, new_folder = "/".join(was[:depth]), "/".join(now[:-below] if below > 0 else now)
    renames = [(a, b) for a, b in zip(was[:-1], now[:-1], strict=False) if a != b][:1]
    candidates = [pattern.replace(folder, new_folder, 1)] if folder and new_folder else []
    return [*candidates, *(pattern.replace(f"{a}/", f"{b}/", 1) for a, b in renames), pattern]
