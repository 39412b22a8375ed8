"""Which files of a plan take text from which others."""

from collections.abc import Iterable, Iterator, Sequence

from memdesk.core.formats import roles
from memdesk.core.markdown.document import split_lines
from memdesk.core.memory import MemoryFile
from memdesk.core.plan import FileChange, Plan, Transfer

_TELLING_LENGTH = 20
"""A shorter line, such as a heading, may leave one file and enter another by chance."""


def transfers(plan: Plan, declared: Iterable[tuple[str, str]], files: Iterable[MemoryFile]) -> list[Transfer]:
    """Those that a planner declared, and those that the plan shows. `files` are the ones that it read."""
    role_of = {file.path: file.role for file in files}
    written = {change.path for change in plan.changes if change.after}
    grown = [c.path for c in plan.changes if len(c.after or "") > len(c.before or "")]
    shrunk = [c.path for c in plan.changes if len(c.after or "") < len(c.before or "")]
    pairs = [
        *declared,
        *((alias.old_path, alias.path) for alias in plan.aliases),
        *_moved_lines(plan.changes),
    ]
    # Promotion gives a candidate another form, so no line of it shows where it went.
    pairs += ((queue, path) for queue in shrunk if role_of.get(queue) == roles.STAGING for path in grown)
    return [
        Transfer(source, target, role_of.get(source) in (roles.STAGING, roles.RETIRED, roles.ARCHIVE))
        for source, target in dict.fromkeys(pairs)
        if source != target and target in written
    ]


def _moved_lines(changes: Sequence[FileChange]) -> Iterator[tuple[str, str]]:
    if len(changes) < 2:
        return
    sides = {change.path: (_lines(change.before), _lines(change.after)) for change in changes}
    lost = {line: path for path, (before, after) in sides.items() for line in before - after}
    deleted = {change.before: change.path for change in changes if change.after is None}
    for change in changes:
        before, after = sides[change.path]
        if change.before is None and change.after in deleted:
            yield deleted[change.after], change.path
        else:
            gained = (line for line in after - before if line in lost and len(line) >= _TELLING_LENGTH)
            yield from ((source, change.path) for source in sorted({lost[line] for line in gained}))


def _lines(text: str | None) -> set[str]:
    return set(split_lines(text or ""))
