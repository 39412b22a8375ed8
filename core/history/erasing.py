"""Cutting one memory out of old copies of files, while the history of the others stays."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property

from memdesk.core.formats import roles
from memdesk.core.history.matching import likeness
from memdesk.core.history.snapshots import read_memories, try_reading
from memdesk.core.markdown.document import Document, Edit, split_lines
from memdesk.core.memory import CANDIDATE, FACT, Memory, MemoryFile, Reading, stem
from memdesk.core.text import squeeze
from memdesk.core.timeline.purge import BLANKED

# Anything shorter could be anybody's words.
_SHORTEST_PHRASE, _SHORTEST_TEXT = 12, 4
_OPENING = 200
_SAME_CANDIDATE = 75


@dataclass(frozen=True)
class Traces:
    """What gives a memory away: its `wordings` in full, `phrases` from them, and `names` for it.

    `notes` are the paths and `facts` the ids that it had. These and the names hold in one root only.
    """

    wordings: tuple[str, ...]
    phrases: tuple[str, ...]
    names: tuple[str, ...] = ()
    notes: frozenset[str] = frozenset()
    facts: frozenset[str] = frozenset()

    @classmethod
    def of(cls, versions: Sequence[Memory], others: Callable[[Sequence[str]], Iterable[Memory]]) -> "Traces":
        """A line that another memory has too, such as a template's, is no trace.

        `others` gives at least those that hold all of some words.
        """
        wordings = {squeeze(text) for m in versions for text in (m.text, m.body)}
        wordings = {text for text in wordings if text}
        lines = {line for memory in versions for line in _phrases(memory)}
        for line in [line for line in lines if len(line) >= _SHORTEST_PHRASE]:
            if any(line in _phrases(other) for other in others(_longest_words(line))):
                lines.remove(line)
        phrases = {text[:_OPENING] for text in wordings if len(text) >= _SHORTEST_TEXT}
        phrases |= {line for line in lines if len(line) >= _SHORTEST_PHRASE}
        notes = frozenset(memory.path for memory in versions if not memory.key)
        facts = frozenset(memory.bare_key for memory in versions if memory.format == FACT)
        slugs = {*facts, *map(stem, notes), *(memory.get("name") for memory in versions if not memory.key)}
        names = (slug for slug in slugs if len(slug) >= _SHORTEST_PHRASE or re.search(r"\w[-_.]\w", slug))
        return cls(tuple(sorted(wordings)), _longest_first(phrases), _longest_first(names), notes, facts)

    @cached_property
    def abroad(self) -> "Traces":
        return Traces(self.wordings, self.phrases)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile("|".join([*map(_spaced, self.phrases), *map(_token, self.names)]) or "(?!)", re.I)

    @cached_property
    def _probes(self) -> list[tuple[tuple[str, ...], str]]:
        """Each part of `pattern` for a text in lower case, behind words that must be there. Far quicker."""
        phrases = [(_longest_words(text) or ("",), _spaced(text.lower())) for text in self.phrases]
        return [*phrases, *(((name,), _token(name)) for name in map(str.lower, self.names))]

    def _hinted(self, lower: str) -> list[str]:
        has = lower.__contains__
        return [part for words, part in self._probes if words[0] in lower and all(map(has, words))]

    def found_in(self, text: str) -> bool:
        lower = text.lower()
        return any(re.search(part, lower) for part in self._hinted(lower))

    def has_part(self, quote: str) -> bool:
        """For a quote from the memory's own file, which may have too few words for `found_in`."""
        return bool(words := squeeze(quote)) and any(words in wording for wording in self.wordings)

    def quoted_by(self, mark: str | None) -> bool:
        """Whether a mark on the memory's file is JSON whose `quote` is a part of it."""
        with suppress(ValueError, RecursionError):
            match json.loads(mark or ""):
                case {"quote": str(quote)}:
                    return self.has_part(quote)
        return False

    def may_concern(self, file: MemoryFile, text: str) -> bool:
        """A quick test that spares most files the parsing."""
        listing = file.role in (*roles.INDEXES, roles.ARCHIVE_INDEX, roles.STAGING)
        return listing or bool(self._hinted(text.lower())) or any(fact in text for fact in self.facts)

    def matches(self, memory: Memory) -> bool:
        if squeeze(memory.text) in self.wordings or (memory.format == FACT and memory.bare_key in self.facts):
            return True
        # A candidate may have been reworded as it was promoted.
        return memory.format == CANDIDATE and any(
            likeness(memory.text, wording) >= _SAME_CANDIDATE for wording in self.wordings
        )

    def kin(self, removed: Iterable[Memory], others: Iterable[Memory]) -> list[Memory]:
        """Those that `cut` spares although they share a word with it that none of the `others` has."""
        rare = _words(" ".join(self.wordings))
        for other in others:
            rare -= _words(other.text)
        return [memory for memory in removed if rare & _words(memory.text) and not self.matches(memory)]


