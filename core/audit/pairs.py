"""The pairs that a model reports: only those that the files bear out are kept."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from memdesk.core.answers import echoed, remark, text_field
from memdesk.core.audit.citing import Cited, fix_within, path_field, places
from memdesk.core.conflicts.model import Kind, Quote, pair_id
from memdesk.core.conflicts.placing import Page
from memdesk.core.conflicts.quotes import differing, marked
from memdesk.core.errors import Refused
from memdesk.core.packets import Json

LONGEST_SUBJECT = 80


class Reported(NamedTuple):
    kind: Kind
    score: float
    reason: str
    subject: str
    a: Cited
    b: Cited

    @property
    def id(self) -> str:
        return pair_id(*(f"{side.path}\n{side.passage.wording}" for side in (self.a, self.b)))

    def repeats(self, other: "Reported") -> bool:
        """Two readings seldom quote quite the same words."""
        orders = (other.a, other.b), (other.b, other.a)
        return any(self.a.overlaps(a) and self.b.overlaps(b) for a, b in orders)

    def quotes(self) -> tuple[Quote, Quote]:
        """Passages that are alike have their differing words marked, and others what the model pointed at."""
        a, b = differing(self.a.passage.text, self.b.passage.text)
        if sum(end - start for start, end in a.marks + b.marks) < (len(a.text) + len(b.text)) / 2:
            return a, b
        return _pointed_at(self.a), _pointed_at(self.b)


def checked(finding: Json, rank: int, paths: Collection[str], page: Callable[[str], Page]) -> Reported:
    """Raises Refused, with the reason to drop it. `rank` is its place in the answer, from 0."""
    kind = text_field(finding, "kind").strip().lower()
    if kind not in list(Kind):
        raise Refused('its "kind" is neither "conflict" nor "duplicate"')
    a = _side(finding, "a", paths, page)[0]
    b = next((place for place in _side(finding, "b", paths, page) if not place.overlaps(a)), None)
    if b is None:
        raise Refused(f"both sides are the same passage of {a.path}")
    score = round(max(0.99 - rank / 100, 0.5), 2)
    reason = remark(finding, "reason") or "no reason was given"
    subject = remark(finding, "subject", LONGEST_SUBJECT)
    return Reported(Kind(kind), score, reason, subject, *_with_fix(finding.get("fix"), a, b))


def _side(finding: Json, name: str, paths: Collection[str], page: Callable[[str], Page]) -> list[Cited]:
    path, quote = path_field(finding.get(name)), text_field(finding.get(name), "quote")
    if not (path and quote.strip()):
        raise Refused(f'its "{name}" lacks a "path" or a "quote"')
    if path not in paths:
        raise Refused(f"{echoed(path)} is not in the packet")
    return places(path, quote, page(path))


def _with_fix(fix: Any, a: Cited, b: Cited) -> tuple[Cited, Cited]:
    for_a, for_b = (fix_within(side, fix) if side.path == path_field(fix) else None for side in (a, b))
    return (a, b) if for_a and for_b else (a._replace(fix=for_a), b._replace(fix=for_b))


def _pointed_at(cited: Cited) -> Quote:
    words, text = cited.fix.old if cited.fix else cited.quote, cited.passage.text
    return marked(text, [words] if len(words) < 0.8 * len(text) else [])
