"""What must hold before a plan may touch a file."""

import errno
import os
import stat
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from memdesk.core.errors import Refused, Stale, Unreadable
from memdesk.core.plan import Plan
from memdesk.core.text import digest
from memdesk.store.files.disk import Disk
from memdesk.store.files.settling import wait_for_writers
from memdesk.store.files.walk import SKIPPED
from memdesk.store.writing.exchange import is_in_use, patiently


def check_fresh(disk: Disk, plan: Plan) -> None:
    expected = dict(plan.inputs)
    expected.update((c.path, None if c.before is None else digest(c.before)) for c in plan.changes)
    for path, known in expected.items():
        try:
            text = disk.text(path)
        except Unreadable as error:
            raise stale(path) from error
        if (None if text is None else digest(text)) != known:
            raise stale(path)
    for folder, names in plan.listings.items():
        if tuple(disk.names(folder)) != tuple(names):
            raise stale(folder or ".")


def stale(path: str) -> Stale:
    return Stale(f"{path} changed after this was planned, so nothing was written")


def check_encodable(plan: Plan) -> None:
    try:
        for text in (plan.summary, *(change.after or "" for change in plan.changes)):
            text.encode()
    except UnicodeEncodeError as error:
        raise Refused("the text is not valid UTF-8, so nothing was written") from error
    for change in plan.changes:
        if "\0" in (change.after or ""):
            raise Refused(
                f"{change.path} would gain a NUL character and be unreadable, so nothing was written"
            )


def writable_mode(path: Path, shown: str) -> int | None:
    """The file's mode, or None if it is absent. A rename would get round a missing write bit."""
    folder = next(parent for parent in path.parents if parent.exists())
    if not _writable(folder):
        raise Refused(f"{shown}: its folder is read-only, so nothing was written; make {folder} writable")
    if not path.exists():
        return None
    if not _writable(path):
        raise Refused(f"{shown} is read-only, so nothing was written; make it writable first")
    return stat.S_IMODE(path.stat().st_mode)


def check_not_hard_linked(disk: Disk, real: str, shown: str) -> None:
    """A write replaces the file, so another name for it in the project would keep the old text."""
    if not os.path.exists(real) or (own := os.stat(real)).st_nlink < 2:
        return
    for folder, folders, names in os.walk(disk.path("")):
        folders[:] = (name for name in folders if name not in SKIPPED)
        for other in (os.path.join(folder, name) for name in names if not name.startswith(".memdesk-")):
            if other != real and os.path.samestat(own, os.lstat(other)):
                raise Refused(
                    f"{shown} and {disk.shown(other)} are hard links to one file, which a write would part, "
                    "so nothing was written; make one a symlink to the other"
                )


def modes_of(paths: Iterable[str]) -> dict[str, int]:
    return {path: stat.S_IMODE(os.stat(path).st_mode) for path in paths if os.path.exists(path)}


def wait_until_free(real: str) -> None:
    """Raises OSError if the system would not let the file be replaced."""
    wait_for_writers(real)
    with suppress(FileNotFoundError):
        patiently(lambda: os.rename(real, real))  # changes nothing, but Windows refuses it for an open file


def failed(path: str, error: OSError) -> Refused:
    cause, remedy = error.strerror or str(error), "check the file and its folder"
    if is_in_use(error):
        cause, remedy = "it is open in another program, or may not be replaced", "close it there"
    elif error.errno in (errno.ENOSPC, errno.EDQUOT):
        remedy = "free some space"
    return Refused(f"{path}: {cause}, so nothing was written; {remedy} and try again")


def missing_folders(paths: Sequence[str]) -> list[str]:
    """Deepest first."""
    missing = {str(parent) for path in paths for parent in Path(path).parents if not parent.exists()}
    return sorted(missing, reverse=True)


def _writable(path: Path) -> bool:
    # os.access says yes to root whatever the mode.
    return bool(path.stat().st_mode & 0o222) and os.access(path, os.W_OK)
