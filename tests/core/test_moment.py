from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memdesk.core.moment import UNDATED, AsOf, Order, as_of, compare, order
from memdesk.core.moment_parser import log_name_moment, parse_leading_moment, parse_moment


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("2026-08-05T09:00:00Z", "2026-08-05T09:00:00Z"),
        ("2026-08-05 11:00:00.987+02:00", "2026-08-05T09:00:00Z"),
        ("2026-08-05t09:00:00z", "2026-08-05T09:00:00Z"),
        ("2026-08-05 12:00:00 UTC+3", "2026-08-05T09:00:00Z"),
        ("2026-08-05T04:30:00-0430", "2026-08-05T09:00:00Z"),
        ("20260805T090000Z", "2026-08-05T09:00:00Z"),
        ("Wed, 05 Aug 2026 09:00:00 GMT", "2026-08-05T09:00:00Z"),
        ("Wed Aug 5 09:00:00 UTC 2026", "2026-08-05T09:00:00Z"),
        ("2026-08-05T09:00Z", "2026-08-05T09:00Z"),
        ("August 5, 2026 at 9:00 PM UTC", "2026-08-05T21:00Z"),
        ("2026-08-05", "2026-08-05"),
        (" '2026/8/5' ", "2026-08-05"),
        ("5 Aug 2026", "2026-08-05"),
        ("05-Aug-2026", "2026-08-05"),
        ("August 5th, 2026", "2026-08-05"),
        ("2026年8月5日", "2026-08-05"),
        ("25/08/2026", "2026-08-25"),
        ("08/25/2026", "2026-08-25"),
        ("05.05.2026", "2026-05-05"),
        ("2026-08", "2026-08"),
        ("Aug 2026", "2026-08"),
        ("2026-08-05 09:00:00", "2026-08-05T09:00:00"),
        ("2026-08-05 09:00:00 CST", "2026-08-05T09:00:00"),
    ],
)
def test_a_time_keeps_the_precision_it_was_written_with(written, shown):
    assert parse_moment(written).text == shown
    assert parse_moment(shown) == parse_moment(written)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("05/08/2026", "5 August or 8 May"),
        ("now", "depends on when"),
        ("3 days ago", "depends on when"),
        ("2026-02-30", "not a day of the calendar"),
        ("5 August", "no four-digit year"),
        ("Monday", "not a date"),
        ("2026-08-05T25:00:00Z", "not a date"),
        ("2026-08-05T09:00:00+99:00", "not a date"),
        ("0001-01-01T00:00:00+14:00", "not a date"),
        ("9" * 500, "not a date"),
    ],
)
def test_an_unreadable_time_is_unknown_and_says_why(written, cause):
    moment = parse_moment(written)
    assert moment.text is None
    assert cause in moment.problem


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("2026-03-01", "2026-03-02T08:15:00Z", "before"),
        ("2026-03-02", "2026-03-02T08:15:00Z", "indeterminate"),
        ("2026-03-02", "2026-03-02", "indeterminate"),
        ("2026-03-02T08:15:00Z", "2026-03-02T16:40:00Z", "before"),
        ("2026-03-02T10:15:00+02:00", "2026-03-02T08:15:00Z", "same"),
        ("2026-03-02T08:15Z", "2026-03-02T08:15Z", "indeterminate"),
        ("2026-03-03T00:00:00Z", "2026-03-02", "after"),
        ("2026-02", "2026-03-01", "before"),
        ("2026-03-02T21:02:00", "2026-03-02T21:02:00", "indeterminate"),
        ("2026-03-02T21:02:00", "2026-03-03T09:02:00Z", "indeterminate"),
        ("2026-03-02T21:02:00", "2026-03-03T09:02:01Z", "before"),
        ("2026-03-02T21:02:00", "2026-03-02T07:01:59Z", "after"),
        pytest.param("2026-09-05T21:02", "2026-09-05T23:00Z", "indeterminate", id="case-15"),
        ("", "2026-03-02", "indeterminate"),
    ],
)
def test_order_is_known_only_when_spans_do_not_overlap(a, b, expected):
    result = compare(parse_moment(a), parse_moment(b))
    assert result.order == expected
    assert result.reason.startswith("A")


def test_the_timezone_setting_pins_a_time_without_a_zone_but_not_a_date():
    paris = ZoneInfo("Europe/Paris")
    assert parse_moment("2026-08-05 11:00:00", paris).text == "2026-08-05T09:00:00Z"
    assert parse_moment("2026-08-05", paris) == parse_moment("2026-08-05")


def test_the_hour_that_the_clocks_repeat_spans_both_readings():
    repeated = parse_moment("2026-10-25 02:30:00", ZoneInfo("Europe/Paris"))
    assert order(repeated, parse_moment("2026-10-25T01:00:00Z")) is Order.INDETERMINATE
    assert order(repeated, parse_moment("2026-10-25T02:00:00Z")) is Order.BEFORE


def test_log_names_and_dates_with_remarks_are_read():
    assert log_name_moment("2026-06-15-172641").text == "2026-06-15T17:26:41Z"
    assert log_name_moment("2026-06-15").text == "2026-06-15"
    assert parse_leading_moment("2026-06-15 (amended in July)").text == "2026-06-15"


def test_as_of_has_three_answers():
    when = parse_moment("2026-03-02T12:00:00Z")
    answers = [as_of(parse_moment(text), when) for text in ("2026-03-01", "2026-03-03", "2026-03-02", "")]
    assert answers == [AsOf.KNOWN, AsOf.NOT_YET, AsOf.CANNOT_TELL, AsOf.CANNOT_TELL]


SPELLINGS = ("%Y-%m", "%Y-%m-%d", "%Y-%m-%dT%H:%MZ", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S")
instants = st.integers(0, 40).map(lambda step: datetime.fromtimestamp(1_772_200_000 + step * 9_000, UTC))
moments = st.builds(lambda at, form: parse_moment(at.strftime(form)), instants, st.sampled_from(SPELLINGS))
MIRROR = {"before": "after", "after": "before", "same": "same", "indeterminate": "indeterminate"}


@given(moments | st.just(UNDATED), moments | st.just(UNDATED))
def test_swapping_two_moments_mirrors_their_order(a, b):
    assert order(b, a) == MIRROR[order(a, b)]


@given(st.lists(moments, min_size=3, max_size=8))
def test_before_and_same_are_transitive(some):
    for a, b, c in ((a, b, c) for a in some for b in some for c in some):
        steps = {order(a, b), order(b, c)}
        if steps <= {Order.BEFORE, Order.SAME}:
            assert order(a, c) is (Order.BEFORE if Order.BEFORE in steps else Order.SAME)


@given(instants, st.sampled_from(SPELLINGS))
def test_the_true_instant_lies_in_the_span_of_any_spelling(at, form):
    moment = parse_moment(at.strftime(form))
    assert moment.start <= at.timestamp() < moment.end


@given(st.text("0123456789-/:.TZ+ AugMay,", max_size=30))
def test_any_text_gives_a_time_or_a_reason(text):
    moment = parse_moment(text)
    assert moment.known or moment.problem or not text.strip()
