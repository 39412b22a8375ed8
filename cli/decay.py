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
@click.option("--notes", is_flag=True, help="For notes, from your chats. Those named gain a footer.")
def refresh_command(run: Run, ids: tuple[str, ...], check: bool, notes: bool) -> None:
    """Recompute uses, last_used and tier: of facts from the session logs, or of notes from your chats.

    Examples:
      memdesk refresh --dry-run
      memdesk refresh export-format
      memdesk refresh --check
      memdesk refresh --notes --dry-run
    """
    if notes:
        return _refresh_notes(run, ids, check)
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


def _refresh_notes(run: Run, ids: tuple[str, ...], check: bool) -> None:
    ws = run.ws
    ws.discovery.require()
    ws.jobs.progress = run.progress
    ws.scanner.scan(progress=run.progress)
    paths = [path if ws.index.file(path := ws.disk.shown(id)) else ws.memories.get(id).path for id in ids]
    notes = [note for note in ws.note_use.notes() if not paths or note.path in paths]
    if skipped := ws.chats.skipped():
        run.warn(f"{counted(skipped, 'row')} of the transcripts could not be understood, and did not count")
    data = [
        {
            "id": n.id,
            "path": n.path,
            "uses": n.uses,
            "last_used": n.last_used,
            "tier": n.tier,
            "sessions": n.chart.logs,
        }
        for n in notes
    ]
    lines = [f"{note.tier:<17}  {note.id}: {note.describe()}" for note in notes]
    if not ws.chats.sessions():
        lines = ["no chats of this project were read, so nothing is known of its notes' use"]
    if check:
        run.emit(data, lines)
        raise click.exceptions.Exit(any(note.is_due for note in notes))
    if not run.json and lines:  # the diff on stdout must stay a patch
        click.echo(printable("\n".join(lines)), err=run.dry_run and any(n.is_due or ids for n in notes))
    run.write(lambda: ws.note_use.plan_refresh(paths or None), lambda _: data)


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
