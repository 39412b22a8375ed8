"""An item of the inbox in the detail: why it matters, its proof, and the diff of its fix."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from rich.text import Text

from memdesk.core.grouping import grouped
from memdesk.core.health.findings import Finding, Place, shown
from memdesk.core.inbox_item import Item
from memdesk.core.markdown.document import Document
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
_MOST_SHOWN, _AROUND = 3, 100


def summary(item: Item, key: Callable[[str], str]) -> Section:
    lines: list[Line] = [plain(item.title, "strong"), plain(item.why, "muted")]
    usual = (join((key("apply"), "key"), f" {a.label}") for a in item.actions if a.name == item.usual)
    others = ", or ".join(action.label for action in item.actions[:-2] if action.name != item.usual)
    lines += [*usual, *([join((key("more"), "key"), f" {others}")] if others else [])]
    return Section(LOADS[item.loads].capitalize(), lines)


def proof(ws: Workspace, item: Item, findings: Sequence[Finding], key: Callable[[str], str]) -> Section:
    """A few of each proof, so that the diff stays in sight."""
    lines_of = cache(lambda path: Document(ws.disk.readable_text(path) or "").lines)

    def lines() -> Iterator[Line]:
        said: set[object] = set()
        by_target = grouped(map(shown, findings), lambda finding: finding.target or finding.key)
        firsts = [own[0] for own in by_target.values()]
        chosen = [*firsts, *(f for f in map(shown, findings[: 2 * _MOST_SHOWN]) if f not in firsts)][
            :_MOST_SHOWN
        ]
        for finding in chosen:
            if finding.proof and finding.proof not in said:
                yield _quoted(finding.proof, finding.proof.quote, "good")
            for place in (
                Place(finding.path, finding.line, finding.quote or finding.cited.ref),
                *finding.others,
            ):
                if place[:2] not in said and finding.code != "secret-material":
                    line = (
                        "".join(lines_of(place.path)[place.line - 1 : place.line])
                        if ws.index.file(place.path)
                        else ""
                    )
                    yield _quoted(place, redacted(line) if place.quote or finding.target else "", "accent")
                said.add(place[:2])
            if finding.message not in said and not item.title.endswith(finding.message):
                yield Hanging(plain("  "), plain(finding.message[:1000], "warn"))
            said.update((finding.proof, finding.message))
        if more := len(findings) - len(chosen):
            yield join((f"and {more:,} more; ", "muted"), (key("list"), "key"), (" lists them", "muted"))

    return Section("Proof", list(lines()))


def _quoted(place: Place, line: str, style: str) -> Text:
    """A long line is cut to what stands near the quote."""
    line = line.strip()
    at = max(line.find(place.quote), 0)
    start, end = max(at - _AROUND, 0), at + len(place.quote) + _AROUND
    text = plain("…" * (start > 0) + line[start:end] + "…" * (end < len(line)))
    if place.quote and place.quote != line:
        text.highlight_words([place.quote], "mark")
    return join((f"{place} ", style), text)


def preview(plan: Plan) -> Section:
    def lines() -> Iterator[Line]:
        yield from (Hanging(plain("• ", "accent"), plain(note)) for note in plan.notes[:_MOST_SHOWN])
        for path, before, after in plan.changes:
            yield plain(
                path + (" (new)" if before is None else " (deleted)" if after is None else ""), "accent"
            )
            yield from text_diff(before, after, context=0)
        for part in plan.timeline.describe() if plan.timeline else ():
            yield from field_diff(*part)
        yield from (Hanging(plain("• ", "accent"), plain(note)) for note in plan.notes[_MOST_SHOWN:])
        if not (plan.changes or plan.timeline):
            yield plain("No memory file changes.", "muted")

    files = f", in {counted(len(plan.changes), 'file')}" * (len(plan.changes) > 1)
    return Section(f"{plan.summary}{files}", lines())
