"""Findings as `check` prints them: for a person, a script or GitHub Actions."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from memdesk.core.health.findings import Finding, Level
from memdesk.core.text import counted


def finding_json(finding: Finding) -> dict[str, object]:
    ref, commit, now, _ = finding.cited
    return {
        "code": finding.code,
        "level": finding.level,
        "id": finding.id or None,
        "path": finding.path,
        "line": finding.line,
        "message": finding.message,
        "key": finding.key,
        "fixes": finding.fixes,
        **({"ref": ref, "commit": commit or None, "now": now or None} if ref else {}),
        **({"proof": finding.proof._asdict()} if finding.proof else {}),
        **({"others": [{"path": o.path, "line": o.line} for o in finding.others]} if finding.others else {}),
    }


def text_report(findings: Sequence[Finding], all_hints: bool, hidden: int) -> Iterator[str]:
    codes = Counter(finding.code for finding in findings)
    listed: Counter[str] = Counter()
    for finding in findings:
        listed[finding.code] += 1
        if all_hints or finding.level is not Level.HINT or listed[finding.code] <= 5:
            name = f"{finding.id}: " if finding.id not in ("", finding.path) else ""
            fix = f" (fix: {finding.usual})" if finding.usual else ""
            line = f"{finding.place}: {finding.level} [{finding.code}] {name}{finding.message}{fix}"
            yield line.replace("\n", "␊")
        elif listed[finding.code] == 6:
            yield f"… and {codes[finding.code] - 5:,} more [{finding.code}]; --code {finding.code} lists them"
    levels = Counter(finding.level for finding in findings)
    total = ", ".join(counted(levels[level], level) for level in Level) if findings else "no findings"
    yield total + (f"; {hidden:,} hidden" if hidden else "")


def annotations(findings: Sequence[Finding], prefix: str) -> Iterator[str]:
    """Workflow commands, escaped as in packages/core/src/command.ts of actions/toolkit."""
    data = {ord(char): quote(char) for char in "%\r\n"}
    properties = data | {ord(char): quote(char) for char in ":,"}
    for finding in findings:
        kind = "notice" if finding.level is Level.HINT else finding.level
        place = f"file={from_top(finding, prefix).translate(properties)},line={finding.line}"
        yield f"::{kind} {place},title={finding.code}::{finding.message.translate(data)}"


def from_top(finding: Finding, prefix: str) -> str:
    """A pull request names its files from the top of the repository, whichever folder was checked."""
    return posixpath.normpath(posixpath.join(prefix, finding.path))
