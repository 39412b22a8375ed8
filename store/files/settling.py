"""Reading a file only when no other program is half-way through writing it."""

import os
import signal
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from memdesk.core.errors import Unreadable

QUIET_SECONDS = 2.0
"""A writer that has changed nothing for this long is taken to have finished."""
_POLL_SECONDS = 0.002


class BeingWritten(Unreadable):
    """A cause that may pass without changing the file."""


def settled_bytes(path: str) -> bytes:
    """Waits while the file has just been emptied or is being written; raises if that lasts."""
    deadline = time.monotonic() + 1.5 * QUIET_SECONDS
    while True:
        with open(path, "rb", buffering=0) as file:
            data, status = file.read(), os.fstat(file.fileno())
            quiet = abs(time.time() - status.st_mtime) >= QUIET_SECONDS
            if quiet and data:
                return data
            if not _has_writer(file.fileno()):
                # A truncation sets both times; an empty file that was renamed into place is whole.
                if not data and (quiet or status.st_ctime_ns > status.st_mtime_ns):
                    return data
                # Read again, since a writer may have finished between the first read and the question.
                if data and file.seek(0) == 0 and file.read() == data:
                    return data
        if quiet or time.monotonic() > deadline:
            raise BeingWritten("another program is in the middle of writing it; let it finish")
        time.sleep(_POLL_SECONDS)


def wait_for_writers(path: str) -> None:
    """Gives a program that has opened the file, but written nothing yet, a while to finish."""
    deadline = time.monotonic() + QUIET_SECONDS
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        while _has_writer(file.fileno()) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)


def is_open_for_writing(path: str) -> bool:
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        return _has_writer(file.fileno())
    return False


def _has_writer(descriptor: int) -> bool:
    """Linux refuses a read lease on a file that is open for writing: see Leases in fcntl(2)."""
    if sys.platform != "linux":
        return False
    import fcntl

    try:
        # A writer that arrives during the lease sends a signal. SIGURG is ignored; SIGIO would kill.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError) and _grants_leases(os.fstat(descriptor).st_dev)
    return False


@cache
def _grants_leases(device: int) -> bool:
    """A network file system may refuse every lease with the same error (nfs4_add_lease in Linux)."""
    with suppress(OSError):
        for mount in Path("/proc/self/mountinfo").read_bytes().splitlines():  # see proc(5)
            if mount.split()[2] == b"%d:%d" % (os.major(device), os.minor(device)):
                return not mount.partition(b" - ")[2].startswith((b"nfs", b"cifs", b"smb"))
    return True
