from collections.abc import Iterator

from memdesk.core.conflicts.model import Kind, passages_key
from memdesk.core.health.findings import Harm, Level, Place, quoted
from memdesk.core.health.rule import Hit, Rule
from memdesk.store.review.parts import ReviewParts


def repeats(store: ReviewParts) -> Iterator[Hit]:
    for pair in store.conflicts.all():
        if pair.kind is Kind.DUPLICATE:
            a, b = pair.sides
            fact = f"{quoted(a.quote.text)} seems to repeat {b.place}"
            yield Hit(
                a.path,
                a.line,
                f"{fact}: {quoted(b.quote.text, 300)}. {pair.reason}",
                a.memory,
                target=pair.id,
                identity=passages_key(a.quote, b.quote).replace(" ", "-"),
                quote=a.quote.text,
                fact=fact,
                others=(Place(b.path, b.line, b.quote.text),),
            )


RULE = Rule(
    code="duplicate",
    level=Level.HINT,
    harm=Harm.UNSURE,
    summary="Two passages say the same.",
    explanation="One copy tends to go stale when the other is edited. Merge them, or keep both.",
    title=("pair says the same", "pairs say the same"),
    in_project=repeats,
)
