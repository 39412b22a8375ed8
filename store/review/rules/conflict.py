from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from memdesk.core.errors import Refused
from memdesk.core.health.findings import Harm, Level, Place
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.text import counted
from memdesk.store.review.parts import ReviewParts

if TYPE_CHECKING:
    from memdesk.core.conflicts.subjects import Subject


def disagreements(store: ReviewParts) -> Iterator[Hit]:
    from memdesk.core.conflicts.model import Origin
    from memdesk.core.health.pair_hits import pair_hit, subject_cause

    for subject in store.subjects.all():
        proof = subject.verdict.proof if subject.verdict else None
        wrong = [
            member.side.place for at, member in enumerate(subject.members) if subject.is_right(at) is False
        ]
        choices = (KEEP_A, KEEP_B) if subject.only_pair else (KEEP,)
        fixes = (*(SETTLE, SETTLE_AND_RECORD) * bool(subject.verdict), *choices)
        for pair in subject.pairs:
            hit = pair_hit(
                pair, "seems to disagree with", from_b=bool(wrong) and pair.side_a.place not in wrong
            )
            level = Level.HINT if pair.origin is Origin.DETECTOR else None
            yield hit._replace(
                fixes=fixes, level=level, proof=proof and Place(*proof), cause=subject_cause(subject)
            )
    for pair in store.conflicts.dismissed(RULE.code):  # for `check --hidden`
        yield pair_hit(pair, "seems to disagree with")


def _subjects(repair: Repair[ReviewParts]) -> "list[Subject]":
    found = (repair.store.subjects.get(finding.target) for finding in repair.findings)
    return list({subject.id: subject for subject in found}.values())


def _settle(repair: Repair[ReviewParts], keep: int | str | None = None, record: bool = False) -> str:
    subjects = _subjects(repair)
    if keep is not None and len(subjects) > 1:
        raise Refused("what to keep is chosen for one subject at a time")
    for subject in subjects:
        places = [] if keep is None else [keep if isinstance(keep, str) else subject.members[keep].side.place]
        repair.timeline.extend(
            filter(None, [repair.store.subjects.settle(repair.draft, subject, places, record)])
        )
    if repair.draft.plan("").empty:
        raise Refused("; ".join(repair.draft.notes))
    return f"settle {subjects[0].headline if len(subjects) == 1 else counted(len(subjects), 'subject')}"


_settling = partial(Fix, summary="settle {}", noun="pair", stage=Stage.LINES)
SETTLE = _settling("settle", "settle it by the verdict", apply=_settle)
SETTLE_AND_RECORD = _settling(
    "settle-and-record",
    "settle it, and record the decision on the timeline",
    apply=partial(_settle, record=True),
    on_request=True,
)
KEEP_A = _settling("keep-a", "keep the first passage", apply=partial(_settle, keep=0), on_request=True)
KEEP_B = _settling("keep-b", "keep the second passage", apply=partial(_settle, keep=1), on_request=True)
KEEP = _settling(
    "keep",
    "keep one passage, and correct the others",
    apply=lambda repair: _settle(repair, keep=repair.argument),
    asks="The passage to keep, as PATH:LINE",
    proposed=lambda _, finding: finding.place,
    on_request=True,
)
RULE = Rule(
    code="conflict",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="Two passages disagree. From the offline rules alone it is a hint.",
    explanation="An agent may follow either passage. Keep the one that is true, and the others on that "
    "subject are corrected.",
    title=("pair of passages disagrees", "pairs of passages disagree"),
    fixes=(SETTLE, SETTLE_AND_RECORD, KEEP_A, KEEP_B, KEEP),
    in_project=disagreements,
    signature=lambda store: store.subject_causes.signature(),
    pane="conflicts",
)
