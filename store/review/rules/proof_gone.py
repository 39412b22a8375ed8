from collections.abc import Iterator

from memdesk.core.health.findings import Cited, Harm, Level, Place, quoted
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.mending import EDIT_PASSAGE, REMOVE_PASSAGE
from memdesk.core.health.rule import Hit, Rule
from memdesk.store.review.parts import ReviewParts


def lost_proofs(store: ReviewParts) -> Iterator[Hit]:
    for claim in store.checked.all():
        if claim.holds and not claim.proved:
            then, now = claim.proof, claim.now
            where = f" in {then.path}" * (then.path != "." and then.path not in then.quote)
            change = f"; now {quoted(now.quote)}" if now else ""
            yield Hit(
                claim.path,
                claim.line,
                f"{quoted(claim.quote)} was proved by {quoted(then.quote)}{where}, which is gone{change}",
                claim.memory,
                (EDIT_PASSAGE, REMOVE_PASSAGE, DROP_PROOF),
                target=claim.key,
                identity=claim.key,
                quote=claim.quote,
                cited=Cited(claim.opening, gone=False),
                proof=Place(*(now or then)),
            )


def _drop_proof(repair: Repair[ReviewParts]) -> None:
    checked, keys = repair.store.checked, {finding.target for finding in repair.findings}
    repair.draft.marks += (checked.removal(claim) for claim in checked.all() if claim.key in keys)


DROP_PROOF = Fix(
    "drop-proof",
    "it still holds: drop the old proof",
    "drop {}",
    "proof",
    _drop_proof,
    Stage.LAST,
    on_request=True,
)
RULE = Rule(
    code="proof-gone",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="The code that proved a claim true has changed.",
    explanation="The claim may have become false with it. Reword it, or have `memdesk audit run --code` "
    "check it again.",
    title=("claim has lost its proof", "claims have lost their proofs"),
    fixes=(EDIT_PASSAGE, REMOVE_PASSAGE, DROP_PROOF),
    in_project=lost_proofs,
)
