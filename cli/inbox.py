"""inbox: the few decisions that need a person, and answering them."""

from collections.abc import Iterable
from typing import Any

import click

from memdesk.cli import reports
from memdesk.cli.common import Run, command
from memdesk.core.errors import Refused
from memdesk.core.inbox_item import Item
from memdesk.core.plan import Plan
from memdesk.core.text import counted


class _ListsByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> Any:
        named = args and args[0] in (*self.commands, *ctx.help_option_names)
        return super().parse_args(ctx, args if named else ["list", *args])


@click.group("inbox", cls=_ListsByDefault, subcommand_metavar="[list | apply] [ARGS]...")
def inbox_command() -> None:
    """The few decisions that need you, the most harmful first.

    \b
    Examples:
      memdesk inbox
      memdesk inbox --since origin/main --format markdown
      memdesk inbox apply 3f9a1c20 --dry-run
      memdesk inbox apply --sure
    """


@command(inbox_command, "list", needs_layout=False)
@click.argument("id", required=False)
@click.option("--since", metavar="REF", help="Only what that commit did not have.")
@click.option("--format", "form", type=click.Choice(["text", "markdown"]), help="How to print it.")
def list_command(run: Run, id: str | None, since: str | None, form: str | None) -> None:
    """List the items, or with an id the parts of one. The word `list` may be left out."""
    if form and run.json:
        raise click.UsageError("give --json or --format, not both")
    ws = run.ws
    items = ws.inbox.parts(ws.inbox.get(id)) if id else ws.inbox.items()
    if ws.index.empty and not items:
        raise ws.discovery.nothing_found()
    if since is not None:
        from memdesk.cli.gates import change_since

        items = ws.inbox.grouped(change_since(ws, since).new(ws.inbox.findings(*items)))
    if ws.health.limit:
        run.warn(ws.health.limit)
    if run.json:
        run.emit([reports.item_json(item, ws.inbox.findings(item)) for item in items])
    elif form == "markdown":
        run.emit(None, _for_a_pull_request(run, items))
    else:
        run.emit(None, reports.inbox_report(items))


def _for_a_pull_request(run: Run, items: list[Item]) -> Iterable[str]:
    from memdesk.cli.gates import private_files

    inbox = run.ws.inbox
    private = private_files(run.ws, findings := inbox.findings(*items))
    public = [finding for finding in findings if private.isdisjoint(finding.paths)]
    if left_out := len(findings) - len(public):
        run.warn(f"left out, since they concern private files: {counted(left_out, 'finding')}")
        items = inbox.grouped(public)
    return reports.markdown_report([(item, inbox.findings(item)) for item in items], run.ws.root.prefix)


@command(inbox_command, "apply", writes=True, needs_layout=False)
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--with", "action", metavar="NAME", help="Instead of the item's usual action.")
@click.option("--sure", is_flag=True, help="Every item whose fix needs no judgement.")
@click.option("--to", "target", default="", help="The new target, title or wording.")
@click.option("--days", type=click.IntRange(1, 36_500), help="How long to snooze; 14 unless given.")
@click.option("--reason", default="", help="Why it is dismissed. A shared dismissal carries it.")
def apply_command(
    run: Run, ids: tuple[str, ...], action: str | None, sure: bool, target: str, days: int | None, reason: str
) -> None:
    """Answer items, as one change."""
    from memdesk.cli.fix import argument_for

    if not (ids or sure):
        raise click.UsageError("name an item by its id, or give --sure")
    inbox, argument = run.ws.inbox, argument_for(action, target, days, reason)

    def planner() -> Plan:
        items = [*map(inbox.get, ids), *(item for item in inbox.items() if sure and item.sure)]
        for item in items:
            if (action or item.usual) not in (names := [each.name for each in item.actions]):
                lacks = f"has no action {action}" if action else "has no ready fix"
                raise Refused(f"item {item.id} {lacks}", remedy=f"`--with` takes {', '.join(names)}")
        return inbox.plan(items, action, argument) if items else run.ws.draft().plan("nothing to fix")

    run.write(planner)
