from collections.abc import Iterator

from memdesk.core.formats.record_status import by_number
from memdesk.core.health.common_fixes import DROP_COPY, if_identical
from memdesk.core.health.findings import Harm, Level, Place
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import Survey
from memdesk.core.memory import RECORD, Memory


def shared_id(survey: Survey) -> Iterator[Hit]:
    first: dict[str, Memory] = {}
    for fact in survey.facts:
        if (other := first.setdefault(fact.bare_key, fact)) is not fact:
            message = f"the fact at {other.place} has the id {fact.bare_key} too; rename or remove one"
            yield about(fact, message, *if_identical(fact, other))._replace(target=fact.bare_key)


def shared_number(survey: Survey) -> Iterator[Hit]:
    """Two branches each took the next free number."""
    records = {memory.path: memory for memory in survey.memories if memory.format == RECORD}
    for (_, number), (first, *others) in by_number(records.values()).items():
        for path in others:
            message = f"the record {first} has the number {number} too; renumber one with `memdesk rename`"
            yield about(records[path], message)._replace(
                target=number, level=Level.WARNING, others=(Place(first, 1),)
            )


RULE = Rule(
    code="duplicate-id",
    level=Level.ERROR,
    harm=Harm.DAMAGE,
    summary="Two live facts share an id. Two decision records that share a number are a warning.",
    explanation="Whatever names that id could mean either. Rename one, or remove it if it is a copy.",
    title=("id is used twice", "ids are used twice"),
    fixes=(DROP_COPY,),
    in_folder=lambda survey: (*shared_id(survey), *shared_number(survey)),
)
