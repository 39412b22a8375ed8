"""A log as steps to replay: what each commit did to the memory files, and between which times."""

from collections.abc import Iterator, Mapping
from posixpath import dirname

from memdesk.core.evidence.replay import Step
from memdesk.core.known import GIT, TimeBounds
from memdesk.store.git.log import Commit, Log


def with_earlier_names(log: Log, folders: Mapping[str, str]) -> dict[str, str]:
    """`folders` has the memory folder of each file; an instruction file is its own."""
    found = dict(folders)
    for commit in reversed(list(log.commits.values())):
        for _, path, old_path, *_ in commit.changes:
            if path in found and old_path not in found:
                around = (folder for folder in folders.values() if old_path.startswith(f"{folder}/"))
                alone = found[path] == path
                found[old_path] = old_path if alone else max(around, key=len, default=dirname(old_path))
    return found


def commit_steps(log: Log, folders: Mapping[str, str]) -> Iterator[Step]:
    """A wording is taken to be newer than the last commit to its folder that its own commit stands on."""
    times, watched = commit_times(log), set(folders.values())
    latest: dict[str, Mapping[str, TimeBounds]] = {}
    for commit in log.commits.values():
        known, before = times[commit.id], _merged([latest[parent] for parent in commit.parents])
        contents = {change.old_path: None for change in commit.changes if change.old_path in folders} | {
            change.path: change.blob for change in commit.changes if change.path in folders
        }
        brings = {path: _span(commit, known, before.get(folders[path])) for path in contents}
        yield Step(commit.id, commit.parents, contents, brings)
        touched = {folders[path] for path in contents} | (watched & _folders_of(commit))
        # A merge, or a commit at a shallow boundary, only seems to change the folder.
        real = len(commit.parents) == 1 or not (commit.parents or log.shallow)
        latest[commit.id] = {**before, **dict.fromkeys(touched, known)} if touched and real else before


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
