"""Which session logs name which fact."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.formats.base import join
from memdesk.core.formats.continuity.logs import LOG_NAME, named_ids
from memdesk.core.formats.continuity.policy import Policy, policy_from
from memdesk.core.memory import MemoryFile, stem


@dataclass(frozen=True)
class Usage:
    """`logs` are the names of a layer's logs in order; `named` has, by id, the positions that name it."""

    logs: Sequence[str]
    named: Mapping[str, Sequence[int]]
    policy: Policy
    complete: bool = True
    """False while a log cannot be read, since it may name any fact."""

    def uses(self, name: str) -> int:
        return len(self.named.get(name, ()))

    def idle(self, name: str) -> int | None:
        """How many logs follow the last that names it; None if none does."""
        return len(self.logs) - 1 - self.named[name][-1] if name in self.named else None

    def last_used(self, name: str) -> str:
        return self.logs[self.named[name][-1]][:10]

    def since(self, mark: str) -> int:
        """How many logs come after a log's name, or are dated later than a day."""
        return len(self.logs) - bisect_right(self.logs, mark + "\uffff" if len(mark) == 10 else mark)


def usage_from(logs: Iterable[tuple[str, Iterable[str] | None]], policy: Policy) -> Usage:
    """From each log's name and ids, which must come in the order of the names. An unreadable one has None."""
    names, complete = list[str](), True
    named: dict[str, list[int]] = defaultdict(list)
    for position, (name, ids) in enumerate(logs):
        names.append(name)
        complete = complete and ids is not None
        for found in ids or ():
            named[found].append(position)
    return Usage(names, dict(named), policy, complete)


def log_files(draft: Draft, home: str) -> list[str]:
    return sorted(filter(LOG_NAME.match, draft.names(join(home, "sessions"))), key=stem)


def read_usage(draft: Draft, home: str) -> Usage:
    """From the files, which so become inputs of the plan."""
    folder = join(home, "sessions")

    def ids(name: str) -> set[str] | None:
        try:
            return named_ids(draft.text(f"{folder}/{name}", keep=False) or "")
        except Refused as error:
            draft.notes.append(f"{error}; until it can be read, no count goes down")
            return None

    policy = draft.reading(MemoryFile(join(home, "decay-policy.md"), roles.POLICY, home))
    draft.notes += map(str, policy.problems)
    logs = ((stem(name), ids(name)) for name in log_files(draft, home))
    return usage_from(logs, policy_from(policy.outline.settings))


class UseChart(NamedTuple):
    """One fact's use across `logs` sessions, which run from `first_day` to `last_day`."""

    logs: int
    positions: tuple[int, ...]
    first_day: str
    last_day: str
    policy: Policy

    @property
    def idle(self) -> int | None:
        return self.logs - 1 - self.positions[-1] if self.positions else None

    def buckets(self, width: int) -> list[int]:
        """Uses in each of at most `width` equal runs of sessions, oldest first."""
        counts = [0] * min(width, self.logs)
        for position in self.positions if counts else ():
            counts[position * len(counts) // self.logs] += 1
        return counts

    def describe(self) -> str:
        if self.idle is None:
            return f"named in none of {self.logs:,} logs"
        return f"named in {len(self.positions):,} of {self.logs:,} logs; idle for {self.idle:,}"
