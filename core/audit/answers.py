"""Reading a model's answer, and keeping only the findings that the files bear out."""

import json
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from memdesk.core.audit.prompt import without_echo
from memdesk.core.conflicts.model import Kind, Rewording, pair_id
from memdesk.core.conflicts.placing import Page
from memdesk.core.errors import Refused
from memdesk.core.markdown.document import split_lines
from memdesk.core.markdown.passages import Passage, find_quote
from memdesk.core.secrets import redacted
from memdesk.core.text import clip, has_control, printable, squeeze

MAX_ANSWER = 2_000_000
MOST_FINDINGS = 500
MAX_WORDS = 2000
_MASK = "[redacted]"
_OPENING = re.compile(r'\{\s*+"')
_BULLET = re.compile(r"^(?:[-*+]|\d+[.)]|#+) (?:\[[ xX]\] )?")
_OBJECTS_TRIED = 300


class Cited(NamedTuple):
    """One side of a finding: the words that the model quoted, and the passage in which they stand."""

    path: str
    quote: str
    passage: Passage
    fix: Rewording | None = None


class Reported(NamedTuple):
    kind: Kind
    score: float
    reason: str
    a: Cited
    b: Cited

    @property
    def id(self) -> str:
        return pair_id(*(f"{side.path}\n{side.passage.wording}" for side in (self.a, self.b)))

    def repeats(self, other: "Reported") -> bool:
        """Two readings seldom quote quite the same words."""
        return any(
            _same_place(self.a, a) and _same_place(self.b, b)
            for a, b in ((other.a, other.b), (other.b, other.a))
        )


def findings_in(output: str, packet: str) -> list[Any]:
    """Of several answers the last that finds anything counts, since a model may draft one first."""
    if len(output) > MAX_ANSWER:
        raise Refused(f"the answer is over the limit of {MAX_ANSWER:,} characters")
    text, decoder = without_echo(output, packet), json.JSONDecoder(strict=False)
    found: list[Any] | None = None
    done = 0
    for opening in islice((m for m in _OPENING.finditer(text) if m.start() >= done), _OBJECTS_TRIED):
        with suppress(ValueError, RecursionError):
            value, done = decoder.raw_decode(text, opening.start())
            if isinstance(value.get("findings"), list):
                found = value["findings"] or found or []
    if found is None:
        echo = "the prompt came back, with no answer after it"
        raise Refused(echo if text != output else 'the answer holds no JSON object with a list of "findings"')
    if len(found) > MOST_FINDINGS:
        raise Refused(f"the answer has {len(found):,} findings, and the limit is {MOST_FINDINGS}")
    return found


def checked(finding: Any, rank: int, paths: Collection[str], page: Callable[[str], Page]) -> Reported:
    """Raises Refused, with the reason to drop it. `rank` is its place in the answer, from 0."""
    if not isinstance(finding, dict):
        raise Refused("it is not a JSON object")
    kind = _text(finding, "kind").strip().lower()
    if kind not in list(Kind):
        raise Refused('its "kind" is neither "conflict" nor "duplicate"')
    a = _cited(finding.get("a"), "a", paths, page)
    b = _cited(finding.get("b"), "b", paths, page, besides=a)
    reason = printable(clip(redacted(squeeze(_text(finding, "reason"))), MAX_WORDS))
    score = round(max(0.99 - rank / 100, 0.5), 2)
    return Reported(Kind(kind), score, reason or "no reason was given", *_with_fix(finding.get("fix"), a, b))


def _same_place(one: Cited, other: Cited) -> bool:
    first, second = sorted((one.passage.span, other.passage.span), key=lambda span: (span.start, span.column))
    return one.path == other.path and (second.start + 1, second.column) < (first.end, first.end_column)


def _cited(
    side: Any, name: str, paths: Collection[str], page: Callable[[str], Page], besides: Cited | None = None
) -> Cited:
    path, quote = _text(side, "path").removeprefix("./"), _text(side, "quote")
    if not (path and quote.strip()):
        raise Refused(f'its "{name}" lacks a "path" or a "quote"')
    if path not in paths:
        raise Refused(f"{_echoed(path)} is not in the packet")
    text = page(path)
    if _MASK in quote and any(find_quote(split_lines(redacted("\n".join(text.lines))), quote)):
        quote = max(quote.split(_MASK), key=len)
    places = [Cited(path, quote, passage) for passage in text.quoting(quote)]
    if not places:
        raise Refused(f"“{_echoed(quote)}” does not stand in a passage of {path}, or no longer does")
    for place in places:
        if not (besides and _same_place(place, besides)):
            return place
    raise Refused(f"both sides are the same passage of {path}")


def _with_fix(fix: Any, a: Cited, b: Cited) -> tuple[Cited, Cited]:
    if not (isinstance(fix, dict) and isinstance(fix.get("new"), str)):
        return a, b
    path, old, new = _text(fix, "path").removeprefix("./"), squeeze(_text(fix, "old")), squeeze(fix["new"])
    if _BULLET.match(old):  # a passage is without its bullet
        old, new = _BULLET.sub("", old), _BULLET.sub("", new)
    holds = [side.path == path and any(find_quote([side.passage.text], old)) for side in (a, b)]
    if sum(holds) != 1 or new == old or _MASK in new or has_control(new) or len(new) > MAX_WORDS:
        return a, b
    return (a._replace(fix=Rewording(old, new)), b) if holds[0] else (a, b._replace(fix=Rewording(old, new)))


def _text(holder: Any, key: str) -> str:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, str) else ""


def _echoed(words: str) -> str:
    return printable(clip(squeeze(words), 80))
