"""Putting findings to the person's agent: as doubts in an audit against the code, or one item at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from memdesk.core.answers import echoed, remark, sifted, text_field
from memdesk.core.audit.citing import path_field
from memdesk.core.audit.inquiry import ASK, Doubt, Inquiry, inquiries, packet_of, piece_limit
from memdesk.core.audit.pieces import cut
from memdesk.core.audit.requests import FILE, Request
from memdesk.core.errors import Refused
from memdesk.core.health.findings import Finding, Harm, Level
from memdesk.core.memory import is_outside
from memdesk.core.packets import SIZE, Json, Packet, Receipt, Scope, named
from memdesk.core.proposals import Proposal
from memdesk.core.secrets import MASK
from memdesk.core.text import clip, digest
from memdesk.store.audit.against_code import AgainstCode
from memdesk.store.review.proposals import Proposals
from memdesk.store.writing.writer import Writer

# In the order in which an audit reads their files.
_FOR_THE_CODE = ("conflict", "proof-gone", "code-changed")
_FROM_CHATS = ("candidate", "said-again", "said-often")
_LINES_AROUND = 15


def open_doubts(findings: Sequence[Finding]) -> list[Doubt]:
    """Those that reading the code could settle. Each is worth reading its passage again, once."""
    found = (f for code in _FOR_THE_CODE for f in findings if f.code == code)
    return [_doubt(f)._replace(urgent=f.level is not Level.HINT or f.harm is Harm.UNSURE) for f in found]


def _doubt(finding: Finding) -> Doubt:
    sides = ((finding.path, finding.line, finding.quote), *finding.others)
    quoted = " and ".join(f"{named(path)}:{line} “{clip(quote, 400)}”" for path, line, quote in sides)
    if finding.code == "conflict":
        text = f"These disagree: {quoted}"
    else:
        text = f"{quoted.replace(' “”', '')}: {clip(finding.message, 500)}"
    proof = finding.proof[:2] if finding.proof and finding.proof.line else None
    key = digest(f"{finding.key} {finding.fingerprint}", 10)
    return Doubt(key, text, tuple((path, line) for path, line, _ in sides), proof)


@dataclass
class Asking(AgainstCode):
    """A reading against the code whose answer is rewrites. They wait as proposals."""

    _get_proposals: Callable[[], Proposals]
    _writer: Writer

    def __post_init__(self) -> None:
        self.name, self.noun, self.shown_by = ASK, "proposal", "memdesk proposals list"
        self.lists = ("rewrites", "claims", "need")

    def packets_about(self, findings: Sequence[Finding], size: int = SIZE) -> Iterator[Packet]:
        """The passages of these findings, with their proofs and the code around those."""
        if any(finding.code in _FROM_CHATS for finding in findings):
            raise Refused("this item quotes your chats, which only `audit run --chats` sends")
        code, doubts = self._code(), self._sendable(list(map(_doubt, findings)))
        scope = Scope(size, paths=tuple({path for doubt in doubts for path, _ in doubt.places}))
        sources = self._sources.within(scope) if doubts else ()
        pieces = (piece for source in sources for piece in cut(source, piece_limit(size)))
        concerned = [piece for piece in pieces if any(doubt.concerns(piece) for doubt in doubts)]
        if not concerned:
            raise Refused("this is about no passage of live memory that may be sent")
        begun = {inquiry.id: inquiry for inquiry in self._begun()}
        from_top = {code.shown(path): path for path in code.files}
        for inquiry, own in inquiries(self.name, concerned, doubts, size):
            proofs = dict.fromkeys(doubt.proof for doubt in inquiry.doubts if doubt.proof)
            around = [
                Request(FILE, from_top[path], "", max(line - _LINES_AROUND, 1), line + _LINES_AROUND)
                for path, line in proofs
                if path in from_top
            ]
            yield packet_of(begun.get(inquiry.id) or inquiry._replace(requests=[around]), own, code)

    def _keep(self, inquiry: Inquiry, answer: Json) -> tuple[Receipt, list[str]]:
        """The fix of a false claim is a rewrite too."""
        given = [*answer["rewrites"], *filter(None, map(_as_rewrite, answer["claims"]))]
        new: list[bool] = []

        def propose(rewrite: Json) -> Proposal:
            proposal = self._proposal(rewrite, inquiry)
            plan = self._get_proposals().plan_propose(proposal)
            if not plan.empty:
                self._writer.apply(plan, "agent")
            new.append(not plan.empty)
            return proposal

        kept, dropped = sifted(given, "rewrite", propose)
        said = [f"Handed in a rewrite of: {echoed(proposal.old)}" for proposal in kept]
        return Receipt(len(kept), sum(new), dropped), said

    def _proposal(self, rewrite: Json, inquiry: Inquiry) -> Proposal:
        path, old, new = path_field(rewrite), text_field(rewrite, "old"), text_field(rewrite, "new")
        if path not in inquiry.reads:
            raise Refused(f"{echoed(path)} is no memory file of the packet")
        if MASK in new or not isinstance(rewrite.get("new"), str):
            raise Refused('it has no "new" text, or one with a masked credential')
        evidence, code = text_field(rewrite, "evidence"), self._code()
        file, colon, line = evidence.partition(":")
        shown = "" if code.refusal(file) or is_outside(code.shown(file)) else code.shown(file)
        reason = remark(rewrite, "reason") or "no reason was given"
        cited = shown and shown + f"{colon}{line}" * line.isdecimal()
        return self._get_proposals().edit(path, old, new, reason, cited)


def _as_rewrite(claim: object) -> Json | None:
    if not (isinstance(claim, dict) and isinstance(claim.get("fix"), dict)):
        return None
    return {**claim, **claim["fix"], "evidence": text_field(claim.get("proof"), "path")}
