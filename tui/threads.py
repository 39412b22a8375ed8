"""The threads that keep slow work off the interface. They last, since each opens its own connections."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


class Worker:
    """One thread. Work whose caller is cancelled before its turn never runs."""

    def __init__(self, name: str) -> None:
        self._pool = ThreadPoolExecutor(1, f"memdesk-{name}")

    async def __call__(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._pool.submit(work))

    def close(self) -> None:
        """Waits for what is running, so that a write is never cut short."""
        self._pool.shutdown(cancel_futures=True)


class Threads:
    def __init__(self) -> None:
        self.actions = Worker("actions")
        self.lists = Worker("lists")
        self.details = Worker("details")
        self.jobs = Worker("jobs")

    def close(self) -> None:
        for lane in (self.actions, self.lists, self.details, self.jobs):
            lane.close()
