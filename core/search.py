"""Turning any text into a full-text query that means just that text, and finding the passage it hit."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from memdesk.core.markdown.passages import Passage, passages
from memdesk.core.markdown.prose import Form
from memdesk.core.markdown.sections import keyed_sections, section_at
from memdesk.core.memory import Memory
from memdesk.core.patterns import compile_late
from memdesk.core.text import CJK, clip

_CJK = compile_late(f"[{CJK}]")
# The tokenizer drops punctuation, which would make c, c++ and c# one word.
_SIGNS = compile_late(r"(?<=[A-Za-z])(\+\+|#)(?![\w#+])")
_FILTER = compile_late(r"(?<!\S)(format|type|status|source):(\S+)", re.I)
_TERM = compile_late(r'"([^"]+)"|(\S+)')
_WORD = compile_late(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*")
_ACCENT = compile_late("[\u0300-\u036f]")
_ASCII_FOLDED = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()
MAX_TERMS, SNIPPET_LENGTH = 64, 240


@dataclass(frozen=True)
class Filters:
    """Empty values filter nothing. `source` matches a whole source or its kind, such as `task`."""

    format: str = ""
    type: str = ""
    status: str = ""
    source: str = ""
    instructions: bool = True


NO_FILTERS = Filters()


def split_filters(typed: str) -> tuple[str, Filters]:
    """Takes words such as `type:feedback` out of what was typed."""
    named = {name.lower(): value for name, value in _FILTER.findall(typed)}
    return _FILTER.sub("", typed).strip(), Filters(**named)


def searchable(text: str) -> str:
    """Chinese and Japanese have no spaces, so each character becomes a word and is queried in a phrase."""
    if "++" in text or "#" in text:
        text = _SIGNS.sub(lambda sign: "plusplus" if sign[0] == "++" else "sharp", text)
    return text if text.isascii() else _CJK.sub(r" \g<0> ", text)


def match_expression(query: str) -> str | None:
    """Every term must occur, a bare one as the start of a word. None if the query holds no word."""
    return " ".join(f'"{words}"' + "*" * is_start for words, is_start in _terms(query)) or None


def _terms(query: str) -> list[tuple[str, bool]]:
    """The words of each term, and whether the last may be only the start of a word."""
    found = ((_WORD.findall(searchable(quoted or bare)), not quoted) for quoted, bare in _TERM.findall(query))
    return [(" ".join(words[:MAX_TERMS]), is_start) for words, is_start in found if words][:MAX_TERMS]


def holds_all(text: str, query: str) -> bool:
    """As the full-text index would answer."""
    wanted, words = _wanted(query), folded(text)
    return all(term in words for term in wanted) if wanted else query.strip() in text


def _wanted(query: str) -> list[str]:
    """Each term as it would stand in a folded text."""
    return [f" {folded(words).strip()}{'' if is_start else ' '}" for words, is_start in _terms(query)]


class Match(NamedTuple):
    """`line` counts from 1. `section` is the heading above it, and `slug` names that section."""

    snippet: str
    line: int
    section: str = ""
    slug: str = ""


_passages = lru_cache(maxsize=128)(passages)  # each letter typed finds many of the same memories again


def best_match(memory: Memory, lines: Sequence[str], query: str) -> Match:
    """The passage of a memory that holds most of the terms. `lines` are its own."""
    query = split_filters(query)[0]
    terms = _wanted(query)

    def held(text: str) -> int:
        return sum(map(folded(text).__contains__, terms)) if terms else int(query in text)

    def rank(passage: Passage) -> tuple[int, int, bool]:
        own = held(passage.text)
        in_context = held(" ".join([passage.text, *passage.headings])) if own and passage.headings else own
        return own, in_context, passage.form not in (Form.HEADING, Form.DESCRIPTION)

    best = max(_passages(tuple(lines)), key=rank, default=None)
    if not best:
        return Match(clip(memory.title, SNIPPET_LENGTH), memory.line)
    row = max(range(best.span.start, best.span.end), key=lambda number: held(lines[number]))
    return match_at(
        memory, lines, best, row, next((term.split()[0] for term in terms if term.strip()), query)
    )


def match_at(memory: Memory, lines: Sequence[str], best: Passage, row: int, word: str = "") -> Match:
    """A long passage is shown from near `word`."""
    line = memory.start + row
    snippet = clip(
        from_word(best.text, word, 80) if best.text[SNIPPET_LENGTH:] else best.text, SNIPPET_LENGTH
    )
    if memory.key:  # its file may be very long, and it knows its heading
        return Match(snippet, line + 1, "".join(memory.headings[-1:]))
    if not best.headings and best.form is not Form.DESCRIPTION:
        return Match(snippet, line + 1)
    keyed = keyed_sections(lines)
    section = section_at(list(keyed.values()), line)
    slug = next((key for key, other in keyed.items() if other is section), "")
    return Match(snippet, line + 1, section.title if section else "", slug)


def folded(text: str) -> str:
    """Its words between spaces, without case or accents, as the index's tokenizer has them."""
    if text.isascii():  # several times quicker
        return f" {' '.join(searchable(text).encode().translate(_ASCII_FOLDED).decode().split())} "
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", searchable(text)))
    return f" {' '.join(_WORD.findall(searchable(bare).casefold()))} "


def from_word(text: str, word: str, lead: int) -> str:
    """The text from about `lead` characters before a word, if that is not near its start."""
    at = text.lower().find(word.lower()) - lead
    return "…" + text[text.find(" ", at, at + lead) + 1 or at :] if at > lead else text
