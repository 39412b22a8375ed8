"""Commands that slim notes without losing a line: split, merge, rename, fit and slim."""

import sys
from collections.abc import Sequence

import click

from memdesk.cli.common import Run, command
from memdesk.cli.editing import write_typed
from memdesk.core.formats.layouts import NAMES
from memdesk.core.memory import Memory
from memdesk.core.text import printable


@command(None, "split", writes=True)
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option("--to", "title", default="", metavar="TITLE", help="The new note's title, or its NAME.md.")
def split_command(run: Run, ids: tuple[str, ...], title: str) -> None:
    """Move sections, or entries with their headings, into a new note, and leave a link.

    Examples:
      memdesk split patterns.md#retries patterns.md#timeouts --to "Network patterns"
      memdesk split MEMORY.md#build --dry-run
    """
    run.write(lambda: run.ws.tidying.plan_split(ids, title))


@command(None, "merge", writes=True)
@click.argument("keep")
@click.argument("others", nargs=-1, required=True, metavar="OTHER...")
@click.option("--text", help="KEEP's new text, instead of its own with what only the others say.")
@click.option("--edit", is_flag=True, help="Open the merged text in $EDITOR first.")
def merge_command(run: Run, keep: str, others: tuple[str, ...], text: str | None, edit: bool) -> None:
    """Add what only the others say to KEEP, and supersede them.

    Examples:
      memdesk merge deploy.md deploy_notes.md --dry-run
      memdesk merge deploy.md deploy_notes.md --edit
    """
    tidying, seen = run.ws.tidying, [run.ws.memories.get(id) for id in (keep, *others)]
    if sys.stdout.isatty() and not run.json:
        _print_side_by_side(seen)
    if edit:
        draft = text or tidying.merged_text(keep, others)
        write_typed(
            run, draft, lambda typed: run.write(lambda: tidying.plan_merge(keep, others, typed, seen))
        )
    else:
        run.write(lambda: tidying.plan_merge(keep, others, text))


def _print_side_by_side(memories: Sequence[Memory]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(Text(printable(m.id)), ratio=1, overflow="fold") for m in memories), expand=True)
    table.add_row(*(Text(printable(memory.body)) for memory in memories))
    Console().print(table)


@command(None, "rename", writes=True)
@click.argument("id")
@click.argument("name")
def rename_command(run: Run, id: str, name: str) -> None:
    """Give a note another file name. Links, index lines and history follow.

    Examples:
      memdesk rename memory/notes2.md deploy-checklist
    """
    run.write(lambda: run.ws.tidying.plan_rename(id, name))


@command(None, "fit", writes=True)
@click.argument("path", required=False)
def fit_command(run: Run, path: str | None) -> None:
    """Bring an index within its agent's limit, by moving old sections and long entries into notes.

    Examples:
      memdesk fit --dry-run
      memdesk fit .claude/memory/MEMORY.md
    """
    run.write(lambda: run.ws.tidying.plan_fit(path, run.ws.note_use.opened))


@command(None, "slim", writes=True)
@click.option("--agent", type=click.Choice(list(NAMES), case_sensitive=False), help="Only this agent.")
@click.option(
    "--to",
    type=click.IntRange(min=0),
    metavar="CHARS",
    help="The size to reach. By default, a start that is over `context_budget` is at least halved.",
)
def slim_command(run: Run, agent: str | None, to: int | None) -> None:
    """Make what an agent starts with smaller, by moving sections to where they load when needed.

    A section is scoped to the paths that it cites, or becomes a skill or a note with one line left behind.
    A repeat is dropped. Nothing is reworded, and rules that say "never" or "always" stay.

    Examples:
      memdesk slim --dry-run
      memdesk slim --agent claude --to 20000
    """
    run.write(lambda: run.ws.slimming.plan(agent, to))
