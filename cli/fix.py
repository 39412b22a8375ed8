"""fix: mending findings, or putting them off."""

import click

from memdesk.cli.common import Run, command
from memdesk.store.review.registry import all_fixes

_NAMES = click.Choice(list(dict.fromkeys(fix.name for fix in all_fixes())))


def argument_for(fix: str | None, target: str, days: int | None, reason: str) -> str:
    asking = list(dict.fromkeys(each.name for each in all_fixes() if each.asks))
    for option, given, names in (
        ("to", target, asking),
        ("days", days, ["snooze"]),
        ("reason", reason, ["dismiss"]),
    ):
        if given and fix not in names:
            raise click.UsageError(f"--{option} goes with --with {', '.join(names)}")
    return str(days or target or reason)


@command(None, "fix", writes=True)
@click.argument("names", nargs=-1, required=True, metavar="[CODE]... [ID|PATH:LINE]...")
@click.option("--with", "fix", type=_NAMES, metavar="FIX", help="Instead of each one's usual fix.")
@click.option("--to", "target", default="", help="The new target, title or wording.")
@click.option("--days", type=click.IntRange(1, 36_500), help="How long to snooze; 14 unless given.")
@click.option("--reason", default="", help="Why it is dismissed. A shared dismissal carries it.")
def fix_command(
    run: Run, names: tuple[str, ...], fix: str | None, target: str, days: int | None, reason: str
) -> None:
    """Fix, snooze or dismiss findings, as one change.

    Examples:
      memdesk fix overdue --dry-run
      memdesk fix overdue export-format --with pin
      memdesk fix MEMORY.md:12 --with retarget --to deploy.md
      memdesk fix missing-path
      memdesk fix stale --with snooze --days 30
    """
    fixes, argument = run.ws.fixes, argument_for(fix, target, days, reason)
    if fix == "move-to-note" and all("#" in name for name in names):
        run.write(lambda: fixes.plan_move_to_note(names, target))
    else:
        run.write(lambda: fixes.plan_named(names, fix, argument))
