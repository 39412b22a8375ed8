"""The parts of a comparison that only read the index, so that a second process can share them."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memdesk.core.conflicts.detector import Detector, Indexed, Text, takes_part
from memdesk.core.conflicts.model import Verdict
from memdesk.core.conflicts.threads import is_contradiction
from memdesk.store.files.settings import Settings
from memdesk.store.index.codec import decode_memory
from memdesk.store.index.tables import Index
from memdesk.store.memories.claim_lookup import Lookup

AMONG = "IN (SELECT value FROM json_each(?))"
THREAD = "contradiction"
"""Stands for the wording of any Contradiction thread."""
Finding = tuple[int, int, Verdict]


class Prepared(NamedTuple):
    wording: str
    name: str
    keys: Indexed


Batch = dict[tuple[int, str], Prepared | None]
"""By number and `words`, since a rebuilt index gives its numbers anew. None for one that takes no part."""


def prepare(index: Index, settings: Settings, detector: Detector, numbers: list[int]) -> Batch:
    batch: Batch = {}
    sql = f"SELECT number, words, line, data FROM memories WHERE number {AMONG}"
    for number, words, *row in index.rows(sql, json.dumps(numbers)):
        memory, batch[number, words] = decode_memory(*row), None
        if takes_part(memory) and not settings.excludes(memory.path):
            text = Text.of(memory)
            wording = THREAD if is_contradiction(memory) else detector.wording(text)
            batch[number, words] = Prepared(wording, f"{memory.name} {memory.path}", detector.index(text))
    return batch


def prepare_all(index: Index, settings: Settings, batches: Iterable[list[int]]) -> Iterator[Batch]:
    detector = Detector(settings.choices)
    return (prepare(index, settings, detector, numbers) for numbers in batches)


def match(lookup: Lookup, numbers: list[int], for_denials: bool) -> list[Finding]:
    return [(number, *each) for number in numbers for each in lookup.findings_of(number, for_denials).items()]


def match_all(
    index: Index, settings: Settings, batches: Iterable[list[int]], for_denials: bool
) -> Iterator[list[Finding]]:
    lookup = Lookup(index, Detector(settings.choices))
    lookup.expect_many()
    return (match(lookup, numbers, for_denials) for numbers in batches)
