"""Reads the history of the source code for the definitions that each commit took out."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import repeat
from pathlib import Path

from memdesk.core.drift.definitions import is_code, undefined
from memdesk.core.drift.paths import Removal
from memdesk.core.grouping import batched
from memdesk.core.progress import Progress
from memdesk.core.text import is_utf8
from memdesk.store.files.git import GitError
from memdesk.store.git.blobs import blob_sizes, blob_texts, missing_blobs
from memdesk.store.git.log import Commit, FileChange
from memdesk.store.git.repository import Repository
from memdesk.store.index.tables import Index
from memdesk.store.review.source import Source
from memdesk.store.second_process import in_turns

MAX_COMMITS = 5000
_COMMITS_AT_ONCE = 50
_WORTH_A_PROCESS = 1000
"""Changes to files. Fewer are read in about the time that starting it takes."""
_MAX_WRITTEN = 500_000  # bytes; a larger file is data or generated


def removed_names(
    repository: Repository, commits: Sequence[Commit], index: Index, progress: Progress | None
) -> Iterator[tuple[str, Removal]]:
    """Oldest first. A commit is read only once."""
    commits = commits[-MAX_COMMITS:]
    known = dict(index.rows("SELECT id, names FROM removed_names"))
    unread = [commit for commit in commits if commit.id not in known]
    changes = [(commit.id, list(filter(_alters_code, commit.changes))) for commit in unread]
    blobs = {id: {blob for c in own for blob in (c.old_blob, c.blob) if blob} for id, own in changes}
    lacking = missing_blobs(repository.top, set().union(*blobs.values())) if repository.partial else set()
    if lacking and _lacks_most(repository, commits):
        raise GitError("this partial clone lacks the old contents of its files")
    # A clone that only leaves out large files is read without them, and those commits again next time.
    changes = [(id, [c for c in own if lacking.isdisjoint((c.old_blob, c.blob))]) for id, own in changes]
    batches = list(map(dict, batched(changes, _COMMITS_AT_ONCE)))
    many = sum(len(own) for _, own in changes) >= _WORTH_A_PROCESS
    with in_turns(partial(_read, repository.top), batches, many) as results:
        for nth, read in enumerate(results):
            index.many(
                "REPLACE INTO removed_names VALUES (?, ?)",
                [row for row in read.items() if not blobs[row[0]] & lacking],
            )
            known |= read
            if progress:
                progress(nth * _COMMITS_AT_ONCE + len(read), len(unread))
    for commit in commits:
        for path, names in json.loads(known[commit.id]).items():
            yield from zip(names, repeat(Removal(commit.id, path)))


def uncommitted_names(
    repository: Repository, paths: Iterable[str], source: Source
) -> Iterator[tuple[str, Removal]]:
    code = [path for path in paths if is_code(path) and is_utf8(path) and "\n" not in path]
    for path, old in zip(code, repository.texts([f"HEAD:{path}" for path in code]), strict=True):
        yield from zip(undefined(path, old or "", source.text(path) or ""), repeat(Removal("", path)))


def _lacks_most(repository: Repository, commits: Sequence[Commit]) -> bool:
    olds = {change.old_blob or "" for commit in commits for change in commit.changes if _alters_code(change)}
    return 2 * len(missing_blobs(repository.top, olds)) > len(olds)


def _alters_code(change: FileChange) -> bool:
    return (
        change.old_blob not in (None, change.blob) and is_code(change.old_path) and is_utf8(change.old_path)
    )


def _read(top: Path, commits: dict[str, list[FileChange]]) -> dict[str, str]:
    """Comparing the blobs' lines takes a fraction of the time of `git log -p`, and outlasts a missing one."""
    by_file = sorted(((id, c) for id, own in commits.items() for c in own), key=lambda each: each[1].old_path)
    blobs = dict.fromkeys(blob for _, change in by_file for blob in (change.old_blob, change.blob) if blob)
    wanted = [blob for blob, size in blob_sizes(top, blobs).items() if size <= _MAX_WRITTEN]
    texts: dict[str | None, str | None] = dict(zip(wanted, blob_texts(top, wanted), strict=True))
    names: dict[str, dict[str, list[str]]] = {id: {} for id in commits}
    for id, change in by_file:
        old, new = (texts.get(blob) or "" for blob in (change.old_blob, change.blob))
        if taken_out := undefined(change.old_path, old, new):
            names[id][change.old_path] = list(taken_out)
    return {id: json.dumps(own) for id, own in names.items()}
