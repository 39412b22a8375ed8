"""Gathers pairs and proved claims into subjects."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations

from memdesk.core.conflicts.model import Origin, Pair, Quote, Side
from memdesk.core.conflicts.quotes import marked
from memdesk.core.conflicts.subjects import Member, ProvedClaim, Subject, value_key
from memdesk.core.conflicts.verdicts import verdict_on
from memdesk.core.evidence.ordering import Dating
from memdesk.core.grouping import grouped
from memdesk.core.markdown.links import without_links
from memdesk.core.text import canonical, clip, digest

_TITLE = 60


@dataclass
class Gathering:
    """`disputed` gives the two values in which passages differ, and `copies` the other places of one."""

    dating: Callable[[Side], Dating]
    disputed: Callable[[Quote, Quote], tuple[str, str] | None]
    copies: Callable[[Side], Iterable[Side]]

    def subjects(self, pairs: Sequence[Pair], claims: Sequence[ProvedClaim]) -> Iterator[Subject]:
        """In the order of their first pairs. A false claim that stands alone is only a finding."""
        things: list[Pair | ProvedClaim] = [*pairs, *claims]
        for group in _joined(len(things), self._links(pairs, claims)):
            own_pairs = [pairs[at] for at in group if at < len(pairs)]
            own_claims = [claims[at - len(pairs)] for at in group if at >= len(pairs)]
            if own_pairs or not all(claim.holds for claim in own_claims):
                subject = self._subject(own_pairs, own_claims)
                if own_pairs or subject.members[1:]:
                    yield subject

    def _links(self, pairs: Sequence[Pair], claims: Sequence[ProvedClaim]) -> Iterator[tuple[int, int]]:
        """Between pairs and claims, which are numbered in that order."""
        sides = [(at, side) for at, pair in enumerate(pairs) for side in pair.sides]
        by_file = grouped(sides, lambda each: each[1].path)
        for own in by_file.values():
            for run in _overlapping([side for _, side in own]):
                yield from pairwise(own[nth][0] for nth in run)
        named = {_name(pair.subject): at for at, pair in enumerate(pairs) if pair.origin is Origin.AUDIT}
        named.pop("", None)
        same_values: dict[tuple[str, str], int] = {}
        for at, pair in enumerate(pairs):
            if pair.origin is Origin.AUDIT:
                yield at, named.get(_name(pair.subject), at)
            elif pair.subject:  # as each "Drizzle against Prisma" is
                yield at, same_values.setdefault((pair.subject, pair.reason.casefold()), at)
        yield from ((one + len(pairs), other + len(pairs)) for one, other in _claim_links(claims))
        for at, claim in enumerate(claims, len(pairs)):
            beside = [each for each in by_file.get(claim.side.path, ()) if _overlap(each[1], claim.side)]
            if _name(claim.topic) in named and (beside or not claim.value):
                yield at, named[_name(claim.topic)]
            yield from ((at, nth) for nth, side in beside if self._decides(claim, side, pairs[nth]))

    def _decides(self, claim: ProvedClaim, side: Side, pair: Pair) -> bool:
        """Whether it is about the words in dispute. A passage may state several facts."""
        if claim.value:
            values = self.disputed(side.quote, pair.facing(side).quote)
            return bool(values and value_key(claim.value).strip("+") == value_key(values[0]).strip("+"))
        text, marks = side.quote
        spans = marked(text, [claim.words]).marks or [(0, len(text))] * (canonical(text) in claim.words)
        return any(start < end_ and start_ < end for start, end in spans for start_, end_ in marks or spans)

    def _subject(self, pairs: Sequence[Pair], claims: Sequence[ProvedClaim]) -> Subject:
        paired = [(side, pair, side) for pair in pairs for side in pair.sides]
        paired += [(copy, pair, side) for side, pair, _ in paired for copy in self.copies(side)]
        sides = [*(side for side, *_ in paired), *(claim.side for claim in claims)]
        runs = sorted(_overlapping(sides), key=lambda run: _position(sides[run[0]]))
        if len(pairs) == 1 and len(runs) == 2:  # as the pair has them, A first
            runs.sort(key=min)
        number = {id(sides[nth]): at for at, run in enumerate(runs) for nth in run}
        members = []
        for run in runs:
            own = [claims[nth - len(paired)] for nth in run if nth >= len(paired)]
            rivals = [(pair.facing(side), side) for nth in run for _, pair, side in paired[nth : nth + 1]]
            members.append(self._member(sides[min(run)], own, rivals, number))
        id_ = digest("\n".join(sorted(f"{m.side.path} {canonical(m.side.quote.text)}" for m in members)), 8)
        title = _title(pairs, claims)
        return Subject(digest(f"{id_} {title}", 8), title, members, pairs, verdict_on(members, pairs))

    def _member(
        self, side: Side, claims: list[ProvedClaim], rivals: list[tuple[Side, Side]], number: dict[int, int]
    ) -> Member:
        """`rivals` has the other side of each of its pairs, with its own side there."""
        found = {both[0] for rival, own in rivals if (both := self.disputed(own.quote, rival.quote))}
        values = {claim.value for claim in claims if claim.value} or found
        fixes = {number[id(rival)]: own.fix for rival, own in rivals if own.fix}
        numbers = list(dict.fromkeys(number[id(rival)] for rival, _ in rivals))
        return Member(
            side, self.dating(side), values.pop() if len(values) == 1 else "", claims, numbers, fixes
        )


def _claim_links(claims: Sequence[ProvedClaim]) -> Iterator[tuple[int, int]]:
    """A line may prove several things, so a true claim joins the others of its proof only under one name."""
    first: dict[Hashable, int] = {}
    for at, claim in enumerate(claims):
        for key in ((claim.group, _name(claim.topic)), *[claim.group] * (not claim.holds)):
            yield at, first.setdefault(key, at)
    for run in _overlapping([claim.side for claim in claims]):  # a model and a rule may judge the same words
        for at, other in permutations(run, 2):
            one, two = claims[at], claims[other]
            if one.value and not two.value and one.value in two.words and one.proof.path == two.proof.path:
                yield at, other


def _joined(count: int, links: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The numbers below `count`, in the groups that the links make."""
    leader = list(range(count))

    def find(at: int) -> int:
        while leader[at] != at:
            leader[at] = at = leader[leader[at]]
        return at

    for one, other in links:
        leader[find(one)] = find(other)
    return list(grouped(range(count), find).values())


