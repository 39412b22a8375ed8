from collections.abc import Iterator

from memdesk.core.health.common_fixes import FOOTERS, REFRESH
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.store.review.parts import ReviewParts


def lagging_footers(store: ReviewParts) -> Iterator[Hit]:
    """One whose tier would change is `stale-metadata`."""
    for change in store.decay.rows(store.decay.keys()):
        if change.before.tier == change.after.tier and (fact := store.decay.fact(change)):
            hit = about(fact, f"its footer is out of date: {change.describe()}", REFRESH)
            yield hit._replace(sure=True, target=change.key, cause=FOOTERS)


RULE = Rule(
    code="stale-footer",
    level=Level.HINT,
    harm=Harm.OUTDATED,
    summary="A refresh would change a fact's count of uses, or its last use.",
    explanation="A footer is the comment under a fact that counts its use. This one lags behind the logs.",
    title=("footer is out of date", "footers are out of date"),
    fixes=(REFRESH,),
    in_project=lagging_footers,
    signature=lambda store: store.index.generation,
    in_inbox=True,
    person_only=True,
    pane="refresh",
)
