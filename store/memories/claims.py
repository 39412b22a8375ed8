"""Keeps the detector's inverted index and its findings in step with the memories."""

import gc
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from memdesk.core.conflicts.claims import MOST_SENTENCES
from memdesk.core.conflicts.detector import Detector, Text, same_words
from memdesk.core.conflicts.model import Kind, Origin, Quote, Verdict
from memdesk.core.conflicts.outlines import stand_apart
from memdesk.core.grouping import batched
from memdesk.core.memory import Memory
from memdesk.core.progress import Progress
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index
from memdesk.store.memories import claim_preparing as preparing
from memdesk.store.memories.claim_lookup import Lookup, rows_of
from memdesk.store.memories.claim_preparing import AMONG, THREAD, Batch, Finding, Prepared
from memdesk.store.second_process import second_process

QUEUE_BUILT_AT = "conflict_queue_generation"
_BATCH = 1000
_MANY = 2500
_MOST_TWINS = 50
_OWN_TURN = 4
"""Storing a batch takes half as long as preparing it, so this process prepares every fourth too."""
_CHOICES = "conflict_choices"
_MERGE_AFTER = (
    "INSERT INTO conflict_index (conflict_index, rank) VALUES ('automerge', ?1), ('crisismerge', ?1)"
)
"""Segments. Each edit adds one, each look-up reads all, and only `crisismerge` acts on such small ones."""
_SETTLED = "SELECT 1 FROM conflict_wordings WHERE leads AND number NOT IN (SELECT number FROM conflict_work)"
# For each wording, the first follower, if it comes before the leader or there is none.
_SUCCESSIONS = """
    SELECT heir.number, leader.number FROM json_each(?) AS wanted
    CROSS JOIN conflict_wordings heir ON heir.number = (
        SELECT number FROM conflict_wordings WHERE wording = wanted.value AND leads = 0 ORDER BY name LIMIT 1
    )
    LEFT JOIN conflict_wordings leader ON leader.wording = wanted.value AND leader.leads = 1
    WHERE leader.name IS NULL OR (heir.name, heir.number) < (leader.name, leader.number)
"""


def decode_verdict(data: str) -> Verdict:
    kind, score, reason, *quotes, origin, subject = json.loads(data)
    a, b = (Quote(text, tuple(map(tuple, marks))) for text, marks in quotes)
    return Verdict(Kind(kind), score, reason, a, b, Origin(origin), subject)


