from collections.abc import Iterator

from memdesk.core.formats.registry import traits
from memdesk.core.health.common_fixes import ARCHIVE, CONFIRM
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import Survey
from memdesk.core.memory import RECORD


def old_and_unconfirmed(survey: Survey) -> Iterator[Hit]:
    """A revision counts as a confirmation. A decision record is history, and does not go stale."""
    days, now = survey.stale_days, survey.now
    for memory in survey.live:
        written, revised = memory.dated, memory.stamp.revised
        if memory.format == RECORD or not traits(memory.file).stamped or not written.older_than(days, now):
            continue
        if not revised.known or revised.older_than(days, now):
            message = f"written {written} and not confirmed in the last {days} days"
            yield about(memory, message, CONFIRM, ARCHIVE)


RULE = Rule(
    code="stale",
    level=Level.HINT,
    harm=Harm.TIDYING,
    summary="A memory is older than `stale_days`, and was neither revised nor confirmed since. "
    "Decision records are exempt.",
    explanation="Age alone does not make it wrong. Confirm it if it still holds.",
    title=("memory is old", "memories are old"),
    fixes=(CONFIRM, ARCHIVE),
    in_folder=old_and_unconfirmed,
)
