"""check: every finding, and the gate for CI."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from memdesk.cli import gates, reports
from memdesk.cli.common import Run, command
from memdesk.core.formats.base import within
from memdesk.core.health.findings import Finding, Level, shown
from memdesk.store.workspace import Workspace


class _Code(click.ParamType[str]):
    """The rules are slow to load, so only an option that names one loads them."""

    name = "code"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return click.Choice(_every_code()).convert(value, param, ctx)

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[Any]:
        return click.Choice(_every_code()).shell_complete(ctx, param, incomplete)


def _every_code() -> list[str]:
    from memdesk.store.review.registry import all_rules

    return list(all_rules())


_CODE = _Code()
_DAMAGE = ("unreadable", "shared-file")
"""Such a file was not checked for any other code, so it fails every gate."""


def _in_files(ws: Workspace, findings: Sequence[Finding], files: Sequence[Path]) -> list[Finding]:
    """A name may be of a folder or a link, and be given from the working folder or from the root."""
    places = (file if file.exists() else ws.disk.path(str(file)) for file in files)
    named = {ws.disk.shown(ws.disk.real(str(place.absolute()))) for place in places}
    real = {path: ws.disk.shown(ws.disk.real(path)) for path in {finding.path for finding in findings}}
    kept = {path for path in real if any(within(real[path], name) for name in named)}
    return [finding for finding in findings if finding.path in kept]


@command(None, "check", needs_layout=False)
@click.argument("files", nargs=-1, type=click.Path(path_type=Path, readable=False), metavar="[FILE]...")
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@click.option("--fail-on", multiple=True, type=_CODE, metavar="CODE", help="Exit 1 on this code too.")
@click.option("--code", "codes", multiple=True, type=_CODE, metavar="CODE", help="Only this code.")
@click.option("--since", metavar="REF", help="Only what that commit did not have.")
@click.option("--pre-commit", is_flag=True, help="For a git hook: fail only on what the commit broke.")
@click.option("--format", "form", type=click.Choice(["text", "github", "sarif"]), help="How to print it.")
@click.option("--hidden", is_flag=True, help="List what is snoozed, dismissed or confirmed instead.")
def check_command(
    run: Run,
    files: tuple[Path, ...],
    strict: bool,
    fail_on: tuple[str, ...],
    codes: tuple[str, ...],
    since: str | None,
    pre_commit: bool,
    form: str | None,
    hidden: bool,
) -> None:
    """List what needs attention. Errors exit 1.

    With --strict or --fail-on it also exits 1 if it could not check, as in a shallow clone.

    Examples:
      memdesk check
      memdesk check --strict --json
      memdesk check --code overdue
      memdesk check CLAUDE.md --fail-on missing-path
      memdesk check --since origin/main --format github
    """
    if form and run.json:
        raise click.UsageError("give --json or --format, not both")
    if pre_commit and since:
        raise click.UsageError("give --since or --pre-commit, not both")
    ws, health = run.ws, run.ws.health
    if ws.index.empty and not health.keys(code="stranded", hidden=hidden):
        if pre_commit:
            return
        raise ws.discovery.nothing_found()
    gate = (strict or bool(fail_on)) and not hidden
    failing = (Level.ERROR, Level.WARNING) if strict or pre_commit else (Level.ERROR,)
    damage = _DAMAGE if gate else ()

    def fails(finding: Finding) -> bool:
        return not hidden and (finding.level in failing or finding.code in (*fail_on, *damage))

    wanted = (*codes, *fail_on, *damage)
    findings = [f for f in health.all(hidden=hidden) if not codes or f.code in wanted]
    findings = _in_files(ws, findings, files) if files else findings
    faults = [f"there is no {file}" for file in gates.unknown_files(ws, files, since)]
    if pre_commit:
        findings = gates.broken_by_commit(ws, list(filter(fails, findings)))
    elif gate:
        covered = (*codes, *fail_on) if codes or not strict else _every_code()
        faults += gates.unchecked(ws, covered, (*codes, *fail_on))
    if since is not None:
        findings = gates.change_since(ws, since).new(findings)
    findings = list(map(shown, findings))
    if ws.health.limit and ws.health.limit not in faults:
        run.warn(ws.health.limit)
    if form in ("sarif", "github"):
        findings = reports.publishable(findings, gates.private_files(ws, findings))
    if form == "sarif":
        from memdesk.cli.sarif import sarif

        click.echo(json.dumps(sarif(findings, ws.root.prefix, ws.disk.readable_text), indent=2))
    elif run.json:
        run.emit(list(map(reports.finding_json, findings)))
    elif form == "github":
        run.emit(None, reports.annotations(findings, ws.root.prefix))
    else:
        put_off = 0 if hidden else len(health.hidden())
        narrowed = codes or files or since or pre_commit or hidden
        items = ws.inbox.grouped(findings) if narrowed else ws.inbox.items()
        run.emit(None, reports.text_report(findings, items, bool(codes), put_off))
    blocked = bool(faults) and (gate or pre_commit)
    run.warn(*ws.take_warnings(), *(f"the check fails: {fault}" if blocked else fault for fault in faults))
    if blocked or any(map(fails, findings)):
        raise click.exceptions.Exit(1)
