"""The second kind of packet: the memory is read against the code, which the model may ask to see."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from memdesk.core.answers import remark, sifted, text_field
from memdesk.core.audit.consent import in_tokens
from memdesk.core.audit.inquiry import (
    CODE,
    MOST_REQUESTS,
    ROUNDS,
    Doubt,
    Inquiry,
    decode_inquiry,
    inquiries,
    packet_of,
    piece_limit,
)
from memdesk.core.audit.pieces import Piece, Source, cut
from memdesk.core.audit.requests import Request, read_request
from memdesk.core.errors import Refused
from memdesk.core.formats.registry import traits
from memdesk.core.packets import Json, Packet, Receipt, Scope
from memdesk.core.text import clip, squeeze
from memdesk.store.audit.checked import CheckedClaims
from memdesk.store.audit.sources import AuditSources
from memdesk.store.audit.tracked_code import TrackedCode
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index

_LONGEST_NOTES = 6000


@dataclass
class AgainstCode:
    """`_doubts` gives the open findings that reading the code could settle."""

    _project: Project
    _index: Index
    _sources: AuditSources
    _checked: CheckedClaims
    _doubts: Callable[[], list[Doubt]]

    def __post_init__(self) -> None:
        self.name, self.noun, self.shown_by = CODE, "checked claim", "memdesk inbox"
        self.lists: tuple[str, ...] = ("claims", "need")

    def packets(self, scope: Scope) -> Iterator[Packet]:
        code = self._code()
        if not code.top:
            raise Refused("there is no code to read, since this folder is in no git repository")
        # One's own instructions are for every project, so no project's code can disprove them.
        sources = [s for s in self._sources.within(scope) if not self._is_users_own(s.path)]
        begun = [] if scope.again else [each for each in self._begun() if any(map(scope.covers, each.reads))]
        for inquiry in begun:
            yield from filter(None, [self._packet(inquiry, code)])
        read = {} if scope.again else self._sources.read(self.name)
        for path, keys in (entry for inquiry in begun for entry in inquiry.reads.items()):
            read.setdefault(path, set()).update(keys)
        doubts = self._sendable(self._doubts())
        asked = {doubt.key for inquiry in begun for doubt in inquiry.doubts} | self._sources.asked()
        unasked = [doubt for doubt in doubts if doubt.urgent and doubt.key not in asked]
        pieces = [
            piece
            for source in _in_order(sources, doubts)
            for piece in cut(source, piece_limit(scope.size))
            if any(p.is_new(read.get(piece.path, ())) for p in piece.paragraphs)
            or any(doubt.concerns(piece) for doubt in unasked)
        ]
        pieces.sort(key=lambda piece: not piece.at_start)
        doubts.sort(key=lambda doubt: doubt.key in asked)
        for inquiry, own in inquiries(self.name, pieces, doubts, scope.size):
            yield packet_of(inquiry, own, code)

    def renewed(self, packet: Packet) -> Packet:
        return packet

    def disclosure(self, packets: Sequence[Packet]) -> list[str]:
        if not self._code().top:
            return []
        most = sum((ROUNDS - packet.about["round"]) * packet.about["size"] for packet in packets)
        shared = self.name == CODE and self._project.shared_path.is_dir()
        return [
            "CODE IS SENT TOO. The model may ask for any file that git tracks, less what `exclude` names.",
            f"Up to {ROUNDS} more rounds a packet add at most {most:,} characters ({in_tokens(most)}).",
            *["The claims and their proofs are written to .memdesk/, for you to commit."] * shared,
        ]

    def take(self, packet: Packet, answer: Json) -> Receipt:
        inquiry, code = decode_inquiry(packet.about), self._code()
        receipt, settled = self._keep(inquiry, answer)
        need, refused = answer["need"], list[str]()
        if need and inquiry.round < ROUNDS:
            requests, refused = sifted(need[:MOST_REQUESTS], "request", lambda each: read_request(each, code))
            refused += [f"the requests after the first {MOST_REQUESTS}"] * (len(need) > MOST_REQUESTS)
            said = [*settled, *(f"Dropped: {reason}" for reason in receipt.dropped + refused)]
            further = self._further(inquiry, requests, said, remark(answer, "notes", _LONGEST_NOTES))
            row = further.id, self.name, json.dumps(further._asdict())
            self._index.execute("INSERT OR REPLACE INTO audit_rounds VALUES (?, ?, ?)", *row)
            return receipt._replace(dropped=receipt.dropped + refused, further=self._packet(further, code))
        if receipt.read:
            self._finish(inquiry)
        refused = [f"its requests: no more than {ROUNDS} rounds of them are served"] * bool(need)
        return receipt._replace(dropped=receipt.dropped + refused, finished=receipt.read)

    def start_over(self, scope: Scope) -> None:
        self._sources.mark_unread(self.name, scope)
        for inquiry in self._begun():
            if any(map(scope.covers, inquiry.reads)):
                self._index.execute("DELETE FROM audit_rounds WHERE id = ?", inquiry.id)

    def _keep(self, inquiry: Inquiry, answer: Json) -> tuple[Receipt, list[str]]:
        """With a line on each thing that was handed in, so that the next round does not repeat it."""
        claims = answer["claims"]
        said = (f"{remark(c, 'verdict', 5)}: {clip(squeeze(text_field(c, 'quote')), 70)}" for c in claims)
        return self._checked.hand_in(claims, inquiry.reads), [f"Handed in as {each}" for each in said]

    def _finish(self, inquiry: Inquiry) -> None:
        self._index.execute("DELETE FROM audit_rounds WHERE id = ?", inquiry.id)
        if self.name == CODE:
            self._sources.mark_read(self.name, inquiry.reads)
            self._sources.mark_asked(inquiry.asked)

    def _further(self, inquiry: Inquiry, requests: list[Request], said: list[str], notes: str) -> Inquiry:
        new = list(dict.fromkeys(requests))
        earlier = [request for own in inquiry.requests[:1] for request in own if request not in new]
        handed_in = [line for line in inquiry.notes if line.startswith("Handed in")]
        lines = [*handed_in, *said, *[f"Your notes: {notes}"] * bool(notes)]
        return inquiry._replace(round=inquiry.round + 1, requests=[new, earlier], notes=lines)

    def _packet(self, inquiry: Inquiry, code: TrackedCode) -> Packet | None:
        """None if its memory has all changed since."""
        sources = self._sources.within(Scope(paths=tuple(inquiry.reads)))
        pieces: Iterable[Piece] = (p for source in sources for p in cut(source, piece_limit(inquiry.size)))
        own = list(filter(inquiry.holds, pieces))
        return packet_of(inquiry._replace(doubts=self._sendable(inquiry.doubts)), own, code) if own else None

    def _sendable(self, doubts: list[Doubt]) -> list[Doubt]:
        """A doubt quotes each of its files."""
        paths = self._sources.sendable({path for doubt in doubts for path, _ in doubt.places})
        return [doubt for doubt in doubts if all(path in paths for path, _ in doubt.places)]

    def _is_users_own(self, path: str) -> bool:
        file = self._index.file(path)
        return bool(file and traits(file).users_own)

    def _begun(self) -> list[Inquiry]:
        states = self._index.column("SELECT state FROM audit_rounds WHERE kind = ? ORDER BY rowid", self.name)
        return [decode_inquiry(json.loads(state)) for state in states]

    def _code(self) -> TrackedCode:
        return TrackedCode(self._project, self._index)


def _in_order(sources: Iterable[Source], doubts: Sequence[Doubt]) -> list[Source]:
    """After what loads at the start come the doubted files, in the order of their doubts."""
    rank = {path: nth for nth, doubt in reversed(list(enumerate(doubts))) for path, _ in doubt.places}
    return sorted(sources, key=lambda s: (not s.at_start, s.past, rank.get(s.path, len(doubts)), s.path))
