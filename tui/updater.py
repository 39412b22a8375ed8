"""Scans the files and runs the store's jobs, in the background."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from memdesk.core.progress import Progress
from memdesk.store.index.jobs import Input, Job
from memdesk.store.workspace import Workspace
from memdesk.tui.shell import Shell
from memdesk.tui.threads import Threads
from memdesk.tui.view import View

_REDRAW_SECONDS = 0.1
_RELIST_SECONDS = 1.0
_STORE_POLL_SECONDS = 1.0


class GaveWay(Exception):
    """Raised inside long work that will be taken up again after something more pressing."""


@dataclass
class Updater:
    _shell: Shell[None]
    _ws: Workspace
    _view: View
    _threads: Threads
    _caught_up: Callable[[bool], Awaitable[None]]

    def __post_init__(self) -> None:
        self.stop = threading.Event()
        self.files_read = asyncio.Event()
        """Set once the index has every file, which is well before each pane has caught up."""
        self.head_start: Callable[[Progress], None] | None = None
        self._paths: set[str] = set()
        self._everything = False
        self._wanted = self._awaited = False
        self._running: asyncio.Task[None] | None = None
        self._relisting: asyncio.Task[None] | None = None
        self._watching = threading.Event()
        self._watchers: list[threading.Thread] = []
        self._store_seen: object = None
        self._shared_seen: list[int] = []
        self._generation: object = None

    def request(self, paths: Collection[str] | None = None) -> None:
        """Scan these paths, or all, then run every job. Requests made meanwhile are merged."""
        if self.stop.is_set():
            return  # the watcher's last report can arrive after the threads have gone
        self._everything |= paths is None
        self._paths.update(paths or ())
        self._wanted = True
        if self._running is None or self._running.done():
            self._running = self._shell.in_background(self._run())

    async def _run(self) -> None:
        """The pane in view comes first, and work for the others gives way to it."""
        view = self._view
        if first_scan := self.head_start:
            self.head_start = None
            await self._stage("Reading files", first_scan)
            await self._run_job(self._ws.inbox.early_job)
            await view.reload()
            await view.wait_for_refresh()  # the next stage would slow the drawing of the first items
        elif not view.scanned and not await self._threads.lists(lambda: self._ws.index.empty):
            await view.load_all()
        stale: list[Job] = []

        def needed_elsewhere() -> bool:
            in_view = view.pane.jobs()
            pressing = self._wanted or self._awaited or any(job in stale for job in in_view)
            return pressing and stale[0] not in in_view

        while self._wanted or stale:
            if self._wanted:
                await self._look()
                stale = await self._threads.jobs(self._all_jobs)
            in_view = view.pane.jobs()
            stale.sort(key=lambda job: job not in in_view)
            with suppress(GaveWay):
                await self._run_job(stale[0], needed_elsewhere)
                await view.reload(*view.panes.showing(stale.pop(0)))
            if not stale:
                first, self._view.scanned = not self._view.scanned, True
                await self._caught_up(first)

    def _all_jobs(self) -> list[Job]:
        """The inbox's come first, since every tab's count is of its items."""
        shown = [job for pane in self._view.panes for job in pane.jobs()]
        return list(dict.fromkeys([*shown[:1], self._ws.inbox.job, *shown, *self._ws.jobs.added]))

    async def _look(self) -> None:
        paths = None if self._everything else self._paths
        self._paths, self._everything, self._wanted = set(), False, False
        if paths is None or paths:
            await self._stage(
                "Reading files", lambda progress: self._ws.scanner.scan(paths, progress=progress)
            )
            self.files_read.set()
        if paths == set() or self._ws.index.generation != self._generation:
            self._generation = self._ws.index.generation
            if paths and self._view.pane.jobs():  # those reload it too, and after an edit they are quick
                self._view.reload_within(_REDRAW_SECONDS)
            else:
                await self._view.reload()
        with suppress(OSError):
            self._store_seen = self._ws.places.durable_state()

    async def _run_job(self, job: Job, gives_way: Callable[[], bool] | None = None) -> None:
        await self._stage(job.label, partial(self._ws.jobs.update, job), gives_way)

    async def update_pane_in_view(self) -> None:
        """For an action that waits on it."""
        self._awaited = True
        try:
            for job in self._view.pane.jobs():
                await self._run_job(job)
        finally:
            self._awaited = False

    async def _stage(
        self,
        label: str,
        work: Callable[[Progress], object],
        gives_way: Callable[[], bool] | None = None,
    ) -> None:
        """A stage that fails is reported, and the others still run."""
        loop = asyncio.get_running_loop()
        drawn, listed = time.monotonic(), 0.0

        def progress(done: int, total: int) -> None:
            nonlocal drawn, listed
            if self.stop.is_set():
                raise asyncio.CancelledError
            if gives_way and gives_way():
                raise GaveWay
            if (now := time.monotonic()) - drawn >= _REDRAW_SECONDS:
                drawn = now
                loop.call_soon_threadsafe(self._view.show_work, (self._ws.jobs.doing or label, done, total))
            if not self.files_read.is_set() and now - listed >= _RELIST_SECONDS:
                listed = now
                loop.call_soon_threadsafe(self._relist)

        if not self._view.scanned:
            self._view.show_work((label, 0, 0))
        try:
            await self._threads.jobs(lambda: self._ws.scanner.repairing(lambda: work(progress)))
        except GaveWay:
            raise
        except Exception as error:
            self._shell.complain(error)
        self._view.show_work(None)

    def _relist(self) -> None:
        if not self.stop.is_set() and (self._relisting is None or self._relisting.done()):
            self._relisting = self._shell.in_background(self._view.reload())

    def watch(self) -> None:
        """Start watching the folders, in place of an earlier watch on other ones."""
        if not self._watchers:
            self._shell.set_interval(_STORE_POLL_SECONDS, self._poll_store)
        self._watching.set()
        self._watching = threading.Event()
        arguments = (self._watching, asyncio.get_running_loop())
        self._watchers.append(threading.Thread(target=self._follow, args=arguments, daemon=True))
        self._watchers[-1].start()

    def _follow(self, stop: threading.Event, loop: asyncio.AbstractEventLoop) -> None:
        try:
            for paths in self._ws.watcher.watch(stop):
                loop.call_soon_threadsafe(self.request, paths)
        except Exception as error:
            if not stop.is_set():
                loop.call_soon_threadsafe(self._shell.complain, error)

    def _poll_store(self) -> None:
        """What an agent records changes the store, a pull `.memdesk/`, a commit git: none a memory file."""
        with suppress(OSError):
            pulse = self._ws.shared_folder.pulse()
            moved = pulse != self._shared_seen or self._ws.places.durable_state() != self._store_seen
            if self._running and self._running.done() and (moved or self._ws.drift.repository_moved()):
                self._shared_seen = pulse
                self._ws.jobs.moved(Input.SURROUNDINGS)
                self.request(())

    def close(self) -> None:
        self.stop.set()
        self._watching.set()

    def join(self) -> None:
        """The watcher's native code must not be running when the interpreter exits."""
        for watcher in self._watchers:
            watcher.join(2)
