"""changes, history, restore and forget."""

import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from memdesk.cli.common import Run, command, replanning
from memdesk.core.errors import Refused
from memdesk.core.moment import second_at

if TYPE_CHECKING:
    from memdesk.core.history.revisions import Revision
    from memdesk.core.plan import Plan


@command(None, "changes", needs_layout=False)
@click.option("--seen", is_flag=True, help="List them, and mark them seen.")
@click.option("--dry-run", is_flag=True, help="With --seen: mark nothing.")
def changes_command(run: Run, seen: bool) -> None:
    """List memories that were added, edited or removed since the last --seen.

    \b
    Examples:
      memdesk changes
      memdesk changes --seen
    """
    ws = run.ws
    keys, damage = ws.changes.keys(), ws.changes.warnings()
    if not (keys or damage) and ws.index.empty:
        raise ws.discovery.nothing_found()
    for warning in damage:
        run.warn(warning)
    rows = ws.changes.rows(keys)
    data = [
        {"id": c.id, "change": c.change, "path": c.path, "title": c.title, "from": c.origin}
        | {"time": second_at(c.at_ms).text}
        for c in rows
    ]
    quiet = "nothing else has changed" if damage else "nothing has changed"
    run.emit(data, [f"{c.change:8} {c.id}  {c.title}" for c in rows] or [quiet])
    if seen and not run.dry_run:
        ws.changes.mark_seen(keys)


@command(None, "history", needs_layout=False)
@click.argument("id")
def history_command(run: Run, id: str) -> None:
    """List a memory's wordings, oldest first. ID may be a removed memory, or a file such as MEMORY.md.

    \b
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
    run.emit(data, _history_lines(revisions))


@command(None, "restore", writes=True, needs_layout=False)
@click.argument("id")
@click.option("--revision", metavar="R", help="A revision from `history`, or the start of its hash.")
def restore_command(run: Run, id: str, revision: str | None) -> None:
    """Bring back a removed memory, or a memory's previous wording, byte for byte.

    \b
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

    \b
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


def _forget_asking(run: Run, id: str) -> "Plan":
    plan = run.ws.erasure.plan_forget(id)
    for note in plan.notes:
        run.warn(note)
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


def _history_lines(revisions: Sequence["Revision"]) -> Iterator[str]:
    for revision in revisions:
        yield f"{revision.wording}  {revision.origin:8}{revision.when}"
        yield from (f"  ({line})" for line in revision.note.splitlines())
        yield from (f"    {line}".rstrip() for line in revision.text.split("\n"))
        yield ""
