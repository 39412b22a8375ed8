"""The claims that a model has checked against the code: only those with a proof are kept."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from memdesk.core.answers import remark, text_field
from memdesk.core.audit.citing import Cited, fix_within, path_field, places, still_cited
from memdesk.core.audit.claim_marks import Claim
from memdesk.core.audit.code import Code
from memdesk.core.audit.pairs import LONGEST_SUBJECT
from memdesk.core.audit.proofs import Shown, confirmed
from memdesk.core.conflicts.model import Rewording
from memdesk.core.conflicts.placing import Page
from memdesk.core.errors import Refused
from memdesk.core.markdown.passages import Passage, find_quote
from memdesk.core.masking import masked
from memdesk.core.memory import Memory
from memdesk.core.packets import Json
from memdesk.core.secrets import MASK
from memdesk.core.text import canonical, digest

_VERDICTS = {"true": True, "false": False}


class Checked(NamedTuple):
    """A claim whose passage still stands. Its quote begins on `line`, with the words `opening`.

    Unless it is `proved`, its proof has left the code, and `now` is what has taken its place, if that is
    known. Claims with one `proof_key` are decided by the same proof.
    """

    key: str
    path: str
    passage: Passage
    memory: Memory | None
    line: int
    opening: str
    quote: str
    holds: bool
    reason: str
    subject: str
    fix: Rewording | None
    proof: Shown
    proof_key: str
    proved: bool = True
    now: Shown | None = None


def checked_claim(given: Json, page: Callable[[str], Page], code: Code) -> tuple[Cited, Claim]:
    """Raises Refused, with the reason to drop it. `page` refuses a path that is not the answer's to cite."""
    verdict = given.get("verdict")
    holds = _VERDICTS.get(str(verdict).strip().lower())
    if holds is None:
        raise Refused('its "verdict" is neither "true" nor "false"')
    path, quote = path_field(given), text_field(given, "quote")
    if not (path and quote.strip()):
        raise Refused('it lacks a "path" or a "quote"')
    # A claim may be committed, so it keeps no credential even if the model knew one.
    found = places(path, quote if MASK in quote else masked(quote), page(path))
    fixes = (each._replace(fix=_safe(fix_within(each, given.get("fix")))) for each in found if not holds)
    cited = next((each for each in fixes if each.fix), found[0])
    reason, subject = remark(given, "reason", 600), remark(given, "subject", LONGEST_SUBJECT)
    old, new = cited.fix or ("", "")
    proof = confirmed(given.get("proof"), code)
    return cited, Claim(path, "", cited.quote, cited.wording, holds, reason, subject, old, new, proof)


def copies(
    cited: Cited, claim: Claim, paths: Iterable[str], page: Callable[[str], Page]
) -> Iterator[tuple[Cited, Claim]]:
    """A packet shows a repeated passage once, so its verdict holds for each file about the same folder."""
    for path in paths:
        if path != cited.path and _folder_meant(path) == _folder_meant(cited.path):
            same = still_cited(path, claim.quote, claim.wording, cited.fix, page(path))
            if same and same.passage.headings[-1:] == cited.passage.headings[-1:]:
                yield same, claim._replace(path=path)


def _folder_meant(path: str) -> str:
    """`web/.claude/rules/x.md` is about `web/`."""
    return f"/{path}".rpartition("/")[0].partition("/.")[0]


def _safe(fix: Rewording | None) -> Rewording | None:
    return fix if fix and all(masked(words) == words for words in fix) else None


def opening_of(cited: Cited, page: Page) -> tuple[int, str]:
    """The line on which the quote begins within its passage, and its words there."""
    span = cited.passage.span
    lines = page.lines[span.start : span.end]
    within = (
        each for each in find_quote(lines, cited.quote) if each.end > 1 or each.end_column > span.column
    )
    row, end, column, end_column = next(within, span._replace(start=0, end=len(lines)))
    words = lines[row][max(column, span.column * (row == 0)) : end_column if end == row + 1 else None]
    return span.start + row + 1, words.rstrip()


def standing(path: str, claim: Claim, beside: Iterable[Claim], page: Page) -> Cited | None:
    """None once its passage has changed, other than by the fixes of the claims `beside` it."""
    fix = Rewording(claim.old, claim.new) if claim.old else None
    if cited := still_cited(path, claim.quote, claim.wording, fix, page):
        return cited
    others = [each for each in beside if each.wording == claim.wording and each.new and each != claim]
    for passage in page.quoting(claim.quote) if others else ():
        before = passage.wording
        for other in others:
            if other.new in before:
                before = before.replace(other.new, other.old, 1)
        if digest(canonical(before)) == claim.wording:
            return Cited(path, claim.quote, passage, fix)
    return None
