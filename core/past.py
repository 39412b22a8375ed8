"""Telling a record of the past from a claim about the present, by a file's name, a heading or a line."""

import re
from collections.abc import Iterable, Sequence

from memdesk.core.markdown.blocks import fenced_lines
from memdesk.core.markdown.sections import section_at, sections
from memdesk.core.memory import stem
from memdesk.core.moment import UNDATED, Moment
from memdesk.core.moment_parser import parse_moment
from memdesk.core.patterns import compile_late

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = compile_late(
    r"(?<![\d.])(?:19|20)\d\d(?:([-/._])\d\d?\1\d\d?|年\d\d?月\d\d?日|[01]\d[0-3]\d)(?!\.?\d)"
    r"|(?<![\d.])\d\d?([/.])\d\d?\2(?:19|20)\d\d(?!\d)"
    rf"|\b{_MONTH} \d\d?(?:st|nd|rd|th)?,? (?:19|20)\d\d\b"
    rf"|\b\d\d?(?:st|nd|rd|th)? {_MONTH},? (?:19|20)\d\d\b",
    re.I,
)
_MONTH_OF_YEAR = compile_late(rf"\b{_MONTH},? (?:19|20)\d\d\b", re.I)
# After one of these, a date is what the text is about and not when it was written.
_TOPIC = compile_late(
    r"\b(?:deadline|due|until|till|by|before|after|since|from|for|target|eta|planned|scheduled|upcoming|next"
    r"|expir\w+|effective|starts?|ends?|freeze|cut-?off|launch|milestone|roadmap|sunset|eol|version|api)\b",
    re.I,
)
_EVENT = r"session|round|iteration|iter|sprint|wave|cycle|pass|run|day|week|attempt|review|audit"
_LOG_WORDS = compile_late(rf"\b(?:{_EVENT}|log|entry|journal|notes?|update[sd]?|decisions?|added)s?\b", re.I)
_NUMBERED = compile_late(rf"\b(?:{_EVENT})s?[ #]*\d|\b(?:PR|MR|pull request) ?[#!]?\d", re.I)
_LOG_NAME = compile_late(
    r"\b(?:change ?log|(?:work|dev) ?log|journal|diary|post ?mortem|retrospective|hand ?off)s?\b"
    r"|(?:^|\b(?:session|decision|review|audit|activity|progress|daily|change) )(?:logs?|history|archive)$",
    re.I,
)
_LOG_FOLDERS = {
    "sessions",
    "logs",
    "journal",
    "daily",
    "archive",
    "archives",
    "archived",
    "history",
    "handoffs",
}
_LOG_HEADING = compile_late(
    r"^\W*(?:files? (?:changed|modified|touched|created|added|removed|deleted)|changes made|change ?log"
    r"|(?:(?:session|change|decision|review|version|release|work|progress) (?:log|history)|history)\W*$"
    r"|(?:last|previous|past|recent|earlier) sessions?|session summar|what (?:was done|changed|happened)"
    r"|completed|recently completed|done\W*$|removed|superseded|post-?mortem)",
    re.I,
)
_PRESENT = compile_late(r"\b(?:current|as of|last updated)\b|\(updated\b", re.I)
_BYGONE = compile_late(
    r"(?<![\w./-])(?:removed|deleted|dropped|renamed?|moved|replace[ds]|retired|superseded|migrated"
    r"|merged into|split into|was|were|used to|formerly|former|previously|originally|no longer|gone|old)"
    r"(?![\w/]|[.-]\w)"
    r"|删|刪|移除|改名|废弃|过时|旧|曾|削除|廃止|以前|삭제|제거",
    re.I,
)
_REFERENCE = compile_late(r"\b(?:PR|MR|pull request) ?[#!]?\d|\(#\d+\)", re.I)
_FINISHED = compile_late(r"\b(?:DONE|COMPLETED?|FIXED|RESOLVED)\b|✅ ?(?:[Dd]one|完)")
_NEAR = 60

