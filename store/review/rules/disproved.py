from collections.abc import Iterator

from memdesk.core.conflicts.placing import Page
from memdesk.core.errors import Stale
from memdesk.core.health.findings import Cited, Harm, Level, Place, quoted
from memdesk.core.health.fix import Fix, Repair
from memdesk.core.health.keep_history import KEEP_AS_HISTORY
from memdesk.core.health.mending import EDIT_PASSAGE, REMOVE_PASSAGE
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.markdown.passages import Span, find_quote
from memdesk.core.rewording import quote_replaced, reword
from memdesk.store.review.parts import ReviewParts


def false_claims(store: ReviewParts) -> Iterator[Hit]:
    for claim in (claim for claim in store.checked.claims() if not claim.holds):
        path, line, words = claim.proof
        shown = f"{path}:{line} has {quoted(words)}" if line else f"the code has {words}"
        fact = f"{quoted(claim.quote)} is false: {shown}"
        yield Hit(
            claim.path,
            claim.line,
            f"{fact}. {claim.reason}".strip(),
            claim.memory,
            (*[CORRECT] * bool(claim.fix), EDIT_PASSAGE, REMOVE_PASSAGE, KEEP_AS_HISTORY),
            target=claim.fix.old if claim.fix else "",
            suggestion=claim.fix.new if claim.fix else "",
            identity=claim.key,
            quote=claim.quote,
            cited=Cited(claim.opening, gone=False),
            fact=fact,
            proof=Place(path, line, words),
        )


def _correct(repair: Repair[object]) -> None:
    """From the end of each file, so that the lines of the findings above stay as they are."""
    draft = repair.draft
    for file, findings in repair.by_file():
        before = draft.text(file.path)
        for finding in sorted(findings, key=lambda finding: -finding.line):
            document, page = draft.document(file.path), Page(draft.text(file.path) or "")
            own = [p.span for p in page.quoting(finding.quote) if p.span.start < finding.line <= p.span.end]
            spans = [s for s in find_quote(page.lines, finding.target) if any(_within(s, p) for p in own)]
            quotes = list(find_quote(page.lines, finding.quote))
            spans.sort(key=lambda span: not any(_within(span, quote) for quote in quotes))
            if spans:
                reword(draft, file, quote_replaced(document, spans[0], finding.suggestion))
            elif draft.text(file.path) == before:  # otherwise another fix of this plan has taken its words
                raise Stale(f"{finding.place} no longer says {quoted(finding.target)}")


def _within(inner: Span, outer: Span) -> bool:
    starts_inside = (outer.start, outer.column) <= (inner.start, inner.column)
    return starts_inside and (inner.end, inner.end_column) <= (outer.end, outer.end_column)


CORRECT = Fix("correct", "use the model's correction", "correct {}", "claim", _correct)
RULE = Rule(
    code="disproved",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="An audit found that the code says otherwise, and its proof is there.",
    explanation="The proof is real, but the verdict is a model's. Read the two side by side, and correct "
    "the memory if it is wrong.",
    title=("claim is disproved by the code", "claims are disproved by the code"),
    fixes=(CORRECT, EDIT_PASSAGE, REMOVE_PASSAGE, KEEP_AS_HISTORY),
    in_project=false_claims,
)
