"""context and move."""

from collections.abc import Iterator
from pathlib import Path

import click

from memdesk.cli.common import Run, command
from memdesk.core.agents.context import Context
from memdesk.core.formats.layouts import NAMES


def _rows(context: Context) -> Iterator[dict[str, object]]:
    for part in context.parts:
        shape = {"agent": context.agent, "path": part.path, "loads": part.loads, "chars": part.chars}
        yield shape | {"cut": part.cut, "why": part.why}


def _lines(context: Context) -> Iterator[str]:
    yield f"{context.name} starts with {context.total}"
    for part in context.parts:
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
