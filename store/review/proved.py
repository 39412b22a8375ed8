"""The hints that a true claim answers, for as long as its proof stands."""

from typing import TYPE_CHECKING

from memdesk.core.dismissal import CONFIRMED, Dismissal
from memdesk.core.grouping import grouped
from memdesk.store.index.tables import Index
from memdesk.store.review.results import COLUMNS, decode_findings

if TYPE_CHECKING:
    from memdesk.store.audit.checked import CheckedClaims

_HINTS = f"SELECT {', '.join(COLUMNS)} FROM findings WHERE code IN ('stale', 'code-changed') AND id = ?"


def proved_findings(index: Index, checked: "CheckedClaims") -> dict[str, Dismissal]:
    """By key. Age is a memory's, so any proof answers it. A change of code needs a proof about that code."""
    found = {}
    for id, claims in grouped(checked.all(), lambda claim: claim.memory and claim.memory.id).items():
        if id and all(claim.holds and claim.proved for claim in claims):
            for finding in decode_findings(index.rows(_HINTS, id)):
                for claim in claims:
                    here = claim.passage.span.start < finding.line <= claim.passage.span.end
                    if finding.code == "stale" or here or claim.proof.path.endswith(finding.cited.ref):
                        found[finding.key] = Dismissal(CONFIRMED, reason=f"proved by {claim.proof.path}")
    return found
