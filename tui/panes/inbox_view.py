"""An item of the inbox in the detail: why it matters, its proof, and the diff of its fix."""

from collections.abc import Callable, Iterator, Sequence

from rich.text import Text

from memdesk.core.grouping import grouped
from memdesk.core.health.findings import Finding, Place, shown
from memdesk.core.health.inbox import short_name
from memdesk.core.inbox_item import Item
from memdesk.core.plan import Plan
from memdesk.core.secrets import redacted
from memdesk.core.text import counted
from memdesk.store.workspace import Workspace
from memdesk.tui.diffs import field_diff, text_diff
from memdesk.tui.lines import Hanging, Line, Section, join, plain

LOADS = {
    "always": "loads in every session",
    "glob": "loads with matching files",
    "demand": "loads on demand",
    "never": "never loads",
}
_MOST_SHOWN, _BEFORE_A_DIFF, _AROUND = 12, 2, 100


def summary(item: Item, key: Callable[[str], str]) -> Section:
    lines: list[Line] = [plain(item.title, "strong"), plain(item.why, "muted")]
    if not item.usual:
        ways = [action.label for action in item.actions[:-2]]
        lines += [join((key("more"), "key"), f" offers: {'; '.join(ways)}")] if ways else []
    return Section(LOADS[item.loads].capitalize(), lines)


def proof(ws: Workspace, item: Item, findings: Sequence[Finding], list_key: str) -> Section:
    """One finding for each thing cited. Where a diff follows, it shows the memory's own lines."""
    by_target = grouped(findings, lambda finding: finding.target or finding.key)
    chosen = [shown(own[0]) for own in by_target.values()][: _BEFORE_A_DIFF if item.usual else _MOST_SHOWN]
    lines: dict[object, Line] = {}
    for finding in chosen:
        if finding.proof:
            lines[finding.proof] = _quoted(finding.proof, finding.proof.quote, "good")
        own = Place(finding.path, finding.line, finding.quote or finding.cited.ref)
        for place in (own, *finding.others) if finding.others or not item.usual else ():
            lines[place[:2]] = _quoted(
                place, _line_at(ws, place) if place.quote or finding.target else "", "accent"
            )
        if not item.title.endswith(finding.message):
            said = plain(finding.message[:1000], "warn")
            lead = join((f"{short_name(finding.path)}:{finding.line} ", "accent"), said)
            lines[finding.message] = Hanging(plain("  "), said) if own[:2] in lines else lead
    if more := len(item.keys) - len(chosen):
        lines["more"] = join((f"and {more:,} more; ", "muted"), (list_key, "key"), (" lists them", "muted"))
    return Section("Proof", list(lines.values()))


def _line_at(ws: Workspace, place: Place) -> str:
    lines = ws.pages.of(place.path).lines if ws.index.file(place.path) else []
    return redacted("".join(lines[place.line - 1 : place.line]))


def _quoted(place: Place, line: str, style: str) -> Text:
    """A long line is cut to what stands near the quote."""
    line = line.strip()
    at = max(line.find(place.quote), 0)
    start, end = max(at - _AROUND, 0), at + len(place.quote) + _AROUND
    text = plain("…" * (start > 0) + line[start:end] + "…" * (end < len(line)))
    if place.quote and place.quote != line:
        text.highlight_words([place.quote], "mark")
    return join((f"{place} ", style), text)


def preview(plan: Plan, key: str) -> Section:
    def lines() -> Iterator[Line]:
        yield from (Hanging(plain("• ", "accent"), plain(note)) for note in plan.notes[:_BEFORE_A_DIFF])
        for path, before, after in plan.changes:
            yield plain(
                path + (" (new)" if before is None else " (deleted)" if after is None else ""), "accent"
            )
            yield from text_diff(before, after, context=0)
        for part in plan.timeline.describe() if plan.timeline else ():
            yield from field_diff(*part)
        yield from (Hanging(plain("• ", "accent"), plain(note)) for note in plan.notes[_BEFORE_A_DIFF:])
        if not (plan.changes or plan.timeline):
            yield plain("No memory file changes.", "muted")

    files = f", in {counted(len(plan.changes), 'file')}" * (len(plan.changes) > 1)
    return Section(f"{key}: {plan.summary}{files}", lines())
