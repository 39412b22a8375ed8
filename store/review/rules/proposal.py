from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level, quoted
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.proposals import Action
from memdesk.store.review.parts import ReviewParts


def waiting(store: ReviewParts) -> Iterator[Hit]:
    for proposal, line in store.proposals.all():
        if line:
            what = "confirmation" if proposal.action is Action.CONFIRM else "correction"
            fact = f"{quoted(proposal.old)} has a proposed {what} waiting"
            yield Hit(
                proposal.path,
                line,
                f"{fact}: {proposal.reason}",
                store.proposals.memory(proposal),
                target=proposal.id,
                identity=proposal.id,
                quote=proposal.old,
                fact=fact,
            )


RULE = Rule(
    code="proposal",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="An agent has proposed a change.",
    explanation="No file has changed yet. Apply the change, or reject it for good.",
    title=("change is proposed by an agent", "changes are proposed by an agent"),
    in_project=waiting,
    person_only=True,
)
