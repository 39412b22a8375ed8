from collections.abc import Iterator

from memdesk.core.conflicts.model import Kind, Origin, passages_key
from memdesk.core.health.findings import Harm, Level, Place, quoted
from memdesk.core.health.rule import Hit, Rule
from memdesk.store.review.parts import ReviewParts


def disagreements(store: ReviewParts) -> Iterator[Hit]:
    for pair in store.conflicts.all():
        if pair.kind is Kind.CONFLICT:
            a, b = pair.sides
            fact = f"{quoted(a.quote.text)} seems to disagree with {b.place}"
            yield Hit(
                a.path,
                a.line,
                f"{fact}: {quoted(b.quote.text, 300)}. {pair.reason}",
                a.memory,
                target=pair.id,
                identity=passages_key(a.quote, b.quote).replace(" ", "-"),
                level=Level.HINT if pair.origin is Origin.DETECTOR else None,
                quote=a.quote.text,
                fact=fact,
                others=(Place(b.path, b.line, b.quote.text),),
            )


RULE = Rule(
    code="conflict",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="Two passages disagree. From the offline rules alone it is a hint.",
    explanation="An agent may follow either passage. Keep the one that is true.",
    title=("pair of passages disagrees", "pairs of passages disagree"),
    in_project=disagreements,
)
