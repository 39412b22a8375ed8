"""SpecStory's Markdown copies of chats with Cursor and other agents."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from memdesk.core.chats.claude import typed
from memdesk.core.chats.events import Event, Landmark, Opened, Replied, Said, Start, Wrote
from memdesk.core.patterns import compile_late
from memdesk.core.text import digest, squeeze

_SPEAKER = compile_late(r"_\*\*(User|Assistant|Agent)\b(.*)\*\*_\s*", re.I)
_TIME = compile_late(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:?\d\d)?)?")
_SESSION = compile_late(r"^<!--[^\n]*? Session ([\w-]+)", re.M)
_FENCE = compile_late(r" {0,3}(?:```|~~~)")
_TOOL = compile_late(
    r"^(?:<details>)?(?:<summary>)?(?:Tool use: \*\*\w+\*\*\W+?)?(?:"
    r"(?P<verb>Read|Edit) file: `?(?P<path>[^`<\n]+)|### Rule: (?P<rule>\S+))"
    r"|Tool use: \*\*(?P<tool>Read|Write|Edit)\*\* `(?P<file>[^`\n]+)`",
    re.M,
)
_NOT_PROSE = compile_late(
    r"<(think|tool-use|details)\b.*?(?:</\1>|\Z)|```.*?(?:```|\Z)|^---$|^Read file: [^\n]*", re.S | re.M
)
_TELLING_REPLY = 200


class Turn(NamedTuple):
    """It begins `offset` bytes into the file. The text above the first turn has no `speaker`."""

    offset: int
    speaker: str
    time: str
    lines: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.lines[bool(self.speaker) :]).strip().removesuffix("---").strip()

    @property
    def fences(self) -> list[str]:
        return [line.strip() for line in self.lines if _FENCE.match(line)]


def turns(lines: Iterable[tuple[int, str]]) -> Iterator[Turn]:
    """From lines with their offsets. A chat that is quoted in fenced code belongs to the turn that quotes it.

    Agents also leave fences open, so a fence holds later turns only if the next fence closes it.
    """
    held: list[Turn] = []
    for turn in _split(lines):
        fences = turn.fences
        if held and len(fences) % 2 and not fences[0].strip("`~"):
            yield held[0]._replace(lines=[line for each in (*held, turn) for line in each.lines])
            held = []
        elif held and not fences:
            held.append(turn)
        else:
            yield from held
            held = [turn] if len(fences) % 2 else []
            yield from () if held else [turn]
    yield from held


def _split(lines: Iterable[tuple[int, str]]) -> Iterator[Turn]:
    turn = Turn(0, "", "", [])
    for offset, line in lines:
        if line.startswith("_**") and (header := _SPEAKER.fullmatch(line)):
            yield turn
            is_person = header[1].lower() == "user" and "sidechain" not in header[2]
            turn = Turn(offset, "person" if is_person else "agent", _time_in(header[2]), [])
        turn.lines.append(line)
    yield turn


def _time_in(text: str) -> str:
    return next(reversed(_TIME.findall(text)), "")


class Opening(NamedTuple):
    """`seed` is the same in a retitled copy, and so is the landmark, even if the copy states another time."""

    start: Start
    seed: str
    landmark: Landmark | None


def opening(found: Iterable[Turn], name: str) -> Opening:
    top, *first = islice(found, 3)
    title = next((line for line in top.lines if line.startswith("# ")), "")
    stated, time = _SESSION.search(top.text), _time_in(title) or _time_in(top.text)
    said, reply = ([squeeze(turn.text) for turn in first] + ["", ""])[:2]
    session = stated[1] if stated else ""
    seed = session or digest(said + (time or (first[0].time if first else "") or reply))
    landmark = Landmark(digest(said + reply)) if len(reply) >= _TELLING_REPLY and not session else None
    return Opening(Start(session, "", time or _time_in(name[:10])), seed, landmark)


def events(turn: Turn, seed: str) -> Iterator[Event]:
    text = turn.text
    if turn.speaker == "person" and (words := typed(text)):
        yield Said(seed, turn.time, words)
    elif turn.speaker == "agent":
        for tool in _TOOL.finditer(text) if ".md" in text or "### Rule" in text else ():
            path = (tool["path"] or tool["file"] or f".cursor/rules/{tool['rule']}.mdc").strip()
            reads = (tool["verb"] or tool["tool"] or "Read") == "Read"
            yield Opened(path, turn.time) if reads else Wrote(path, "")
        yield Replied(_NOT_PROSE.sub("", text[-4000:]))
