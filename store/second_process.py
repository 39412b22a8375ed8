"""For large first runs: a second process prepares results while this one stores them.

It is a fresh interpreter, since a fork is unsafe beside threads and `multiprocessing` would run the
caller's script again. It ends when its pipe closes.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Any, TypeVar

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
def in_turns(work: Callable[[B], T], batches: Sequence[B], wanted: bool) -> Iterator[Iterator[T]]:
    """The result of each batch, in order. The second process takes every other one."""
    with second_process(partial(map, work, batches[1::2]), wanted) as ahead:

        def result(nth: int, batch: B) -> T:
            done = next(ahead, None) if nth % 2 else None
            return work(batch) if done is None else done

        yield (result(nth, batch) for nth, batch in enumerate(batches))


def _start() -> subprocess.Popen[bytes] | None:
    # It gets this process's module path; -P adds no current folder, which may be anyone's repository.
    words = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    if sys.executable and (os.cpu_count() or 1) > 1:
        with suppress(OSError):
            return subprocess.Popen(
                words, stdin=pipe, stdout=pipe, stderr=nowhere, env=environment, pipesize=2**20
            )
    return None


def _received(pipe: IO[bytes]) -> Iterator[Any]:
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


def _send(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def _serve() -> None:
    gc.set_threshold(20_000)
    waiting: deque[tuple[Future[None], int]] = deque()
    with ThreadPoolExecutor(1) as sender:
        for data in map(pickle.dumps, pickle.load(sys.stdin.buffer)()):
            waiting.append((sender.submit(_send, data), len(data)))
            while waiting and (waiting[0][0].done() or sum(size for _, size in waiting) > _MOST_AHEAD):
                waiting.popleft()[0].result()


if __name__ == "__main__":
    _serve()
