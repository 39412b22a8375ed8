"""Packets of chats: the person's messages by session, the rules that stand already, and the candidates."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from memdesk.core.chats.events import Event, Replied, Said
from memdesk.core.chats.tally import message_digest
from memdesk.core.chats.trimming import LEFT_OUT, ending, reply_ending, trimmed
from memdesk.core.grouping import grouped
from memdesk.core.masking import masked
from memdesk.core.packets import Block, Packet, Task, make_packet, named

CHATS = "chats"
_REPLY_LENGTHS = (200, 100, 50, 0)
"""The longest with which all chats fit one packet is used: a lesson is best seen with all of them in view."""
_SHARE_OF_RULES, _SHARE_OF_CANDIDATES = 6, 10
_LEAST_OF_A_RULE = 300


class Message(NamedTuple):
    """Trimmed and masked. `reply` is the end of what it answers."""

    session: str
    digest: str
    text: str
    reply: str

    def shown(self, reply_length: int) -> str:
        context = self.reply and reply_length and " " in self.text
        return (f"agent: {ending(self.reply, reply_length)}\n" if context else "") + f"PERSON: {self.text}\n"


class RuleFile(NamedTuple):
    path: str
    text: str
    at_start: bool


@cache
def _task() -> Task:
    words = tomllib.loads((files("memdesk.core.chats") / "prompt.toml").read_text(encoding="utf-8"))
    return Task(words["task"], words["answer"])


def messages_in(session: str, events: Iterable[Event], wanted: set[str] | None) -> Iterator[Message]:
    """Those with the `wanted` digests, or all."""
    reply = ""
    for event in events:
        if type(event) is Replied and event.text.strip():
            reply = event.text
        elif type(event) is Said:
            if wanted is None or message_digest(event) in wanted:
                context = reply_ending(reply, _REPLY_LENGTHS[0]).removeprefix(f"{LEFT_OUT} ")
                yield Message(session, message_digest(event), trimmed(event.text), context)
            reply = ""


def packets(
    messages: Sequence[Message], rules: Sequence[RuleFile], candidates: Sequence[str], size: int
) -> Iterator[Packet]:
    """`candidates` are lines, those most worth showing first."""
    listed = "\n".join(_fitting(candidates, size // _SHARE_OF_CANDIDATES))
    closing = [Block("CANDIDATES", listed)] if listed else []
    free = size - _task().size - sum(block.size for block in closing)
    room = free - min(size // _SHARE_OF_RULES, sum(_rule_block(rule).size for rule in rules))
    fitting = (n for n in _REPLY_LENGTHS if sum(block.size for block in _sessions(messages, n)) <= room)
    length = next(fitting, None)
    for own in [messages] if length is not None else _batches(messages, _REPLY_LENGTHS[1], room):
        sessions = _sessions(own, _REPLY_LENGTHS[1] if length is None else length)
        shown = _rules_within(rules, free - sum(block.size for block in sessions))
        about = {"messages": [each.digest for each in own], "size": size}
        about["sessions"] = list(dict.fromkeys(each.session for each in own))
        if own:
            blocks = [*map(_rule_block, shown), *closing, *sessions]
            yield make_packet(CHATS, _task(), blocks, (rule.path for rule in shown), about)


def _sessions(messages: Iterable[Message], reply_length: int) -> list[Block]:
    """What stands twice in a session, as in a copy, is shown once."""
    return [
        Block(
            f"SESSION {named(session)}",
            "".join(same[0].shown(reply_length) for same in grouped(own, lambda each: each.text).values()),
        )
        for session, own in grouped(messages, lambda each: each.session).items()
    ]


def _batches(messages: Sequence[Message], reply_length: int, room: int) -> Iterator[list[Message]]:
    batch, used = list[Message](), 0
    for message in messages:
        whole = _sessions([message], reply_length)[0].size
        goes_on = batch and batch[-1].session == message.session
        cost = len(shown := message.shown(reply_length)) + shown.count("@") if goes_on else whole
        if batch and used + cost > room:
            yield batch
            batch, used, cost = [], 0, whole
        batch.append(message)
        used += cost
    yield batch


def _rules_within(rules: Sequence[RuleFile], room: int) -> list[RuleFile]:
    """What loads at the start has the first claim. Files of one kind share what there is, cut at a line."""
    shown = []
    for at_start in (True, False):
        own = sorted((rule for rule in rules if rule.at_start is at_start), key=lambda rule: len(rule.text))
        for done, rule in enumerate(own):
            share = min(max(room // (len(own) - done), _LEAST_OF_A_RULE), room)
            if _rule_block(rule).size > share:
                text = masked(rule.text)[: max(share - _rule_block(rule._replace(text=LEFT_OUT * 2)).size, 0)]
                opening = text[: len(text) - text.count("@")].rpartition("\n")[0]
                rule = rule._replace(text=opening and f"{opening}\n{LEFT_OUT}")
            if rule.text.strip():
                shown.append(rule)
                room -= _rule_block(rule).size
    return sorted(shown, key=lambda rule: (not rule.at_start, rule.path))


def _rule_block(rule: RuleFile) -> Block:
    return Block(f"RULES {named(rule.path)}", rule.text)


def _fitting(lines: Iterable[str], room: int) -> Iterator[str]:
    for line in lines:
        if (room := room - len(line) - 1) < 0:
            return
        yield line
