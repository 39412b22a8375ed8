"""Timeline entries, held against the code as memory files are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from memdesk.core.drift.page import Page
from memdesk.core.errors import Stale
from memdesk.core.health.findings import Cause, Finding, quoted
from memdesk.core.health.fix import Repair
from memdesk.core.health.survey import CodeSurvey
from memdesk.core.markdown.document import split_lines
from memdesk.core.plan import Plan
from memdesk.core.timeline.model import Entry, EntryStatus, Version

TIMELINE = "timeline:"
"""The home of their findings. With an entry's id after it, it stands for a file while they are checked."""


@dataclass
class TimelineSurvey(CodeSurvey):
    entries: Sequence[Entry] = ()


class _Ledger(Protocol):
    def head(self, entry: str) -> Version | None: ...


class _Timeline(Protocol):
    def plan_write(self, entry: Entry, expected_version: int | None = None) -> Plan: ...


def entry_page(entry: Entry, bases: Sequence[str] = ()) -> Page:
    """Its title is a paragraph of its own, above its summary."""
    lines = [entry.title, "", *split_lines(entry.summary)]
    return Page(TIMELINE + entry.id, lines, bases, planned=entry.status is EntryStatus.PROPOSED)


def placed(finding: Finding, entry: Entry, place: str) -> Finding:
    """An entry has no file to point at, so its finding stands at `place` and carries its id."""
    title = f"Timeline entry {quoted(entry.title, 40)}: the code contradicts {{count}} of its claims"
    cause = finding.cause or Cause(finding.path, title, "Edit the entry, or supersede it, in the Timeline.")
    message = f"timeline entry {entry.id}: {finding.message}"
    return finding._replace(id=entry.id, path=place, line=1, message=message, cause=cause)


def current_entry(repair: Repair[Any], id: str) -> Version:
    """As an earlier fix of this plan has left it, which it takes over."""
    ledger: _Ledger = repair.store.ledger
    if not (head := ledger.head(id)):
        raise Stale(f"the timeline entry {id} is gone")
    for change in repair.timeline:
        if [write.entry.id for write in change.writes] == [id]:
            repair.timeline.remove(change)
            return replace(head, entry=change.writes[0].entry)
    return head


def reword_entry(repair: Repair[Any], head: Version, lines: Sequence[str]) -> None:
    timeline: _Timeline = repair.store.timeline
    entry = replace(head.entry, title=lines[0], summary="\n".join(lines[2:]))
    repair.timeline.extend(filter(None, [timeline.plan_write(entry, head.number).timeline]))
