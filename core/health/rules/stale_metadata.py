from collections.abc import Iterator

from memdesk.core.decay.refresh import due_values
from memdesk.core.formats.continuity.facts import in_open_thread
from memdesk.core.health.common_fixes import FOOTERS, REFRESH
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import Survey


def wrong_tier(survey: Survey) -> Iterator[Hit]:
    for fact in survey.facts:
        due, why = due_values(fact.bare_key, fact.fields, in_open_thread(fact), survey.usage, survey.zone)
        if "tier" in due:
            hit = about(fact, f"tier {fact.get('tier')} should be {due['tier']}: {why}", REFRESH)
            yield hit._replace(sure=True, cause=FOOTERS)


RULE = Rule(
    code="stale-metadata",
    level=Level.WARNING,
    harm=Harm.OUTDATED,
    summary="A refresh would change a fact's tier.",
    explanation="A footer is the comment under a fact that counts its use. This one gives a tier that the "
    "session logs no longer bear out.",
    title=("footer gives the wrong tier", "footers give the wrong tier"),
    fixes=(REFRESH,),
    in_folder=wrong_tier,
    person_only=True,
    pane="refresh",
)
