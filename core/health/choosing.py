"""Which findings were named, which fix each gets, and how a plan tells of it."""

from collections.abc import Callable, Iterable, Sequence, Set

from memdesk.core.errors import Refused
from memdesk.core.health.common_fixes import ALWAYS, DISMISS, SNOOZE
from memdesk.core.health.findings import Finding, Level, shown
from memdesk.core.health.fix import Fix
from memdesk.core.markdown.document import split_lines
from memdesk.core.plan import FileChange
from memdesk.core.text import counted

_MOST_NOTES = 5


def selected(
    findings: Sequence[Finding], names: Sequence[str], fix: str | None, known: Set[str]
) -> list[Finding]:
    """The `known` codes select findings; ids, paths, places and keys narrow them down."""
    codes, others = set(names) & known, set(names) - known
    findings = [finding for finding in findings if not codes or finding.code in codes]
    if not others:
        return findings
    named: dict[str, list[Finding]] = {name: [] for name in sorted(others)}
    for finding in findings:
        for name in others & {finding.key, finding.id, finding.path, finding.place, finding.cited.ref}:
            named[name].append(finding)
    chosen: list[Finding] = []
    for name, own in named.items():
        if not own:
            raise Refused(f"no finding matches {name}", remedy="`memdesk check` lists them")
        if fix and fix not in ALWAYS:
            own = [finding for finding in own if fix in finding.fixes] or own
        elif fix is None and not codes:
            own = [finding for finding in own if finding.usual and finding.level is not Level.HINT] or own
        chosen += own
    return list(dict.fromkeys(chosen))


def fixable(findings: Sequence[Finding], fix: str | None) -> tuple[list[Finding], list[str]]:
    """One that has no ready fix does not hold up those that have; the notes name it."""
    if fix or not any(finding.usual for finding in findings):
        return list(findings), []
    notes = [f"{f.place} is left to you: {shown(f).message}" for f in findings if not f.usual]
    more = (
        [f"and {len(notes) - _MOST_NOTES:,} more, which `memdesk check` lists"] if notes[_MOST_NOTES:] else []
    )
    return [finding for finding in findings if finding.usual], notes[:_MOST_NOTES] + more


def grouped_by_fix(
    findings: Sequence[Finding], name: str | None, fix_named: Callable[[str, Finding], Fix]
) -> dict[Fix, list[Finding]]:
    """In the order to apply them. Refused unless every finding has the fix of that name, or a usual one."""
    groups: dict[Fix, list[Finding]] = {}
    for finding in findings:
        what = f"{finding.code} on {finding.id or finding.place}"
        choices = ", ".join((*finding.fixes, SNOOZE.name, DISMISS.name))
        if not (chosen := name or finding.usual):
            cause = f"{what} has no ready fix; edit {finding.place}, or snooze or dismiss it"
            raise Refused(cause, remedy=f"`--with` takes {choices}" * bool(finding.fixes))
        if chosen not in (*finding.fixes, *ALWAYS):
            raise Refused(f"{chosen} is no fix for {what}; choose from {choices}")
        groups.setdefault(fix_named(chosen, finding), []).append(finding)
    if len({finding.place for fix, own in groups.items() if fix.one_place for finding in own}) > 1:
        raise Refused("passages are edited one at a time", remedy="name one as PATH:LINE")
    return {fix: groups[fix] for fix in sorted(groups, key=lambda fix: (fix.stage, fix.name))}


def following(findings: Sequence[Finding], changes: Iterable[FileChange]) -> list[Finding]:
    """The findings at the lines to which these changes have moved them."""
    paths = {path for finding in findings for path in finding.paths}
    moved = {path: _new_lines(before or "", after or "") for path, before, after in changes if path in paths}

    def line(path: str, old: int) -> int:
        return moved.get(path, {}).get(old, old)

    return [
        f._replace(
            line=line(f.path, f.line), others=tuple(o._replace(line=line(o.path, o.line)) for o in f.others)
        )
        for f in findings
    ]


def _new_lines(before: str, after: str) -> dict[int, int]:
    from rapidfuzz.distance import Levenshtein

    steps = Levenshtein.opcodes(split_lines(before), split_lines(after))
    return {
        old + 1: new + 1
        for step in steps
        for old, new in zip(
            range(step.src_start, step.src_end), range(step.dest_start, step.dest_end), strict=False
        )
    }


def fix_summary(fix: Fix, findings: Sequence[Finding]) -> str:
    if len(findings) == 1 and fix.noun in ("memory", "fact", "thread"):
        return fix.summary.format(findings[0].id)
    return fix.summary.format(counted(len(findings), fix.noun, "memories" if fix.noun == "memory" else ""))
