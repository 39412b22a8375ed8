"""Recomputes `uses`, `last_used` and `tier` from the session logs."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import tzinfo
from typing import NamedTuple

from memdesk.core.decay.usage import Usage
from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats.continuity.footers import find_footers, is_superseded, tier_of, with_fields
from memdesk.core.formats.continuity.placing import continuity_file, live_paths
from memdesk.core.formats.continuity.policy import Policy
from memdesk.core.grouping import grouped
from memdesk.core.markdown.document import Document, Edit
from memdesk.core.memory import Memory
from memdesk.core.moment import Moment, Precision
from memdesk.core.moment_parser import parse_moment
from memdesk.core.text import counted

FIELDS = ("last_used", "uses", "tier")


class Values(NamedTuple):
    """None where the footer lacks the field."""

    last_used: str | None
    uses: str | None
    tier: str | None


class Change(NamedTuple):
    """One footer to refresh. `name` is the fact's key in its file; `old` and `new` are the whole line."""

    path: str
    name: str
    line: int
    before: Values
    after: Values
    reason: str
    old: str
    new: str

    @property
    def id(self) -> str:
        return self.name.partition("~")[0]

    @property
    def key(self) -> str:
        return f"{self.path}#{self.name}"

    def describe(self) -> str:
        moves = zip(FIELDS, self.before, self.after, strict=True)
        return ", ".join(f"{field} {old} → {new}" for field, old, new in moves if old != new)


def due_values(
    name: str, fields: Mapping[str, str], in_open_thread: bool, usage: Usage, zone: tzinfo | None
) -> tuple[dict[str, str], str]:
    """The values that are out of date, as they should be, and why."""
    idle = usage.idle(name)
    if idle is None or tier_of(fields) == "core" or is_superseded(fields):
        return {}, ""
    uses, day = usage.uses(name), usage.last_used(name)
    if not usage.complete and _states_more(fields, uses, day):
        return {}, ""
    due = {}
    if fields.get("last_used", day) != day and day_written(parse_moment(fields["last_used"], zone)) != day:
        due["last_used"] = day
    if fields.get("uses", str(uses)) != str(uses):
        due["uses"] = str(uses)
    if "tier" in fields and not in_open_thread:
        tier, why = tier_for(age(parse_moment(fields.get("created"), zone), usage), uses, idle, usage.policy)
        if tier != tier_of(fields):
            return {**due, "tier": tier}, why
    return due, f"named in {counted(uses, 'log')}, last on {day}"


def _states_more(fields: Mapping[str, str], uses: int, day: str) -> bool:
    """Then it may count a log that cannot be read now."""
    stated = fields.get("uses", "")
    fewer = stated.isdecimal() and (len(stated) > 9 or int(stated) > uses)
    return fewer or fields.get("last_used", "")[:10] > day


def tier_for(age: int | None, uses: int, idle: int, policy: Policy) -> tuple[str, str]:
    if age is not None and age <= policy.working_window and uses <= 1:
        return "working", f"age {age} ≤ {policy.working_window} and used {'once' if uses else 'not yet'}"
    if idle <= policy.active_window:
        return "active", f"idle {idle} ≤ {policy.active_window}"
    return "archive-candidate", f"idle {idle} > {policy.active_window}"


def day_written(moment: Moment) -> str | None:
    """The UTC day; for a time with no zone, the day as written."""
    if moment.precision in (Precision.DAY, Precision.ZONELESS):
        return str(moment)[:10]
    return moment.day.isoformat() if moment.day else None


def age(created: Moment, usage: Usage) -> int | None:
    """How many logs are surely dated later."""
    return usage.since(day_written(created) or str(created.last_day)) if created.known else None


def changes_in(path: str, document: Document, usage: Usage, draft: Draft) -> Iterator[Change]:
    for footer in find_footers(document.lines):
        if footer.fault:
            draft.notes.append(f"{path}:{footer.line + 1}: {footer.fault}")
            continue
        due, reason = due_values(footer.id, footer.fields, footer.in_open_thread, usage, draft.zone)
        if due:
            before = Values(*map(footer.fields.get, FIELDS))
            after = Values(*map(due.get, FIELDS, before))
            old = document.lines[footer.line]
            new = with_fields(old, footer, due)
            yield Change(path, footer.key, footer.line + 1, before, after, reason, old, new)


def pending(draft: Draft, home: str, usage: Usage) -> Iterator[Change]:
    """A file that cannot be read is noted and holds up no other."""
    for path in live_paths(draft, home):
        try:
            yield from changes_in(path, draft.document(path), usage, draft)
        except Refused as error:
            if path == continuity_file(home).path:
                raise
            draft.notes.append(f"{error}; it was not refreshed")


def footer_key(fact: Memory) -> str:
    """The key that a Change of its footer has."""
    if not any(map(fact.get, FIELDS)):
        raise Refused(f"{fact.id} has no footer to refresh")
    return f"{fact.path}#{fact.key}"


def chosen(changes: Iterable[Change], keys: Collection[str]) -> list[Change]:
    wanted = set(keys)
    return [change for change in changes if change.key in wanted or change.id in wanted]


def refresh(draft: Draft, changes: Iterable[Change]) -> None:
    """Only values inside footers change, so the file needs no reading back."""
    for path, own in grouped(changes, lambda change: change.path).items():
        edits = (Edit(change.line - 1, change.line, [change.new]) for change in own)
        draft.replace(path, draft.document(path).edited(edits))


def refresh_summary(count: int) -> str:
    return f"Refresh {counted(count, 'footer')}" if count else "nothing to refresh"