@dataclass
class ClaimIndex:
    _project: Project
    _index: Index

    @cached_property
    def _detector(self) -> Detector:
        return Detector(self._project.settings.choices)

    def update(self, progress: Progress | None = None, match: bool = True) -> None:
        """Everything is indexed before anything is matched, in batches that each commit."""
        index, report = self._index, progress or (lambda done, total: None)
        self._follow_settings()
        waiting = index.column("SELECT number FROM conflict_work WHERE NOT indexed")
        many, batches, settings = len(waiting) > _MANY, batched(waiting, _BATCH), self._project.settings
        if many:  # all is merged once, below
            index.execute(_MERGE_AFTER, 64)
        given = [batch for nth, batch in enumerate(batches) if nth % _OWN_TURN]
        with second_process(partial(preparing.prepare_all, index, settings, given), many) as ahead:
            for nth, batch in enumerate(batches):
                report(nth * _BATCH, 2 * len(waiting))
                self._put(batch, next(ahead, {}) if nth % _OWN_TURN else {})
        if many:
            index.execute("INSERT INTO conflict_index (conflict_index) VALUES ('optimize')")
            index.execute(_MERGE_AFTER, 4)
        if match:
            self._match(report, len(waiting))
        if many:
            del self._detector
            gc.collect()  # its caches, and the look-ups', have grown to tens of megabytes

    def findings(self) -> Iterator[tuple[Memory, Memory, Verdict]]:
        index = self._index
        found = index.rows("SELECT a, b, finding FROM conflict_findings")
        twins = index.rows(
            "SELECT leader.number, twin.number FROM conflict_wordings twin INDEXED BY conflict_followers"
            " CROSS JOIN conflict_wordings leader ON leader.wording = twin.wording AND leader.leads = 1"
            " WHERE NOT twin.leads"
        )
        memories = self._memories([number for row in (*found, *twins) for number in row[:2]])
        for a, b, *data in (*found, *twins):
            if a in memories and b in memories:
                sides = memories[a], memories[b]
                verdict = decode_verdict(data[0]) if data else same_words(*sides)
                if not stand_apart(*sides, verdict):
                    yield *sides, verdict

    def contradictions(self) -> list[Memory]:
        numbers = self._index.column("SELECT number FROM conflict_wordings WHERE wording = ?", THREAD)
        return list(self._memories(numbers).values())

    def closest_quotes(self, a: str, b: str) -> tuple[Quote, Quote]:
        return self._detector.closest_quotes(a, b)

    def disputed_values(self, a: Quote, b: Quote) -> tuple[str, str] | None:
        return self._detector.disputed_values(a, b)

    def twins(self, memory: Memory) -> list[Memory]:
        """The other memories with its wording."""
        sql = """SELECT twin.number FROM memories JOIN conflict_wordings own USING (number)
                 JOIN conflict_wordings twin ON twin.wording = own.wording AND twin.number != own.number
                 WHERE path = ? AND line = ? AND own.wording != ? LIMIT ?"""
        numbers = self._index.column(sql, memory.path, memory.line, THREAD, _MOST_TWINS)
        return list(self._memories(numbers).values()) if numbers else []

    def hook_clash(self, line: str, note: Memory) -> Verdict | None:
        return self._detector.hook_clash(line, note)

    def warnings(self, words: str, besides: Memory | None = None) -> list[str]:
        others = (pair for pair in self.against(words) if not (besides and pair[0].id == besides.id))
        return [f"may conflict with {other.id} ({other.place}): {found.reason}" for other, found in others]

    def against(self, words: str) -> list[tuple[Memory, Verdict]]:
        """The memories that a new text may conflict with, likeliest first."""
        self.update(match=False)
        found = self._lookup().findings_for(Text(words))
        memories = self._memories(list(found))
        pairs = [(memory, found[number]) for number, memory in memories.items()]
        return sorted(pairs, key=lambda pair: (-pair[1].score, pair[0].id))

    def related(self, memory: Memory, limit: int) -> list[Memory]:
        numbers = self._lookup().nearest(Text.of(memory))
        memories = self._memories(numbers)
        return [memories[n] for n in numbers if n in memories and memories[n].id != memory.id][:limit]

    def _lookup(self) -> Lookup:
        return Lookup(self._index, self._detector)

    def _memories(self, numbers: Sequence[int]) -> dict[int, Memory]:
        return dict(self._index.numbered(f"number {AMONG}", json.dumps(numbers)))

    def _follow_settings(self) -> None:
        settings = self._project.settings
        index, choices = self._index, json.dumps(settings.choices + settings.exclude)
        if (index.state(_CHOICES) or "[]") != choices:
            with index.transaction():
                index.execute("INSERT OR REPLACE INTO conflict_work (number) SELECT number FROM memories")
                index.set_state(_CHOICES, choices)

    def _put(self, numbers: list[int], ahead: Batch) -> None:
        index, among = self._index, json.dumps(numbers)
        with index.transaction():
            former = index.rows(
                f"SELECT number, wording, leads FROM conflict_wordings WHERE number {AMONG}", among
            )
            for number, _, leads in former:
                if leads:
                    self._drop(number)
            index.execute(f"DELETE FROM conflict_wordings WHERE number {AMONG}", among)
            ready = self._prepared(numbers, ahead)
            rows = [(number, each.wording, each.name) for number, each in ready.items()]
            index.connection.executemany("INSERT INTO conflict_wordings VALUES (?, ?, ?, 0)", rows)
            index.execute(f"DELETE FROM conflict_work WHERE number {AMONG}", among)
            self._add(self._elect({row[1] for row in (*former, *rows)} - {THREAD}), ready)
            index.set_state(QUEUE_BUILT_AT, None)

    def _prepared(self, numbers: list[int], ahead: Batch) -> dict[int, Prepared]:
        """Those that take part, as they are now. What was prepared `ahead` may have gone since."""
        sql = f"SELECT number, words FROM memories WHERE number {AMONG}"
        present = self._index.rows(sql, json.dumps(numbers))
        missing = [row[0] for row in present if row not in ahead]
        batch = ahead | preparing.prepare(self._index, self._project.settings, self._detector, missing)
        return {row[0]: each for row in present if (each := batch[row])}

    def _elect(self, wordings: set[str]) -> list[int]:
        """The first by name leads, whichever came first. Gives the numbers of the new leaders."""
        elected = []
        for heir, leader in self._index.rows(_SUCCESSIONS, json.dumps(list(wordings))):
            if leader is not None:
                self._drop(leader)
                self._index.execute("UPDATE conflict_wordings SET leads = 0 WHERE number = ?", leader)
            elected.append(heir)
        return sorted(elected)

    def _add(self, leaders: list[int], ready: dict[int, Prepared]) -> None:
        index, among = self._index, json.dumps(leaders)
        ready = ready | self._prepared([number for number in leaders if number not in ready], {})
        rows: list[tuple[int, str]] = []
        for number in filter(ready.__contains__, leaders):
            whole, sentences = ready[number].keys
            if len(sentences) == MOST_SENTENCES:
                self._project.warnings.append(
                    f"{self._memories([number])[number].place}: only its first {MOST_SENTENCES:,} sentences "
                    "are checked for conflicts; split it to have the rest checked"
                )
            rows += zip(rows_of(number), (whole, *sentences), strict=False)
        # One statement for all, since each costs the full-text index a savepoint.
        sql = "INSERT INTO conflict_index (rowid, keys) SELECT CAST(key AS INTEGER), value FROM json_each(?)"
        index.execute(sql, json.dumps(dict(rows), ensure_ascii=False))
        index.execute(f"UPDATE conflict_wordings SET leads = 1 WHERE number {AMONG}", among)
        index.execute("INSERT OR IGNORE INTO conflict_work SELECT value, 1 FROM json_each(?)", among)

    def _drop(self, number: int) -> None:
        index, rows = self._index, rows_of(number)
        index.execute("DELETE FROM conflict_index WHERE rowid >= ? AND rowid < ?", rows.start, rows.stop)
        index.execute("DELETE FROM conflict_findings WHERE a = ?1 OR b = ?1", number)

    def _match(self, report: Progress, before: int) -> None:
        index = self._index
        waiting = index.column("SELECT number FROM conflict_work WHERE indexed")
        if not waiting:
            return
        for_denials, lookup = bool(index.value(_SETTLED)), self._lookup()
        many, batches = len(waiting) > _MANY, batched(waiting, _BATCH)
        every_other = partial(preparing.match_all, index, self._project.settings, batches[1::2], for_denials)
        with second_process(every_other, many) as ahead:
            if many:
                lookup.expect_many()
            for nth, batch in enumerate(batches):
                report(before + nth * _BATCH, before + len(waiting))
                found = next(ahead, None) if nth % 2 else None
                self._store(batch, preparing.match(lookup, batch, for_denials) if found is None else found)
        report(before + len(waiting), before + len(waiting))

    def _store(self, numbers: list[int], found: list[Finding]) -> None:
        index = self._index
        with index.transaction():
            for a, b, finding in found:
                self._keep(*((a, b, finding) if a < b else (b, a, finding.swapped())))
            index.execute(f"DELETE FROM conflict_work WHERE indexed AND number {AMONG}", json.dumps(numbers))
            index.set_state(QUEUE_BUILT_AT, None)

    def _keep(self, a: int, b: int, finding: Verdict) -> None:
        index = self._index
        earlier = index.value("SELECT finding FROM conflict_findings WHERE a = ? AND b = ?", a, b)
        if earlier is None or decode_verdict(earlier).strength < finding.strength:
            index.execute(
                "INSERT OR REPLACE INTO conflict_findings VALUES (?, ?, ?)", a, b, json.dumps(finding)
            )
