from collections.abc import Iterator

from memdesk.core.health.findings import Cause, Harm, Level, Place, quoted
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.proposals import CODE, Action, Proposal
from memdesk.store.review.parts import ReviewParts


def waiting(store: ReviewParts) -> Iterator[Hit]:
    for proposal, line in store.proposals.all(rejected_too=True):
        if line:
            what = "confirmation" if proposal.action is Action.CONFIRM else "correction"
            fact = f"{quoted(proposal.old)} has a proposed {what} waiting"
            yield Hit(
                proposal.path,
                line,
                f"{fact}: {proposal.reason}",
                store.proposals.memory(proposal),
                (APPLY,),
                target=proposal.id,
                identity=proposal.id,
                quote=proposal.old,
                fact=fact,
                proof=_proof(store, proposal),
                cause=Cause(f"{CODE}:{proposal.id}", _title(proposal)),
            )


def _proof(store: ReviewParts, proposal: Proposal) -> Place | None:
    cited = store.proposals.cited_line(proposal.evidence)
    return Place(*cited) if cited else None


def _title(proposal: Proposal) -> str:
    name = proposal.path.rpartition("/")[2]
    return f"{name}: proposed to {proposal.action} {quoted(proposal.old, 50)}"


def _apply(repair: Repair[ReviewParts]) -> str:
    return repair.store.proposals.apply(repair.draft, [finding.target for finding in repair.findings])


APPLY = Fix("apply", "apply the change", "apply {}", "proposal", _apply, Stage.LINES)
RULE = Rule(
    code=CODE,
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="An agent has proposed a change.",
    explanation="No file has changed yet. Apply the change, or dismiss it, after which no agent can propose "
    "it again.",
    title=("change is proposed by an agent", "changes are proposed by an agent"),
    fixes=(APPLY,),
    in_project=waiting,
    person_only=True,
    pane="staging",
)
