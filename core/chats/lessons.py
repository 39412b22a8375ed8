"""A lesson is what the person keeps telling their agent. A model finds it; its quotes are checked."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from memdesk.core.answers import as_written, echoed, remark, text_field
from memdesk.core.chats.events import Said
from memdesk.core.chats.tally import message_digest
from memdesk.core.errors import Refused
from memdesk.core.markdown.document import split_lines
from memdesk.core.markdown.passages import find_quote
from memdesk.core.masking import masked
from memdesk.core.moment import Moment
from memdesk.core.packets import Json
from memdesk.core.secrets import MASK
from memdesk.core.staging_moves import checked_type
from memdesk.core.text import canonical, clip, printable, squeeze

_LONGEST_LESSON, _LONGEST_QUOTE, _SHORTEST_QUOTE = 500, 400, 4
_MOST_SIGHTINGS = 500


class Sighting(NamedTuple):
    """`said` are the person's own words, in the `message` with that digest. `agent` may be unknown."""

    session: str
    agent: str
    time: Moment
    message: str
    said: str
    unloaded: bool = False
    """Its agent did not load the rule that says it, when this was found."""

    def repeats(self, other: "Sighting") -> bool:
        return self.message == other.message and (self.said in other.said or other.said in self.said)


class Typed(NamedTuple):
    """One message of a session, with the time of its chat if it has none of its own."""

    session: str
    agent: str
    time: Callable[[], Moment]
    said: Said


class Lesson(NamedTuple):
    """`rule` is a path and the words there, as the model gave them."""

    content: str
    type: str
    sightings: list[Sighting]
    rule: tuple[str, str]
    candidate: str

    @property
    def is_verbatim(self) -> bool:
        """Whether its content is the person's own words."""
        own = _plain(self.content)
        return any(
            own in (said := _plain(each.said)) or (said in own and 2 * len(said) > len(own))
            for each in self.sightings
        )


def checked(item: Json, typed_in: Callable[[str], Sequence[Typed]], drop: Callable[[str], None]) -> Lesson:
    """Raises Refused unless a sighting holds. `drop` is told of each that does not."""
    content, given = remark(item, "content", _LONGEST_LESSON), item.get("sightings")
    if not content or MASK in content:
        raise Refused('it has no "content", or one with a credential')
    type, sightings, faults = checked_type(text_field(item, "type")), list[Sighting](), list[str]()
    for each in given[:_MOST_SIGHTINGS] if isinstance(given, list) else ():
        try:
            sightings.append(_sighting(text_field(each, "session"), text_field(each, "quote"), typed_in))
        except Refused as reason:
            faults.append(str(reason))
    if not sightings:
        raise Refused("; ".join(faults[:3]) or 'it has no "sightings"')
    for fault in faults:
        drop(f"a sighting of “{echoed(content)}”: {fault}")
    rule = text_field(item.get("rule"), "path").removeprefix("./"), text_field(item.get("rule"), "quote")
    return Lesson(content, type, sightings, rule, text_field(item, "candidate"))


def _sighting(session: str, quote: str, typed_in: Callable[[str], Sequence[Typed]]) -> Sighting:
    """The last time in the session, since that tells best whether a rule was failing by then."""
    if not (messages := typed_in(session)):
        raise Refused(f"this project has no chat {echoed(session)}")
    for typed in reversed(messages):
        if _may_hold(typed.said.text, quote):
            lines = split_lines(typed.said.text)
            words = as_written(quote, lines)
            if len(words.strip()) >= _SHORTEST_QUOTE and any(find_quote(lines, words)):
                shown = quote if words != quote else _masked_in(typed.said.text, quote)
                said = printable(clip(squeeze(shown), _LONGEST_QUOTE))
                return Sighting(typed.session, typed.agent, typed.time(), message_digest(typed.said), said)
    raise Refused(f"the person did not type “{echoed(quote)}” in {echoed(session)}")


def _may_hold(text: str, quote: str) -> bool:
    """Far quicker than the search itself."""
    return max(quote.replace(MASK, " ").replace("@", " ").split(), key=len, default="") in text


def _masked_in(text: str, quote: str) -> str:
    """Out of its message, a credential may no longer look like one."""
    return masked(quote) if any(find_quote(split_lines(masked(text)), quote)) else MASK


def _plain(text: str) -> str:
    return canonical(text).casefold().strip(" .!?")


def latest_in_each_session(sightings: Iterable[Sighting]) -> list[Sighting]:
    """Oldest first."""
    ordered = sorted(sightings, key=lambda each: each.time.position)
    return sorted({each.session: each for each in ordered}.values(), key=lambda each: each.time.position)
