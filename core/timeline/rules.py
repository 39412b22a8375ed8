"""What a source and an entry must be, and when a write adds a version.

A bad id is Malformed; every other broken rule is Refused. Limits count UTF-8 bytes.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from memdesk.core.errors import Malformed, Refused
from memdesk.core.moment import DAY, milliseconds
from memdesk.core.text import clip, has_control
from memdesk.core.timeline.model import KINDS, OUTCOMES, Conflict, Entry, EntryStatus, Source, Version, Write

ID_BYTES, TITLE_BYTES, ORIGIN_BYTES = 512, 200, 2048
MOST_LINKS, MOST_TAGS = 32, 16
EARLIEST_MS = 946_684_800_000
TAG = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")


def check_id(name: str, value: str) -> None:
    if not value.strip():
        raise Malformed(f"{name}: an id must not be blank")
    if (size := len(value.encode(errors="replace"))) > ID_BYTES:
        raise Malformed(f"{name}: an id is at most {ID_BYTES} bytes, and this has {size:,}")
    if has_control(value):
        raise Malformed(f"{name}: an id must not hold control characters")


def check_text(name: str, text: str, limit: int | None, blank: bool = False) -> None:
    if not (blank or text.strip()):
        raise Refused(f"{name} must not be blank")
    try:
        size = len(text.encode())
    except UnicodeEncodeError:
        raise Refused(f"{name} is not valid UTF-8") from None
    if limit is not None and size > limit:
        raise Refused(f"{name} has {size:,} bytes; shorten it to {limit:,}")


def check_set(name: str, values: Sequence[str], least: int = 0, most: int = MOST_LINKS) -> None:
    if not least <= len(values) <= most:
        raise Refused(f"{name}: give {least} to {most}, not {len(values)}")
    for value in values:
        if values.count(value) > 1:
            raise Refused(f"{name}: {clip(value, 80)} is repeated; give each once")


def check_source(source: Source, content_cap: int | None) -> None:
    check_id("source", source.id)
    for name, value, choices in (("kind", source.kind, KINDS), ("outcome", source.outcome, OUTCOMES)):
        if value not in choices:
            raise Malformed(f"{name} must be one of {', '.join(choices)}")
    check_text("origin", source.origin, ORIGIN_BYTES, blank=True)
    check_text("content", source.content, content_cap)


def check_stored_source(source: Source) -> None:
    """For one from another store, whose content cap was its own setting."""
    check_source(source, None)
    if source.dated and source.moment.text != source.dated:
        raise Malformed(f"source {source.id}: dated is not a time")


def same_source(a: Source, b: Source) -> bool:
    """Two copies of a file's decision may have been made while it stood on different lines."""
    return a == b or (a.from_file and b.from_file and a.content == b.content)


def check_recapture(source: Source, known: Source) -> None:
    if not same_source(source, known):
        raise Refused(f"Conflict: source {source.id} is already captured with other content; use a new id")


def time_in_range(ms: int, now: datetime) -> bool:
    return EARLIEST_MS <= ms <= milliseconds(now) + DAY * 1000


def check_entry(entry: Entry, now: datetime, content_cap: int | None) -> None:
    check_id("entry", entry.id)
    for name, target in links(entry):
        check_id(name, target)
    check_text("title", entry.title, TITLE_BYTES)
    if has_control(entry.title):
        raise Refused("title must be one line, without control characters")
    check_text("summary", entry.summary, content_cap)
    if not time_in_range(entry.occurred_at_ms, now):
        raise Refused(
            f"occurred_at_ms must lie between {EARLIEST_MS} (2000-01-01, in milliseconds) and a day past now"
        )
    check_set("sources", entry.sources, least=1)
    check_set("memories", entry.memories)
    check_set("revisions", entry.revisions)
    check_set("tags", entry.tags, most=MOST_TAGS)
    for tag in entry.tags:
        if not TAG.fullmatch(tag):
            raise Refused(
                f'tags: "{clip(tag, 80)}" is no tag; use up to 64 of a-z, 0-9, ".", "_" and "-", '
                "starting with a letter or digit"
            )
    if entry.supersedes == entry.id:
        raise Refused("supersedes: an entry cannot supersede itself")


