"""A memory as the detector sees it: its sentences, each with enough context to be read alone."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from memdesk.core.conflicts.clauses import Clause, clauses
from memdesk.core.conflicts.quantities import with_people, with_quantities
from memdesk.core.conflicts.sentences import sentences
from memdesk.core.conflicts.tokens import Tokenizer
from memdesk.core.conflicts.vocabulary import Token, Vocabulary

_CONTEXT = 200
_PRONOUNS = ("It ", "Its ", "They ", "This ", "These ", "That ", "He ", "She ", "Their ")


class Statement(NamedTuple):
    """`setting` is the title and headings above; `lead` the earlier sentence that sets the subject.

    `among` is the number of sentences in the memory.
    """

    text: str
    setting: str = ""
    lead: str = ""
    among: int = 1


@dataclass(frozen=True, slots=True)
class Claim:
    """`around` is all that the sentence and its context are about. A `record` tells of one event."""

    statement: Statement
    tokens: list[Token]
    clauses: list[Clause]
    terms: frozenset[str]
    around: frozenset[str]
    topic: Clause
    record: bool


def statements(text: str, setting: str = "") -> list[Statement]:
    found = list(dict.fromkeys(sentences(text)))
    result, lead = [], ""
    for at, (sentence, heading) in enumerate(found):
        near = found[at - 1].text if at and sentence.startswith(_PRONOUNS) else lead
        above = f"{setting[:_CONTEXT]}; {heading}" if heading else setting[:_CONTEXT]
        result.append(Statement(sentence, above, near[:_CONTEXT], len(found)))
        lead = lead or sentence
    return result


class ClaimReader:
    def __init__(self, words: Vocabulary) -> None:
        self._words = words
        self._tokenizer = Tokenizer(words)
        self.read = lru_cache(maxsize=4096)(self._read)
        self._context = lru_cache(maxsize=512)(self._read_context)

    def plain_terms(self, statement: Statement) -> frozenset[str] | None:
        """The terms of a sentence with no value, negation or pronoun, which needs no closer reading."""
        tokens = self._tokenizer.tokens(statement.text)
        numbers = self._words.numbers
        if statement.text[1:].islower() and not any(
            token.values or token.role not in _QUIET or token.stem in numbers for token in tokens
        ):
            return frozenset(token.term for token in tokens if token.term)
        return None

    def scopes(self, setting: str) -> dict[str, set[str]]:
        return {group: members for each in self._context(setting) for group, members in each.scopes.items()}

    def _tokens(self, text: str) -> list[Token]:
        return with_people(with_quantities(self._tokenizer.tokens(text), self._words), self._words)

    def _read(self, statement: Statement) -> Claim:
        tokens = self._tokens(statement.text)
        found = clauses(tokens, self._words)
        lead, setting = self._context(statement.lead), self._context(statement.setting)
        if found and found[0].leans and lead:
            for clause in found:
                if clause.leans:
                    clause.inherit(lead[0], everything=not lead[0].subject)
        topic = Clause()
        for clause in (*lead[:1], *setting):
            topic.terms |= clause.terms
            topic.scopes = clause.scopes | topic.scopes
            topic.modifiers = clause.modifiers | topic.modifiers
        terms = frozenset(term for clause in found for term in clause.terms)
        return Claim(
            statement, tokens, found, terms, terms.union(topic.terms), topic, _is_record(tokens, found)
        )

    def _read_context(self, text: str) -> list[Clause]:
        return clauses(self._tokens(text), self._words)


_QUIET = frozenset(("", "filler", "light", "speaker", "preposition", "purpose", "and", "comma", "source"))


def _is_record(tokens: list[Token], found: list[Clause]) -> bool:
    if any(clause.changed for clause in found):
        return False
    if any(token.role in ("date", "reference", "past") for token in tokens):
        return True
    opening = [token for token in tokens[:2] if token.role != "speaker"][:1]
    return any(token.text.endswith("ed") for token in opening) and not any(
        token.text in ("is", "are", "must", "should") for token in tokens
    )
