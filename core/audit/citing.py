"""Finding the passage of memory that a model quotes, and the fix that it offers for it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from memdesk.core.answers import MAX_WORDS, as_written, echoed, text_field
from memdesk.core.conflicts.model import Rewording
from memdesk.core.conflicts.placing import Page
from memdesk.core.errors import Refused
from memdesk.core.markdown.passages import Passage, find_quote
from memdesk.core.patterns import compile_late
from memdesk.core.secrets import MASK
from memdesk.core.text import digest, has_control, squeeze

_BULLET = compile_late(r"^(?:[-*+]|\d+[.)]|#+) (?:\[[ xX]\] )?")


class Cited(NamedTuple):
    """The words that the model quoted, and the passage in which they stand."""

    path: str
    quote: str
    passage: Passage
    fix: Rewording | None = None

    @property
    def wording(self) -> str:
        """Stored in place of the passage, to tell later whether it has changed."""
        return digest(self.passage.wording)

    def overlaps(self, other: "Cited") -> bool:
        spans = self.passage.span, other.passage.span
        first, second = sorted(spans, key=lambda span: (span.start, span.column))
        return self.path == other.path and (second.start + 1, second.column) < (first.end, first.end_column)


def path_field(holder: Any) -> str:
    return text_field(holder, "path").removeprefix("./")


def places(path: str, quote: str, page: Page) -> list[Cited]:
    """Raises Refused if the words stand nowhere."""
    quote = as_written(quote, page.lines)
    one_line = " ".join(squeeze(line).lstrip(">") for line in quote.splitlines())
    if found := [Cited(path, one_line, passage) for passage in page.quoting(quote)]:
        return found
    raise Refused(f"“{echoed(quote)}” does not stand in a passage of {path}, or no longer does")


def still_cited(path: str, quote: str, wording: str, fix: Rewording | None, page: Page) -> Cited | None:
    """None once the passage has changed."""
    found: Iterator[Cited] = (Cited(path, quote, passage, fix) for passage in page.quoting(quote))
    return next((cited for cited in found if cited.wording == wording), None)


def fix_within(cited: Cited, fix: Any) -> Rewording | None:
    """None unless it changes words of that passage into plain text."""
    if not (isinstance(fix, dict) and isinstance(fix.get("new"), str)):
        return None
    old, new = squeeze(text_field(fix, "old")), squeeze(text_field(fix, "new"))
    if _BULLET.match(old):  # a passage is without its bullet
        old, new = _BULLET.sub("", old), _BULLET.sub("", new)
    if new == old or MASK in new or has_control(new) or len(new) > MAX_WORDS:
        return None
    return Rewording(old, new) if any(find_quote([cited.passage.text], old)) else None
