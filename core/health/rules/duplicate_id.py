from collections.abc import Iterator

from memdesk.core.health.common_fixes import DROP_COPY, if_identical
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import Survey
from memdesk.core.memory import Memory


def shared_id(survey: Survey) -> Iterator[Hit]:
    first: dict[str, Memory] = {}
    for fact in survey.facts:
        if (other := first.setdefault(fact.bare_key, fact)) is not fact:
            message = f"the fact at {other.place} has the id {fact.bare_key} too; rename or remove one"
            yield about(fact, message, *if_identical(fact, other))._replace(target=fact.bare_key)


RULE = Rule(
    code="duplicate-id",
    level=Level.ERROR,
    harm=Harm.DAMAGE,
    summary="Two live facts share an id.",
    explanation="Whatever names that id could mean either. Rename one, or remove it if it is a copy.",
    title=("id is used twice", "ids are used twice"),
    fixes=(DROP_COPY,),
    in_folder=shared_id,
)
