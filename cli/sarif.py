"""Findings for a code scanner: SARIF 2.1.0, with all that GitHub's code scanning requires."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from urllib.parse import quote

from memdesk import __version__
from memdesk.cli.reports import from_top
from memdesk.core.health.findings import Finding, Level
from memdesk.core.health.rule import Rule
from memdesk.core.memory import is_outside
from memdesk.core.text import clip
from memdesk.store.review.registry import all_rules

_LONGEST_DESCRIPTION = 1024
_HASHED_UNITS, _HASH_BASE = 100, 37


def sarif(
    findings: Sequence[Finding], prefix: str, text_of: Callable[[str], str | None]
) -> dict[str, object]:
    codes = list(dict.fromkeys(finding.code for finding in findings))
    lines_of = cache(lambda path: re.split(r"\r\n|\r|\n", text_of(path) or ""))
    hashes_of = cache(lambda path: line_hashes(lines_of(path)))
    results = []
    for finding in findings:
        lines = lines_of(finding.path)
        row = min(max(finding.line, 1), len(lines)) - 1
        width = len(_units(lines[row].removeprefix("\ufeff")))
        region = {"startLine": row + 1, "startColumn": 1, "endLine": row + 1, "endColumn": width + 1}
        location = {"artifactLocation": {"uri": _uri(from_top(finding, prefix))}, "region": region}
        results.append(
            {
                "ruleId": finding.code,
                "ruleIndex": codes.index(finding.code),
                "level": _level(finding.level),
                "message": _message(finding.message),
                "locations": [{"physicalLocation": location}],
                "partialFingerprints": {
                    "primaryLocationLineHash": hashes_of(finding.path)[row],
                    "memdesk/v1": finding.key,
                },
            }
        )
    driver = {
        "name": "memdesk",
        "version": __version__,
        "rules": [_rule(all_rules()[code]) for code in codes],
    }
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "utf16CodeUnits", "results": results}],
    }


def _rule(rule: Rule) -> dict[str, object]:
    fixes = ", ".join(fix.name for fix in rule.fixes)
    remedy = f"`memdesk fix {rule.code}` offers: {fixes}." if fixes else "Open `memdesk` to settle it."
    return {
        "id": rule.code,
        "shortDescription": _message(clip(rule.summary, _LONGEST_DESCRIPTION)),
        "fullDescription": _message(clip(rule.explanation, _LONGEST_DESCRIPTION)),
        "help": _message(f"{rule.explanation} {remedy}"),
        "defaultConfiguration": {"level": _level(rule.level)},
    }


def _message(text: str) -> dict[str, str]:
    """A single brace would open a placeholder (§3.11.5), and `[text](target)` would be a link (§3.11.6)."""
    if "](" in text:
        text = re.sub(r"[][\\]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _level(level: Level) -> str:
    return "note" if level is Level.HINT else level


def _uri(path: str) -> str:
    return Path(path).as_uri() if is_outside(path) else quote(path, errors="surrogateescape")


def _units(text: str) -> list[int]:
    return memoryview(text.encode("utf-16")[2:]).cast("H").tolist()


def line_hashes(lines: Sequence[str]) -> list[str]:
    """The only fingerprint that GitHub uses. Its upload action warns of any value but its own.

    That is a polynomial hash of the 100 UTF-16 units from the line's start, without spaces and tabs
    (src/fingerprints.ts of github/codeql-action).
    """
    solid = [_units(re.sub("[ \t]", "", line) + "\n") for line in lines]
    units = [unit for line in solid for unit in line][:-1] + [0xFFFF] + [0] * _HASHED_UNITS
    seen, hashes = Counter[int](), []
    for start in accumulate(map(len, solid[:-1]), initial=0):
        value = 0
        for unit in units[start : start + _HASHED_UNITS]:
            value = (value * _HASH_BASE + unit) % 2**64
        seen[value] += 1
        hashes.append(f"{value:x}:{seen[value]}")
    return hashes
