"""How a subject looks: its row, its verdict with the proof, and its passages on one time axis."""

from collections.abc import Iterator
from datetime import datetime

from memdesk.core.conflicts.subjects import CODE, Member, Subject
from memdesk.core.evidence.ordering import Ordering
from memdesk.core.moment import Order
from memdesk.core.secrets import redacted
from memdesk.core.text import counted
from memdesk.tui.lines import Hanging, Line, Row, Section, brief, join, labelled, plain, prose
from memdesk.tui.panes import pair_view
from memdesk.tui.panes.order_view import shared_axis

_SIGNS = {True: ("✓ ", "good"), False: ("✗ ", "warn"), None: ("? ", "muted")}
_MOST_ON_AXIS = 26


def row(subject: Subject) -> Row:
    basis = subject.verdict.basis if subject.verdict else ""
    title = subject.headline if subject.members[2:] else subject.title
    sign = ("✓ ", "good") if basis else ("? ", "warn")
    word = plain("by the code" if basis == CODE else "by the times" if basis else "your call", sign[1])
    files = pair_view.files(subject.paths)
    return Row(join(sign, brief(title)), join((f"{files}  ", "muted"), word), 34, plain(files, "muted"))


def label(number: int) -> str:
    """A to Z, then AA."""
    return (label(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


def detail(subject: Subject, now: datetime) -> Iterator[Section]:
    verdict = Section(f"Verdict: {_basis(subject)}", list(_verdict(subject)))
    if pair := subject.only_pair:
        yield from [verdict] * any(member.claims for member in subject.members)
        yield from pair_view.detail(pair, now)
        return
    yield verdict
    yield Section(subject.headline, list(_passages(subject)))
    yield Section("Order", list(_order(subject)))
    if subject.pairs:
        yield Section(counted(len(subject.pairs), "pair"), list(_pairs(subject)))


def _basis(subject: Subject) -> str:
    if subject.verdict is None:
        return "none"
    return "by the code" if subject.verdict.basis == CODE else "by the written times"


def _verdict(subject: Subject) -> Iterator[Line]:
    claims = [claim for member in subject.members for claim in member.claims]
    for proof in dict.fromkeys(claim.proof for claim in sorted(claims, key=lambda claim: claim.holds)):
        yield join((f"{proof.place}  ", "accent"), brief(redacted(proof.quote)))
    yield plain(subject.advice, "good" if subject.verdict else "")
    for reason in dict.fromkeys(claim.reason for claim in claims if claim.reason and not claim.holds):
        yield labelled("The model", reason)


def _passages(subject: Subject) -> Iterator[Line]:
    for number, member in enumerate(subject.members):
        right, side = subject.is_right(number), member.side
        head = join((f"{label(number)} ", "strong"), _SIGNS[right])
        quoted = prose(side.quote.text, spans=side.quote.marks)
        yield Hanging(head, join(*quoted, (f"  {side.place}", "muted")))


def _order(subject: Subject) -> Iterator[Line]:
    """Each is compared with the one that is right, or else with the first."""
    members = subject.members[:_MOST_ON_AXIS]
    anchor = next((at for at in range(len(members)) if subject.is_right(at)), 0)
    rows = [
        (
            label(at),
            member.dating.moment,
            "" if at == anchor else _relation(member, members[anchor], label(anchor)),
        )
        for at, member in enumerate(members)
    ]
    yield shared_axis(rows)


def _relation(member: Member, anchor: Member, name: str) -> str:
    ordering = Ordering(member.dating, anchor.dating)
    if ordering.order is Order.INDETERMINATE:
        return str(ordering.order)
    words = "same as" if ordering.order is Order.SAME else str(ordering.order)
    return f"{'committed ' * bool(ordering.committed_later)}{words} {name}"


def _pairs(subject: Subject) -> Iterator[Line]:
    for pair in subject.pairs:
        numbers = (
            next(
                (
                    at
                    for at, m in enumerate(subject.members)
                    if m.side.path == s.path and s.line in m.side.lines
                ),
                0,
            )
            for s in pair.sides
        )
        yield labelled("–".join(map(label, numbers)), pair.reason, 5)
