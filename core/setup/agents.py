"""What each agent's settings need, and adding it. docs/setup.md cites the makers' pages."""

import json
import tomllib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.markdown.document import BOM, Document
from memdesk.core.patterns import compile_late
from memdesk.core.setup.json_text import added


class Addition(NamedTuple):
    """A list is added to the hooks of an event; anything else is set unless its key is there."""

    path: str
    keys: tuple[str, ...]
    value: object


class Agent(NamedTuple):
    additions: Sequence[Addition]
    next_step: str


def _group(command: str, **matcher: str) -> list[object]:
    """A hook that fails, as for a teammate without memdesk, must not interrupt the agent."""
    return [{**matcher, "hooks": [{"type": "command", "command": f"{command} || true"}]}]


_SERVER = {"command": "memdesk", "args": ["mcp"]}
_CLAUDE, _CODEX, _CURSOR = ".claude/settings.json", ".codex/hooks.json", ".cursor/hooks.json"
_GEMINI = ".gemini/settings.json"
_IN_PROJECT = 'cd "$CLAUDE_PROJECT_DIR" && memdesk'
AGENTS = {
    "claude": Agent(
        [
            Addition(".mcp.json", ("mcpServers", "memdesk"), {"type": "stdio", **_SERVER}),
            Addition(_CLAUDE, ("hooks", "SessionStart"), _group(f"{_IN_PROJECT} brief")),
            Addition(
                _CLAUDE, ("hooks", "PostToolUse"), _group(f"{_IN_PROJECT} scan", matcher="Write|Edit|Bash")
            ),
            Addition(
                _CLAUDE, ("hooks", "PostToolUse"), _group("memdesk hook claude", matcher="Read|Edit|Write")
            ),
        ],
        "Claude Code asks you to approve the server when it next starts here",
    ),
    "codex": Agent(
        [
            Addition(
                ".codex/config.toml",
                ("mcp_servers", "memdesk"),
                # Codex passes a server only the variables that are named.
                {
                    **_SERVER,
                    "env_vars": [
                        "MEMDESK_HOME",
                        "CLAUDE_CONFIG_DIR",
                        "CODEX_HOME",
                        "XDG_DATA_HOME",
                        "XDG_CACHE_HOME",
                    ],
                },
            ),
            Addition(_CODEX, ("hooks", "SessionStart"), _group("memdesk brief")),
            Addition(_CODEX, ("hooks", "PostToolUse"), _group("memdesk scan", matcher="Bash|apply_patch")),
            # What a hook says after apply_patch does not reach the model.
            Addition(
                _CODEX, ("hooks", "PreToolUse"), _group("memdesk hook codex", matcher="Bash|apply_patch")
            ),
        ],
        "Codex reads these files once you trust the project, and runs the hooks that you trust in /hooks",
    ),
    "gemini": Agent(
        [
            Addition(_GEMINI, ("mcpServers", "memdesk"), _SERVER),
            Addition(_GEMINI, ("hooks", "SessionStart"), _group("memdesk brief --for gemini")),
            Addition(
                _GEMINI,
                ("hooks", "AfterTool"),
                _group("memdesk scan", matcher="^(write_file|replace|run_shell_command)$"),
            ),
            Addition(
                _GEMINI,
                ("hooks", "AfterTool"),
                _group("memdesk hook gemini", matcher="^(read_file|write_file|replace)$"),
            ),
        ],
        "Gemini CLI reads this file once you trust the folder",
    ),
    "cursor": Agent(
        [
            Addition(
                ".cursor/mcp.json",
                ("mcpServers", "memdesk"),
                {"type": "stdio", "command": "memdesk", "args": ["mcp", "--root", "${workspaceFolder}"]},
            ),
            Addition(_CURSOR, ("version",), 1),
            Addition(_CURSOR, ("hooks", "sessionStart"), [{"command": "memdesk brief --for cursor"}]),
            Addition(_CURSOR, ("hooks", "afterFileEdit"), [{"command": "memdesk scan"}]),
        ],
        "switch the server on in Cursor's MCP settings",
    ),
}
HOOKED = ("claude", "codex", "gemini")
"""Those that `memdesk hook` answers."""
_OWN_COMMAND = compile_late(r"\bmemdesk\W* (brief|scan|hook)\b")


def add(draft: Draft, addition: Addition) -> None:
    path, keys, value = addition
    text, is_toml = draft.text(path) or "", path.endswith(".toml")
    if not is_toml and not text.removeprefix(BOM).strip():
        text = "{}\n"
    held = _held(path, _parsed(path, text), keys)
    if held is not None and not isinstance(value, list):
        if held != value:
            draft.notes.append(f"{path} has its own {'.'.join(keys)}, which stays as it is")
        return
    if not isinstance(held, list | None):
        raise Refused(f"{path}: {'.'.join(keys)} is not a list, so nothing was written")
    if held and set(_OWN_COMMAND.findall(json.dumps(value))) <= set(_OWN_COMMAND.findall(json.dumps(held))):
        return
    new = _with_table(text, keys, value) if is_toml else added(text, keys, value)
    try:
        _parsed(path, new)
    except Refused as error:
        raise Refused(f"{path}: {keys[0]} is written inline; add {'.'.join(keys)} by hand") from error
    draft.replace(path, new)


def _parsed(path: str, text: str) -> object:
    loads: Callable[[str], object] = tomllib.loads if path.endswith(".toml") else json.loads
    try:
        return loads(text.removeprefix(BOM))
    except (ValueError, RecursionError) as error:
        raise Refused(f"{path} cannot be parsed: {error}; mend it first. Nothing was written") from error


def _held(path: str, settings: Any, keys: Sequence[str]) -> object:
    """None if the key is absent."""
    for depth, key in enumerate(keys):
        if not isinstance(settings, dict):
            raise Refused(
                f"{path}: {'.'.join(keys[:depth]) or 'its content'} is not an object, so nothing was written"
            )
        if key not in settings:
            return None
        settings = settings[key]
    return "null" if settings is None else settings


def _with_table(text: str, keys: Sequence[str], table: Any) -> str:
    """Strings, and lists of them, are spelled in TOML as in JSON."""
    lines = [f"[{'.'.join(keys)}]", *(f"{key} = {json.dumps(value)}" for key, value in table.items())]
    document = Document(text)
    return document.edited([document.appended(lines)])
