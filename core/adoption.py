"""From a decision that is not yet on the timeline to a draft of its entry."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from memdesk.core.errors import Refused
from memdesk.core.formats.record_status import standing
from memdesk.core.memory import RECORD, Memory, Status
from memdesk.core.moment import Moment, day_of, instant, milliseconds, second_of
from memdesk.core.patterns import compile_late
from memdesk.core.text import clip, clip_bytes, digest, headline, squeeze
from memdesk.core.timeline.file_decisions import DecisionVersion, RuleCommit
from memdesk.core.timeline.form import Form, named, own_source
from memdesk.core.timeline.model import DECISION, SETTLED, Entry, EntryStatus, Source, Version
from memdesk.core.timeline.rules import MOST_LINKS, ORIGIN_BYTES, TITLE_BYTES, time_in_range

_RECORD_STATUSES = {
    EntryStatus.ADOPTED: ("accepted", "approved"),
    EntryStatus.PROPOSED: ("proposed", "pending", "draft", "on hold"),
    EntryStatus.SUPERSEDED: ("superseded", "superceded"),
    EntryStatus.REVERTED: ("deprecated", "rejected"),
}
# Words after the status that take it back in part, as in "Superseded in part".
_QUALIFIED = compile_late(r" (?:partly|partially|in part|not) ")
_OVERTAKEN = compile_late(
    r" (?:super[sc]ee?ded|deprecated|obsolete|replaced by|(?:now|later|since|then) rejected) "
)
_CONTROL = compile_late("[\x00-\x1f\x7f-\x9f]")
_HEADING = compile_late(r"^(#{1,6})[ \t]++(.*)", re.M)
_DECISION_HEADINGS = ("decision", "decisions", "decision outcome")

NEITHER = "neither"
Answers = Mapping[tuple[str, str], str]
"""By source id and field."""


@dataclass(frozen=True, slots=True)
class Question:
    """`field` is "status", "occurred" or "successor". `offer` is an answer to suggest, if there is one."""

    source: str
    field: str
    prompt: str
    offer: str = ""
    choices: tuple[str, ...] = ()

    @property
    def key(self) -> tuple[str, str]:
        return self.source, self.field


@dataclass(frozen=True, slots=True)
class Proposal:
    """The fields that `questions` ask about are blank in `form`."""

    source: Source
    form: Form
    questions: tuple[Question, ...] = ()

    def answered(self, answers: Answers) -> Form:
        given = {question.field: answers.get(question.key, "") for question in self.questions}
        return replace(self.form, **given)


class Unanswered(Refused):
    def __init__(self, questions: Sequence[Question]) -> None:
        super().__init__(" ".join(question.prompt for question in questions))
        self.questions = tuple(questions)


def file_source(id: str, decision: Memory) -> Source:
    text = decision.text
    content = text if decision.key or decision.title in text else f"{decision.title}\n\n{text}".strip()
    origin = clip_bytes(decision.place, ORIGIN_BYTES)
    dated = decision.stamp.written.text or ""
    return Source(
        id, DECISION, "unknown", origin, content or decision.title or id, from_file=True, dated=dated
    )


def passage_source(place: str, quote: str, now: datetime, content_cap: int) -> Source:
    """Words that stand at `PATH:LINE`, as evidence."""
    id, origin = f"passage:{digest(place + quote, 12)}", clip_bytes(place, ORIGIN_BYTES)
    return Source(id, "result", "unknown", origin, _fitted(quote, content_cap), milliseconds(now), True)


def title_of(source: Source, decision: Memory | None) -> str:
    title = _one_line(decision.title if decision else "")
    title = title or _one_line(headline(source.content.lstrip())) or source.id
    return _fitted(title, TITLE_BYTES)


def record_status(written: str) -> EntryStatus | None:
    """None for anything that the person should read for themselves, such as lines that disagree."""
    found = {_line_status(line) for line in standing(written).split("\n")}
    return found.pop() if len(found) == 1 else None


def _line_status(written: str) -> EntryStatus | None:
    words = " " + " ".join(re.findall(r"[^\W_]+", written[:300].lower())) + " "
    for status, names in _RECORD_STATUSES.items():
        if any(words.startswith(f" {name} ") for name in names):
            overtaken = status is not EntryStatus.SUPERSEDED and _OVERTAKEN.search(words, 1)
            return None if overtaken or _QUALIFIED.search(words[:40]) else status
    return None


def propose(
    source: Source,
    decision: Memory | None,
    memory_id: str,
    now: datetime,
    content_cap: int,
    first_commit: Callable[[Memory], Moment],
) -> Proposal:
    """`decision` is what stands in a file, if the source came from one that is still there."""
    title, questions = title_of(source, decision), []
    moment = decision.stamp.written if decision else source.moment
    dated = moment.known and time_in_range(moment.start * 1000, now)
    if not dated:
        unusable = f"has no usable date ({moment.describe()})"
        cause = f"is dated {moment}, out of range" if moment.known else unusable
        offer = (first_commit(decision).text or "") if decision else ""
        hint = f" It was first committed on {offer}." if offer else ""
        prompt = f'"{title}" ({source.origin}) {cause}. When was it decided?{hint}'
        questions.append(Question(source.id, "occurred", prompt, offer))
    status = decision_status(decision)
    if decision and status is None:
        written = clip(squeeze(decision.get("status_text")), 120)
        cause = f'has the status "{written}"' if written else "has no status"
        prompt = f'"{title}" ({source.origin}) {cause}. Which applies?'
        questions.append(Question(source.id, "status", prompt, choices=tuple(EntryStatus)))
    text = _decision_section(decision.text) if decision and "status_text" in decision.fields else ""
    form = Form(
        title=title,
        summary=_fitted(text or source.content.strip(), content_cap),
        occurred=str(moment) if dated else "",
        status=status or "",
        sources=source.id,
        memories=memory_id,
    )
    return Proposal(source, form, tuple(questions))


def rule_source(id: str, commit: RuleCommit) -> Source:
    dated = str(day_of(instant(commit.at_ms // 1000).date()))
    origin, content = clip_bytes(commit.path, ORIGIN_BYTES), f"Commit {commit.commit[:12]}\n\n{commit.text}"
    return Source(id, DECISION, "unknown", origin, content, from_file=True, dated=dated)


def propose_rules(source: Source, commit: RuleCommit, content_cap: int) -> Proposal:
    """The commit is the decision, so its day is the date and nothing is left to ask."""
    last = commit.versions[-1]
    summary = _fitted(last.text or commit.text, content_cap)
    title = _fitted(_one_line(commit.title), TITLE_BYTES)
    return Proposal(source, Form("", title, summary, source.dated, last.status or "", source.id))


def earlier_entries(
    entry: Entry, versions: Sequence[DecisionVersion], content_cap: int
) -> list[tuple[Entry, int]]:
    """The entry as it would have been at each version but the last, with that version's time."""
    found, later = [], replace(entry, supersedes=None)
    for version in reversed(versions[:-1]):
        text = _fitted((_decision_section(version.text) or version.text).strip(), content_cap)
        title = _fitted(_one_line(version.title), TITLE_BYTES) or later.title
        later = replace(
            later, title=title, summary=text or later.summary, status=version.status or later.status
        )
        found.append((later, version.at_ms))
    return found[::-1]


