"""A note's use across chats, its tier by the rules that facts have, and the footer that records them."""

from collections.abc import Sequence
from typing import NamedTuple

from memdesk.core.decay.refresh import Values, tier_for
from memdesk.core.decay.usage import UseChart
from memdesk.core.formats.continuity.footers import footer_in, footer_text, with_fields
from memdesk.core.formats.use_footer import use_footer_line
from memdesk.core.markdown.document import Document, Edit
from memdesk.core.moment_parser import parse_moment
from memdesk.core.text import counted

_TIERS = ("archive-candidate", "working", "active", "core")


class UsedNote(NamedTuple):
    """`chart` covers the sessions since it was written. `old` is its footer, if any; `new` is due."""

    id: str
    path: str
    title: str
    chart: UseChart
    uses: int
    last_used: str | None
    tier: str
    reason: str
    old: str
    new: str

    @property
    def is_due(self) -> bool:
        """Whether it has a footer, and that is out of date."""
        return self.old not in ("", self.new)

    @property
    def idle(self) -> int:
        """The sessions since it was last opened, or else since it was written."""
        return self.chart.logs if self.chart.idle is None else self.chart.idle

    def describe(self) -> str:
        """Never "unused": an index line can do its work unopened."""
        sessions, idle = self.chart.logs, self.chart.idle
        if not sessions:
            return "no session since it was written"
        if idle is None:
            return f"not opened in {counted(sessions, 'session')}"
        since = f", but not in the last {idle:,}" if idle else ""
        return f"opened in {len(self.chart.positions):,} of {counted(sessions, 'session')}{since}"


def used_note(
    id: str, path: str, title: str, chart: UseChart, day: str | None, lines: Sequence[str], shared: bool
) -> UsedNote:
    """In a `shared` file no value goes down, since teammates' chats are not here."""
    uses = len(chart.positions)
    tier, reason = tier_for(chart.logs, uses, chart.logs if chart.idle is None else chart.idle, chart.policy)
    at = use_footer_line(lines)
    footer = None if at is None else footer_in(lines[at])
    if at is None or footer is None:
        new = footer_text({"last_used": day or "", "uses": str(uses), "tier": tier})
        return UsedNote(id, path, title, chart, uses, day, tier, reason, "", new)
    was = Values(*map(footer.fields.get, Values._fields))
    earlier = (was.tier or "").lower()
    if earlier == "core" or (shared and earlier in _TIERS[_TIERS.index(tier) + 1 :]):
        tier, reason = earlier, "the footer's tier stays"
    if shared:
        uses = max(uses, int(was.uses) if was.uses and was.uses.isdecimal() and len(was.uses) < 10 else 0)
        stated = parse_moment(was.last_used)
        day = was.last_used if stated.known and (not day or stated.end > parse_moment(day).start) else day
    due = {"last_used": day, "uses": str(uses), "tier": was.tier if tier == earlier else tier}
    new = with_fields(lines[at], footer, {name: value for name, value in due.items() if value})
    return UsedNote(id, path, title, chart, uses, day, tier, reason, lines[at], new)


def footer_edit(document: Document, new: str) -> Edit:
    at = use_footer_line(document.lines)
    return document.appended([new]) if at is None else Edit(at, at + 1, [new])
