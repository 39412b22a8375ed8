"""Findings as `check` and `inbox` print them: for a person, a script or GitHub Actions."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from urllib.parse import quote

from memdesk.core.health.findings import Finding, Level, shown
from memdesk.core.inbox_item import Item
from memdesk.core.patterns import compile_late
from memdesk.core.text import counted, squeeze

NOTHING = "nothing needs you"
_PRIVATE = "not quoted, since it concerns a private file; `memdesk check` has the words"
_MOST_LISTED = 5
_MARKUP = compile_late(r"[\\`*_\[\]<>|~&#$]")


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


def item_json(item: Item, findings: Sequence[Finding]) -> dict[str, object]:
    return {
        "id": item.id,
        "title": item.title,
        "why": item.why,
        "loads": item.loads,
        "count": len(findings),
        "findings": [finding_json(shown(finding)) for finding in findings],
        "paths": item.paths,
        "actions": [action._asdict() for action in item.actions],
    }


def inbox_report(items: Sequence[Item]) -> Iterator[str]:
    for item in items:
        yield f"{item.id}  {item.loads:<6}  {item.title}"
        names = (action.name + " (sure)" * action.sure for action in item.actions)
        yield f"{'':18}{', '.join(names)}"
    yield (
        f"{counted(len(items), 'item')}; `memdesk inbox apply ID --dry-run` shows a fix" if items else NOTHING
    )


def markdown_report(items: Sequence[tuple[Item, Sequence[Finding]]], prefix: str) -> Iterator[str]:
    yield f"### memdesk: {counted(len(items), 'item')} to decide" if items else f"memdesk: {NOTHING}"
    for number, (item, findings) in enumerate(items, 1):
        yield from ("", f"{number}. **{_as_text(item.title)}**  ", f"   {_as_text(item.why)}")
        for finding in map(shown, findings[:_MOST_LISTED]):
            proof = f" Proof: {_as_text(f'{finding.proof} {finding.proof.quote}')}" if finding.proof else ""
            yield f"   - {_as_text(f'{from_top(finding, prefix)}:{finding.line}: {finding.message}')}.{proof}"
        if findings[_MOST_LISTED:]:
            yield f"   - and {len(findings) - _MOST_LISTED:,} more"


def _as_text(words: str) -> str:
    """Users' text must not become markup, a link or a mention of somebody."""
    return _MARKUP.sub(r"\\\g<0>", squeeze(words)).replace("@", "@\u200b")


def text_report(
    findings: Sequence[Finding], items: Sequence[Item], all_hints: bool, hidden: int
) -> Iterator[str]:
    """Grouped as the inbox's `items` are; the other hints follow."""
    left = {finding.key: finding for finding in findings}
    for item in items:
        own = [left.pop(key) for key in item.keys if key in left]
        lines = _lines(own, all_hints)
        yield from (f"# {item.title}", *lines, "") if own[1:] else lines
    yield from _lines(list(left.values()), all_hints)
    levels = Counter(finding.level for finding in findings)
    total = ", ".join(counted(levels[level], level) for level in Level) if findings else "no findings"
    yield total + (f"; {hidden:,} hidden" if hidden else "")


def _lines(findings: Sequence[Finding], all_hints: bool) -> Iterator[str]:
    codes = Counter(finding.code for finding in findings if finding.level is Level.HINT)
    listed: Counter[str] = Counter()
    for finding in findings:
        listed[finding.code] += finding.level is Level.HINT
        if all_hints or finding.level is not Level.HINT or listed[finding.code] <= 5:
            name = f"{finding.id}: " if finding.id not in ("", finding.path) else ""
            fix = f" (fix: {finding.usual})" if finding.usual else ""
            line = f"{finding.place}: {finding.level} [{finding.code}] {name}{finding.message}{fix}"
            yield line.replace("\n", "␊")
        elif listed[finding.code] == 6:
            yield f"… and {codes[finding.code] - 5:,} more [{finding.code}]; --code {finding.code} lists them"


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


def publishable(findings: Sequence[Finding], private: Set[str]) -> list[Finding]:
    """For a report that others will read. A finding about a file that git does not have quotes none of it."""
    return [
        f if private.isdisjoint(f.paths) else f._replace(message=_PRIVATE, proof=None, id="")
        for f in findings
    ]
