"""Handing out packets of every kind, and taking their answers."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

from memdesk.core.answers import read_answer
from memdesk.core.audit.coverage import Coverage
from memdesk.core.audit.packing import CONTRADICTIONS
from memdesk.core.errors import Refused
from memdesk.core.packets import SIZE, Packet, PacketKind, Receipt, Scope
from memdesk.store.audit.privacy import Privacy
from memdesk.store.audit.sources import AuditSources
from memdesk.store.index.tables import Index

Kinds = Mapping[str, Callable[[], PacketKind]]
_SMALLEST = 1000


@dataclass
class Audit:
    _index: Index
    _sources: AuditSources
    privacy: Privacy
    _kinds: Kinds

    def kind(self, name: str) -> PacketKind:
        return self._kinds[name]()

    def packets(
        self,
        size: int = SIZE,
        again: bool = False,
        limit: int | None = None,
        *,
        kind: str = CONTRADICTIONS,
        paths: Iterable[str] = (),
        budget: int | None = None,
    ) -> list[Packet]:
        """Those that wait, or with `again` those of a first audit; no more characters than `budget`."""
        scope = Scope(max(min(size, budget or size), _SMALLEST), again, tuple(paths))
        return self.hand_out(islice(self.kind(kind).packets(scope), limit), budget)

    def hand_out(self, packets: Iterable[Packet], budget: int | None = None) -> list[Packet]:
        """Notes them, so that they can be answered."""
        chosen, total = list[Packet](), 0
        for packet in packets:
            total += len(packet.prompt)
            if budget is not None and total > budget:
                if chosen:
                    break
                raise Refused(f"the first packet has {total:,} characters, which is over the budget")
            chosen.append(packet)
        rows = [(p.id, p.kind, json.dumps(p.paths), json.dumps(p.about)) for p in chosen]
        self._index.many("INSERT OR IGNORE INTO audit_packets VALUES (?, ?, ?, ?)", rows)
        return chosen

    def handed_out(self, id: str) -> Packet:
        """Without its prompt."""
        for kind, paths, about in self._index.rows(
            "SELECT kind, paths, about FROM audit_packets WHERE id = ?", id
        ):
            return Packet(id, kind, json.loads(paths), json.loads(about))
        raise Refused(f"no packet has the id {id}", remedy="`memdesk audit packets` lists those that wait")

    def answer(self, id: str, output: str) -> Receipt:
        """Refused if it holds no answer. Quotes are checked against the files as they are now."""
        packet = self.handed_out(id)
        kind = self.kind(packet.kind)
        receipt = kind.take(packet, read_answer(output, id, kind.lists))
        if receipt.further:
            self.hand_out([receipt.further])
        return receipt

    def coverage(self, kind: str = CONTRADICTIONS) -> Coverage:
        return self._sources.coverage(kind)