def cut(
    traces: Traces, file: MemoryFile, text: str, keys: Collection[str], live: str, zone: tzinfo | None
) -> str | None:
    """An old copy without the memory, or None if it held nothing else.

    `keys` are those that the memory had in this file. What `live`, the file as it is now, still
    holds is left alone, since the next scan would save it again.
    """
    if text == live or not (keys or traces.may_concern(file, text)):
        return text
    reading = try_reading(file, text, zone) or Reading()
    doomed = [memory for memory in reading.memories if memory.key in keys or traces.matches(memory)]
    if doomed and live:
        standing = {(memory.bare_key, memory.wording) for memory in read_memories(file, live, zone)}
        doomed = [memory for memory in doomed if (memory.bare_key, memory.wording) not in standing]
    if any(not memory.key for memory in doomed):
        return None
    spans = [(memory.start, memory.end) for memory in doomed]
    listing = (link for link in reading.outline.links if link.leads and link.target in traces.notes)
    spans += [(link.start, link.end) for link in listing]
    document, kept = Document(text), set(Document(live).lines)
    dropped = {number for start, end, _ in document.removals(spans) for number in range(start, end)}
    owned = {number for memory in reading.memories for number in range(memory.start, memory.end)}
    listed = re.compile("|".join(map(_token, traces.facts)) or "(?!)")
    titles = {memory.title for memory in doomed if memory.title in memory.headings}
    edits = []
    for number, line in enumerate(document.lines):
        own_heading = line.startswith("#") and line.strip("# ") in titles and line not in kept
        if number in dropped or own_heading:
            edits.append(Edit(number, number + 1))
        elif line not in kept and (
            traces.found_in(line) or (file.role == roles.ARCHIVE_INDEX and listed.search(line))
        ):
            edits.append(
                Edit(number, number + 1, [traces.pattern.sub(BLANKED, line)] if number in owned else [])
            )
    text = document.edited(edits)
    # What is left can only be a quotation that wraps over several lines.
    return text if traces.found_in(live) or not traces.found_in(text) else traces.pattern.sub(BLANKED, text)


def _phrases(memory: Memory) -> set[str]:
    parts = (*split_lines(memory.text), memory.title.rstrip("…") if not memory.key else "")
    return {squeeze(part.lstrip(" \t#>*+-"))[:_OPENING].rstrip() for part in parts}


def _longest_words(text: str) -> tuple[str, ...]:
    return tuple(sorted(re.findall(r"\w+", text.lower()), key=len, reverse=True)[:8])


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.lower()))


def _spaced(phrase: str) -> str:
    return r"\s+".join(map(re.escape, phrase.split()))


def _token(name: str) -> str:
    """It starts with the name itself, since only then can a search skip ahead."""
    return rf"{re.escape(name)}(?<![\w-]{re.escape(name)})(?![\w-])"


def _longest_first(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(texts, key=lambda text: (-len(text), text)))
