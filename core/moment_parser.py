"""The only code that reads time strings."""

import calendar
import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache

from memdesk.core.moment import DAY, UNDATED, Moment, Precision, day_of, second_of
from memdesk.core.patterns import compile_late
from memdesk.core.text import clip, squeeze

_EARLIEST_ZONE, _LATEST_ZONE = 14 * 3600, 12 * 3600
_CLOCK = compile_late(
    r"(?:(?<=\d)T|,? (?:at )?)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?P<half>[ap]\.?m\b\.?)?"
    r" ?(?P<zone>(?:Z|UTC|GMT)? ?[+\-−]\d\d?(?::?\d\d)?(?: [A-Z]{3,4})?|[A-Z]{1,5})?"
    r"(?P<year> \d{4})?$",
    re.I,
)
_CANONICAL = compile_late(r"[12]\d{3}-\d\d-\d\d(?:T(?!24)\d\d:\d\d:\d\dZ)?", re.A)
_COMPACT = compile_late(r"(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)(.*))?")
_YEAR_FIRST = compile_late(r"(\d{4}) ?[-/.年] ?(\d\d?)(?: ?[-/.月] ?(\d\d?)[日.]?|月)?")
_YEAR_LAST = compile_late(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})")
_OFFSET = compile_late(r"([+\-−])(\d\d?):?(\d\d)?(?!\d)")
_LOG_NAME = compile_late(r"(\d{4}-\d\d-\d\d)(?:[-_T](\d\d)-?(\d\d)-?(\d\d))?(?!\d)")
_LEADING_DAY = compile_late(r"(.{6,40}?) ?(?:[(|;]| [—–-] )")


class _NotATime(ValueError):
    pass


@lru_cache(maxsize=4096)
def parse_moment(written: str | None, zone: tzinfo | None = None) -> Moment:
    """Never raises and never fills a gap. `zone` pins times that name none."""
    if written and _CANONICAL.fullmatch(written):
        with suppress(ValueError):
            if len(written) == 10:
                return day_of(date.fromisoformat(written))
            start = int(datetime.fromisoformat(written).timestamp())
            return Moment(written, start, start + 1, Precision.SECOND)
    text = squeeze(written or "").strip("\"'`*")
    if not text:
        return UNDATED
    try:
        if len(text) > 80:
            raise ValueError
        return _parse(text, zone)
    except _NotATime as error:
        cause = str(error)
    except (ValueError, ArithmeticError):
        cause = "is not a date; write it as YYYY-MM-DD"
    return Moment(problem=f'"{clip(text, 60)}" {cause}')


def parse_leading_moment(written: str, zone: tzinfo | None = None) -> Moment:
    """A time that a remark may follow, as in `2026-03-02 (amended later)`."""
    whole = parse_moment(written, zone)
    lead = None if whole.known else _LEADING_DAY.match(written)
    return parse_moment(lead[1], zone) if lead else whole


def log_name_moment(name: str) -> Moment:
    """Session logs are named YYYY-MM-DD-HHMMSS, in UTC."""
    found = _LOG_NAME.match(name)
    if not found:
        return UNDATED
    timed = parse_moment("{}T{}:{}:{}Z".format(*found.groups())) if found[2] else UNDATED
    return timed if timed.known else parse_moment(found[1])


def _parse(text: str, zone: tzinfo | None) -> Moment:
    if compact := _COMPACT.fullmatch(text):
        text = ("{}-{}-{}T{}:{}:{}{}" if compact[4] else "{}-{}-{}").format(*compact.groups())
    clock = _CLOCK.search(text)
    year, month, day = _calendar(text[: clock.start()] + (clock["year"] or "") if clock else text)
    if not 1000 <= year <= 9998:
        raise ValueError
    if day is not None:
        if not (1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]):
            raise _NotATime("is not a day of the calendar")
        return _timed(date(year, month, day), clock, zone) if clock else day_of(date(year, month, day))
    if clock:
        raise ValueError
    start = day_of(date(year, month, 1)).start
    end = start + calendar.monthrange(year, month)[1] * DAY
    return Moment(f"{year}-{month:02}", start, end, Precision.MONTH)


def _calendar(text: str) -> tuple[int, int, int | None]:
    if found := _YEAR_FIRST.fullmatch(text):
        return int(found[1]), int(found[2]), int(found[3]) if found[3] else None
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, found.groups())
        if first != second and 1 <= first <= 12 and 1 <= second <= 12:
            raise _NotATime(
                f"could be {first} {calendar.month_name[second]} or {second} {calendar.month_name[first]} "
                f"(day and month could be either way); write it as {year}-{second:02}-{first:02} "
                f"or {year}-{first:02}-{second:02}"
            )
        return (year, second, first) if first > 12 else (year, first, second)
    if text.lower() in ("now", "today", "yesterday", "tomorrow") or text.lower().endswith(" ago"):
        raise _NotATime("depends on when it was written; write the date as YYYY-MM-DD")
    return _spelled(text)


def _spelled(text: str) -> tuple[int, int, int | None]:
    from dateutil import parser

    names = parser.parserinfo()
    words = re.findall(r"[^\W\d_]+", text)
    understood = all(names.month(w) or names.weekday(w) is not None or names.jump(w) for w in words)
    numbers = re.findall(r"\d+", text)
    if not (understood and any(map(names.month, words))) or len(numbers) > 2:
        raise ValueError
    if not any(len(number) == 4 for number in numbers):
        raise _NotATime("has no four-digit year; write it as YYYY-MM-DD")
    # dateutil always returns a day, so whether one was written is told by the count of numbers.
    parsed = parser.parse(text, default=datetime(2000, 1, 1, tzinfo=UTC))
    if len(numbers) == 2 and parsed.day not in map(int, numbers):
        raise ValueError
    return parsed.year, parsed.month, parsed.day if len(numbers) == 2 else None


def _timed(day: date, clock: re.Match[str], zone: tzinfo | None) -> Moment:
    hour = int(clock["hour"])
    if clock["half"]:
        if not 1 <= hour <= 12:
            raise ValueError
        hour = hour % 12 + (12 if clock["half"][0] in "pP" else 0)
    wall = datetime.combine(day, time(hour, int(clock["minute"]), int(clock["second"] or 0)))
    length, shown = (1, wall.isoformat()) if clock["second"] else (60, wall.isoformat()[:16])
    zone = _zone(clock["zone"]) if clock["zone"] else zone
    if zone is None:
        middle = int(wall.replace(tzinfo=UTC).timestamp())
        return Moment(shown, middle - _EARLIEST_ZONE, middle + _LATEST_ZONE + length, Precision.ZONELESS)
    first, last = (second_of(wall.replace(tzinfo=zone, fold=fold)) for fold in (0, 1))
    if first != last:  # the hour in which the clocks change
        starts = first.start, last.start
        return Moment(shown, min(starts), max(starts) + length, Precision.ZONELESS)
    if clock["second"]:
        return first
    return Moment(f"{str(first)[:16]}Z", first.start, first.start + 60, Precision.MINUTE)


def _zone(name: str) -> tzinfo | None:
    """None for abbreviations such as CST, which several zones share."""
    if offset := _OFFSET.search(name):
        if int(offset[3] or 0) > 59:
            raise ValueError
        shift = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(shift if offset[1] == "+" else -shift)
    return UTC if name.upper() in ("Z", "UTC", "GMT") else None
