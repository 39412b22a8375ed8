"""One run of an audit of any kind: the question, each packet to the program, each answer to the store."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event

from memdesk.core.audit.consent import file_lists, in_tokens
from memdesk.core.errors import Refused
from memdesk.core.packets import Packet, PacketKind, Receipt
from memdesk.core.text import counted
from memdesk.store.audit.audit import Audit
from memdesk.store.audit.program import SECONDS, Program, Stopped, last_words

_FAILURES_IN_A_ROW = 3


@dataclass
class Sending:
    """`packets` grows when an answer asks for more. `stop` ends the program; what was answered stays."""

    audit: Audit
    program: Program
    packets: list[Packet]
    seconds: float = SECONDS
    budget: int | None = None
    stop: Event = field(default_factory=Event)
    receipts: list[Receipt] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    sent: int = 0
    """In characters."""
    over_budget: int = 0
    """How many packets the budget left waiting."""

    @property
    def kind(self) -> PacketKind:
        return self.audit.kind(self.packets[0].kind)

    @property
    def answered(self) -> int:
        return sum(receipt.read for receipt in self.receipts)

    @property
    def dropped(self) -> list[str]:
        return [reason for receipt in self.receipts for reason in receipt.dropped]

    def question(self) -> list[str]:
        """What the person agrees to."""
        paths = sorted({path for packet in self.packets for path in packet.paths})
        size = sum(len(packet.prompt) for packet in self.packets)
        source = f" from {counted(len(paths), 'file')}" * bool(paths)
        return [
            f"{counted(size, 'character')}{source} ({in_tokens(size)}), "
            f"in {counted(len(self.packets), 'packet')}, will go to:",
            f"  {self.program}",
            self.program.caution,
            *file_lists(paths, *self.audit.privacy.set_apart(paths)),
            *self.kind.disclosure(self.packets),
            *([f"The budget ends it at {self.budget:,} ({in_tokens(self.budget)})."] if self.budget else []),
            "Text shaped like a credential is masked. No memory changes until you decide.",
        ]

    def steps(self) -> Iterator[int]:
        """Gives the number of each packet, from 1, before it is sent."""
        in_a_row = 0
        for number, packet in enumerate(self.packets, 1):
            if self.stop.is_set() or in_a_row == _FAILURES_IN_A_ROW:
                return
            if self.receipts and (renewed := self.kind.renewed(packet)) != packet and self._stands(packet):
                [packet] = self.audit.hand_out([renewed])
            if self.budget is not None and self.sent + len(packet.prompt) > self.budget:
                self.over_budget = len(self.packets) - number + 1
                return
            yield number
            try:
                if further := self._send(packet).further:
                    self.packets.insert(number, further)  # next, so that a budget is spent on finished work
                in_a_row = 0
            except Refused as reason:
                self.failures.append(f"packet {packet.id} still waits: {reason}")
                in_a_row += 1
            except Stopped:
                return

    def summary(self) -> str:
        new = counted(sum(receipt.new for receipt in self.receipts), f"new {self.kind.noun}")
        dropped = f", {len(self.dropped):,} dropped" * bool(self.dropped)
        budget = f"; the budget left {self.over_budget:,} waiting" * bool(self.over_budget)
        return f"{self.answered} of {counted(len(self.packets), 'packet')} answered: {new}{dropped}{budget}"

    def _stands(self, packet: Packet) -> bool:
        with suppress(Refused):
            return bool(self.audit.handed_out(packet.id))
        return False

    def _send(self, packet: Packet) -> Receipt:
        self.audit.handed_out(packet.id)  # a `forget` since the question withdraws every packet
        self.sent += len(packet.prompt)
        output = self.program.ask(packet.prompt, self.seconds, self.stop)
        try:
            self.receipts.append(receipt := self.audit.answer(packet.id, output))
        except Refused as reason:
            raise Refused(f"{reason}{last_words(output)}") from None
        if not receipt.read:
            raise Refused("everything in its answer was dropped")
        return receipt
