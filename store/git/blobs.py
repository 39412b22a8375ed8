"""The contents of files as git has stored them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from memdesk.core.errors import Unreadable
from memdesk.core.grouping import batched
from memdesk.store.files.disk import MAX_BYTES, decode
from memdesk.store.files.git import GitError, git

_AT_ONCE = 200


def blob_texts(top: Path, blobs: Sequence[str]) -> Iterator[str | None]:
    """None for one that is no text, or that a partial clone lacks."""
    for batch in batched(blobs, _AT_ONCE):
        yield from _texts(top, batch)


def blob_sizes(top: Path, blobs: Iterable[str]) -> dict[str, int]:
    """In bytes, leaving out those that are missing."""
    asked = list(blobs)
    try:
        output = git(top, "cat-file", "--batch-check", input=one_per_line(asked))
    except GitError:
        present = set(asked) - missing_blobs(top, asked)
        output = git(top, "cat-file", "--batch-check", input=one_per_line(present))
    lines = output.decode().splitlines()
    return {blob: int(size) for blob, *_, size in map(str.split, lines) if size.isdecimal()}


def missing_blobs(top: Path, blobs: Iterable[str]) -> set[str]:
    """Of these full hashes, those that a partial clone lacks. `cat-file` would stop at the first."""
    wanted, options = set(blobs), ("--objects", "--missing=allow-any", "--ignore-missing", "--stdin")
    return wanted and wanted - set(
        git(top, "rev-list", *options, input=one_per_line(wanted)).decode().split()
    )


def one_per_line(items: Iterable[str]) -> bytes:
    return "".join(f"{item}\n" for item in items).encode()


def _texts(top: Path, blobs: Sequence[str]) -> Iterator[str | None]:
    try:
        output, position = git(top, "cat-file", "--batch", input=one_per_line(blobs)), 0
    except GitError:  # a partial clone stops at the first blob that it would have to fetch
        missing = missing_blobs(top, filter(str.isalnum, blobs))  # any other refusal is raised again here
        if missing:
            present = list(_texts(top, [blob for blob in blobs if blob not in missing]))[::-1]
            yield from (None if blob in missing else present.pop() for blob in blobs)
        else:  # names such as HEAD:README.md
            yield from (next(_texts(top, [blob])) for blob in blobs) if len(blobs) > 1 else [None]
        return
    for _ in blobs:
        start = output.index(b"\n", position) + 1
        size = output[position:start].split()[-1]
        position = start + int(size) + 1 if size.isdigit() else start
        try:
            yield decode(output[start : position - 1]) if 0 < position - start <= MAX_BYTES else None
        except Unreadable:
            yield None
