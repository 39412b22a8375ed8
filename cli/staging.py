"""The staging commands."""

from collections.abc import Callable

import click

from memdesk.cli.common import Run, command
from memdesk.cli.memories import warn_of_problems
from memdesk.cli.shapes import candidate_json
from memdesk.core.plan import Plan
from memdesk.core.staging import Candidate, candidate


@click.group("staging")
def staging_command() -> None:
    """The queue of remarks that may become memories.

    \b
    Examples:
      memdesk staging list
      memdesk staging reap
    """


def _pass(run: Run, planner: Callable[[], Plan]) -> None:
    run.write(planner, lambda plan: plan.counts)


def _sightings(run: Run, staged: Candidate) -> list[dict[str, str | None]]:
    found = run.ws.sightings.of(staged.memory)
    return [{"session": each.session, "time": each.time.text, "quote": each.said} for each in found]


@command(staging_command, "list")
def list_command(run: Run) -> None:
    """List the candidates and their states."""
    warn_of_problems(run)
    found = run.ws.staging.candidates()
    run.emit(
        [candidate_json(staged) | {"sightings": _sightings(run, staged)} for staged in found]
        if run.json
        else None,
        (f"{c.id}  {c.state:<9}  {c.count or '?'}×  {c.type:<10}  {c.content}  ({c.reason})" for c in found),
    )


@command(staging_command, "add", writes=True, needs_layout=False)
@click.argument("text")
@click.option("--type", required=True, help="persona, project, reference or correction.")
@click.option("--session", required=True, metavar="ID", help="The session that observed it.")
@click.option("--into", metavar="PATH", help="A staging.md, or the folder for one.")
def add_command(run: Run, text: str, type: str, session: str, into: str | None) -> None:
    """Stage a remark, or count one more session for it.

    Examples:
      memdesk staging add "Invoices are numbered per tenant" --type project --session 7f3a
    """
    run.write(
        lambda: run.ws.staging.plan_add(text, type, session, into),
        lambda plan: candidate_json(candidate(plan.results[0], run.ws.now())),
    )


@command(staging_command, "promote", writes=True)
@click.argument("ids", nargs=-1, required=True)
@click.option("--text", help="Promote this wording instead (one candidate, at most 200 characters).")
@click.option("--into", metavar="PATH", help="A file or folder, instead of where the agents load it.")
def promote_command(run: Run, ids: tuple[str, ...], text: str | None, into: str | None) -> None:
    """Make memories of candidates that two sessions have seen, where the project's agents load them."""
    _pass(run, lambda: run.ws.staging.plan_promote(ids, text, into))


@command(staging_command, "reject", writes=True)
@click.argument("ids", nargs=-1, required=True)
def reject_command(run: Run, ids: tuple[str, ...]) -> None:
    """Remove candidates. Reading your chats never brings them back."""
    _pass(run, lambda: run.ws.staging.plan_reject(ids))


@command(staging_command, "join", writes=True)
@click.argument("id")
@click.argument("others", nargs=-1, required=True)
def join_command(run: Run, id: str, others: tuple[str, ...]) -> None:
    """Join candidates that say one thing. ID keeps its words, and their sessions add up."""
    run.write(
        lambda: run.ws.staging.plan_join([id, *others]),
        lambda plan: candidate_json(candidate(plan.results[0], run.ws.now())),
    )


@command(staging_command, "reap", writes=True)
def reap_command(run: Run) -> None:
    """Remove every candidate that was seen once, over 14 days ago."""
    _pass(run, run.ws.staging.plan_reap)


@command(staging_command, "retype", writes=True)
@click.argument("id")
@click.argument("type")
def retype_command(run: Run, id: str, type: str) -> None:
    """Give a candidate another type."""
    run.write(lambda: run.ws.staging.plan_retype(id, type))
