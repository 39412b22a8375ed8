"""What every command shares: its options, its output and its way of writing."""

import functools
import inspect
import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from memdesk.core.errors import Stale
from memdesk.core.text import printable

if TYPE_CHECKING:
    from memdesk.core.plan import Plan
    from memdesk.store.workspace import Workspace

MAX_REPLANS = 5
_SHARED = "root", "project", "everywhere", "as_json"
_DRY_RUN = click.Option(["--dry-run"], is_flag=True, help="Print the diff; change nothing.")


def common_options() -> list[click.Option]:
    return [
        click.Option(["--root"], type=click.Path(path_type=Path), help="The project, memory folder or file."),
        click.Option(["--project"], metavar="ID", help="Use this project id for the timeline."),
        click.Option(["--all", "everywhere"], is_flag=True, help="Include every project's agent folders."),
        click.Option(["--json", "as_json"], is_flag=True, help="Print JSON."),
    ]


def open_workspace(root: Path | None, project: str | None = None, everywhere: bool = False) -> "Workspace":
    from memdesk.store.files.parts import system_clock
    from memdesk.store.workspace import Workspace

    context = click.get_current_context()
    clock = (context.obj or {}).get("clock", system_clock)
    ws = Workspace(root, project=project, everywhere=everywhere, clock=clock)
    context.call_on_close(ws.close)
    return ws


def warn(*messages: str) -> None:
    for message in messages:
        click.echo(f"memdesk: {printable(message)}", err=True)


def replanning(ws: "Workspace", attempt: Callable[[], "Plan"]) -> "Plan":
    """Tries again, on a fresh scan, while rivals change the files first."""
    for _ in range(MAX_REPLANS):
        try:
            return attempt()
        except Stale:
            ws.scanner.scan()
    return attempt()


def applied(ws: "Workspace", planner: Callable[[], "Plan"], actor: str = "person") -> "Plan":
    """Plans and scans within the lock, so that no memdesk process can make another's plan stale."""

    def attempt() -> "Plan":
        plan = planner()
        ws.writer.apply(plan, actor=actor)
        return plan

    with ws.lock:
        plan = replanning(ws, attempt)
        if plan.changes:
            ws.scanner.scan([change.path for change in plan.changes])
    return plan


@dataclass
class Run:
    ws: "Workspace"
    json: bool
    dry_run: bool = False

    def emit(self, data: object, lines: Iterable[str] = ()) -> None:
        if self.json:
            click.echo(json.dumps(data, indent=2 if sys.stdout.isatty() else None))
        elif text := "".join(f"{line}\n" for line in lines):
            click.echo(printable(text), nl=False)

    warn = staticmethod(warn)

    def progress(self, done: int, total: int) -> None:
        if total >= 1000 and sys.stderr.isatty():
            click.echo(f"\r\x1b[K{done:,} of {total:,}" if done < total else "\r\x1b[K", err=True, nl=False)

    def write(self, planner: Callable[[], "Plan"], data: Callable[["Plan"], object] | None = None) -> "Plan":
        plan = self.ws.routing.previewed(planner()) if self.dry_run else applied(self.ws, planner)
        self.warn(*plan.notes)
        if self.json:
            shown = data(plan) if data else self._receipt(plan)
            if self.dry_run and isinstance(shown, dict):
                shown = shown | {"dry_run": True, "diff": _diff(plan)}
            self.emit(shown)
        elif self.dry_run and not plan.empty:
            self._preview(plan)
        else:
            self.emit(None, [plan.summary])
        return plan

    def _preview(self, plan: "Plan") -> None:
        diff = _diff(plan)
        # A pipe gets the exact bytes, so that the diff applies; a terminal must not get control characters.
        click.echo(printable(diff.replace("\r\n", "\n")) if sys.stdout.isatty() else diff.encode(), nl=False)
        self.warn(f"dry run, nothing written: {plan.summary}")
        if not diff:
            self.warn("there is no diff, since this changes no file; only memdesk's store would note it")

    def _receipt(self, plan: "Plan") -> dict[str, object]:
        return {"summary": plan.summary, "files": [change.path for change in plan.changes], "dry_run": False}


def _diff(plan: "Plan") -> str:
    from memdesk.core.diff import unified_diff

    described = plan.timeline.describe() if plan.timeline else []
    return plan.diff() + "".join(
        unified_diff(label, old + "\n" if old else None, new + "\n" if new else None)
        for label, old, new in described
    )


def command(
    group: click.Group | None, name: str, writes: bool = False, needs_layout: bool = True, scans: bool = True
) -> Callable[[Callable[..., None]], click.Command]:
    """Makes a command of a function that takes a Run and then its own parameters."""

    def decorate(function: Callable[..., None]) -> click.Command:
        @functools.wraps(function)
        def invoke(**given: Any) -> None:
            # The shared options may also stand before the command's name.
            outer = click.get_current_context().find_root().params
            root, project, everywhere, as_json = (given.pop(name) or outer.get(name) for name in _SHARED)
            ws = open_workspace(root, project, bool(everywhere))
            run = Run(ws, bool(as_json), given.pop("dry_run", False))
            run.ws.lock.on_wait = warn
            try:
                if scans:
                    _scanned(run, needs_layout, lambda: function(run, **given))
                else:
                    function(run, **given)
            finally:
                warn(*run.ws.take_warnings())

        # Click rewraps every paragraph of help that does not open with \b.
        text = inspect.cleandoc(function.__doc__ or "").replace("\n\nExamples:", "\n\n\b\nExamples:")
        made = click.command(name, help=text)(invoke)
        made.params += [_DRY_RUN, *common_options()] if writes else common_options()
        if group:
            group.add_command(made)
        return made

    return decorate


def _scanned(run: Run, needs_layout: bool, work: Callable[[], None]) -> None:
    ws = run.ws
    ws.jobs.progress = run.progress
    ws.scanner.scan(progress=run.progress)
    for place in ws.discovery.untrusted():
        warn(f"{place} lies outside the project and was not opened; allow it with `memdesk trust`")
    if needs_layout and ws.index.empty:
        raise ws.discovery.nothing_found()
    ws.scanner.repairing(work)
