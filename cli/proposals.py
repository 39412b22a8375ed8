"""The commands for proposals."""

import click

from memdesk.cli.common import Run, command
from memdesk.core.errors import Malformed
from memdesk.core.proposals import Action, Open, Proposal
from memdesk.core.text import clip, squeeze


def proposal_json(proposal: Proposal, state: str = "waiting") -> dict[str, object]:
    return {
        "id": proposal.id,
        "path": proposal.path,
        "old": proposal.old,
        "new": proposal.new,
        "reason": proposal.reason,
        "state": state,
        "action": proposal.action.value,
        "evidence": proposal.evidence or None,
    }


@command(None, "propose", writes=True)
@click.argument("path")
@click.option("--old", help="The text to change, as it stands in the file once.")
@click.option("--new", help='What replaces it; "" removes it.')
@click.option(
    "--action", type=click.Choice(["archive", "confirm"]), help="For a whole memory; PATH is its id."
)
@click.option("--reason", required=True, help="Why, for the person who decides.")
@click.option("--evidence", default="", metavar="PATH:LINE", help="The code that shows it.")
def propose_command(
    run: Run, path: str, old: str | None, new: str | None, action: str | None, reason: str, evidence: str
) -> None:
    """Propose a change to a memory or instruction file. It waits in Staging, and changes no file.

    Examples:
      memdesk propose CLAUDE.md --old "npm test" --new "pnpm test" --reason "CI uses it" --evidence ci.yml:8
      memdesk propose memory/heroku.md --action archive --reason "Nothing runs on Heroku"
    """
    if action and old is None and new is None:
        proposal = run.ws.proposals.action(path, Action(action), reason, evidence)
    elif not action and old is not None and new is not None:
        proposal = run.ws.proposals.edit(path, old, new, reason, evidence)
    else:
        raise Malformed("give either --old and --new, or --action")
    run.write(lambda: run.ws.proposals.plan_propose(proposal), lambda _: proposal_json(proposal))


@click.group("proposals")
def proposals_command() -> None:
    """Changes that agents have proposed.

    \b
    Examples:
      memdesk proposals list
      memdesk proposals apply 3f9a1c20 --dry-run
    """


def _described(item: Open) -> str:
    it = item.proposal
    sides = [("-" if it.action is Action.EDIT else " ", it.old), ("+", it.new * (it.action is Action.EDIT))]
    change = "".join(f"\n  {sign} {clip(squeeze(text), 400)}" for sign, text in sides if text)
    evidence = f" ({it.evidence})" if it.evidence else ""
    return f"{it.id}  {item.state:<8}  {it.action:<7}  {item.place}{change}\n  Reason: {it.reason}{evidence}"


@command(proposals_command, "list")
def list_command(run: Run) -> None:
    """List the proposals that are not yet decided."""
    found = run.ws.proposals.all()
    run.emit([proposal_json(item.proposal, item.state) for item in found], map(_described, found))


@command(proposals_command, "apply", writes=True)
@click.argument("ids", nargs=-1, required=True)
@click.option("--force", is_flag=True, help="Archive even a fact that is core or in use.")
def apply_command(run: Run, ids: tuple[str, ...], force: bool) -> None:
    """Make the proposed changes, as one write."""
    run.write(lambda: run.ws.proposals.plan_apply(ids, force))


@command(proposals_command, "reject", writes=True)
@click.argument("ids", nargs=-1, required=True)
def reject_command(run: Run, ids: tuple[str, ...]) -> None:
    """Turn proposals down. The same change cannot be proposed again."""
    run.write(lambda: run.ws.proposals.plan_reject(ids))
