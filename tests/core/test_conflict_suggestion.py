import pytest

from memdesk.core.conflicts.suggestion import suggest
from memdesk.core.memory import FACT, Memory, MemoryFile, Stamp
from memdesk.core.moment_parser import parse_moment
from tests.support import NOW


def fact(key, written, revised="", **more):
    stamp = Stamp(parse_moment(written), parse_moment(revised))
    return Memory(
        FACT, MemoryFile("continuity.md", "continuity", ""), key, 0, 1, key, key, stamp=stamp, **more
    )


@pytest.mark.parametrize(
    ("a", "b", "keep", "reason"),
    [
        (fact("a", "2026-01-05"), fact("b", "2026-03-01"), "b", "is newer"),
        (fact("a", "2026-01-05"), fact("b", "2026-08-30"), "b", "is newer"),
        (fact("a", "2026-01-05", "2026-02-01"), fact("b", "2026-03-01"), "b", "is newer"),
        (fact("a", "2026-01-05"), fact("b", "2026-03-01", fields={"tier": "core"}), "b", "is newer"),
        (fact("a", "2026-03-01"), fact("b", "2026-03-01T09:00:00Z"), None, "do not say"),
        (fact("a", ""), fact("b", "2026-03-01"), None, "do not say"),
        (fact("a", "2026-03-01T09:00:00Z"), fact("b", "2026-03-01T11:00:00+02:00"), None, "same second"),
        (fact("a", "2026-01-05", "2026-04-01"), fact("b", "2026-03-01"), None, "first (2026-01-05"),
        (fact("a", "2026-01-05", fields={"tier": "core"}), fact("b", "2026-03-01"), None, "core fact"),
        (
            fact("a", "2026-01-05", headings=("Architectural Invariants",)),
            fact("b", "2026-03-01"),
            None,
            "invariant",
        ),
        (fact("a", "2026-08-02"), fact("b", "2026-08-30"), None, "both recent, your call"),
        (fact("a", "2026-08-01"), fact("b", "2026-08-30"), "b", "is newer"),
    ],
)
def test_the_newer_is_suggested_only_when_no_earlier_case_fits(a, b, keep, reason):
    for suggestion in (suggest(a, b, NOW, 30), suggest(b, a, NOW, 30)):
        assert (suggestion.keep and suggestion.keep.id) == keep
        assert reason in suggestion.reason
        assert suggestion.warning is (reason in ("core fact", "invariant"))
