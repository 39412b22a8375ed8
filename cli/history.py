"""changes, history, restore and forget."""

import sys
from collections.abc import Iterator, Sequence

import click

from memdesk.cli.common import Run, command, replanning
from memdesk.core.diff import file_hunks
from memdesk.core.errors import Refused
from memdesk.core.history.revisions import Revision
from memdesk.core.moment import second_at
from memdesk.core.plan import Plan


@command(None, "changes", needs_layout=False)
@click.option("--seen", is_flag=True, help="List them, and mark them seen.")
@click.option("--since", metavar="7d|DATE|REF", help="Instead, all that changed since then, from git too.")
@click.option("--dry-run", is_flag=True, help="With --seen: mark nothing.")
def changes_command(run: Run, seen: bool, since: str | None) -> None:
    """List the memories and timeline entries that changed since the last --seen, or in a period.

    Examples:
      memdesk changes --seen
      memdesk changes --since 7d
      memdesk changes --since v1.2.0 --json
    """
    if seen and since is not None:
        raise click.UsageError("--seen marks what is unseen, and takes no --since")
    ws, damage = run.ws, run.ws.changes.warnings()
    if since is None:
        rows = ws.changes.rows(ws.changes.keys())
        entries = ws.entry_changes.unseen() if ws.project.shared_path.is_dir() else []
    else:
        period = ws.periods.since(since)
        rows = [past.change for past in ws.periods.changes(period)]
        entries = ws.entry_changes.since(period)
    rows = sorted([*rows, *(each.change for each in entries)], key=lambda change: -change.at_ms)
    if not (rows or damage) and ws.index.empty:
        raise ws.discovery.nothing_found()
    run.warn(*damage)
    data = [
        {"id": c.id, "change": c.change, "path": c.path, "title": c.title, "from": c.origin}
        | {"time": second_at(c.at_ms).text, "commit": c.commit or None}
        | {"kind": "entry" if c.is_entry else "memory"}
        for c in rows
    ]
    leads = ("" if since is None else f"{second_at(c.at_ms).day}  {c.commit[:7]:7}  " for c in rows)
    lines = [
        f"{lead}{c.change:8} {'entry ' * c.is_entry}{c.id}  {c.title}"
        for lead, c in zip(leads, rows, strict=True)
    ]
    run.emit(data, lines or ["nothing else has changed" if damage else "nothing has changed"])
    if seen and not run.dry_run:
        ws.changes.mark_seen([change.key for change in rows])
        if entries:
            ws.entry_changes.mark_seen(change.key for change in rows)


@command(None, "history", needs_layout=False)
@click.argument("id")
@click.option("--full", is_flag=True, help="Print each whole text instead of what it changed.")
def history_command(run: Run, id: str, full: bool) -> None:
    """List a memory's wordings, oldest first. ID may be a removed memory, or a file such as MEMORY.md.

    Examples:
      memdesk history feedback_testing.md
      memdesk history export-format --json
    """
    _require(run, id)
    revisions = run.ws.history.revisions(id)
    data = [
        {"revision": r.id, "time": second_at(r.at_ms).text, "text": r.text, "from": r.origin}
        | {"when": r.when, "note": r.note}
        for r in revisions
    ]
    run.emit(data, _history_lines(revisions, full))


@command(None, "restore", writes=True, needs_layout=False)
@click.argument("id")
@click.option("--revision", metavar="R", help="A revision from `history`, or the start of its hash.")
def restore_command(run: Run, id: str, revision: str | None) -> None:
    """Bring back a removed memory, or a memory's previous wording, byte for byte.

    Examples:
      memdesk restore feedback_testing.md
      memdesk restore export-format --revision 3fa9c1d2 --dry-run
    """
    _require(run, id)
    run.write(lambda: run.ws.history.plan_restore(id, revision))


@command(None, "forget", writes=True, needs_layout=False)
@click.argument("id")
@click.option("--yes", is_flag=True, help="Do not ask.")
def forget_command(run: Run, id: str, yes: bool) -> None:
    """Erase a memory from its file and every copy of it from the store. This cannot be undone.

    Examples:
      memdesk forget reference_staging_login.md --dry-run
      memdesk forget reference_staging_login.md --yes
    """
    _require(run, id)
    if run.dry_run:
        run.write(lambda: run.ws.erasure.plan_forget(id))
        return
    plan = replanning(run.ws, lambda: run.ws.erasure.forget(id)) if yes else _forget_asking(run, id)
    files = [change.path for change in plan.changes]
    data = {"summary": plan.summary, "id": id, "files": files, "notes": list(plan.notes), "dry_run": False}
    run.emit(data, [f"forgot {id}", *plan.notes[1:]])


def _forget_asking(run: Run, id: str) -> Plan:
    plan = run.ws.erasure.plan_forget(id)
    run.warn(*plan.notes)
    if not (sys.stdin.isatty() and click.confirm("Forget it for good?", err=True)):
        raise Refused(f"nothing was erased; give --yes to forget {id} for good")
    return run.ws.erasure.forget(id, plan)


def _require(run: Run, id: str) -> None:
    """A root with no memory left is no mistake as long as the store knows the id."""
    if run.ws.index.empty:
        try:
            run.ws.history.subject(id)
        except Refused:
            raise run.ws.discovery.nothing_found() from None


def _history_lines(revisions: Sequence[Revision], full: bool) -> Iterator[str]:
    for number, revision in enumerate(revisions):
        yield f"{revision.wording}  {revision.origin:8}{revision.when}"
        yield from (f"  ({line})" for line in revision.note.splitlines())
        if number and not full:
            yield from _diff_lines(revisions[number - 1].text, revision.text)
        else:
            yield from (f"    {line}".rstrip() for line in revision.text.split("\n"))
        yield ""


def _diff_lines(before: str, after: str) -> Iterator[str]:
    for header, runs in file_hunks(before, after, context=1):
        yield header
        for old, new in runs:
            for sign, lines in [(" ", old)] if old == new else [("-", old), ("+", new)]:
                yield from (f"{sign}{line}".rstrip() for line in lines)
