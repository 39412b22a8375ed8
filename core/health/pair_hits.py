"""Pairs and subjects as findings."""

from memdesk.core.conflicts.model import Pair
from memdesk.core.conflicts.subjects import Subject
from memdesk.core.health.findings import Cause, Place, quoted
from memdesk.core.health.rule import Hit


def pair_hit(pair: Pair, verb: str, from_b: bool = False) -> Hit:
    own, other = pair.sides[::-1] if from_b else pair.sides
    fact = f"{quoted(own.quote.text)} {verb} {other.place}"
    return Hit(
        own.path,
        own.line,
        f"{fact}: {quoted(other.quote.text, 300)}. {pair.reason}",
        own.memory,
        target=pair.id,
        identity=pair.key,
        quote=own.quote.text,
        fact=fact,
        others=(Place(other.path, other.line, other.quote.text),),
    )


def subject_cause(subject: Subject) -> Cause:
    return Cause(f"subject:{subject.row_key}", subject.headline, subject.advice, pane="conflicts")
