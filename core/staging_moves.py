"""Adding to the staging queue, and the ways out of it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memdesk.core.draft import Draft
from memdesk.core.editing import check_read_back
from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.formats.base import Addition
from memdesk.core.formats.continuity.placing import by_file
from memdesk.core.formats.entry_editor import append_entries, appended_item
from memdesk.core.formats.registry import editor_in, traits
from memdesk.core.formats.staging import TITLE, candidate_line, change_candidate, content_key
from memdesk.core.markdown.document import Edit
from memdesk.core.markdown.words import item_lines, usual_bullet
from memdesk.core.memory import Memory, MemoryFile, Stamp, renumbered, stem
from memdesk.core.moment import Moment, Order, day_of, order, today
from memdesk.core.moment_parser import parse_moment
from memdesk.core.patterns import compile_late
from memdesk.core.plan import Mark
from memdesk.core.staging import MAX_PROMOTED_LENGTH, TYPES, State, candidate
from memdesk.core.text import has_control, squeeze

SESSIONS = "staging-sessions"
"""The kind of mark that holds a candidate's sessions, which its line cannot."""
Sessions = Mapping[str, str]
_UNFIT = compile_late(r"[\[\]`|<>,;\0-\x1f]")
_RULES_HEADING = "Lessons"
_NOTE_TYPES = {"persona": "user", "correction": "feedback"}


def checked_type(type: str) -> str:
    if type.strip().lower() not in TYPES:
        raise Refused(f'"{type}" is not a type of candidate; use one of {", ".join(TYPES)}')
    return type.strip().lower()


class Seen(NamedTuple):
    """A session, under each of the ids that it has had. Its `day` is today's if it is not known."""

    names: Sequence[str]
    day: str = ""


def checked_session(session: str) -> str:
    if not session.strip() or has_control(session := "-".join(session.split())) or _UNFIT.search(session):
        raise Refused("a session id is one word, with no brackets or commas")
    return session


def observe(
    draft: Draft, file: MemoryFile, text: str, type: str, seen: Sequence[Seen], known: Sessions
) -> Memory:
    """A new candidate, or more sessions for the candidate with this content."""
    type, content = checked_type(type), squeeze(text)
    if not content or has_control(content):
        raise Refused("a candidate needs content, with no control characters")
    key = content_key(content)
    old = next((found for found in draft.reading(file).memories if found.key == key), None)
    if old and candidate(old, draft.now).state is State.MALFORMED:
        raise Refused(f"{old.place}: {candidate(old, draft.now).reason}")
    sessions = known.get(key, "").split() if old else []
    counted, days = len(sessions), list[Moment]()
    for names, day in seen:
        words = [_UNFIT.sub("", "-".join(name.split())) for name in names]
        if set(words).isdisjoint(sessions[:counted]):
            sessions += [] if words[0] in sessions else words[:1]
            days.append(parse_moment(day) if day else day_of(today(draft.now)))
    if old and not days:
        return old
    draft.marks.append(Mark(file.path, SESSIONS, key, " ".join(sessions)))
    if old:
        return _counted(draft, old, len(sessions) - counted, days)
    if not draft.text(file.path):
        draft.replace(file.path, TITLE + "\n")
    first, last = (str(pick(days, key=lambda day: day.position)) for pick in (min, max))
    line = candidate_line(
        len(sessions), type, content, first, last, usual_bullet(draft.document(file.path).lines)
    )
    return draft.edit(file, [appended_item(draft, file, [line])], adds=1)[0]


def join_candidates(draft: Draft, kept: Memory, other: Memory, known: Mapping[str, Sessions]) -> Memory:
    """The other's sessions count for `kept`, but for those that saw both. `known` is by queue."""
    for each in (candidate(kept, draft.now), candidate(other, draft.now)):
        if each.state is State.MALFORMED:
            raise Refused(f"{each.memory.place}: {each.reason}")
    ours, theirs = (known[each.path].get(each.key, "").split() for each in (kept, other))
    gained = max(int(other.get("count")) - len(set(ours) & set(theirs)), 0)
    joined = _counted(draft, kept, gained, [other.stamp.written, other.stamp.revised])
    discard(draft, [other], known[other.path])
    draft.marks.append(Mark(kept.path, SESSIONS, kept.key, " ".join(dict.fromkeys([*ours, *theirs])) or None))
    draft.moved(other, joined)
    return draft.current(renumbered(joined, other))


