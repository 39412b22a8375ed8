"""Reads the project's source code for names: those that commits removed, and those that are still there."""

import os
import string
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from memdesk.core.drift.definitions import is_code, targets, undefined
from memdesk.core.grouping import batched
from memdesk.core.progress import Progress
from memdesk.core.text import is_utf8
from memdesk.store.files.checkout import Checkout
from memdesk.store.git.blobs import blob_sizes, blob_texts
from memdesk.store.git.log import Commit, FileChange
from memdesk.store.git.repository import Repository
from memdesk.store.index.tables import Index
from memdesk.store.second_process import in_turns

MAX_COMMITS = 5000
_COMMITS_AT_ONCE = 50
_WORTH_A_PROCESS = 1000
"""Changes to files. Fewer are read in about the time that starting it takes."""
_MAX_WRITTEN, _MAX_SEARCHED = 500_000, 4_000_000  # bytes; a larger file than the first is data or generated
_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_WORDS_APART = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))


def removed_names(
    repository: Repository, commits: Sequence[Commit], index: Index, progress: Progress | None
) -> dict[str, str]:
    """Each with the last of the commits to take out a definition of it. A commit is read only once."""
    commits = commits[-MAX_COMMITS:]
    known = dict(index.rows("SELECT id, names FROM removed_names"))
    unread = [commit for commit in commits if commit.id not in known]
    changes = [(commit.id, list(filter(_alters_code, commit.changes))) for commit in unread]
    batches = list(map(dict, batched(changes, _COMMITS_AT_ONCE)))
    many = sum(len(own) for _, own in changes) >= _WORTH_A_PROCESS
    with in_turns(partial(_read, repository.top), batches, many) as results:
        for nth, read in enumerate(results):
            index.many("REPLACE INTO removed_names VALUES (?, ?)", list(read.items()))
            known |= read
            if progress:
                progress(nth * _COMMITS_AT_ONCE + len(read), len(unread))
    return {name: commit.id for commit in commits for name in known[commit.id].split("\n") if name}


def uncommitted_names(repository: Repository, paths: Iterable[str]) -> set[str]:
    code = [path for path in paths if is_code(path) and is_utf8(path) and "\n" not in path]
    olds = zip(code, repository.texts([f"HEAD:{path}" for path in code]), strict=True)
    return {name for path, old in olds if old for name in undefined(path, old, text_of(repository.top, path))}


def absent(checkout: Checkout, files: Iterable[str], names: Collection[str]) -> tuple[set[str], list[str]]:
    """Those that stand nowhere in the code, not even in a comment; and the files that git could not give."""
    left, unread = {name.encode() for name in names}, []
    code = sorted(filter(is_code, files if left else ()))
    off_disk = blob_texts(checkout.top, [checkout.sparse[path] for path in code if path in checkout.sparse])
    for path in code:
        if path not in checkout.sparse:
            source = _bytes_of(checkout.top, path)
        elif (text := next(off_disk)) is None:
            unread.append(path)
            continue
        else:
            source = text.encode()
        left.difference_update((os.fsencode(path) + b" " + source).translate(_WORDS_APART).split())
        left.difference_update(name.encode() for name in targets(path, source.decode(errors="replace")))
    return {name.decode() for name in left}, unread


def text_of(top: Path, path: str) -> str:
    return _bytes_of(top, path).decode(errors="replace")


def _bytes_of(top: Path, path: str) -> bytes:
    """Nothing for a binary file, a link or one that is gone."""
    with suppress(OSError):
        if not os.path.islink(full := os.path.join(top, path)) and os.path.isfile(full):
            with open(full, "rb") as file:
                start = file.read(8000)
                return b"" if b"\0" in start else start + file.read(_MAX_SEARCHED)
    return b""


def _alters_code(change: FileChange) -> bool:
    return change.old_blob not in (None, change.blob) and is_code(change.old_path)


def _read(top: Path, commits: dict[str, list[FileChange]]) -> dict[str, str]:
    """Comparing the blobs' lines takes a fraction of the time of `git log -p`, and outlasts a missing one."""
    by_file = sorted(((id, c) for id, own in commits.items() for c in own), key=lambda each: each[1].old_path)
    blobs = dict.fromkeys(blob for _, change in by_file for blob in (change.old_blob, change.blob) if blob)
    wanted = [blob for blob, size in blob_sizes(top, blobs).items() if size <= _MAX_WRITTEN]
    texts: dict[str | None, str | None] = dict(zip(wanted, blob_texts(top, wanted), strict=True))
    names: dict[str, set[str]] = {id: set() for id in commits}
    for id, change in by_file:
        names[id] |= undefined(
            change.old_path, texts.get(change.old_blob) or "", texts.get(change.blob) or ""
        )
    return {id: "\n".join(own) for id, own in names.items()}
