"""The `memdesk` command: loads a subcommand only when it is asked for, and turns failures into messages."""

import atexit
import gc
import importlib
import os
import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import click

from memdesk import __version__
from memdesk.cli.common import common_options, warn
from memdesk.core.errors import Malformed, MemdeskError, NoMemoryFound
from memdesk.core.text import is_utf8

MODULES = {
    "workbench": "open demo trust",
    "memories": "list search show compare scan",
    "editing": "add edit stamp supersede",
    "tidying": "split merge rename fit slim",
    "decay": "refresh archive reactivate pin review",
    "staging": "staging",
    "proposals": "propose proposals",
    "brief": "brief",
    "about": "about hook",
    "conflicts": "conflicts",
    "audit": "audit",
    "timeline": "timeline",
    "sharing": "share",
    "inbox": "inbox",
    "check": "check",
    "fix": "fix",
    "history": "changes history restore forget",
    "why": "why",
    "agents": "context move",
    "journal": "journal undo",
    "mcp.command": "mcp",
    "setup": "setup",
}
GROUPS = {
    "Every day": "inbox check audit slim context search undo",
    "Look around": "open demo list show about why changes history journal compare",
    "Settle things": "fix conflicts staging proposals timeline refresh review",
    "Edit memory": "add edit supersede archive reactivate pin stamp restore forget",
    "Tidy files": "split merge rename fit move",
    "Agents and teams": "setup share trust propose brief hook mcp scan",
}
_MODULE_OF = {name: module for module, names in MODULES.items() for name in names.split()}


class Memdesk(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in GROUPS.values() for name in names.split()]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _MODULE_OF))
        for title, names in GROUPS.items():
            found = filter(None, (self.get_command(ctx, name) for name in names.split()))
            rows = [(f"{each.name:{width}}", each.get_short_help_str(200)) for each in found]
            with formatter.section(title):
                formatter.write_dl(rows)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(ctx, formatter)
        click.Command.format_options(self, ctx, formatter)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULE_OF:
            return None
        module = importlib.import_module(f"memdesk.cli.{_MODULE_OF[cmd_name]}")
        found: click.Command = getattr(module, f"{cmd_name}_command")
        return found

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """A first word that is no command is the path to open."""
        word = args[0]
        if word not in _MODULE_OF and not ctx.resilient_parsing:
            if word.isalpha() and not Path(word).exists():
                from difflib import get_close_matches

                close = get_close_matches(word, _MODULE_OF, 1)
                ctx.fail(
                    f"{word!r} is no command and no path." + (f" Did you mean {close[0]!r}?" if close else "")
                )
            args = ["open", *args]
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:
            if os.environ.get("MEMDESK_DEBUG") and not isinstance(error, MemdeskError):
                raise
            warn(_explained(error))
            ctx.exit(2 if isinstance(error, NoMemoryFound | Malformed) else 1)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for word in args:
            if not is_utf8(word):
                ctx.fail(f"{word!a} is not UTF-8 text.")
        return super().parse_args(ctx, args)


def _explained(error: Exception) -> str:
    if isinstance(error, MemdeskError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    if type(error).__module__ == "sqlite3":
        return f"the store could not be used: {error}"
    return (
        f"unexpected {type(error).__name__}: {error}. Set MEMDESK_DEBUG=1 to see where, and please report it."
    )


@click.group(
    cls=Memdesk,
    params=common_options(),
    invoke_without_command=True,
    subcommand_metavar="[PATH | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="memdesk")
@click.pass_context
def main(context: click.Context, /, **_options: object) -> None:
    """Review what AI coding agents remember. With no command, opens the workbench.

    \b
    Examples:
      memdesk                      this project's memory, Claude Code's folder included
      memdesk demo                 a sample to try things on
      memdesk ~/notes              a memory folder, a vault or one file
    """
    gc.set_threshold(20_000)  # reading makes many objects and few cycles
    atexit.register(gc.freeze)  # the last collection would only delay the exit
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):  # Windows would give a pipe its code page
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    if context.invoked_subcommand is None:
        from memdesk.cli.workbench import open_command

        context.invoke(open_command)
