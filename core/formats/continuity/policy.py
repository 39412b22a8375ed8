"""The limits of decay-policy.md."""

from collections.abc import Iterable
from typing import NamedTuple

from memdesk.core.memory import Setting


class Policy(NamedTuple):
    """Windows and intervals count session logs, not days."""

    working_window: int = 3
    active_window: int = 8
    archive_window: int = 20
    thread_stale_window: int = 40
    review_every: int = 10
    continuity_max_facts: int = 30
    continuity_max_lines: int = 600
    closed_narrative_max_lines: int = 150
    verify_invariants_every: int = 40


def policy_from(settings: Iterable[Setting]) -> Policy:
    """The first line for a key wins, as in agent-memory's scripts."""
    return Policy(**{setting.key: int(setting.value) for setting in reversed(list(settings))})
