"""`memdesk mcp`. The SDK is imported only when it runs, since that takes most of a second."""

import click

from memdesk.cli.agent_start import in_the_agents_project
from memdesk.cli.common import Run, command


@in_the_agents_project
@command(None, "mcp", needs_layout=False, scans=False)
@click.option("--allow-purge", is_flag=True, help="Offer memory_purge, which erases for good.")
@click.option("--into", metavar="PATH", help="Where memory_stage writes, instead of the project's own queue.")
def mcp_command(run: Run, allow_purge: bool, into: str | None) -> None:
    """Serve this project's timeline and memory to an agent, over MCP on stdio. The agent starts it.

    Examples:
      claude mcp add memdesk -- memdesk mcp
      memdesk mcp --root ~/code/shop --allow-purge
    """
    from memdesk.cli.mcp.server import serve

    serve(run.ws, allow_purge, into)
