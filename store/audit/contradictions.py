"""The first kind of packet: the memory is read against itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from memdesk.core.answers import sifted
from memdesk.core.audit.packing import CONTRADICTIONS, packets
from memdesk.core.audit.pairs import Reported, checked
from memdesk.core.packets import Json, Packet, Receipt, Scope
from memdesk.store.audit.audited import Audited
from memdesk.store.audit.sources import AuditSources
from memdesk.store.index.pages import Pages
from memdesk.store.record.durable import Durable


@dataclass
class Contradictions:
    _durable: Durable
    _pages: Pages
    _sources: AuditSources
    _audited: Audited

    def __post_init__(self) -> None:
        self.name, self.noun, self.shown_by = CONTRADICTIONS, "pair", "memdesk conflicts list"
        self.lists: tuple[str, ...] = ("findings",)

    def packets(self, scope: Scope) -> Iterator[Packet]:
        read = {} if scope.again else self._sources.read(self.name)
        return packets(self._sources.within(scope), read, scope.size)

    def renewed(self, packet: Packet) -> Packet:
        return packet

    def disclosure(self, packets: Sequence[Packet]) -> list[str]:
        return []

    def take(self, packet: Packet, answer: Json) -> Receipt:
        paths, page, findings = set(packet.paths), cache(self._pages.fresh), answer["findings"]

        def check(finding: Json) -> Reported:
            return checked(finding, findings.index(finding), paths, page)

        accepted, dropped = sifted(findings, "finding", check)
        with self._durable.transaction():
            receipt = Receipt(len(accepted), self._audited.add(accepted), dropped)
            if receipt.read:
                self._sources.mark_read(self.name, packet.about["reads"])
        return receipt

    def start_over(self, scope: Scope) -> None:
        self._sources.mark_unread(self.name, scope)
