"""The briefing that an agent gets at its start."""

import json

import click

from memdesk.cli.agent_start import in_the_agents_project
from memdesk.cli.common import Run, command
from memdesk.core.health.findings import Finding
from memdesk.core.secrets import redacted
from memdesk.core.text import clip, squeeze

_LINES, _LONGEST = 20, 300
_TITLE = "memdesk: these memories are stale or disputed. Check them before you rely on them."


def _told(finding: Finding) -> str:
    return clip(squeeze(redacted(finding.fact or finding.message)), _LONGEST)


@in_the_agents_project
@command(None, "brief", needs_layout=False)
@click.option(
    "--for", "agent", type=click.Choice(["cursor"]), help="Answer in the JSON of this agent's hooks."
)
def brief_command(run: Run, agent: str | None) -> None:
    """For an agent's session-start hook: the memories that are stale or disputed. Silent if there is none.

    Examples:
      memdesk brief
    """
    findings = run.ws.doubts.to_warn_of()
    lines = list(dict.fromkeys(squeeze(f"- {finding.place} {_told(finding)}") for finding in findings))
    if len(lines) >= _LINES:
        more = len(lines) - (_LINES - 2)
        lines[-more:] = [f"and {more:,} more; `memdesk check` names them"]
    lines = lines and [_TITLE, *lines]
    if agent:
        click.echo(json.dumps({"additional_context": "\n".join(lines)} if lines else {}))
    else:
        data = [
            {"id": f.id or f.path, "path": f.path, "line": f.line, "code": f.code, "message": _told(f)}
            for f in findings
        ]
        run.emit(data, lines)
