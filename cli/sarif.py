"""Findings for a code scanner."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from memdesk import __version__
from memdesk.cli.reports import from_top
from memdesk.core.health.findings import Finding, Level
from memdesk.core.memory import is_outside


def sarif(findings: Sequence[Finding], prefix: str) -> dict[str, object]:
    """As in the OASIS standard, version 2.1.0."""
    levels = {f.code: "note" if f.level is Level.HINT else f.level for f in findings}
    rules = [{"id": code, "defaultConfiguration": {"level": level}} for code, level in levels.items()]
    results = [
        {
            "ruleId": finding.code,
            "level": levels[finding.code],
            "message": {"text": finding.message},
            "locations": [{"physicalLocation": _location(from_top(finding, prefix), finding.line)}],
            "partialFingerprints": {"memdesk/v1": finding.key},
        }
        for finding in findings
    ]
    driver = {"name": "memdesk", "version": __version__, "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }


def _location(path: str, line: int) -> dict[str, object]:
    uri = Path(path).as_uri() if is_outside(path) else quote(path, errors="surrogateescape")
    return {"artifactLocation": {"uri": uri}, "region": {"startLine": max(line, 1)}}
