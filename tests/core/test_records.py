import pytest

from memdesk.core.adoption import record_status
from memdesk.core.formats import roles
from memdesk.core.formats.registry import read_file
from memdesk.core.memory import MemoryFile


@pytest.mark.parametrize(
    ("top", "listed", "adopted_as"),
    [
        ("## Status\n\nAccepted\n\nSuperseded by [2](2-b.md)", "superseded", None),
        ("Status: Accepted\n* Superseded by [2](2-b.md)", "superseded", None),
        ("## Status\n\nAccepted\n\nPartly superseded by [2](2-b.md)", "live", None),
        ("## Status\n\nSuperseded in part by [2](2-b.md)", "live", None),
        ("## Status\n\nAccepted\n\nDeprecated in 2025", "live", None),
        ("Status: Accepted, now deprecated", "live", None),
        ("Status: ~~Accepted~~", "live", None),
        ("Status: ~~Accepted~~ Deprecated", "archived", "reverted"),
        ("Status: ~~Accepted~~ Superseded by [2](2-b.md)", "superseded", "superseded"),
        ("Status\n------\n\nSuperceded by [2](2-b.md)", "superseded", "superseded"),
        ("Status\n------\n\nNotes\n-----\n\nAccepted", "live", None),
        ("## Status\n\nAccepted\n\nSupersedes [0](0-z.md)", "live", "adopted"),
        ("Status: Accepted\nSuperseded by: N/A", "live", "adopted"),
        ("## Status\n\nAccepted\n---", "live", "adopted"),
    ],
)
def test_a_status_is_read_with_whatever_takes_it_back(top, listed, adopted_as):
    text = f"# 1. A\n\n{top}\n\n## Context\n\nRejected ideas.\n"
    (record,) = read_file(MemoryFile("adr/1-a.md", roles.RECORD, "adr"), text, None).memories
    assert (record.status, record_status(record.get("status_text"))) == (listed, adopted_as)
    assert record.get("superseded_by") == ("adr/2-b.md" if listed == "superseded" else "")


@pytest.mark.parametrize(
    "table",
    [
        "| Criterion | Status |\n|---|---|\n| Users | NO (no users yet) |\n| Tests | Accepted |",
        "| Criterion | Status | Note |\n|---|---|---|\n| Design | Approved | - |\n| Users | NO | - |",
        "| Criterion | Status | Note |\n|---|---|---|\n| Users | NO (no users yet) | - |",
        "| Check | Result |\n|---|---|\n| Status | NO (no users yet) |",
        "### Status\n\n| Check | Result |\n|---|---|\n| Users | NO (no users yet) |",
    ],
)
def test_a_table_of_criteria_gives_a_decision_no_status(table):
    text = f"# Plan\n\n## Decision: go or no-go\n\n{table}\n"
    (decision,) = read_file(MemoryFile("memory/plan.md", roles.INDEXED_NOTE, "memory"), text, None).decisions
    assert decision.get("status_text") == ""
