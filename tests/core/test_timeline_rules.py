from dataclasses import replace
from zoneinfo import ZoneInfo

import pytest
from markdown_it import MarkdownIt

from memdesk.core.adoption import record_status
from memdesk.core.errors import Refused
from memdesk.core.timeline import rules
from memdesk.core.timeline.decision_log import decision_log
from memdesk.core.timeline.form import Form, entry_of, form_of
from memdesk.core.timeline.model import Entry, EntryStatus, Version, Write
from memdesk.core.timeline.views import TimelineFilter, activity, chain
from tests.support import NOW

MARCH_2 = 1_772_409_600_000
ENTRY = Entry("queue", "Use SQS", "No broker to run.", MARCH_2, EntryStatus.ADOPTED, ("s",))
FORM = Form(title="Use SQS", summary="No broker to run.", occurred="2026-03-02")


@pytest.mark.parametrize(
    ("typed", "shown", "ms"),
    [
        ("2 Mar 2026", "2026-03-02", MARCH_2),
        ("2026-03", "2026-03", MARCH_2 - 86_400_000),
        ("2026-03-02T02:01+02:00", "2026-03-02T00:01Z", MARCH_2 + 60_000),
        ("2026-03-02 14:00:00", "2026-03-02T14:00:00", MARCH_2),
    ],
)
def test_a_typed_time_keeps_its_precision_and_starts_its_span(typed, shown, ms):
    entry, _ = entry_of(replace(FORM, occurred=typed), NOW)
    assert (entry.occurred.text, entry.occurred_at_ms, entry.id) == (shown, ms, "2026-03-use-sqs")


@pytest.mark.parametrize("typed", ["", "yesterday", "05/08/2026", "1999-12-31", "2026-09-03"])
def test_a_time_that_is_unknown_or_out_of_range_is_refused(typed):
    with pytest.raises(Refused, match="occurred"):
        entry_of(replace(FORM, occurred=typed), NOW)


def test_an_entry_with_no_source_gets_one_from_its_summary():
    entry, (source,) = entry_of(FORM, NOW)
    assert (entry.sources, source.content, source.kind) == ((source.id,), FORM.summary, "decision")
    assert entry_of(replace(FORM, sources="a, b\n\n c "), NOW)[0].sources == ("a, b", "c")


@pytest.mark.parametrize(
    "time", [{"occurred_at_ms": MARCH_2 + 123}, {"occurred_text": "2026-03-02T14:00:00"}]
)
def test_a_form_saved_untouched_adds_no_version(time):
    agents = replace(ENTRY, id=" q ", summary=" spaced\r\n", sources=(" s",), **time)
    head = Version(rules.settle(Write(agents), None).entry, 1, 0)
    entry, captures = entry_of(form_of(head.entry), NOW, ZoneInfo("Asia/Tokyo"), head.entry)
    assert (rules.settle(Write(entry, 1), head), captures) == (None, ())


def test_resent_milliseconds_keep_a_date_and_other_ones_drop_it():
    head = Version(replace(ENTRY, occurred_text="2026-03-02"), 1, 0)
    assert rules.settle(Write(replace(ENTRY, title="New"), 1), head).entry.occurred.text == "2026-03-02"
    moved = rules.settle(Write(replace(ENTRY, occurred_at_ms=MARCH_2 + 1), 1), head)
    assert moved.entry.occurred.text == "2026-03-02T00:00:00Z"


def test_a_time_may_be_a_day_past_now_to_the_millisecond():
    limit = int(NOW.timestamp()) * 1000 + 86_400_000
    rules.check_entry(replace(ENTRY, occurred_at_ms=limit), NOW, 100)
    with pytest.raises(Refused, match="a day past now"):
        rules.check_entry(replace(ENTRY, occurred_at_ms=limit + 1), NOW, 100)


@pytest.mark.parametrize(
    ("status", "spellings"),
    [
        ("adopted", ["Accepted", "**APPROVED** (2026-03-02)", "✅ accepted, supersedes 0003"]),
        ("proposed", ["Proposed", "pending review", "Draft", "On  hold", "on-hold"]),
        ("superseded", ["Superseded by [DNS](0015-dns.md)"]),
        ("reverted", ["Deprecated", "rejected."]),
        (
            None,
            [
                "",
                "Partly superseded",
                "Superseded in part",
                "Not accepted",
                "Drafted",
                "Accepted; superseded by 7",
            ],
        ),
    ],
)
def test_a_records_status_is_mapped_or_left_to_the_person(status, spellings):
    assert {record_status(text) for text in spellings} == {status}


def chained(start, **pointers):
    heads = {id: Version(replace(ENTRY, id=id, supersedes=to), 1, 0) for id, to in pointers.items()}
    links = chain(start, heads.get, lambda id: [later for later, to in pointers.items() if to == id])
    return [link.entry if link.head else f"broken {link.entry}" for link in links]


def test_a_chain_runs_from_the_first_decision_to_the_last_and_survives_loops():
    assert chained("b", a="gone", b="a", c="b", d="c", other=None) == ["broken gone", "a", "b", "c", "d"]
    assert chained("a", a="b", b="a") == ["b", "a"]


def test_activity_counts_every_row_once():
    found = activity([MARCH_2, MARCH_2, MARCH_2 + 5 * 86_400_000, MARCH_2 + 9 * 86_400_000], 3)
    assert (found.counts, found.first.text, found.last.text) == ((2, 1, 1), "2026-03-02", "2026-03-11")
    assert activity([], 3).counts == ()


def test_one_input_gives_statuses_a_tag_and_words():
    parsed = TimelineFilter.parse("Status:re tag:DNS http://x zones")
    assert parsed == TimelineFilter(("reverted", "retracted"), "dns", "http://x zones")


def test_markup_in_an_entry_cannot_reshape_the_decision_log():
    first = replace(ENTRY, title="[a](b) <i> *c*", summary="# Mine\n<!--\n\n```\nopen fence")
    second = replace(ENTRY, id="next", title="Next", supersedes="queue")
    html = MarkdownIt().render("\n".join(decision_log("path:/p", [first, second])))
    assert "<h2>[a](b) &lt;i&gt; *c*</h2>" in html and "<h2>Next</h2>" in html
    assert "<!--" not in html and "Superseded by: next" in html
