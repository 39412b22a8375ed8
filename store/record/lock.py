"""How memdesk's own threads and processes take turns."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from memdesk.core.errors import Refused
from memdesk.store.files.places import Places

if TYPE_CHECKING:
    from filelock import BaseFileLock

SILENT_SECONDS, LONGEST_MINUTES = 0.5, 10


class Lock:
    """Re-entrant within a thread. The system releases it when its process dies."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.on_wait: Callable[[str], object] = lambda _: None
        """Set by a front end, to tell the person."""

    @cached_property
    def _file(self) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self._path, mode=0o600, is_singleton=True)

    @contextmanager
    def if_free(self) -> Iterator[bool]:
        """Takes the lock only if that needs no waiting, and tells whether it did."""
        try:
            self._file.acquire(blocking=False)
        except OSError:  # held, or not to be had just now
            yield False
            return
        try:
            yield True
        finally:
            self._file.release()

    def __enter__(self) -> None:
        try:
            try:
                self._file.acquire(timeout=SILENT_SECONDS, poll_interval=0.005)
            except TimeoutError:
                self.on_wait("waiting for another memdesk process to finish its write")
                self._file.acquire(timeout=60 * LONGEST_MINUTES, poll_interval=0.005)
        except TimeoutError as error:
            held = f"another memdesk process has held {self._path} for {LONGEST_MINUTES} minutes"
            raise Refused(f"{held}; end it and try again") from error
        except OSError as error:
            raise Refused(f"{self._path}: {error.strerror}; check the disk and its permissions") from error

    def __exit__(self, *_: object) -> None:
        self._file.release()


def write_lock(places: Places) -> Lock:
    return Lock(places.lock)
