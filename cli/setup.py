"""`memdesk setup`."""

import shutil

import click

from memdesk.cli.common import Run, command
from memdesk.core.errors import Refused
from memdesk.core.plan import Plan
from memdesk.core.setup.agents import AGENTS, add


@command(None, "setup", writes=True, needs_layout=False, scans=False)
@click.argument("agent", type=click.Choice(list(AGENTS), case_sensitive=False))
def setup_command(run: Run, agent: str) -> None:
    """Register the MCP server and the hooks in an agent's settings for this project.

    Examples:
      memdesk setup claude --dry-run
      memdesk setup codex
    """

    def plan() -> Plan:
        draft, root = run.ws.draft(), run.ws.root.folder
        for addition in AGENTS[agent].additions:
            if not (root / addition.path).resolve().is_relative_to(root.resolve()):
                raise Refused(
                    f"{addition.path} is a link that leads out of the project, so nothing was written"
                )
            add(draft, addition)
        if not (paths := [change.path for change in draft.plan("").changes]):
            return draft.plan(f"{agent} is set up already")
        draft.notes.append(AGENTS[agent].next_step)
        if not shutil.which("memdesk"):
            draft.notes.append("memdesk is not on your PATH, where the agent will look for it")
        return draft.plan(f"set up {agent} in {' and '.join(paths)}")

    run.write(plan)
    if not run.dry_run:  # so that the first session does not wait for it
        run.ws.jobs.progress = run.progress
        run.ws.scanner.scan(progress=run.progress)
        run.ws.recall.prepare()
