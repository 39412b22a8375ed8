"""The Overview's figures in the index. Reading them needs nothing else, so a start shows them at once."""

import json
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from memdesk.core.overview import Recent, Start, Summary
from memdesk.store.index.tables import Index


class Topic(StrEnum):
    STARTS = "overview_starts"
    QUEUES = "overview_queues"
    FINDINGS = "overview_findings"
    LATELY = "overview_lately"
    PAIRS = "overview_pairs"


@dataclass
class Summaries:
    _index: Index

    def put(self, topic: Topic, counts: dict[str, int], **others: object) -> None:
        if (data := json.dumps({"counts": counts, **others})) != self._index.state(topic):
            self._index.set_state(topic, data)

    def latest(self) -> Summary:
        parts = [json.loads(data) for topic in Topic if (data := self._index.state(topic))]
        found: dict[str, Any] = {name: value for part in parts for name, value in part.items()}
        return Summary(
            {name: count for part in parts for name, count in part["counts"].items() if count},
            [Start(*start) for start in found.get("starts", ())],
            found.get("per_day", []),
            [Recent(*change) for change in found.get("recent", ())],
            len(parts) == len(Topic),
            None if "starts" in found else self._index.memory_count,
        )
