"""refresh, archive, reactivate, pin and review."""

from dataclasses import replace

import click

from memdesk.cli.common import Run, command
from memdesk.core.decay.refresh import Change, Values, footer_key
from memdesk.core.plan import Plan
from memdesk.core.text import counted, printable


def _values_json(values: Values) -> dict[str, object]:
    uses = values.uses or ""
    return values._asdict() | {"uses": int(uses) if uses.isdecimal() and len(uses) < 19 else values.uses}


def _changes_json(changes: list[Change]) -> dict[str, object]:
    return {"changes": list(map(_change_json, changes))}


def _change_json(change: Change) -> dict[str, object]:
    values = {"before": _values_json(change.before), "after": _values_json(change.after)}
    return {"id": change.id, **values, "reason": change.reason, "path": change.path, "line": change.line}


def _change_lines(changes: list[Change]) -> list[str]:
    return [f"{change.id}: {change.describe()} ({change.reason})" for change in changes]


@command(None, "refresh", writes=True, scans=False)
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if any footer would change.")
def refresh_command(run: Run, ids: tuple[str, ...], check: bool) -> None:
    """Recompute uses, last_used and tier from the session logs.

    Examples:
      memdesk refresh --dry-run
      memdesk refresh export-format
      memdesk refresh --check
    """
    ws = run.ws
    changes: list[Change] = []
    # Looking needs no index; a write does, so that the old text is saved first.
    if ids or not (check or run.dry_run):
        ws.discovery.require()
        ws.scanner.scan(progress=run.progress)
    keys = [footer_key(ws.memories.get(name)) for name in ids]

    def planner() -> Plan:
        plan, changes[:] = ws.decay.refreshing(keys or None)
        return plan

    if check:
        plan = planner()
        run.warn(*plan.notes)
        verdict = f"{counted(len(changes), 'footer')} out of date; run `memdesk refresh`"
        run.emit(_changes_json(changes), [*_change_lines(changes), verdict if changes else plan.summary])
        raise click.exceptions.Exit(1 if changes else 0)
    run.write(planner, lambda _: _changes_json(changes))
    if changes and not run.json and run.dry_run:  # the diff on stdout must stay a patch
        click.echo(printable("\n".join(_change_lines(changes))), err=True)
    elif not run.json:
        run.emit(None, (f"  {line}" for line in _change_lines(changes)))


@command(None, "archive", writes=True)
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option(
    "--reason", default="", help='For the archive\'s index: "faded" unless given, or "superseded by ID".'
)
@click.option(
    "--force", is_flag=True, help="Also archive core facts, open threads, invariants and facts in use."
)
def archive_command(run: Run, ids: tuple[str, ...], reason: str, force: bool) -> None:
    """Move memories to the archive, all or none.

    Examples:
      memdesk archive export-format retry-limit
      memdesk archive export-format --reason "superseded by export-format-v2"
    """
    run.write(lambda: run.ws.decay.plan_archive(ids, reason, force))


@command(None, "reactivate", writes=True)
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
def reactivate_command(run: Run, ids: tuple[str, ...]) -> None:
    """Bring archived memories back.

    Examples:
      memdesk reactivate export-format
    """
    run.write(lambda: run.ws.decay.plan_reactivate(ids))


@command(None, "pin", writes=True)
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
def pin_command(run: Run, ids: tuple[str, ...]) -> None:
    """Make facts core, so that they never decay.

    Examples:
      memdesk pin export-format
    """
    run.write(lambda: run.ws.decay.plan_pin(ids))


@command(None, "review", writes=True)
def review_command(run: Run) -> None:
    """Finish a review: stamp last_review and say what was done.

    Examples:
      memdesk refresh && memdesk fix overdue && memdesk review
    """
    report: list[str] = []

    def planner() -> Plan:
        plan = run.ws.layer_review.plan()
        report[:] = plan.notes
        return replace(plan, notes=plan.notes if run.dry_run else ())

    run.write(planner, lambda plan: {"summary": plan.summary, "report": report, "dry_run": run.dry_run})
    if not (run.json or run.dry_run):
        run.emit(None, report)
