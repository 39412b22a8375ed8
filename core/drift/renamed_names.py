"""The new name of a function, class or constant that a commit renamed."""

import re
from collections.abc import Iterator, Mapping

from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.definitions import defines
from memdesk.core.drift.paths import Removal

_COMPARED_LINES = 8
_SAME_BODY = 85


def renamed_names(removals: Mapping[str, Removal], code: Codebase) -> dict[str, str]:
    """Git follows files only, so this is a likeness and never a proof."""
    asked = {name: each for name, each in removals.items() if " " not in name and "\n" not in each.path}
    changes = list(dict.fromkeys(asked.values()))
    olds = code.texts(
        [f"{each.commit}^:{each.path}" if each.commit else f"HEAD:{each.path}" for each in changes]
    )
    texts = dict(zip(changes, zip(olds, _texts_after(changes, code), strict=True), strict=True))
    found = {}
    for name, removal in asked.items():
        old, new = texts[removal]
        alike = set(_successors(name, old or "", new or ""))
        if len(alike) == 1 and _is_defined(successor := alike.pop(), code):
            found[name] = successor
    return found


def _texts_after(changes: list[Removal], code: Codebase) -> Iterator[str | None]:
    def path(change: Removal) -> str:
        moves = (each.new for each in code.paths.removals_of(change.path) if each.commit == change.commit)
        return next((new for new in moves if new and "\n" not in new), change.path)

    committed = code.texts([f"{each.commit}:{path(each)}" for each in changes if each.commit])
    return (next(committed) if each.commit else code.text(path(each)) for each in changes)


def _successors(name: str, old: str, new: str) -> Iterator[str]:
    """The names that only `new` has, defined by the same line and nearly the same lines below it."""
    from rapidfuzz import fuzz

    before, after = (list(filter(None, map(str.strip, text.split("\n")))) for text in (old, new))
    word = re.compile(rf"\b{name}\b")
    row = next((row for row, line in enumerate(before) if name in line and defines(line, name)), None)
    if row is None:
        return
    same_line = re.compile(r"(\w+)".join(map(re.escape, word.split(before[row], 1))))
    for place, line in enumerate(after):
        if (match := same_line.fullmatch(line)) and not re.search(rf"\b{match[1]}\b", old):
            body = word.sub(match[1], "\n".join(before[row + 1 : row + _COMPARED_LINES]))
            if fuzz.ratio(body, "\n".join(after[place + 1 : place + _COMPARED_LINES])) >= _SAME_BODY:
                yield match[1]


def _is_defined(name: str, code: Codebase) -> bool:
    return any(defines(line.quote, name) for line in code.search(name))
