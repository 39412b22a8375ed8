"""With no index yet, a second process scans the files while this one is still loading the workbench."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from itertools import takewhile
from pathlib import Path
from queue import SimpleQueue

from memdesk.core.progress import Progress
from memdesk.store.workspace import Workspace

HeadStart = Callable[[Progress], None]
"""Waits for that scan. If it fails, the next scan does what is left."""
_Report = tuple[int, int] | str
_DONE = ""


@contextmanager
def head_start(ws: Workspace, path: Path | None) -> Iterator[HeadStart | None]:
    """`path` is what the workspace was opened with."""
    if ws.index.path.exists():
        yield None
        return
    from memdesk.store.second_process import forked_process, second_process

    start = second_process if "durable" in vars(ws) else forked_process
    with start(partial(_scan, path, ws.root.project)) as reports:
        yield partial(_wait, ws, reports)


def _wait(ws: Workspace, reports: Iterator[_Report], progress: Progress) -> None:
    from memdesk.store.review.registry import all_rules

    # What the first checks need is slow the first time, so it fills the wait.
    all_rules(), ws.checker, ws.grouper, ws.index.db, ws.discovery.files()
    for report in takewhile(lambda report: report != _DONE, reports):
        if isinstance(report, str):
            ws.warnings.append(report)
        else:
            progress(*report)


def _scan(path: Path | None, project: str) -> Iterator[_Report]:
    reports: SimpleQueue[_Report | None] = SimpleQueue()
    with closing(Workspace(path, project=project)) as ws, ThreadPoolExecutor(1) as thread:
        scan = thread.submit(ws.scanner.scan, progress=lambda done, total: reports.put((done, total)))
        scan.add_done_callback(lambda _: reports.put(None))
        yield from iter(reports.get, None)
        yield from (*ws.take_warnings(), _DONE)
