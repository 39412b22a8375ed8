"""The `memdesk timeline` commands that act on many entries at once."""

import sys
from dataclasses import replace
from typing import BinaryIO

import click

from memdesk.cli.common import Run, command
from memdesk.core.adoption import Question, first_commit_days
from memdesk.core.errors import Refused
from memdesk.core.plan import Plan
from memdesk.core.text import counted, printable
from memdesk.core.timeline.model import EntryStatus
from memdesk.store.workspace import Workspace

STATUS = click.Choice([status.value for status in EntryStatus], case_sensitive=False)


def retained(run: Run) -> Workspace:
    """With teammates' purges and retention applied, unless this is a dry run."""
    if not run.dry_run:
        run.ws.purges.catch_up()
    return run.ws


def interactive(run: Run) -> bool:
    return sys.stdin.isatty() and not run.json


@command(None, "adopt", writes=True, needs_layout=False)
@click.argument("sources", nargs=-1)
@click.option("--under", metavar="PATH", help="Every uncovered decision in this file or folder; . for all.")
@click.option("--status", type=STATUS, help="For the decisions whose own status is missing or unclear.")
@click.option(
    "--occurred",
    metavar="WHEN",
    help="For the decisions that have no usable date; git for the day of its first commit.",
)
@click.option(
    "--successor", metavar="PATH", help="For a successor's number that several records have; or neither."
)
def adopt(run: Run, sources: tuple[str, ...], under: str | None, **given: str | None) -> None:
    """Make an entry of each uncovered decision, with its date, status and supersession.

    On a terminal it asks about what a decision leaves open.

    Examples:
      memdesk timeline adopt --under docs/adr
      memdesk timeline adopt decision:docs/adr/0003-networking.md --status adopted
    """
    if not sources and under is None:
        raise click.UsageError("Name the sources to adopt, or give --under PATH.")
    ws = retained(run)
    chosen = [*map(ws.decisions.named, sources), *(ws.decisions.under(under) if under is not None else ())]
    questions = ws.adoption.questions(chosen)
    from_git = first_commit_days(questions) if given["occurred"] == "git" else {}
    if given["occurred"] == "git":
        given["occurred"], questions = None, [q for q in questions if q.key not in from_git]
    if not interactive(run) and (unanswered := [q for q in questions if not given[q.field]]):
        run.warn(*(question.prompt for question in unanswered))
        flags = " and ".join(sorted({f"--{question.field}" for question in unanswered}))
        raise Refused(f"nothing was adopted; answer with {flags}, or run this on a terminal to be asked")
    answers = {question.key: given[question.field] or _ask(question) for question in questions}
    run.write(lambda: ws.adoption.plan(chosen, from_git | answers))


def _ask(question: Question) -> str:
    choices = [str(choice) for choice in question.choices]
    kind = click.Choice(choices, case_sensitive=False) if choices else None
    return str(click.prompt(printable(question.prompt), question.offer or None, type=kind, err=True))


@command(None, "purge", writes=True, needs_layout=False)
@click.argument("sources", nargs=-1, required=True)
@click.option("--yes", is_flag=True, help="Do not ask.")
def purge(run: Run, sources: tuple[str, ...], yes: bool) -> None:
    """Erase up to 32 sources, and every entry that ever cited one. This cannot be undone.

    Examples:
      memdesk timeline purge session-42/token --dry-run
      memdesk timeline purge session-42/token --yes
    """
    purges = retained(run).purges
    found = purges.preview(sources)
    if run.dry_run:
        run.emit(found.counts() | {"dry_run": True, "preview": found.describe()}, found.describe())
        run.warn(f"dry run, nothing written: would purge {found.summary}")
        return
    run.warn(*found.describe())
    if not (yes or (interactive(run) and click.confirm(f"Purge {found.summary} for good?", err=True))):
        raise Refused(f"nothing was purged; give --yes to erase {found.summary} for good")
    gone = purges.purge(sources, found)
    run.emit(gone.counts(), [f"Purged {gone.summary}"])


@command(None, "export", needs_layout=False, scans=False)
@click.option(
    "--format", type=click.Choice(["jsonl", "markdown"]), default="jsonl", help="jsonl unless told otherwise."
)
@click.option("--since", metavar="REF", help="In Markdown, only what this branch has done since that commit.")
def export(run: Run, format: str, since: str | None) -> None:
    """Print every version and cited source as JSON Lines, or the entries as a Markdown decision log.

    Examples:
      memdesk timeline export > timeline.jsonl
      memdesk timeline export --format markdown > DECISIONS.md
      memdesk timeline export --format markdown --since origin/main
    """
    transfer = retained(run).transfer
    if since is None:
        lines = transfer.json_lines() if format == "jsonl" else transfer.markdown()
    elif format == "markdown":
        from memdesk.store.timeline.since import changes_since

        lines = changes_since(since, run.ws.shared_folder, run.ws.git)
    else:
        raise click.UsageError("--since needs --format markdown.")
    text = "".join(f"{line}\n" for line in lines)
    if run.json and format == "markdown":
        run.emit({"markdown": text})
    else:
        # A file gets UTF-8 in any locale; a terminal must not get control characters.
        click.echo(printable(text) if sys.stdout.isatty() else text.encode(), nl=False)


@command(None, "import", writes=True, needs_layout=False, scans=False)
@click.argument("file", type=click.File("rb"))
@click.option("--fork", is_flag=True, help="Take a history that diverges too, and leave a fork to settle.")
def import_file(run: Run, file: BinaryIO, fork: bool) -> None:
    """Add what an export holds and the store lacks, whole or not at all. FILE may be - for stdin.

    Examples:
      memdesk timeline import timeline.jsonl
      memdesk timeline import theirs.jsonl --fork
    """
    data, name = file.read(), str(getattr(file, "name", "<stdin>"))

    def planned() -> Plan:
        plan = retained(run).transfer.plan_import(data, name, fork)
        return replace(plan, notes=(*plan.notes, *run.ws.routing.private_notes(plan.timeline)))

    run.write(planned)


@command(None, "move", writes=True, needs_layout=False, scans=False)
@click.argument("old", required=False)
def move(run: Run, old: str | None) -> None:
    """Bring along the timeline of project id OLD, after the folder moved or its remote changed.

    Without OLD it takes the timeline that this folder had before it gained a remote. To take a move
    back, move it again with --project set to the old id.

    Examples:
      memdesk timeline move
      memdesk timeline move path:/srv/old/shop
    """
    ws = run.ws
    former, change = ws.transfer.move(old, run.dry_run)
    versions, sources = len(change.writes), len(change.captures)
    project = ws.root.project
    moved = f"{counted(versions, 'version')} and {counted(sources, 'source')} from {former} to {project}"
    data = {"from": former, "to": project, "versions": versions, "sources": sources}
    run.emit(data | {"dry_run": run.dry_run}, [f"{'Would move' if run.dry_run else 'Moved'} {moved}"])


COMMANDS = (adopt, purge, export, import_file, move)
