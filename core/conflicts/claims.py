"""A memory as the detector sees it: sentences, and in each the clauses that say what holds."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from memdesk.core.conflicts.sentences import sentences
from memdesk.core.conflicts.tokens import Tokenizer
from memdesk.core.conflicts.values import Value, near, values_in
from memdesk.core.conflicts.vocabulary import Token, Vocabulary

MOST_SENTENCES = 10_000
_CONTEXT = 200
_MOST_CLAUSES = 8
_CUES = frozenset(("number", "negation", "always"))
_PRODUCT, _ROLE, _TERM = attrgetter("product"), attrgetter("role"), attrgetter("term")


class Statement(NamedTuple):
    """`setting` is the title and headings above, and `among` the number of sentences in the memory.

    A `logged` one stands in a record of the past. An `outlined` one is a point of a document, which leans
    on the points and headings around it.
    """

    text: str
    setting: str = ""
    among: int = 1
    logged: bool = False
    outlined: bool = False


class Clause(NamedTuple):
    """It gives its `values`, and names the `rejected` ones only to deny them or give them up.

    An `aside` (an example, a plan, the past) does not say what holds.
    """

    tokens: Sequence[Token]
    terms: frozenset[str]
    values: Sequence[Value]
    rejected: Sequence[Value]
    negation: str
    aside: bool


class Claim(NamedTuple):
    """`asserted` are the clauses that can clash. `scopes` are those of the sentence and its headings."""

    statement: Statement
    clauses: Sequence[Clause]
    asserted: Sequence[Clause]
    terms: frozenset[str]
    scopes: frozenset[str]


def statements(text: str, setting: str = "", logged: bool = False, outlined: bool = False) -> list[Statement]:
    found, setting = list(dict.fromkeys(sentences(text)))[:MOST_SENTENCES], setting[:_CONTEXT]
    return [
        Statement(sentence, f"{setting}; {above}" if above else setting, len(found), logged or log, outlined)
        for sentence, above, log in found
    ]


def is_lead_in(statement: Statement) -> bool:
    """As in "Never commit:", where the points below hold the claim."""
    return statement.text.rstrip("*_").endswith((":", "："))


class ClaimReader:
    def __init__(self, words: Vocabulary) -> None:
        self.words = words
        self._tokens = lru_cache(maxsize=4)(Tokenizer(words).tokens)
        self.read = lru_cache(maxsize=4096)(self._read)
        self.scopes = lru_cache(maxsize=512)(self._read_scopes)

    def terms_if_inert(self, sentence: str) -> set[str] | None:
        """Most sentences have no number, product, negation or "always", and need no parsing to be indexed."""
        tokens = self._tokens(sentence)
        if any(map(_PRODUCT, tokens)) or not _CUES.isdisjoint(map(_ROLE, tokens)):
            return None
        return set(filter(None, map(_TERM, tokens)))

    def _read_scopes(self, setting: str) -> frozenset[str]:
        return frozenset(self.words.scopes.keys() & (token.term for token in self._tokens(setting)))

    def _read(self, statement: Statement) -> Claim:
        clauses = [self._clause(run) for run in _runs(self._tokens(statement.text))]
        terms = frozenset[str]().union(*(clause.terms for clause in clauses))
        muted = is_lead_in(statement) or self.words.muted_heading.search(statement.setting.rpartition(";")[2])
        asserted = [] if muted or (clauses and clauses[0].aside) else clauses[:_MOST_CLAUSES]
        scopes = self.scopes(statement.setting) | (self.words.scopes.keys() & terms)
        return Claim(statement, clauses, [clause for clause in asserted if not clause.aside], terms, scopes)

    def _clause(self, tokens: list[Token]) -> Clause:
        negations = [token.text for token in tokens if token.role == "negation"]
        given, rejected = list[Value](), list[Value]()
        for value in values_in(tokens, self.words):
            (rejected if negations or _given_up(tokens, value) else given).append(value)
        tells_past = _tells_of_count(tokens)
        roles = {token.role for token in tokens}
        aside = tells_past or len(negations) > 1 or ("aside" in roles and "change" not in roles)
        terms = frozenset([token.term for token in tokens if token.term])
        return Clause(tokens, terms, given, rejected, "".join(negations[:1]), aside)


def _tells_of_count(tokens: list[Token]) -> bool:
    """As in "Added 12 tests" and "14 files updated"."""
    opens = tokens[0].term and tokens[0].text.endswith("ed") and near(tokens, 1).role == "number"
    ends = (
        tokens[-1].text.endswith("ed")
        and tokens[-2:][0].term
        and any(t.role == "number" for t in tokens[-4:-2])
    )
    return bool(opens or ends)


def _given_up(tokens: list[Token], value: Value) -> bool:
    """As in "from 18 to 20" and "18 → 20"."""
    arrow, successor = near(tokens, value.at.stop), near(tokens, value.at.stop + 1)
    replaced = arrow.role == "arrow" and (successor.role == "number" or successor.product)
    return replaced or near(tokens, value.at.start - 1).role == "source"


def _runs(tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens of each clause."""
    start = 0
    for at, token in enumerate(tokens):
        if token.role and _ends_clause(tokens, start, at):
            if start < at:
                yield tokens[start:at]
            start = at if token.role == "negation" else at + 1
    if start < len(tokens):
        yield tokens[start:]


def _ends_clause(tokens: list[Token], start: int, at: int) -> bool:
    token = tokens[at]
    if token.role in ("comma", "and"):
        after = near(tokens, at + 1)
        if after.role == "number":  # as in "12 suites, 200 tests"
            return tokens[at - 1].role != "number" and any(t.role == "number" for t in tokens[start:at])
        return after.role in ("negation", "pronoun", "aside") and tokens[start].term != "if"
    if token.text == ":":  # as in "No globals: pass the state in"
        return any(earlier.role == "negation" for earlier in tokens[start : at - 1])
    return token.role == "break" or (token.role == "negation" and token.text.endswith((" of", " than")))
