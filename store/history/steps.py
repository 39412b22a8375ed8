"""The steps of a period, each as the memory files before and after it: commits, the work tree and looks."""

from collections.abc import Iterator
from typing import NamedTuple

from memdesk.core.history.period import Event
from memdesk.core.history.snapshots import GIT, SCAN, Snapshot
from memdesk.core.memory import MemoryFile
from memdesk.core.moment import milliseconds
from memdesk.store.files.git import git_text, ignored
from memdesk.store.files.project import Project
from memdesk.store.git.log import Commit
from memdesk.store.git.repository import Repository
from memdesk.store.git.scans import FileVersion, Scans
from memdesk.store.git.tracked import Files

Step = tuple[Event, list[tuple[Snapshot, Snapshot]]]


class Since(NamedTuple):
    """`start` is in Unix seconds. In its own repository `commit` counts instead; `most` limits the steps."""

    start: int
    commit: str = ""
    repository: Repository | None = None
    most: int = 0


def commit_changes(repository: Repository, files: Files, since: Since) -> Iterator[Step]:
    commits = [
        (commit, changes)
        for commit in _within(repository, since)
        if (changes := [c for c in commit.changes if c.path in files or c.old_path in files])
    ][-since.most :]
    blobs = [blob for _, changes in commits for c in changes for blob in (c.old_blob, c.blob) if blob]
    texts = repository.texts(blobs)
    for commit, changes in commits:
        event, pairs = Event(commit.time * 1000, GIT, commit.id), []
        for change in changes:
            old, new = (next(texts) if blob else None for blob in (change.old_blob, change.blob))
            if (old is None) == (change.old_blob is None) and (new is None) == (change.blob is None):
                # A file may have been renamed into memory, or out of it.
                was = files.get(change.old_path) or files[change.path]
                now = files.get(change.path)
                pairs.append((_copy(was, old, event), _copy(now or was, new if now else None, event)))
        yield event, pairs


def _within(repository: Repository, since: Since) -> list[Commit]:
    """A merge, or a commit at a shallow boundary, only seems to change the files."""
    log = repository.log()
    commits = [c for c in log.commits.values() if len(c.parents) == 1 or not (c.parents or log.shallow)]
    if since.repository is not repository:
        return [commit for commit in commits if commit.time >= since.start]
    later = set(git_text(repository.top, "rev-list", log.head, f"^{since.commit}", "--").split())
    return [commit for commit in commits if commit.id in later]


def work_tree_changes(repository: Repository, files: Files, project: Project) -> Step:
    """What is not committed yet, but for ignored files, which never will be."""
    log, event = repository.log(), Event(milliseconds(project.now()), SCAN)
    blobs = {path: blob for path in files if (blob := log.blob_at(path, log.head))}
    committed = dict(zip(blobs, repository.texts(list(blobs.values())), strict=True))
    never = ignored(repository.top, files.keys() - blobs.keys())
    pairs = []
    for path, file in files.items():
        before, after = committed.get(path), project.disk.readable_text(file.path)
        unreadable = (before is None and path in blobs) or (after is None and project.disk.exists(file.path))
        if before != after and not unreadable and path not in never:
            pairs.append((_copy(file, before, event), _copy(file, after, event)))
    return event, pairs


def look_changes(looks: Scans, since: Since) -> Iterator[Step]:
    """A first look is no news."""
    last: dict[str, FileVersion] = {}
    found = []
    for look in looks.all():
        known = (each for each in look if each.since_ms is not None)
        news = [(last.get(each.file.path) or each._replace(content=None), each) for each in known]
        last.update((each.file.path, each) for each in look)
        if news and news[-1][1].at_ms >= since.start * 1000:
            found.append(news)
    for news in found[-since.most :]:
        event = Event(news[-1][1].at_ms, news[-1][1].origin)
        yield event, [(looks.snapshot(old), looks.snapshot(new)) for old, new in news]


def _copy(file: MemoryFile, text: str | None, event: Event) -> Snapshot:
    return Snapshot(file, text, event.origin, event.at_ms)
