"""Adding to the staging queue, and the ways out of it."""

from collections.abc import Mapping, Sequence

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
from memdesk.core.memory import Memory, MemoryFile, Stamp, stem
from memdesk.core.moment import Order, day_of, order, today
from memdesk.core.plan import Mark
from memdesk.core.staging import MAX_PROMOTED_LENGTH, TYPES, State, candidate
from memdesk.core.text import has_control, squeeze

SESSIONS = "staging-sessions"
"""The kind of mark that holds a candidate's sessions, which its line cannot."""
Sessions = Mapping[str, str]
_RULES_HEADING = "Lessons"
_NOTE_TYPES = {"persona": "user", "correction": "feedback"}


def checked_type(type: str) -> str:
    if type.strip().lower() not in TYPES:
        raise Refused(f'"{type}" is not a type of candidate; use one of {", ".join(TYPES)}')
    return type.strip().lower()


def observe(draft: Draft, file: MemoryFile, text: str, type: str, session: str, known: Sessions) -> Memory:
    """A new candidate, or one more session for the candidate with this content."""
    type, content, session = checked_type(type), squeeze(text), "-".join(session.split())
    if not content or has_control(content):
        raise Refused("a candidate needs content, with no control characters")
    if not session or has_control(session) or set(session) & set("[]`|<>,;"):
        raise Refused("a session id is one word, with no brackets or commas")
    key, day = content_key(content), day_of(today(draft.now))
    old = next((found for found in draft.reading(file).memories if found.key == key), None)
    if old is None:
        if not draft.text(file.path):
            draft.replace(file.path, TITLE + "\n")
        line = candidate_line(1, type, content, str(day), usual_bullet(draft.document(file.path).lines))
        draft.marks.append(Mark(file.path, SESSIONS, key, session))
        return draft.edit(file, [appended_item(draft, file, [line])], adds=1)[0]
    seen = candidate(old, draft.now)
    if seen.state is State.MALFORMED or seen.count is None:
        raise Refused(f"{old.place}: {seen.reason}")
    sessions = known.get(key, "").split()
    if session in sessions:
        return old
    draft.marks.append(Mark(file.path, SESSIONS, key, " ".join([*sessions, session])))
    later = {"last": str(day)} if order(seen.last_seen, day) is Order.BEFORE else {}
    return change_candidate(draft, old, {"count": str(seen.count + 1), **later})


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
    promoted, *_ = [_added(draft, place, additions) for place in places]
    if text is not None:  # the words no longer lead from the memory to what the candidate left in the store
        draft.moved(memories[0], promoted[0])
    discard(draft, memories, known)
    return promoted


def _added(draft: Draft, place: MemoryFile, additions: Sequence[Addition]) -> list[Memory]:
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
