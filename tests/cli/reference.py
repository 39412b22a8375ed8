"""Writes the tables of docs/commands.md and docs/checks.md: python -m tests.cli.reference"""

from pathlib import Path

import click

from memdesk.cli.main import main
from memdesk.store.review.registry import all_rules

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
CHECKS = PAGE.with_name("checks.md")
HEADING = "## Reference\n"
SHARED_OPTIONS = {"root", "project", "everywhere", "as_json", "dry_run"}


def commands(group=main, words=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*words, name))
        else:
            yield (*words, name), command


def row(words, command):
    context = click.Context(command)
    own = [parameter for parameter in command.params if parameter.name not in SHARED_OPTIONS]
    arguments = [piece for parameter in own for piece in parameter.get_usage_pieces(context)]
    options = [f"`{parameter.opts[-1]}`" for parameter in own if isinstance(parameter, click.Option)]
    writes = "yes" if any(parameter.name == "dry_run" for parameter in command.params) else ""
    cells = f"`{' '.join([*words, *arguments])}`", " ".join(options), writes, command.get_short_help_str(200)
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def page():
    table = "| Command | Options | Writes | Does |\n|---|---|---|---|\n"
    written = PAGE.read_text(encoding="utf-8").partition(HEADING)[0]
    return f"{written}{HEADING}\n{table}{''.join(row(*found) for found in commands())}"


def fixes(rule):
    return ", ".join(dict.fromkeys(f"`{fix.name}`" for fix in rule.fixes))


def checks_page():
    rows = (
        f"| `{rule.code}` | {rule.level} | {rule.summary} | {fixes(rule)} |\n"
        for rule in all_rules().values()
    )
    written = CHECKS.read_text(encoding="utf-8").partition(HEADING)[0]
    return f"{written}{HEADING}\n| Code | Level | When | Fixes |\n|---|---|---|---|\n{''.join(rows)}"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
    CHECKS.write_text(checks_page(), encoding="utf-8")
