from collections.abc import Iterator

from memdesk.core.health.common_fixes import DROP_COPY, if_identical
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import Survey


def live_and_archived(survey: Survey) -> Iterator[Hit]:
    live = {fact.bare_key: fact for fact in survey.facts}
    for copy in survey.archived:
        if fact := live.get(copy.bare_key):
            message = f"{copy.bare_key} is archived here and live at {fact.place}"
            yield about(copy, message, *if_identical(copy, fact))._replace(target=copy.bare_key)


RULE = Rule(
    code="both",
    level=Level.ERROR,
    harm=Harm.DAMAGE,
    summary="One id is both live and archived.",
    explanation="A move to or from the archive was left half done. Keep one of the two.",
    title=("fact is both live and archived", "facts are both live and archived"),
    fixes=(DROP_COPY,),
    in_folder=live_and_archived,
)
