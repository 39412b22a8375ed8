"""Laying out an earlier commit in a temporary folder."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from memdesk.core.errors import Refused
from memdesk.core.memory import is_markdown
from memdesk.store.files.git import GitError, git, git_text
from memdesk.store.git.blobs import missing_blobs
from memdesk.store.git.repository import Repository


def lay_out(repository: Repository, commit: str, top: Path, changed: Collection[str]) -> None:
    """A work tree that borrows the repository's objects (gitrepository-layout(5)).

    `git worktree add` would write into the repository, and a checkout would run its filters.
    `changed` are the paths that differ since; a partial clone may lack any other.
    """
    objects, shallow = (
        repository.top / git_text(repository.top, "rev-parse", "--git-path", name)
        for name in ("objects", "shallow")
    )
    hashes = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
    own = {"HEAD": commit, "objects/info/alternates": str(objects), "config": hashes * (len(commit) > 40)}
    own |= {"shallow": shallow.read_text("ascii")} if shallow.exists() else {}
    (top / ".git/refs").mkdir(parents=True)
    for name, text in own.items():
        _write(top / ".git" / name, os.fsencode(text))
    # Links come last, so that nothing is written through one.
    entries = sorted(_entries(repository, commit))
    missing = missing_blobs(repository.top, (blob for _, _, blob in entries))
    if lacking := [path for _, path, blob in entries if blob in missing and path in changed]:
        raise not_in_clone(lacking[0], commit)
    entries = [entry for entry in entries if entry[2] not in missing]
    contents = repository.texts([blob for _, _, blob in entries])
    for (is_link, path, blob), content in zip(entries, contents, strict=True):
        with suppress(OSError, GitError):  # a name that this system refuses
            if content is None and is_markdown(path):  # it must be as unreadable as it was
                _write(top / path, git(repository.top, "cat-file", "blob", blob))
            elif not is_link:
                _write(top / path, (content or "").encode())
            elif (top / path).parent.resolve().is_relative_to(top.resolve()):
                (top / path).parent.mkdir(parents=True, exist_ok=True)
                (top / path).symlink_to(content or ".")


def not_in_clone(path: str, commit: str) -> Refused:
    cause = f"this partial clone lacks {path} as it was at {commit[:7]}"
    return Refused(
        f"{cause}, so new findings cannot be told from old", remedy="in CI, clone without a filter"
    )


def _entries(repository: Repository, commit: str) -> Iterator[tuple[bool, str, str]]:
    for entry in os.fsdecode(git(repository.top, "ls-tree", "-r", "-z", commit)).split("\0")[:-1]:
        fields, _, path = entry.partition("\t")
        mode, kind, blob = fields.split()
        if kind == "blob" and not {"", "..", ".git"}.intersection(path.lower().replace("\\", "/").split("/")):
            yield mode == "120000", path, blob


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