def _counted(draft: Draft, old: Memory, gained: int, days: Sequence[Moment]) -> Memory:
    """A day that need not move keeps its spelling."""
    parts = {"count": str(int(old.get("count")) + gained)}
    if order(first := min(days, key=lambda day: day.position), old.stamp.written) is Order.BEFORE:
        parts["first"] = str(first)
    if order(last := max(days, key=lambda day: day.position), old.stamp.revised) is Order.AFTER:
        parts["last"] = str(last)
    return change_candidate(draft, old, parts)


def promote(
    draft: Draft,
    memories: Sequence[Memory],
    places: Sequence[MemoryFile],
    text: str | None,
    known: Sessions,
    kept: Mapping[str, Memory],
) -> list[Memory]:
    """Candidates of one queue, in one step for each place. `kept` are the live memories there."""
    taken = {key: memory.place for key, memory in kept.items()}
    for memory in memories:
        key = content_key(memory.text if text is None else text)
        if key in taken:
            raise Refused(memory, f" is already there, at {taken[key]}; reject the candidate")
        taken[key] = memory.place
    additions = [_addition(draft, memory, text, known) for memory in memories]
    promoted, *_ = [added_to(draft, place, additions) for place in places]
    if text is not None:  # the words no longer lead from the memory to what the candidate left in the store
        draft.moved(memories[0], promoted[0])
    discard(draft, memories, known)
    return promoted


def added_to(draft: Draft, place: MemoryFile, additions: Sequence[Addition]) -> list[Memory]:
    if place.role == roles.PROMOTED:
        if draft.text(place.path) is None:
            draft.replace(place.path, f"# {stem(place.path).title()}\n")
        added = append_entries(draft, place, additions, f"Promoted {today(draft.now)}")
    elif traits(place).instructions:
        lines = draft.document(place.path).lines
        items = [line for text, _, _ in additions for line in item_lines(text, usual_bullet(lines))]
        # Without a heading of its own, a rule would read as part of whatever section comes last.
        heading = _RULES_HEADING if any(line.startswith("#") for line in lines) else ""
        added = draft.edit(place, [appended_item(draft, place, items, heading)], adds=len(additions))
    else:
        added = editor_in(place, traits(place).adds).add_all(draft, place, additions)
    for memory, addition in zip(added, additions, strict=True):
        check_read_back(memory, addition[0])
    return added


def _addition(draft: Draft, memory: Memory, text: str | None, known: Sessions) -> Addition:
    staged = candidate(draft.current(memory), draft.now)
    if staged.obstacle:
        raise Refused(memory, f" cannot be promoted: {staged.obstacle}")
    text = squeeze(staged.content if text is None else text)
    if not 0 < len(text) <= MAX_PROMOTED_LENGTH:
        raise Refused(
            f"{memory.id} cannot be promoted: its text has {len(text)} characters, "
            f"and must have 1 to {MAX_PROMOTED_LENGTH}; edit it first"
        )
    sources = tuple(f"conversation:{session}" for session in known.get(memory.key, "").split())
    # The day last seen, so that promotion does not make an old claim look new.
    stamp = Stamp(staged.last_seen, sources=sources or ("guess",))
    return text, stamp, _NOTE_TYPES.get(staged.type, staged.type)


def discard(draft: Draft, memories: Sequence[Memory], known: Sessions) -> None:
    """Takes candidates of one file out, and forgets their sessions."""
    file = memories[0].file
    going = by_file(draft, memories)[file]
    draft.edit(file, [Edit(found.start, found.end) for found in going], going)
    draft.marks += [Mark(file.path, SESSIONS, found.key, None) for found in going if found.key in known]
