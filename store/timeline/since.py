"""What a branch did to the shared timeline."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memdesk.core.errors import Malformed, Refused
from memdesk.core.sharing import FOLDER
from memdesk.core.sharing.contents import Contents
from memdesk.core.sharing.files import SharedFile, decode
from memdesk.core.timeline.decision_log import changes_log
from memdesk.store.files.git import git, git_text
from memdesk.store.git.blobs import missing_blobs
from memdesk.store.git.repository import Repositories, Repository
from memdesk.store.record.shared_folder import SharedFolder


def changes_since(ref: str, folder: SharedFolder, repositories: Repositories) -> Iterator[str]:
    """In Markdown, from where this branch left `ref` to the work tree. Private entries are left out."""
    if not (repository := repositories.of(folder.top)):
        raise Refused("there is nothing to compare with, since this folder is in no git repository")
    if not (commit := repository.resolve(ref)):
        raise Refused(f"git knows no commit {ref}", remedy="in CI, fetch the whole history")
    if not (standing := folder.standing()).readable:
        raise Refused(
            standing.obstacle or "git has no earlier state of this timeline, since it is not shared"
        )
    base = git_text(repository.top, "merge-base", commit, "HEAD", ok=(0, 1)) or commit
    now = folder.look().contents
    before = Contents(_files_at(repository, base, now), folder.own_quotes())
    return changes_log(ref, before.histories, now.histories)


def _files_at(repository: Repository, commit: str, now: Contents) -> Iterator[SharedFile]:
    """A file's name is its content's hash, so only those that have gone since are read from git."""
    listed = os.fsdecode(git(repository.top, "ls-tree", "-r", "-z", commit, "--", FOLDER)).split("\0")[:-1]
    blobs = {
        path.removeprefix(f"{FOLDER}/"): fields.split()[2]
        for fields, path in (e.split("\t", 1) for e in listed)
    }
    yield from (now.live[id] for name in blobs if (id := Path(name).stem) in now.live)
    gone = {name: blob for name, blob in blobs.items() if Path(name).stem not in now.live and "/" in name}
    if missing_blobs(repository.top, gone.values()):
        raise Refused(f"this partial clone lacks files of {FOLDER}/ at {commit[:7]}; fetch them first")
    for name, text in zip(gone, repository.texts(list(gone.values())), strict=True):
        with suppress(Malformed, Refused):
            yield decode(name, text or "")
