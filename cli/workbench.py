"""Commands that start the workbench, and the one that lets it open folders outside the project."""

import gc
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from memdesk.cli.common import Run, command, open_workspace
from memdesk.core.errors import Malformed, MemdeskError, NoMemoryFound, Refused
from memdesk.core.text import printable
from memdesk.store.files.parts import system_clock
from memdesk.store.head_start import HeadStart, head_start
from memdesk.store.workspace import Workspace


def _has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _need_terminal() -> None:
    if not _has_terminal():
        raise Malformed("the workbench needs a terminal; for scripts, see `memdesk --help`")


@contextmanager
def _drawing_on_stdout() -> Iterator[None]:
    """Textual draws on stderr, which `memdesk 2>log` has sent to a file."""
    stderr = os.dup(2)
    os.dup2(1, 2)
    try:
        yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)


def _run_workbench(ws: Workspace, first_scan: HeadStart | None = None) -> None:
    os.environ.setdefault("TEXTUAL_FPS", "120")  # a search result then waits less for the next frame
    gc.disable()  # until the first rows are drawn
    from memdesk.tui.app import Workbench

    app = Workbench(ws)
    app.updater.head_start = first_scan
    with _drawing_on_stdout():
        app.run()
    if app.return_code == 1:
        raise MemdeskError(
            "the workbench met a fault; please report it. MEMDESK_DEBUG=1 shows where, and memory text too"
        )
    click.get_current_context().exit(app.return_code or 0)


@click.command("open")
@click.argument("path", required=False, type=click.Path(path_type=Path))
@click.option("--root", type=click.Path(path_type=Path), help="The same as PATH.")
@click.option("--project", metavar="ID", help="Use this project id for the timeline.")
def open_command(path: Path | None = None, root: Path | None = None, project: str | None = None) -> None:
    """Open the workbench on a project, a memory folder or one file.

    The word `open` is needed only when the path is also the name of a command.

    \b
    Examples:
      memdesk ~/code/shop
      memdesk --all        choose among all your Claude Code projects
    """
    outer = click.get_current_context().find_root().params
    path = path or root or outer["root"]
    if outer["everywhere"] and not (path := _choose_project(outer["as_json"])):
        return
    ws = open_workspace(path, project or outer["project"])
    if not (_has_terminal() or ws.discovery.files()):
        ws.scanner.scan()
        if not ws.changes.count():
            raise ws.discovery.nothing_found()
    _need_terminal()
    with head_start(ws, path) as first_scan:
        _run_workbench(ws, first_scan)


def _choose_project(as_json: bool) -> Path | None:
    """Without a terminal the choices are printed."""
    from memdesk.store.files.outside import every_memory_folder  # with every format: too slow for each start

    folders = every_memory_folder()
    if as_json:
        click.echo(json.dumps([{"path": str(folder)} for folder in folders]))
    elif not folders:
        raise NoMemoryFound("no project has Claude Code memory yet; try `memdesk demo`")
    elif _has_terminal():
        from memdesk.tui.picker import pick_project

        with _drawing_on_stdout():
            return pick_project(folders)
    else:
        click.echo(printable("\n".join(map(str, folders))))
    return None


@click.command("demo")
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--write-only", is_flag=True, help="Just write the sample into DIR.")
@click.option("--json", "as_json", is_flag=True, help="With --write-only, print the folder as JSON.")
def demo_command(folder: Path | None, write_only: bool, as_json: bool) -> None:
    """Open the workbench on a fresh sample, with a store of its own.

    \b
    Examples:
      memdesk demo
      memdesk demo sample --write-only
    """
    from memdesk.cli.demo_project import seed_store, write_project
    from memdesk.core.formats.registry import outside

    if write_only and folder is None:
        raise Malformed("--write-only needs a folder: memdesk demo DIR --write-only")
    if folder and folder.is_dir() and any(folder.iterdir()):
        raise Refused(f"{folder} is not empty; name a new or empty folder")
    if not write_only:
        _need_terminal()
    with tempfile.TemporaryDirectory(prefix="memdesk-demo-", ignore_cleanup_errors=True) as scratch:
        folder = folder or Path(scratch, "larder")
        folder.mkdir(parents=True, exist_ok=True)
        write_project(folder, system_clock())
        if write_only:
            click.echo(json.dumps({"path": str(folder)}) if as_json else f"wrote the sample to {folder}")
            return
        ws = Workspace(folder, home=Path(scratch, "store"))
        # The sample must not bring in the person's own instruction files or chats.
        os.environ.update({place.variable or "HOME": scratch for place in outside()})
        os.environ.pop("CLAUDE_CODE_PROJECT_DIR_NAME", None)
        try:
            seed_store(ws)
            _run_workbench(ws)
        finally:
            ws.close()


@command(None, "trust", needs_layout=False, scans=False)
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
def trust_command(run: Run, paths: tuple[Path, ...]) -> None:
    """Allow folders outside the project that its settings or symlinks point to.

    With no path, lists those that wait for your consent.

    \b
    Examples:
      memdesk trust ~/notes/shop
    """
    for path in paths:
        run.ws.discovery.trust(path)
    run.ws.discovery.files()
    waiting = [str(path) for path in run.ws.discovery.untrusted()]
    run.emit({"untrusted": waiting}, (f"not trusted: {path}" for path in waiting))