HISTORY_MARK = "> Kept as history: this is an account of past work, and the code has changed since."
"""Not a comment, which some agents are never shown."""
_MARKED = compile_late(r"[\s>*_]*+kept as history[*_]*+(?:[:.]|\s*+$)", re.I)


def kept_as_history(lines: Sequence[str]) -> set[int]:
    """The rows, from 0, of each section that holds the mark. Above any heading it covers the file."""
    if not (marks := {row for row, line in enumerate(lines) if _MARKED.match(line)}):
        return set()
    outline = sections(lines)
    marked = (section_at(outline, row) for row in marks - fenced_lines(lines))
    spans = [(section.start, section.end) if section else (0, len(lines)) for section in marked]
    # The description in a note's header goes with a title that covers all the rest.
    whole = (outline[0].start, outline[-1].end) if outline else None
    return {row for span in spans for row in (range(len(lines)) if span == whole else range(*span))}


def name_words(path: str) -> str:
    return re.sub("[-_.]+", " ", stem(path))


def is_log_file(path: str) -> bool:
    *folders, _ = path.lower().split("/")
    name = name_words(path)
    named = _LOG_NAME.search(name) or _NUMBERED.search(name)
    return bool(named or file_day(path).known or _LOG_FOLDERS.intersection(folders[-2:]))


def is_log_heading(heading: str) -> bool:
    dated = heading_day(heading).known and not _PRESENT.search(heading)
    return bool(dated or "RESOLVED" in heading or _LOG_HEADING.match(heading) or _NUMBERED.search(heading))


def is_dated_heading(heading: str) -> bool:
    """Whether it has a day or a month anywhere, and does not say that it holds from then on."""
    return bool(
        (_DAY.search(heading[:300]) or _MONTH_OF_YEAR.search(heading)) and not _PRESENT.search(heading)
    )


def is_log_entry(description: str) -> bool:
    """Whether a note's description opens with a day, as the heading of a log's entry would."""
    return bool(_DAY.match(description))


def is_log(path: str, headings: Iterable[str]) -> bool:
    """Whether text in this file, under these headings, tells of its own time."""
    return is_log_file(path) or any(map(is_log_heading, headings))


def tells_of_the_past(text: str, start: int, end: int, lead: str = "") -> bool:
    """Whether what stands at [start, end) of a passage is spoken of as bygone.

    `lead` is what comes before the passage in its paragraph.
    """
    before, after = text[:start], _BYGONE.search(text[end : end + 2 * _NEAR])  # so that no word is cut in two
    near = _BYGONE.search(before, max(start - _NEAR, 0)) or (after and after.end() <= _NEAR)
    struck = before.count("~~") % 2
    return bool(
        near
        or struck
        or _FINISHED.search(text, end)
        or any(sign.search(f"{lead} {before}") for sign in (_DAY, _REFERENCE, _FINISHED))
    )


def heading_day(heading: str) -> Moment:
    """The day of a log's entry: a date that leads, closes apart, or follows a word like "session"."""
    days = list(_DAY.finditer(heading[:300]))
    if len(days) != 1:
        return UNDATED
    before, after = heading[: days[0].start()], heading[days[0].end() :]
    leads = not any(map(str.isalpha, before))
    apart = before.rstrip("*_` ").endswith(("(", "[", "—", "–", "-", ":", ",", "|")) and len(after) < 12
    if _TOPIC.search(after if leads and len(after.split()) == 1 else before):
        return UNDATED
    return _day(days[0][0]) if leads or apart or _LOG_WORDS.search(before) else UNDATED


def file_day(path: str) -> Moment:
    name = stem(path)
    day = _DAY.search(name)
    if not day:
        return UNDATED
    before, after = (re.sub("[-_.]+", " ", words) for words in (name[: day.start()], name[day.end() :]))
    return heading_day(f"{before}({day[0]}){after}")


def _day(written: str) -> Moment:
    moment = parse_moment(written.replace("_", "-"))
    return moment if moment.known else UNDATED
