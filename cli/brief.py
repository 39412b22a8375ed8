"""The briefing that an agent gets at its start."""

import json

import click

from memdesk.cli.agent_start import in_the_agents_project
from memdesk.cli.common import Run, command
from memdesk.core.text import squeeze
from memdesk.store.review.doubts import told

_LINES = 20
_TITLE = "memdesk: these memories are stale or disputed. Check them before you rely on them."


def _hook_answer(agent: str, text: str) -> dict[str, object]:
    if agent == "cursor":
        return {"additional_context": text}
    return {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}}


@in_the_agents_project
@command(None, "brief", needs_layout=False)
@click.option(
    "--for",
    "agent",
    type=click.Choice(["cursor", "gemini"]),
    help="Answer in the JSON of this agent's hooks.",
)
def brief_command(run: Run, agent: str | None) -> None:
    """For an agent's session-start hook: the memories that are stale or disputed. Silent if there is none.

    Examples:
      memdesk brief
    """
    findings = run.ws.doubts.to_warn_of()
    run.ws.recall.prepare()
    lines = list(dict.fromkeys(squeeze(f"- {finding.place} {told(finding)}") for finding in findings))
    if len(lines) >= _LINES:
        more = len(lines) - (_LINES - 2)
        lines[-more:] = [f"and {more:,} more; `memdesk check` names them"]
    lines = lines and [_TITLE, *lines]
    if agent:
        click.echo(json.dumps(_hook_answer(agent, "\n".join(lines)) if lines else {}))
    else:
        data = [
            {"id": f.id or f.path, "path": f.path, "line": f.line, "code": f.code, "message": told(f)}
            for f in findings
        ]
        run.emit(data, lines)