def check_stored_entry(entry: Entry, now: datetime) -> None:
    check_entry(entry, now, None)
    moment = entry.occurred
    if moment.text != (entry.occurred_text or moment.text) or moment.start != entry.occurred_at_ms // 1000:
        raise Malformed(f"entry {entry.id}: occurred and occurred_at_ms disagree")


def parse_status(text: str) -> EntryStatus:
    try:
        return EntryStatus(text.strip().lower())
    except ValueError:
        raise Malformed(f"status must be one of {', '.join(EntryStatus)}") from None


def links(entry: Entry) -> Iterator[tuple[str, str]]:
    """Each field that points at something, with the id that it points at."""
    yield from (("sources", source) for source in entry.sources)
    yield from (("memories", memory) for memory in entry.memories)
    yield from (("revisions", revision) for revision in entry.revisions)
    if entry.supersedes is not None:
        yield "supersedes", entry.supersedes


def introduced_links(write: Write) -> list[tuple[str, str]]:
    """Only these are checked, so that a link to something since removed stays legal."""
    inherited = set(links(write.before)) if write.before else set()
    return [link for link in links(write.entry) if link not in inherited]


def unknown_link(name: str, target: str) -> Refused:
    what = {
        "sources": "source; capture it first",
        "memories": "memory",
        "revisions": "saved version of a memory",
        "supersedes": "entry",
    }
    return Refused(f"{name}: {target} is an unknown {what[name]}")


def settle(write: Write, head: Version | None) -> Write | None:
    """The write as it is appended after `head`, or None if it is already recorded."""
    entry = write.entry
    if not entry.occurred_text:
        same_time = head and head.entry.occurred_at_ms == entry.occurred_at_ms
        entry = replace(entry, occurred_text=str((head.entry if head and same_time else entry).occurred))
    if head and write.parents is None:
        if head.forked:
            raise Conflict(entry.id, write.expected_version, head)
        if head.entry == entry:
            return None
    if write.expected_version != (head.number if head else None):
        raise Conflict(entry.id, write.expected_version, head)
    before = head.entry if head and write.parents is None else write.before
    return replace(write, entry=entry, before=before)


def restate(head: Version, status: EntryStatus) -> Write:
    if head.entry.status is status:
        raise Refused(f"{head.entry.id} is already {status}")
    return Write(head.entry.restated(status), head.number)


def displaces(entry: Entry, before: Entry | None) -> bool:
    """Whether this write puts a successor in force. A mere proposal leaves its predecessor standing."""
    if entry.supersedes is None or entry.status is not EntryStatus.ADOPTED:
        return False
    return before is None or (before.supersedes, before.status) != (entry.supersedes, entry.status)


def supersede(old: Version, new: Version) -> list[Write]:
    if new.entry.supersedes not in (None, old.entry.id):
        raise Refused(f"{new.entry.id} already supersedes {new.entry.supersedes}; an entry replaces only one")
    if old.entry.supersedes == new.entry.id:
        raise Refused(f"{old.entry.id} supersedes {new.entry.id}; take that link out first")
    return [
        Write(replace(new.entry, supersedes=old.entry.id), new.number),
        Write(old.entry.restated(EntryStatus.SUPERSEDED), old.number),
    ]


def credential_warnings(entry: Entry) -> list[str]:
    from memdesk.core.secrets import secret_lines

    return [
        f"the {name} looks like it holds a credential ({found[0][1]}); only a purge takes it out again"
        for name, text in (("title", entry.title), ("summary", entry.summary))
        if (found := secret_lines(text))
    ]