def successor_question(source: str, decision: Memory, rivals: Sequence[str]) -> Question:
    """For a decision that names its successor by a number which several have."""
    cause = f"is superseded by number {decision.get('successor_number')}, which {' and '.join(rivals)} share"
    prompt = f'"{_one_line(decision.title)}" ({decision.place}) {cause}. Which is meant?'
    return Question(source, "successor", prompt, choices=(*rivals, NEITHER))


def outcome_entry(
    title: str,
    summary: str,
    memories: Sequence[Memory],
    now: datetime,
    content_cap: int,
    head: Callable[[str], Version | None],
    evidence: Sequence[str] = (),
) -> tuple[Entry, Source]:
    """The record of a conflict that the person has just settled, and its source."""
    origin = "\n".join([SETTLED, *dict.fromkeys(memory.path for memory in memories)])
    source = own_source(_fitted(summary, content_cap), now, clip_bytes(origin, ORIGIN_BYTES))
    moment = second_of(now)
    entry = Entry(
        "",
        _fitted(_one_line(title) or "Conflict settled", TITLE_BYTES),
        source.content,
        moment.start * 1000,
        EntryStatus.ADOPTED,
        (source.id, *evidence[: MOST_LINKS - 1]),
        tuple(dict.fromkeys(memory.id for memory in memories))[:MOST_LINKS],
        tags=("conflict",),
        occurred_text=str(moment),
    )
    return named(entry, head), source


def link_successors(
    entries: Mapping[str, Entry], pairs: Sequence[tuple[str, str]]
) -> tuple[dict[str, Entry], list[str]]:
    """Points each successor at its predecessor; both are keys of `entries`. Also says what it left out."""
    linked, notes = dict(entries), []
    for old, new in pairs:
        earlier, later = linked[old], linked[new]
        if later.supersedes is None and later.id != earlier.id:
            linked[new] = replace(later, supersedes=earlier.id)
        elif later.supersedes not in (None, earlier.id):
            notes.append(f"{later.id} also replaces {earlier.id}, but can point only at {later.supersedes}")
    return linked, notes


def decision_status(decision: Memory | None) -> EntryStatus | None:
    if decision and (decision.format == RECORD or decision.get("status_text")):
        return record_status(decision.get("status_text"))
    superseded = decision is not None and decision.status is Status.SUPERSEDED
    return EntryStatus.SUPERSEDED if superseded else EntryStatus.ADOPTED


def _decision_section(text: str) -> str:
    start, level = None, 0
    for heading in _HEADING.finditer(text):
        if start is not None and len(heading[1]) <= level:
            return text[start : heading.start()].strip()
        if start is None and heading[2].strip(" \t\r#*:").lower() in _DECISION_HEADINGS:
            start, level = heading.end(), len(heading[1])
    return "" if start is None else text[start:].strip()


def _one_line(text: str) -> str:
    return squeeze(_CONTROL.sub(" ", text))


def _fitted(text: str, limit: int) -> str:
    return text if clip_bytes(text, limit) == text else clip_bytes(text, max(limit - 3, 0)).rstrip() + "…"


def first_commit_days(questions: Sequence[Question]) -> dict[tuple[str, str], str]:
    """The answers that git has to questions about dates."""
    return {q.key: q.offer for q in questions if q.field == "occurred" and q.offer}