def _overlapping(sides: Sequence[Side]) -> list[list[int]]:
    """Their numbers, by passage. A model's quote may join several passages."""
    runs: list[list[int]] = []
    for nth in sorted(range(len(sides)), key=lambda nth: _position(sides[nth])):
        if runs and any(_overlap(sides[earlier], sides[nth]) for earlier in runs[-1]):
            runs[-1].append(nth)
        else:
            runs.append([nth])
    return runs


def _position(side: Side) -> tuple[str, tuple[int, int], tuple[int, int]]:
    start, end, column, end_column = (
        side.excerpt.passage.span if side.excerpt else (side.line - 1, side.line, 0, 1)
    )
    return side.path, (start, column), (end - 1, end_column)


def _overlap(one: Side, other: Side) -> bool:
    (path, start, end), (other_path, other_start, other_end) = _position(one), _position(other)
    return path == other_path and start < other_end and other_start < end


def _name(subject: str) -> str:
    return "".join(filter(str.isalnum, subject.casefold()))


def _title(pairs: Sequence[Pair], claims: Sequence[ProvedClaim]) -> str:
    """A name that was given, or else the first passage with a gap for its value."""
    offline = [claim.topic for claim in claims if claim.value]
    names = (
        offline or [pair.subject for pair in pairs if pair.subject] or [c.topic for c in claims if c.topic]
    )
    if names:
        name = Counter(names).most_common(1)[0][0]
        return name[:1].upper() * name.split()[0].isalpha() + name[name.split()[0].isalpha() :]
    if not pairs:
        return clip(claims[0].words, _TITLE)
    text, marks = pairs[0].side_a.quote
    if pairs[0].origin is Origin.DETECTOR and pairs[0].reason.startswith("different"):
        for start, end in reversed(marks):
            text = f"{text[:start]}…{text[end:]}"
    return clip(without_links(text).replace("**", "").rstrip("."), _TITLE)
