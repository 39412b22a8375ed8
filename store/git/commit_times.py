"""Between which times each commit brought its new wordings."""

from collections.abc import Iterator, Mapping, Sequence
from posixpath import dirname

from memdesk.core.evidence.steps import Step
from memdesk.core.known import GIT, TimeBounds
from memdesk.store.git.log import Commit, Log


def with_earlier_folders(steps: Sequence[Step], folders: Mapping[str, str]) -> dict[str, str]:
    """`folders` has the memory folder of each file; an instruction file is its own."""
    found = dict(folders)
    for step in reversed(steps):
        for _, path, old_path, *_ in step.changes:
            if path in found and old_path not in found:
                around = (folder for folder in folders.values() if old_path.startswith(f"{folder}/"))
                alone = found[path] == path
                found[old_path] = old_path if alone else max(around, key=len, default=dirname(old_path))
    return found


def with_bounds(steps: Sequence[Step], log: Log, folders: Mapping[str, str]) -> Iterator[Step]:
    """A wording is taken to be newer than the last commit to its folder that its own commit stands on."""
    times, watched = commit_times(log), set(folders.values())
    latest: dict[str, Mapping[str, TimeBounds]] = {}
    for step in steps:
        commit, known = log.commits[step.id], times[step.id]
        before = _merged([latest[parent] for parent in step.parents])
        # A file that was renamed out of memory is gone.
        changes = [c if c.path in folders else c._replace(blob=None) for c in step.changes]
        paths = [path for path in step.contents if path in folders]
        yield step._replace(
            changes=changes, bounds={p: _span(commit, known, before.get(folders[p])) for p in paths}
        )
        touched = {folders[path] for path in paths} | (watched & _folders_of(commit))
        latest[step.id] = {**before, **dict.fromkeys(touched, known)} if touched and step.original else before


def commit_times(log: Log) -> dict[str, TimeBounds]:
    """A commit is doubtful if an ancestor is later or a descendant earlier: either clock may be wrong."""
    found: dict[str, TimeBounds] = {}
    for id, commit in log.commits.items():
        parents = [found[parent] for parent in commit.parents]
        by = max([commit.time, *(parent.by for parent in parents)])
        rank = max((parent.rank for parent in parents), default=0) + 1
        found[id] = TimeBounds(None, by, GIT, id, rank, by > commit.time)
    earliest: dict[str, int] = {}
    for id, commit in reversed(list(log.commits.items())):
        time = min(commit.time, earliest.get(id, commit.time))
        if time < commit.time:
            found[id] = found[id]._replace(doubtful=True)
        for parent in commit.parents:
            earliest[parent] = min(time, earliest.get(parent, time))
    return found


def _span(commit: Commit, known: TimeBounds, previous: TimeBounds | None) -> TimeBounds:
    if previous is None or previous.doubtful or known.doubtful or commit.rewritten:
        return known
    return known._replace(after=previous.by)


def _merged(parents: list[Mapping[str, TimeBounds]]) -> Mapping[str, TimeBounds]:
    if len(parents) == 1:
        return parents[0]
    return dict(sorted((item for parent in parents for item in parent.items()), key=lambda item: item[1].by))


def _folders_of(commit: Commit) -> set[str]:
    found = set()
    for change in commit.changes:
        for path in (change.path, change.old_path):
            while (path := path.rpartition("/")[0]) and path not in found:
                found.add(path)
    return found
