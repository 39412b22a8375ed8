from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from memdesk.core.decay.moves import INVARIANTS
from memdesk.core.decay.review import LAST_INVARIANT_CHECK, logs_since, stamp_state
from memdesk.core.dismissal import CONFIRMED, Dismissal
from memdesk.core.formats import roles
from memdesk.core.formats.continuity.footers import tier_of
from memdesk.core.health.common_fixes import CONFIRM
from memdesk.core.health.findings import Finding, Harm, Level
from memdesk.core.health.fix import Repair
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import Survey
from memdesk.core.text import counted


def _confirm(repair: Repair[object]) -> None:
    usage = cache(repair.lookups.usage)

    def until_due_again(finding: Finding) -> Dismissal:
        own = usage(finding.home)
        return Dismissal(CONFIRMED, logs=len(own.logs) + max(own.policy.verify_invariants_every, 1))

    repair.dismiss(until_due_again)
    confirmed = {finding.key for finding in repair.findings}
    waiting = {f.home for f in repair.lookups.unconfirmed(RULE.code) if f.key not in confirmed}
    for home in sorted({finding.home for finding in repair.findings} - waiting):
        stamp_state(repair.draft, home, LAST_INVARIANT_CHECK)


STILL_HOLDS = replace(CONFIRM, apply=_confirm)


def unconfirmed_invariants(survey: Survey) -> Iterator[Hit]:
    every = survey.usage.policy.verify_invariants_every
    for _, outline in survey.files(roles.CONTINUITY):
        if (since := logs_since(outline.settings, LAST_INVARIANT_CHECK, survey.usage)) >= every:
            message = (
                f"does it still hold? Invariants were last checked {counted(since, 'log')} ago (≥ {every})"
            )
            for fact in survey.facts:
                if fact.live and (tier_of(fact.fields) == "core" or fact.under(INVARIANTS)):
                    yield about(fact, message, STILL_HOLDS)


RULE = Rule(
    code="invariants-due",
    level=Level.HINT,
    harm=Harm.TIDYING,
    summary="A core fact has gone `verify_invariants_every` logs without a check.",
    explanation="Core facts never decay, so only a person notices when one stops being true. Confirming a "
    "layer's last one sets `last_invariant_check`, for teammates to see.",
    title=("invariant is due for a check", "invariants are due for a check"),
    fixes=(STILL_HOLDS,),
    in_folder=unconfirmed_invariants,
)
