"""The programs that an audit can start: the presets, which have no tools, and a command of the person's."""

import json
import os
import shlex
import shutil
from contextlib import suppress
from pathlib import Path

from memdesk.core.errors import Malformed, Refused
from memdesk.store.audit.program import Program
from memdesk.store.files.settings import Settings

# docs/audit.md cites the source of each flag. The last word takes the model, and goes if none is named.
PRESETS = {
    "claude": '-p --safe-mode --tools "" --disallowedTools "mcp__*" --no-session-persistence --model={}',
    "gemini": "-e none --skip-trust --policy ../deny-tools.toml --model={}",
    "llm": "prompt --no-log --model={}",
    "ollama": "run --nowordwrap {}",
}
_DENY_TOOLS = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'
_GEMINI_SIGN_IN = (
    *(f".gemini/{name}.json" for name in ("oauth_creds", "google_accounts", "gemini-credentials")),
    *(".gemini/.env", ".env"),
)
_GEMINI_SETTINGS_KEPT = "security", "model", "modelConfigs", "privacy", "telemetry", "billing"


def preset(name: str) -> Program:
    """`NAME`, or `NAME:MODEL`."""
    name, _, model = name.partition(":")
    if name not in PRESETS:
        raise Malformed(f"{name} is no preset; use one of {', '.join(PRESETS)}, or give a whole command")
    if model.startswith("-") or (name == "ollama" and not model):
        raise Malformed(f"name the model, as in {name}:MODEL")
    *flags, choice = shlex.split(PRESETS[name])
    caution = "It runs with its tools off, in an empty folder, and saves no session."
    if name == "ollama":
        caution += " Its context must hold a whole packet, or part of each goes unread; see --size."
    words = [_found(name), *flags, *[choice.format(model)] * bool(model)]
    return Program(words, caution, {"gemini": _gemini_home}.get(name))


def custom(command: str) -> Program:
    try:
        name, *arguments = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError:
        raise Malformed(f"the command {command!r} is empty, or has an unclosed quote") from None
    caution = "That program keeps its own powers, and memory may hold orders that it could follow."
    return Program([_found(os.path.expanduser(name)), *arguments], caution)


def configured(settings: Settings) -> Program | None:
    if settings.audit_command:
        return custom(settings.audit_command)
    return preset(settings.audit_with) if settings.audit_with else None


def installed() -> list[str]:
    return [name for name in PRESETS if os.path.isabs(shutil.which(name) or "")]


def _gemini_home(scratch: Path) -> dict[str, str]:
    """No flag keeps Gemini CLI from the person's GEMINI.md, hooks and servers, or from saving the chat.

    So it gets a home of its own, with links to the sign-in and only the settings that choose the model.
    """
    from json5 import loads

    own, home = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()), scratch / "home"
    (home / ".gemini").mkdir(parents=True)
    for name in _GEMINI_SIGN_IN:
        if (own / name).is_file():
            with suppress(OSError):  # without links it asks for a sign-in, and the audit says so
                (home / name).symlink_to((own / name).absolute())
    settings = {}
    with suppress(FileNotFoundError):
        try:
            written = dict(loads((own / ".gemini/settings.json").read_text(encoding="utf-8-sig")))
        except (ValueError, TypeError) as error:
            raise Refused(f"{own / '.gemini/settings.json'} cannot be read: {error}") from None
        settings = {key: written[key] for key in _GEMINI_SETTINGS_KEPT if key in written}
    (home / ".gemini/settings.json").write_text(json.dumps(settings), encoding="utf-8")
    (scratch / "deny-tools.toml").write_text(_DENY_TOOLS, encoding="utf-8")
    return {"GEMINI_CLI_HOME": str(home)}


def _found(name: str) -> str:
    """A bare name is never taken from the current folder, which may be a clone."""
    path = shutil.which(name)
    if not path or not (os.path.isabs(path) or os.path.dirname(name)):
        raise Refused(f"the program {name} was not found; install it, or name another")
    return os.path.abspath(path)
