"""What a run of commits or scans did to each memory, taken together."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from memdesk.core.evidence.steps import Step
from memdesk.core.history.matching import match
from memdesk.core.history.snapshots import Snapshot, identity, wording_hash
from memdesk.core.memory import CANDIDATE, Memory
from memdesk.core.text import squeeze

Place = tuple[str, str]
Read = Callable[[Snapshot], Sequence[Memory]]


class Held(NamedTuple):
    source: Snapshot
    memory: Memory


class Course(NamedTuple):
    """`first` is the memory before the period, and `last` as it last stood. `steps` changed its wording."""

    first: Held | None
    last: Held
    removed: bool = False
    steps: tuple[Step, ...] = ()


def follow(
    courses: dict[Place, Course], step: Step, files: Iterable[tuple[Snapshot, Snapshot]], read: Read
) -> None:
    """Takes in one step, given as each changed file before and after it."""
    arrived = {}
    for before, after in _differences(files, read):
        if not (held := before or after):
            continue
        course = courses.pop(_place(held)) if _place(held) in courses else Course(before, held)
        moved = before and after and wording_hash(before.memory) == wording_hash(after.memory)
        last, steps = after or held, course.steps if moved else (*course.steps, step)
        arrived[_place(last)] = Course(course.first, last, after is None, steps)
    courses.update(arrived)


def _differences(
    files: Iterable[tuple[Snapshot, Snapshot]], read: Read
) -> Iterator[tuple[Held | None, Held | None]]:
    gone: list[Held] = []
    come: dict[str, list[Held]] = {}
    notes = []
    for old, new in files:
        earlier, later = ([m for m in read(side) if m.format != CANDIDATE] for side in (old, new))
        notes += [squeeze(memory.text) for memory in later if not memory.key]
        for before, after in match(earlier, later):
            if before and after:
                if (before.path, before.key, before.wording) != (after.path, after.key, after.wording):
                    yield Held(old, before), Held(new, after)
            elif before:
                gone.append(Held(old, before))
            elif after:
                come.setdefault(identity(after, ""), []).append(Held(new, after))
    for held in gone:
        if twins := come.get(identity(held.memory, "")):
            yield held, twins.pop()
        elif not (held.memory.text and any(squeeze(held.memory.text) in note for note in notes)):
            yield held, None  # and otherwise it went into a note
    yield from ((None, held) for twins in come.values() for held in twins)


def _place(held: Held) -> Place:
    return held.memory.path, held.memory.key
