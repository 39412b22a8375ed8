"""`memdesk about`, and `memdesk hook`, which tells an agent the same as it works."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from memdesk.cli.common import Run, command
from memdesk.core.text import clip, squeeze

if TYPE_CHECKING:
    from memdesk.store.recall.lookup import Known


def known_json(known: "Known", doubts: Sequence[str]) -> dict[str, object]:
    shape = {"kind": known.kind, "id": known.id, "path": known.path, "line": known.line, "text": known.text}
    return {**shape, "doubts": list(doubts)} | ({"status": known.status} if known.status else {})


def _rows(found: Sequence[tuple["Known", list[str]]]) -> Iterator[str]:
    for known, doubts in found:
        place = f"{known.path}:{known.line}" if known.path else f"{known.status} decision {known.id}"
        yield place + f"  [doubted: {', '.join(doubts)}]" * bool(doubts)
        yield f"    {clip(squeeze(known.text), 400)}"


@command(None, "about", needs_layout=False)
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False), metavar="PATH..."
)
def about_command(run: Run, paths: tuple[Path, ...]) -> None:
    """Show the decisions, memories and rules that are about these source files or folders.

    Examples:
      memdesk about src/billing/invoice.py
      memdesk about $(git diff --name-only) --json
    """
    root = run.ws.root.folder
    in_project = Path.cwd().is_relative_to(root)
    files = [path.absolute() if in_project and path.exists() else root / path for path in paths]
    found = run.ws.recall.about(files)
    run.warn(*(f"there is no {path}" for path, file in zip(paths, files, strict=True) if not file.exists()))
    run.emit(
        [known_json(*each) for each in found], _rows(found) if found else ["nothing is known about that"]
    )


@click.command("hook")
@click.argument("agent", type=click.Choice(["claude", "codex", "gemini"]))
def hook_command(agent: str) -> None:
    """For an agent's hook after a read or an edit: what it should know about that file. `setup` installs it.

    It takes the agent's JSON on stdin, answers from the index as it stands, and always exits 0.

    \b
    Examples:
      memdesk hook claude < tool-call.json
    """
    try:
        call = json.loads(sys.stdin.buffer.read())
        if lines := _news(agent, call):
            context = {"hookEventName": call["hook_event_name"], "additionalContext": "\n".join(lines)}
            click.echo(json.dumps({"hookSpecificOutput": context}))
    except Exception:  # whatever is wrong, the agent must go on undisturbed
        if os.environ.get("MEMDESK_DEBUG"):
            import traceback

            traceback.print_exc()


def _news(agent: str, call: dict[str, object]) -> list[str]:
    from memdesk.core.recall.touched import named_files
    from memdesk.store.files.root import Root
    from memdesk.store.recall.hook import news

    tool_input, folder = call["tool_input"], str(call.get("cwd") or os.getcwd())
    names = named_files(tool_input) if isinstance(tool_input, dict) else []
    paths = (os.path.join(folder, os.path.expanduser(name)) for name in names)
    if not (files := [Path(os.path.abspath(path)) for path in paths if os.path.isfile(path)]):
        return []
    os.chdir(os.environ.get(f"{agent.upper()}_PROJECT_DIR") or folder)
    # A subagent has a context of its own.
    return news(Root.at(None), agent, f"{call['session_id']} {call.get('agent_id')}", files)
