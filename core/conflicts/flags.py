"""Pairs that a person or an agent put in the queue."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from memdesk.core.conflicts.model import FLAGGED, Origin, linked, pair_id
from memdesk.core.dismissal import lifted
from memdesk.core.draft import Draft
from memdesk.core.errors import Coded, Message, Refused
from memdesk.core.memory import Memory
from memdesk.core.plan import Mark, Plan
from memdesk.core.text import clip, squeeze

MAX_REASON = 1000


class Flag(NamedTuple):
    """`a` and `b` are the ids at the time of flagging; an edited entry answers to its old one."""

    path: str
    a: str
    b: str
    by: str
    remark: str

    @property
    def reason(self) -> str:
        who = "flagged by an agent" if self.by == Origin.AGENT else "marked by you"
        return f"{who}: {self.remark}" if self.remark else who

    def mark(self) -> Mark:
        return Mark(self.path, FLAGGED, pair_id(self.a, self.b), json.dumps(self))

    def removal(self) -> Mark:
        return self.mark()._replace(value=None)


def read_flag(value: str) -> Flag:
    return Flag(*json.loads(value))


def flagging(
    draft: Draft,
    a: Memory,
    b: Memory,
    remark: str,
    by: Origin,
    earlier: Sequence[Flag],
    dismissals: Collection[str],
) -> Plan:
    """An agent can neither reopen what the person dismissed nor reword what the person marked.

    `dismissals` are the keys of those on these two memories.
    """
    if a.id == b.id:
        raise Refused(a, " cannot conflict with itself; name two memories")
    for side in (a, b):
        if not side.live:
            raise Refused(side, f" is {side.status}; only live memories can be in conflict")
    if linked(a, b):
        raise Refused(a, " and ", b, " are already linked by supersession")
    if dismissals:
        if by is Origin.AGENT:
            raise Refused("the person chose to keep both ", a, " and ", b, ", and neither has changed since")
        draft.marks += (mark for key in dismissals for mark in lifted(key, (a.path, b.path)))
    flag = Flag(a.path, a.id, b.id, by.value, clip(squeeze(remark), MAX_REASON))
    overruled = by is Origin.AGENT and any(old.by == Origin.PERSON for old in earlier)
    if not overruled and flag not in earlier:
        draft.marks += (old.removal() for old in earlier if old.removal() != flag.removal())
        draft.marks.append(flag.mark())
    return draft.plan(
        Message("mark ", a, " and ", b, " as ", Coded(f"conflict {pair_id(a.id, b.id)}", "a conflict"))
    )
