"""context and move."""

import re
from collections.abc import Iterator
from pathlib import Path

import click

from memdesk.cli.common import Run, command
from memdesk.core.agents.context import Context, Part
from memdesk.core.formats.layouts import NAMES
from memdesk.core.formats.loading import Loads
from memdesk.core.grouping import grouped
from memdesk.core.text import counted


def _with_lists(context: Context) -> list[Part]:
    """Each folder of skills, subagents or commands gets a row, so that the rows add up to the start."""
    listed = (part for part in context.parts if part.listed)
    folders = grouped(
        listed,
        lambda part: (
            re.sub(
                r"(/(?:skill|agent|command)s?/)(?!.*/\.\w+/(?:skill|agent|command)s?/).*", r"\1", part.path
            ),
            part.kind,
        ),
    )
    lists = [
        Part(folder, Loads.ALWAYS, f"the list of {counted(len(own), kind)}", sum(p.listed for p in own))
        for (folder, kind), own in folders.items()
    ]
    return sorted([*context.parts, *lists], key=lambda part: part.loads is not Loads.ALWAYS)


def _rows(context: Context) -> Iterator[dict[str, object]]:
    for part in _with_lists(context):
        shape = {"agent": context.agent, "path": part.path, "loads": part.loads, "chars": part.chars}
        yield shape | {"cut": part.cut, "why": part.why, "kind": part.kind or None, "listed": part.listed}


def _lines(context: Context) -> Iterator[str]:
    yield f"{context.name} starts with {context.total}"
    for part in _with_lists(context):
        yield f"  {part.loads:<6} {part.chars:>9,}  {'  ' * part.hop}{part.path}  ({part.account})"


@command(None, "context")
@click.option(
    "--agent", type=click.Choice(list(NAMES), case_sensitive=False), help="Only this agent, used here or not."
)
def context_command(run: Run, agent: str | None) -> None:
    """Show what each agent has in its context before the first prompt.

    Each file comes in load order, with why it loads, its size in characters and what is cut.

    Examples:
      memdesk context
      memdesk context --agent codex --json
    """
    contexts = run.ws.contexts.all(agent)
    run.warn(*dict.fromkeys(remark for context in contexts for remark in context.remarks))
    lines = [line for context in contexts for line in ("", *_lines(context))][1:]
    run.emit(
        [row for context in contexts for row in _rows(context)],
        lines or ["no agent loads these files by itself"],
    )


@command(None, "move", writes=True, needs_layout=False)
@click.argument("old_path", type=click.Path(path_type=Path))
def move_command(run: Run, old_path: Path) -> None:
    """After renaming a project's folder, bring along Claude Code's memory and memdesk's history.

    Run it in the new folder. A file that exists on both sides is never overwritten.

    Examples:
      memdesk move ~/code/shop-prototype --dry-run
    """
    run.write(lambda: run.ws.moving.plan(old_path))
