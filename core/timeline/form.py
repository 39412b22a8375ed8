"""An entry as a person types it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo

from memdesk.core.errors import Refused
from memdesk.core.moment import Moment, instant, milliseconds, second_of
from memdesk.core.moment_parser import parse_moment
from memdesk.core.text import digest, slug
from memdesk.core.timeline.model import DECISION, Entry, EntryStatus, Source, Version
from memdesk.core.timeline.rules import parse_status, time_in_range


@dataclass(frozen=True, slots=True)
class Form:
    """Links go one to a line, since an id may hold commas and spaces; tags are split at either.

    A blank `entry` gets an id from the time and title. Blank `sources` get one made of the summary.
    """

    entry: str = ""
    title: str = ""
    summary: str = ""
    occurred: str = ""
    status: str = EntryStatus.ADOPTED.value
    sources: str = ""
    memories: str = ""
    revisions: str = ""
    supersedes: str = ""
    tags: str = ""


def blank_form(now: datetime) -> Form:
    return Form(occurred=str(second_of(now)))


def form_of(entry: Entry) -> Form:
    return Form(
        entry.id,
        entry.title,
        entry.summary,
        str(entry.occurred),
        entry.status.value,
        "\n".join(entry.sources),
        "\n".join(entry.memories),
        "\n".join(entry.revisions),
        entry.supersedes or "",
        " ".join(entry.tags),
    )


def entry_of(
    form: Form,
    now: datetime,
    zone: tzinfo | None = None,
    base: Entry | None = None,
    head: Callable[[str], Version | None] = lambda _: None,
) -> tuple[Entry, tuple[Source, ...]]:
    """The entry, and the source to capture with it if it names none.

    A field left as `base` had it keeps its exact value: milliseconds and outer spaces too.
    """
    shown = form_of(base) if base else None

    def kept(name: str) -> bool:
        return shown is not None and getattr(form, name) == getattr(shown, name)

    def text(name: str) -> str:
        value: str = getattr(form, name)
        return value if kept(name) else value.strip()

    def ids(name: str) -> tuple[str, ...]:
        lines = map(str.strip, text(name).split("\n"))
        return getattr(base, name) if kept(name) else tuple(dict.fromkeys(filter(None, lines)))

    if base and kept("occurred"):
        moment, ms = base.occurred, base.occurred_at_ms
    else:
        moment = read_time(form.occurred, now, zone)
        ms = moment.start * 1000
    captures = () if ids("sources") else (own_source(text("summary"), now),)
    entry = Entry(
        text("entry"),
        text("title"),
        text("summary"),
        ms,
        parse_status(form.status),
        ids("sources") or tuple(source.id for source in captures),
        ids("memories"),
        ids("revisions"),
        text("supersedes") or None,
        tuple(dict.fromkeys(form.tags.replace(",", " ").split())),
        str(moment),
    )
    return entry if entry.id else named(entry, head), captures


def read_time(text: str, now: datetime, zone: tzinfo | None) -> Moment:
    moment = parse_moment(text, zone)
    if not moment.known:
        cause = moment.problem or "say when it was decided, as in 2026-03-02 or 2026-03-02T14:05:09Z"
        raise Refused(f"occurred: {cause}")
    if not time_in_range(moment.start * 1000, now):
        raise Refused(f"occurred: {moment} must lie between 2000-01-01 and a day past now")
    return moment


def own_source(content: str, now: datetime, origin: str = "written in memdesk") -> Source:
    """The person's own words as evidence. The id follows from them, so a retry captures nothing new."""
    name = f"person:{digest(origin + content, 12)}"
    return Source(name, DECISION, "unknown", origin, content, milliseconds(now))


def named(entry: Entry, head: Callable[[str], Version | None]) -> Entry:
    """Gives it an id that is free, or that already holds this very entry, so that a retry adds nothing."""
    middle = instant((entry.occurred.start + entry.occurred.end) // 2)
    wanted = entry.id or f"{middle:%Y-%m}-{slug(entry.title)}"
    entry, number = replace(entry, id=wanted), 1
    while (taken := head(entry.id)) and taken.entry != entry:
        number += 1
        entry = replace(entry, id=f"{wanted}-{number}")
    return entry
