"""The open subjects, and the plans that settle them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from memdesk.core.audit.claims import Checked
from memdesk.core.conflicts import deciding, losing, settling
from memdesk.core.conflicts.gathering import Gathering
from memdesk.core.conflicts.model import Kind, Rewording, Side
from memdesk.core.conflicts.placing import Page, holder
from memdesk.core.conflicts.quotes import marked
from memdesk.core.conflicts.subjects import Proof, ProvedClaim, Subject
from memdesk.core.draft import Draft
from memdesk.core.drift.stated import Stated
from memdesk.core.errors import Coded, Refused, Stale
from memdesk.core.formats.loading import Loads
from memdesk.core.history.snapshots import WHOLE_FILE
from memdesk.core.markdown.passages import Passage, Span, passage_around
from memdesk.core.memory import CANDIDATE, Memory
from memdesk.core.plan import Plan
from memdesk.core.text import clip, counted, squeeze
from memdesk.core.timeline.model import TimelineChange
from memdesk.store.agents.contexts import Contexts
from memdesk.store.chats.staging import Staging
from memdesk.store.conflicts.pairs import Conflicts
from memdesk.store.files.project import Project
from memdesk.store.index.pages import Pages
from memdesk.store.index.tables import Index
from memdesk.store.memories.claims import ClaimIndex
from memdesk.store.timeline.entries import Timeline


class Proofs(Protocol):
    """What the code decides. `signature` differs whenever the subjects may."""

    def checked(self) -> list[Checked]: ...

    def stated(self) -> list[Stated]: ...

    def signature(self) -> str: ...


@dataclass
class Subjects:
    _project: Project
    _index: Index
    _pages: Pages
    _claims: ClaimIndex
    _conflicts: Conflicts
    _contexts: Contexts
    _staging: Staging
    _timeline: Timeline
    _proofs: Proofs

    def __post_init__(self) -> None:
        self._last: tuple[str, dict[str, Subject]] = "", {}

    def all(self) -> list[Subject]:
        """Those with a verdict first."""
        return list(self._by_id().values())

    def get(self, name: str) -> Subject:
        """By its id, the id of one of its pairs, or its title."""
        found = [
            subject
            for subject in self.all()
            if name in (subject.id, *(pair.id for pair in subject.pairs))
            or name.casefold() == subject.title.casefold()
        ]
        if len(found) > 1:
            raise Refused(f"{len(found)} subjects are called {name}; name {' or '.join(s.id for s in found)}")
        if not found:
            cause = Coded(f"no open subject has the id {name}", "that subject is no longer open")
            raise Refused(cause, remedy="`memdesk conflicts subjects` lists those that are")
        return found[0]

    def plan_settle(self, names: Sequence[str], keep: Sequence[str] = (), record: bool = False) -> Plan:
        """By their verdicts, or keeping the passages at these places."""
        draft, subjects = self._project.draft(), list({s.id: s for s in map(self.get, names)}.values())
        recorded = [self.settle(draft, subject, keep, record) for subject in subjects]
        what = subjects[0].headline if len(subjects) == 1 else counted(len(subjects), "subject")
        plan = draft.plan(f"settle {what}")
        if plan.empty:
            raise Refused("; ".join(draft.notes), remedy="`memdesk conflicts edit` takes new words")
        writes = tuple(write for change in recorded if change for write in change.writes)
        captures = tuple(source for change in recorded if change for source in change.captures)
        return replace(plan, timeline=TimelineChange(writes, captures) if writes else None)

    def plan_edit(self, side: Side, words: str) -> Plan:
        """With no words the passage goes."""
        draft = self._project.draft()
        edited = losing.reworded(draft, side, Rewording(side.quote.text, squeeze(words)))
        return draft.plan(f"edit the passage at {side.place}", edited)

    def settle(
        self, draft: Draft, subject: Subject, places: Sequence[str] = (), record: bool = False
    ) -> TimelineChange | None:
        """Corrects every passage that is not kept, and says in the draft's notes where it could not."""
        if places:
            keep = settling.kept_with(subject, [number for p in places for number in _named(subject, p)])
        elif subject.verdict:
            keep = list(subject.verdict.keep)
        else:
            raise Refused(
                f"“{subject.title}” has no verdict, so you have to choose what to keep",
                remedy=f"add --keep with one of {', '.join(m.side.place for m in subject.members)}",
            )
        left = {at: [member.side.memory] for at, member in enumerate(subject.members)}
        corrections = list(settling.corrections(subject, keep, not places, self._loaded_with))
        for number, changes in sorted(corrections, key=lambda each: -subject.members[each.number].side.line):
            side, proof = subject.members[number].side, subject.verdict and subject.verdict.proof
            if (corrected := self._correct(draft, side, changes)) is not None:
                winners = [subject.members[at].side for at in keep]
                losing.note_sources(draft, side, changes, winners, proof.quote if proof else "")
                left[number] = corrected
        kept = {subject.members[number].side.place for number in keep}
        deciding.keep_both(draft, [p for p in subject.pairs if kept.issuperset(s.place for s in p.sides)])
        for pair in subject.pairs:
            if any(
                draft.text(side.path) != self._project.disk.readable_text(side.path) for side in pair.sides
            ):
                self._conflicts.answered(draft, pair, True)
        memories = [memory for own in left.values() for memory in own]
        return self._record(draft, subject, keep, not places, memories) if record else None

    def _correct(self, draft: Draft, side: Side, changes: Sequence[Rewording]) -> list[Memory] | None:
        """What is left of its memory, or None if it stays as it is."""
        text = draft.text(side.path) or ""
        if text != self._project.disk.readable_text(side.path) and not settling.standing(Page(text), side):
            return None  # another fix of this plan has corrected it
        try:
            if side.memory.format == CANDIDATE:
                self._staging.reject(draft, side.memory)
                return []
            if not (changes and side.excerpt):
                raise Refused("nothing shows what it should say")
            return settling.correct(draft, side, changes)
        except Stale:
            raise
        except Refused as refusal:
            draft.notes.append(f"{side.place} is left for you to edit: {refusal}")
            return None

    def _record(
        self, draft: Draft, subject: Subject, keep: Sequence[int], by_verdict: bool, memories: list[Memory]
    ) -> TimelineChange:
        title, summary = settling.settled_outcome(subject, keep, by_verdict)
        evidence = [(member.side.place, member.side.quote.text) for member in subject.members]
        if by_verdict and subject.verdict and (proof := subject.verdict.proof) and proof.line:
            evidence.insert(0, (proof.place, proof.quote))
        standing = (m for m in memories if m.format not in (CANDIDATE, WHOLE_FILE))
        lasting = {memory.id: memory for memory in standing if _still_in(draft, memory)}
        return self._timeline.outcome(clip(title, 100), summary, list(lasting.values()), evidence)

    def _loaded_with(self, path: str, other: str) -> bool:
        ours, theirs = map(self._contexts.loadings().of, (path, other))
        covers = theirs.loads is Loads.ALWAYS and ours.agents and set(ours.agents) <= set(theirs.agents)
        return path == other or bool(covers)

    def _by_id(self) -> dict[str, Subject]:
        if (signature := f"{self._conflicts.built_at()} {self._proofs.signature()}") != self._last[0]:
            gathering = Gathering(self._conflicts.dating, self._claims.disputed_values, self._copies)
            pairs = self._conflicts.all(Kind.CONFLICT)
            found = sorted(gathering.subjects(pairs, list(self._proved())), key=lambda s: not s.verdict)
            self._last = signature, {subject.id: subject for subject in found}
        return self._last[1]

    def _proved(self) -> Iterator[ProvedClaim]:
        for claim in self._proofs.checked():
            if side := self._side(claim.path, claim.passage, claim.quote):
                said = claim.quote, claim.holds, Proof(*claim.proof), claim.fix, claim.subject
                yield ProvedClaim(side, *said, claim.proof_key, f"disproved:{claim.key}", reason=claim.reason)
        for each in self._proofs.stated():
            span = Span(each.line - 1, each.line, each.column, each.column + len(each.said))
            passage = passage_around(self._pages.of(each.path).within(0, None), span)
            if passage and (side := self._side(each.path, passage, each.said)):
                fix, proof = Rewording(each.said, each.new) if each.new else None, Proof(*each.proof)
                group, finding = f"{each.topic} {proof.path}", f"{each.path}:{each.line} {proof.place}"
                yield ProvedClaim(
                    side, each.said, each.holds, proof, fix, each.topic, group, finding, each.value
                )

    def _side(self, path: str, passage: Passage, words: str) -> Side | None:
        if (file := self._index.file(path)) is None:
            return None
        above = self._index.memories("path = ? AND line <= ? ORDER BY line DESC LIMIT 1", path, passage.line)
        memory = holder(file, list(above), passage)
        excerpt = self._pages.of(path).excerpt(passage)
        return Side("", memory, marked(passage.text, [words]), excerpt) if memory.live else None

    def _copies(self, side: Side) -> Iterator[Side]:
        """The detector pairs only the first of the memories with one wording."""
        for twin in self._claims.twins(side.memory):
            if copy := self._conflicts.placed("", twin.id, side.quote):
                yield copy


def _named(subject: Subject, place: str) -> list[int]:
    """By any of its lines, or by its file or memory if the subject has only one passage there."""
    path, _, line = place.removeprefix("./").rpartition(":")
    sides = [member.side for member in subject.members]
    found = [at for at, side in enumerate(sides) if side.path == path and line in map(str, side.lines)]
    whole = [at for at, side in enumerate(sides) if place.removeprefix("./") in (side.path, side.memory.id)]
    if not found and len(whole) != 1:
        places = ", ".join(side.place for side in sides)
        raise Refused(f"{place} does not name one passage of “{subject.title}”; they are at {places}")
    if len(found) > 1 and len({subject.members[at].value for at in found}) > 1:
        raise Refused(f"{place} has passages on both sides", remedy="use `memdesk conflicts resolve`")
    return found or whole


def _still_in(draft: Draft, memory: Memory) -> bool:
    return any(other.id == memory.id for other in draft.reading(memory.file).memories)
