"""Searching memory and the timeline together, with what is doubted marked and ranked lower."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from memdesk.core.grouping import grouped
from memdesk.core.markdown.passages import passages
from memdesk.core.memory import Memory
from memdesk.core.recall.questions import Term, best_passage, is_question, rarity, stems, terms_of
from memdesk.core.recall.ranking import Hit, relevant, sound_first
from memdesk.core.search import NO_FILTERS, SNIPPET_LENGTH, Filters, Match, holds_all, match_at, split_filters
from memdesk.core.text import clip, squeeze
from memdesk.core.timeline.model import EntryStatus, Version
from memdesk.store.memories.lookup import Memories
from memdesk.store.memories.sections import Sections
from memdesk.store.recall.lookup import IN_FORCE
from memdesk.store.record.ledger import Ledger

if TYPE_CHECKING:
    from memdesk.store.review.doubts import Doubts

TIMELINE = "timeline"
"""The `format` that asks for entries alone."""
_CANDIDATES = 50
_WHOLE_TEXT = 0.3
"""What the match of a whole memory adds to that of its best passage."""
_LEAST_FOR_KEYWORDS = 0.5
_SHORT_LINES = 12


@dataclass
class Search:
    _memories: Memories
    _sections: Sections
    _ledger: Ledger
    _get_doubts: Callable[[], "Doubts"]

    def find(self, query: str, limit: int, filters: Filters = NO_FILTERS) -> list[Hit]:
        """Keywords must all occur. A question, or three keywords that never all do, needs only some."""
        if filters == NO_FILTERS and split_filters(query)[0]:
            query, filters = split_filters(query)
        if not query.strip():
            return []
        heads, terms = self._heads(filters), terms_of(query)
        if terms and is_question(query):
            hits = self._answers(terms, filters, heads)
        else:
            hits = self._with_all_words(query, limit, filters, heads)
            if not hits and len(terms) > 2 and '"' not in query:
                hits = self._answers(terms, filters, heads, _LEAST_FOR_KEYWORDS)
        return sound_first(hits)[:limit]

    def _heads(self, filters: Filters) -> list[Version]:
        """Newest first. Other filters are about memories, and so leave entries out."""
        if replace(filters, status="") not in (NO_FILTERS, Filters(format=TIMELINE)):
            return []
        standing = [status for status in EntryStatus if status is not EntryStatus.RETRACTED]
        statuses = {"": standing, "live": IN_FORCE, "superseded": [EntryStatus.SUPERSEDED]}.get(
            filters.status
        )
        return self._ledger.heads(statuses, descending=True) if statuses else []

    def _with_all_words(
        self, query: str, limit: int, filters: Filters, heads: Sequence[Version]
    ) -> list[Hit]:
        """Entries follow the memories, and get a fifth of the room if they need it."""
        entries = [Hit(head, _summary(head)) for head in heads if holds_all(_words(head), query)]
        room = limit - min(len(entries), limit // 5)
        memories = self._memories.search(query, max(room, _CANDIDATES), filters)  # spares for doubted ones
        hits = self._marked([Hit(memory, self._sections.match(memory, query)) for memory in memories])
        return [*sound_first(hits)[:room], *self._marked(entries)]

    def _answers(
        self, terms: Sequence[Term], filters: Filters, heads: Sequence[Version], least: float = 0
    ) -> list[Hit]:
        """`least` is the share of the words' weight that a passage must hold."""
        entry_stems = [set(stems(_words(head))) for head in heads]
        total, weights = self._memories.count() + len(heads), {}
        for stem, expression in terms:
            holders = self._memories.count_matching(expression) + sum(stem in each for each in entry_stems)
            if holders:
                weights[stem] = rarity(min(holders, total), total)
        least *= len(terms) / max(len(weights), 1)  # a word that nothing holds is missed too
        candidates = self._memories.ranked(
            " OR ".join(term.expression for term in terms), filters, _CANDIDATES
        )
        hits = []
        for memory, rank in candidates:
            lines = self._sections.lines_of(memory)
            score, best = best_passage(passages(lines), " ".join((memory.title, *memory.headings)), weights)
            if best and score >= least:
                word = next((stem for stem in weights if stem in best.text.lower()), "")
                match = match_at(memory, lines, best, best.span.start, word)
                hits.append(Hit(memory, match, score + _WHOLE_TEXT * rank / candidates[0][1]))
        holding = (head for head, held in zip(heads, entry_stems, strict=True) if held & weights.keys())
        return self._marked(relevant([*hits, *_entry_answers(holding, weights, least)]))

    def _marked(self, hits: Sequence[Hit]) -> list[Hit]:
        paths = {hit.found.path for hit in hits if isinstance(hit.found, Memory)}
        doubts = grouped(self._get_doubts().open(paths) if paths else (), lambda doubt: doubt.memory.id)
        of_entries = (
            self._get_doubts().of_entries() if any(isinstance(hit.found, Version) for hit in hits) else {}
        )

        def marked(hit: Hit) -> Hit:
            memory = hit.found
            if not isinstance(memory, Memory):
                return hit._replace(doubts=tuple(of_entries.get(memory.entry.id, ())))
            own = doubts.get(memory.id, ())
            short = memory.end - memory.start <= _SHORT_LINES
            refuted = any(doubt.sure and (short or abs(doubt.line - hit.match.line) < 2) for doubt in own)
            return hit._replace(doubts=tuple(dict.fromkeys(doubt.code for doubt in own)), refuted=refuted)

        return list(map(marked, hits))


def _words(head: Version) -> str:
    return " ".join((head.entry.id, head.entry.title, head.entry.summary, *head.entry.tags))


def _summary(head: Version) -> Match:
    return Match(clip(squeeze(head.entry.summary), SNIPPET_LENGTH), 0)


def _entry_answers(heads: Iterator[Version], weights: Mapping[str, float], least: float) -> Iterator[Hit]:
    for head in heads:
        title, summary = head.entry.title, head.entry.summary
        score, best = best_passage(passages([title, *summary.splitlines()]), title, weights)
        if best and score >= least:
            snippet = summary if best.span.start == 0 else best.text
            yield Hit(head, Match(clip(squeeze(snippet), SNIPPET_LENGTH), 0), score * (1 + _WHOLE_TEXT))
