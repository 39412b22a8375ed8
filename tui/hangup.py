"""Leaving when the terminal goes away, as when an ssh connection drops.

SIGHUP may be ignored or never come. Textual then reads the dead terminal in a tight loop, and its first
failed write ends the thread that the next ones wait for.
"""

import io
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from textual.app import App

_HUNG_UP = 129
"""The exit status that a shell gives for SIGHUP."""
_LOOK_SECONDS = 0.25


class _Screen(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


@contextmanager
def leaving_on_hangup(app: App[Any]) -> Iterator[None]:
    if os.name != "posix" or not os.isatty(0):
        yield
        return
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(_LOOK_SECONDS):
            if not os.isatty(0):
                with suppress(RuntimeError):  # it has not started yet, or is leaving already
                    app.call_from_thread(app.exit, None, _HUNG_UP)

    threading.Thread(target=watch, daemon=True).start()
    stderr = sys.__stderr__  # where Textual draws
    screen = io.BufferedWriter(_Screen(2, "w", closefd=False))
    sys.__stderr__ = io.TextIOWrapper(screen, sys.stderr.encoding, "replace")  # type: ignore[misc]
    try:
        yield
    finally:
        finished.set()
        sys.__stderr__ = stderr  # type: ignore[misc]
