"""An index line against its own note. They have one subject, so only their figures need comparing."""

from itertools import product

from memdesk.core.conflicts.claims import Claim, ClaimReader, Clause, Statement, statements
from memdesk.core.conflicts.model import Kind, Verdict
from memdesk.core.conflicts.quotes import marked
from memdesk.core.conflicts.values import CHOICE, FIGURE, Value, agree
from memdesk.core.formats.mentions import body_of
from memdesk.core.markdown.links import LEADING_NAME, WIKI_LINK, without_links
from memdesk.core.memory import Memory
from memdesk.core.patterns import compile_late

_SCORE = 0.8
_MOST_SENTENCES = 200
_DIGITS = compile_late(r"\d[\d.,:]*\d|\d")


def hook_of(line: str) -> str:
    """What an index line says besides its links."""
    name = LEADING_NAME.match(line)
    return WIKI_LINK.sub("", without_links(line[name.end() if name else 0 :], lambda _: "")).lstrip(" *_:—–-")


def hook_clash(line: str, note: Memory, reader: ClaimReader) -> Verdict | None:
    """Side a is the line. The note must give a rival of one of its figures, and never that figure."""
    if not (ours := _given([reader.read(Statement(hook_of(line)))])):
        return None
    _, body = body_of(note)  # the description is often as old as the line, and agrees with it
    claims = [reader.read(each) for each in statements(body)[:_MOST_SENTENCES]]
    theirs, written = _given(claims), _DIGITS.findall(body)
    given_up = [value.text for claim in claims for clause in claim.clauses for value in clause.rejected]
    for (_, clause, value), (claim, other, rival) in product(ours, theirs):
        if value.family != rival.family or not _same_subject(clause, value, other):
            continue
        if any(_agrees(value, each) for *_, each in theirs) or any(_agrees(rival, each) for *_, each in ours):
            continue
        # The figure counts in a table or in code too, but not where it is given up: "from 30 to 60".
        if sum(map(written.count, _DIGITS.findall(value.text))) <= given_up.count(value.text):
            what = value.family if value.kind == FIGURE else value.kind
            reason = f"different {what}: {value.text} in the index line, {rival.text} in its note"
            quotes = marked(line, [value.text]), marked(claim.statement.text, [rival.text])
            return Verdict(Kind.CONFLICT, _SCORE, reason, *quotes)
    return None


def _given(claims: list[Claim]) -> list[tuple[Claim, Clause, Value]]:
    clauses = ((claim, clause) for claim in claims for clause in claim.asserted)
    return [(claim, clause, v) for claim, clause in clauses for v in clause.values if v.kind != CHOICE]


def _agrees(x: Value, y: Value) -> bool:
    return x.family == y.family and agree(x, y)


def _same_subject(clause: Clause, value: Value, other: Clause) -> bool:
    """Whether the note's clause has every word that the line's has besides the figure."""
    subject = {token.term for at, token in enumerate(clause.tokens) if token.term and at not in value.at}
    return subject <= other.terms and (bool(subject) or value.kind != FIGURE)
