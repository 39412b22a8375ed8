"""What the Overview shows, as the index keeps it. It needs nothing else, so a start shows it at once."""

import json
from dataclasses import dataclass
from typing import Any

from memdesk.core.inbox_item import Item
from memdesk.core.overview import Figures, Recent, Start
from memdesk.store.index.tables import Index

_ITEMS, _CHECKED = "inbox", "inbox checked"
STARTS, LATELY = "overview starts", "overview lately"


@dataclass
class Overview:
    _index: Index

    @property
    def checked(self) -> str:
        """The run of the checks that the items are from. Empty until every rule has run once."""
        return str(self._read(_CHECKED) or "")

    def items(self) -> list[Item]:
        return [Item.decode(fields) for fields in self._read(_ITEMS) or ()]

    def put_items(self, items: list[Item], checked: str) -> None:
        self.put(_ITEMS, items)
        self.put(_CHECKED, checked)

    def figures(self) -> Figures:
        found = Figures(**(self._read(STARTS) or {}), **(self._read(LATELY) or {}))
        return found._replace(
            starts=list(map(Start._make, found.starts)), recent=list(map(Recent._make, found.recent))
        )

    def put(self, name: str, value: object) -> None:
        if (data := json.dumps(value)) != self._index.state(name):
            self._index.set_state(name, data)

    def _read(self, name: str) -> Any:
        return json.loads(self._index.state(name) or "null")
