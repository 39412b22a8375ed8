"""For large first runs: a second process prepares results while this one stores them.

It is a fresh interpreter, since a fork is unsafe beside threads and open databases, and `multiprocessing`
would run the caller's script again. It ends when its pipe closes.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import IO, Any, NoReturn, TypeVar

B = TypeVar("B")
T = TypeVar("T")
_MOST_AHEAD = 32 * 2**20
"""Bytes. Some results are slow to make and others slow to store."""


@contextmanager
def second_process(work: Callable[[], Iterable[T]], wanted: bool = True) -> Iterator[Iterator[T]]:
    """What `work` yields there. If that process fails, the results just end, and the caller does the rest."""
    if not (wanted and (process := _start())):
        yield iter(())
        return
    assert process.stdin and process.stdout
    with suppress(BrokenPipeError), process.stdin:
        pickle.dump(work, process.stdin)
    with process:
        try:
            yield _received(process.stdout)
        finally:
            process.kill()


@contextmanager
def forked_process(work: Callable[[], Iterable[T]]) -> Iterator[Iterator[T]]:
    """The same, for a caller that has opened no database yet. A fork saves starting Python again."""
    if sys.platform != "linux" or threading.active_count() > 1 or not _has_a_spare_core():
        with second_process(work) as results:
            yield results
        return
    reading, writing = os.pipe()
    with open(reading, "rb") as pipe, ExitStack() as ending:
        with open(writing, "wb") as out, suppress(OSError):
            if not (child := os.fork()):
                _serve_as_fork(work, pipe, out)
            ending.callback(os.waitpid, child, 0)
            ending.callback(os.kill, child, signal.SIGKILL)
        yield _received(pipe)


@contextmanager
def in_turns(work: Callable[[B], T], batches: Sequence[B], wanted: bool) -> Iterator[Iterator[T]]:
    """The result of each batch, in order. The second process takes every other one."""
    with second_process(partial(map, work, batches[1::2]), wanted) as ahead:

        def result(nth: int, batch: B) -> T:
            done = next(ahead, None) if nth % 2 else None
            return work(batch) if done is None else done

        yield (result(nth, batch) for nth, batch in enumerate(batches))


def _has_a_spare_core() -> bool:
    return (os.cpu_count() or 1) > 1


def _start() -> subprocess.Popen[bytes] | None:
    # It gets this process's module path; -P adds no current folder, which may be anyone's repository.
    words = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    if sys.executable and _has_a_spare_core():
        with suppress(OSError):
            return subprocess.Popen(
                words, stdin=pipe, stdout=pipe, stderr=nowhere, env=environment, pipesize=2**20
            )
    return None


def _received(pipe: IO[bytes]) -> Iterator[Any]:
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


def _send(out: IO[bytes], data: bytes) -> None:
    out.write(data)
    out.flush()


def _serve(work: Callable[[], Iterable[object]], out: IO[bytes]) -> None:
    gc.set_threshold(20_000)
    waiting: deque[tuple[Future[None], int]] = deque()
    with ThreadPoolExecutor(1) as sender:
        for data in map(pickle.dumps, work()):
            waiting.append((sender.submit(_send, out, data), len(data)))
            while waiting and (waiting[0][0].done() or sum(size for _, size in waiting) > _MOST_AHEAD):
                waiting.popleft()[0].result()


def _serve_as_fork(work: Callable[[], Iterable[object]], parents_end: IO[bytes], out: IO[bytes]) -> NoReturn:
    """It keeps off the terminal, and never returns into its parent's code."""
    try:
        parents_end.close()
        for stream in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        _serve(work, out)
    finally:
        os._exit(0)


if __name__ == "__main__":
    _serve(pickle.load(sys.stdin.buffer), sys.stdout.buffer)
