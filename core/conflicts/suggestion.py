"""Which side to suggest keeping. It is only ever the newer, and only when the times decide."""

from datetime import datetime

from memdesk.core.adoption import record_status
from memdesk.core.conflicts.model import Suggestion
from memdesk.core.evidence.ordering import WRITTEN, Dating, Ordering
from memdesk.core.memory import INSTRUCTION, Memory
from memdesk.core.moment import Order, order
from memdesk.core.timeline.model import EntryStatus


def suggest(
    a: Memory, b: Memory, now: datetime, recent_days: int, ordering: Ordering | None = None
) -> Suggestion:
    ordering = ordering or Ordering(Dating(a.stated, a.known), Dating(b.stated, b.known))
    if ordering.order is Order.SAME:
        return Suggestion(None, "both were stated in the same second")
    if ordering.order is Order.INDETERMINATE:
        times = "written times" if ordering.basis == WRITTEN else "known times"
        return Suggestion(None, f"the {times} do not say which is newer")
    if ordering.disputed:
        return Suggestion(None, "the written times and the evidence give opposite orders", True)
    if later := ordering.committed_later:
        return Suggestion(None, f"{later} was committed later, but may have been written first")
    first = ordering.order is Order.BEFORE
    (older, newer), old, new = ((a, b), "A", "B") if first else ((b, a), "B", "A")
    if a.id == b.id:
        return Suggestion(None, f"{new} is newer, but both stand in one memory")
    if order(older.stamp.written, newer.stamp.written) is Order.AFTER:
        return Suggestion(
            None,
            f"{new} was written first ({newer.stamp.written}, against {older.stamp.written}) "
            f"but stated last ({newer.stated}, against {older.stated})",
        )
    if _proposed(newer) and not _proposed(older):
        return Suggestion(None, f"{new} is newer, but only proposed")
    if standing := _standing(older):
        return Suggestion(None, f"{old} is older, but it is {standing}; replace it only on purpose", True)
    if not (ordering.a if first else ordering.b).moment.older_than(recent_days, now):
        return Suggestion(None, "both recent, your call")
    return Suggestion(newer, f"{new} is newer")


def _proposed(memory: Memory) -> bool:
    return record_status(memory.get("status_text")) is EntryStatus.PROPOSED


def _standing(memory: Memory) -> str:
    if memory.format == INSTRUCTION:
        return "a standing instruction"
    if memory.get("tier").lower() == "core":
        return "a core fact"
    return "an invariant" if memory.under("architectural invariants") or memory.under("invariants") else ""
