"""check: every finding, and the gate for CI."""

import json
from collections.abc import Sequence
from contextlib import chdir
from functools import partial
from pathlib import Path

import click

from memdesk.cli import reports
from memdesk.cli.common import Run, command
from memdesk.cli.sarif import sarif
from memdesk.core.formats.base import within
from memdesk.core.health.findings import Finding, Level, shown
from memdesk.store.review.registry import all_rules
from memdesk.store.workspace import Workspace

_CODE = click.Choice(list(all_rules()))


def _in_files(ws: Workspace, findings: Sequence[Finding], files: Sequence[Path]) -> list[Finding]:
    """A name may be of a folder or a link, and be given from the working folder or from the root."""
    places = (file if file.exists() else ws.disk.path(str(file)) for file in files)
    named = {ws.disk.shown(ws.disk.real(str(place.absolute()))) for place in places}
    real = {path: ws.disk.shown(ws.disk.real(path)) for path in {finding.path for finding in findings}}
    kept = {path for path in real if any(within(real[path], name) for name in named)}
    return [finding for finding in findings if finding.path in kept]


def _keys_at(ws: Workspace, path: Path, home: Path) -> set[str]:
    with chdir(path if path.is_dir() else path.parent):  # a root that is named is searched more widely
        then = Workspace(path if ws.root.named else None, project=ws.root.project, home=home, clock=ws.now)
    try:
        then.scanner.scan()
        return {*then.health.keys(), *then.health.hidden()}
    finally:
        then.close()


@command(None, "check", needs_layout=False)
@click.argument("files", nargs=-1, type=click.Path(path_type=Path, readable=False), metavar="[FILE]...")
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@click.option("--fail-on", multiple=True, type=_CODE, metavar="CODE", help="Exit 1 on this code too.")
@click.option("--code", "codes", multiple=True, type=_CODE, metavar="CODE", help="Only this code.")
@click.option("--since", metavar="REF", help="Only what that commit did not have.")
@click.option("--format", "form", type=click.Choice(["text", "github", "sarif"]), help="How to print it.")
@click.option("--hidden", is_flag=True, help="List what is snoozed, dismissed or confirmed instead.")
def check_command(
    run: Run,
    files: tuple[Path, ...],
    strict: bool,
    fail_on: tuple[str, ...],
    codes: tuple[str, ...],
    since: str | None,
    form: str | None,
    hidden: bool,
) -> None:
    """List what needs attention. Errors exit 1.

    Examples:
      memdesk check
      memdesk check --strict --json
      memdesk check --code overdue
      memdesk check CLAUDE.md --fail-on missing-path
      memdesk check --since origin/main --format github
    """
    if form and run.json:
        raise click.UsageError("give --json or --format, not both")
    ws, health = run.ws, run.ws.health
    if ws.index.empty and not health.keys(code="stranded", hidden=hidden):
        raise ws.discovery.nothing_found()
    findings = [f for f in health.rows(health.keys(hidden=hidden)) if not codes or f.code in codes + fail_on]
    if files:
        findings = _in_files(ws, findings, files)
    if since is not None:
        findings = ws.baseline.new_since(since, findings, partial(_keys_at, ws))
    findings = list(map(shown, findings))
    if ws.drift.limit:
        run.warn(ws.drift.limit)
    if form == "sarif":
        click.echo(json.dumps(sarif(findings, ws.root.prefix), indent=2))
    elif form == "github":
        run.emit(None, reports.annotations(findings, ws.root.prefix))
    else:
        report = reports.text_report(findings, bool(codes), 0 if hidden else len(health.hidden()))
        run.emit(list(map(reports.finding_json, findings)) if run.json else None, report)
    failing = (Level.ERROR, Level.WARNING) if strict else (Level.ERROR,)
    if not hidden and any(finding.level in failing or finding.code in fail_on for finding in findings):
        raise click.exceptions.Exit(1)
