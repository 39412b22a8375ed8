"""`memdesk share`, and the `memdesk timeline` commands for forks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import click

from memdesk.cli.common import Run, command
from memdesk.cli.timeline_fields import entry_fields, filled
from memdesk.cli.timeline_upkeep import interactive, retained
from memdesk.core.diff import unified_diff
from memdesk.core.errors import Refused
from memdesk.core.plan import Plan
from memdesk.core.text import counted, printable
from memdesk.core.timeline.forks import Fork
from memdesk.core.timeline.form import form_of
from memdesk.core.timeline.wire import Json, write_receipt


@command(None, "share", writes=True, needs_layout=False)
@click.option(
    "--include", metavar="ID", multiple=True, help="Share this withheld entry, or show this hidden file."
)
@click.option(
    "--drop", metavar="ID", multiple=True, help="Remove this file, hidden for a forgotten memory's words."
)
def share_command(run: Run, include: tuple[str, ...], drop: tuple[str, ...]) -> None:
    """Put the timeline and dismissals into .memdesk/, for git to carry to the team.

    From then on new entries go there too, in every clone. Run it in another clone to add that person's
    private entries. An entry that holds a credential or a private file's text is withheld until you
    name it. It also removes files that a purge hides.

    Examples:
      memdesk share --dry-run
      memdesk share && git add .memdesk
    """
    ws, named = retained(run), list(include)
    if unknown := [name for name in drop if not ws.sharing.quoting(name)]:
        raise Refused(f"{unknown[0]} is no hidden file of .memdesk/", remedy="`memdesk check` names them")
    for entry, reason in ws.sharing.withheld().items() if interactive(run) and not run.dry_run else ():
        if entry not in named and click.confirm(printable(f"Share {entry}, although {reason}?"), err=True):
            named.append(entry)
    seen = ws.sharing.plan(named)
    run.warn(*seen.notes)
    if seen.notes and not (seen.empty or run.dry_run) and interactive(run):
        click.confirm(f"{seen.summary}?", abort=True, err=True)
    dropped = {file.id: file for name in drop for file in ws.sharing.quoting(name)}
    if hidden := len(ws.shared_folder.look().contents.hidden) + len(dropped):
        if not run.dry_run:
            ws.markers.remove(list(dropped.values()))
        run.warn(f"{'would remove' if run.dry_run else 'removed'} {counted(hidden, 'hidden file')} for good")

    def unsaid() -> Plan:
        plan = ws.sharing.plan(named)
        return replace(plan, notes=tuple(note for note in plan.notes if note not in seen.notes))

    run.write(unsaid)


@command(None, "forks", needs_layout=False)
def forks(run: Run) -> None:
    """List the entries that were edited apart, with each head's id and author, and how they differ.

    Examples:
      memdesk timeline forks
    """
    found = run.ws.forks.named(run.ws.forks.entries())
    run.emit([fork.json(run.ws.root.project) for fork in found], (line for f in found for line in _lines(f)))


def _lines(fork: Fork) -> Iterator[str]:
    yield f"{fork.entry}  order: {fork.comparison.order}"
    for head in fork.heads:
        yield f"  {head.short_id}  {head.recorded}  {head.author or 'author unknown'}"
    first, *others = fork.heads
    for other in others:
        yield f"--- {first.short_id}\n+++ {other.short_id}"
        diff = unified_diff(fork.entry, first.entry.describe(), other.entry.describe())
        yield diff[diff.find("@@") :]
    if fork.merged:
        yield f"Different fields changed; `memdesk timeline settle {fork.entry} --merge` takes both sides."


@command(None, "settle", writes=True, needs_layout=False)
@click.argument("entry")
@click.option("--keep", metavar="ID", help="The head to keep, by its id or the start of it.")
@click.option("--merge", is_flag=True, help="Take both sides' changes, if they are to different fields.")
@entry_fields
def settle(run: Run, entry: str, keep: str | None, merge: bool, **fields: Any) -> None:
    """End a fork with a version that follows every head. Fields that you name replace the kept head's.

    Examples:
      memdesk timeline settle queue --merge
      memdesk timeline settle queue --keep 3fa9c1d2 --summary "SQS, with a dead-letter queue."
    """
    ws = run.ws
    with ws.lock:
        fork = ws.forks.get(entry)
        if (keep is None) != merge:
            raise Refused("give either --keep ID or --merge:\n" + "\n".join(_lines(fork)).rstrip())
        kept = ws.forks.merged(fork) if keep is None else fork.head(keep)
        plan = ws.forks.plan_settle(fork, kept, filled(form_of(kept.entry), fields))

        def receipt(_: Plan) -> Json:
            if run.dry_run:
                return {"summary": plan.summary}
            return write_receipt(ws.timeline.head(entry), ws.root.project, True)

        run.write(lambda: plan, receipt)
