"""An index line against its own note. They have one subject, so only their values need comparing."""

import re
from collections.abc import Iterator, Sequence

from memdesk.core.conflicts.claims import Claim, ClaimReader, Statement, statements
from memdesk.core.conflicts.clauses import Clause
from memdesk.core.conflicts.model import Kind, Verdict
from memdesk.core.conflicts.quotes import marked
from memdesk.core.conflicts.rules import is_bygone, same_value
from memdesk.core.conflicts.subjects import scopes_differ
from memdesk.core.conflicts.vocabulary import QUANTITY, SCHEDULE, STATUS, Value
from memdesk.core.formats.mentions import body_of
from memdesk.core.markdown.links import LEADING_NAME, LINK, WIKI_LINK
from memdesk.core.memory import Memory

_SCORE = 0.8
_MOST_SENTENCES = 200
_OPENING = 2
_DIGITS = re.compile(r"\d[\d.,:]*\d|\d")

Given = tuple[Claim, Clause, Value]


def hook_of(line: str) -> str:
    """What an index line says besides its links."""
    name = LEADING_NAME.match(line)
    return WIKI_LINK.sub("", LINK.sub("", line[name.end() if name else 0 :])).lstrip(" *_:—–-")


def hook_clash(line: str, note: Memory, reader: ClaimReader) -> Verdict | None:
    """Side a is the line. The note must give a rival of one of its values, and never that value."""
    ours = list(_given([reader.read(Statement(hook_of(line)))]))
    if not ours:
        return None
    _, body = body_of(note)  # the description is often as old as the line, and agrees with it
    claims = [reader.read(each) for each in statements(body)[:_MOST_SENTENCES]]
    theirs = list(_given(claims))
    for _, clause, value in ours:
        if _repeated(value, claims, theirs, body):
            continue
        for claim, other, rival in theirs:
            known = any(_same(rival, each) for _, _, each in ours)
            if not known and _rivals(clause, value, other, rival, opens=claim in claims[:_OPENING]):
                what = "status" if value.kind == STATUS else value.family
                reason = f"different {what}: {value.text} in the index line, {rival.text} in its note"
                quotes = marked(line, [value.text]), marked(claim.statement.text, [rival.text])
                return Verdict(Kind.CONFLICT, _SCORE, reason, *quotes)
    return None


def _given(claims: Sequence[Claim]) -> Iterator[Given]:
    for claim in claims:
        for clause in claim.clauses:
            if not (clause.aside or clause.conditional or is_bygone(clause, claim)):
                values = (v for v in clause.values if v.kind in (QUANTITY, SCHEDULE, STATUS))
                yield from ((claim, clause, value) for value in values if value.text.lower() != "one")


def _same(x: Value, y: Value) -> bool:
    return x.family == y.family and same_value(x, y)


def _repeated(value: Value, claims: Sequence[Claim], given: Sequence[Given], body: str) -> bool:
    """Its figure counts in a heading, a table or code too, but not where it is given up: "from 30 to 60"."""
    if any(_same(value, each) for _, _, each in given):
        return True
    figure = _DIGITS.search(value.text)
    if not figure:
        return False
    read = sum(_same(value, each) for claim in claims for token in claim.tokens for each in token.values)
    return _DIGITS.findall(body).count(figure[0]) > read


def _rivals(clause: Clause, value: Value, other: Clause, rival: Value, opens: bool) -> bool:
    """The note's opening is on the line's subject. Further down, a clause must show that it is."""
    if value.family != rival.family or scopes_differ(clause.scopes, other.scopes):
        return False
    if value.unit != rival.unit and ((value.unit and rival.unit) or value.family == "version"):
        return False
    shared = (clause.terms.keys() & other.terms).difference(value.terms, rival.terms)
    telling = sum(clause.terms[term] > 0.5 for term in shared)
    if value.family in ("number", "version"):
        return telling >= (1 if opens or (value.unit and rival.unit) else 2)
    return opens or telling >= (2 if value.kind == STATUS else 1)
