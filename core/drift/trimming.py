"""The smallest edit that takes a dead citation out of a text."""

import re
from collections.abc import Sequence

from memdesk.core.drift.citations import Citation
from memdesk.core.drift.lists import without_item
from memdesk.core.drift.page import Page
from memdesk.core.markdown.document import Document, Edit
from memdesk.core.markdown.passages import Passage, replaced
from memdesk.core.markdown.prose import Form

_LEAD = re.compile(r"[\s|│├└─`*\[$./@-]*+(?:(?:npm|pnpm|yarn|bun|make|just) (?:run )?)?")
_DESCRIBED = re.compile(r"(?:\([^()]*+\))?(?:\]\([^()]*+\))?[`*]*+\s*+(?:$|[:|#—–(←→：-]|//)")
_COMMENT = re.compile(r"\s*+(?:#|//)")


def can_trim(page: Page, citation: Citation) -> bool:
    passage = page.passage(citation)
    return bool(
        passage and (_out_of_list(page, passage, citation) or _is_its_subject(page, passage, citation))
    )


def trimmed(document: Document, page: Page, passage: Passage, citation: Citation) -> list[Edit]:
    """It leaves its list. If it is in none, its passage goes."""
    if edit := _out_of_list(page, passage, citation):
        return [edit]
    row, lines = citation.row, page.lines
    if passage.form is Form.CODE and citation.text.endswith("/"):  # with all that a drawing shows in it
        below = range(row + 1, page.block(row).stop)
        end = next((other for other in below if _depth(lines[other]) <= _depth(lines[row])), below.stop)
        return document.removals([(row, end)])
    alone = row + 1 not in page.block(row) or not lines[row + 1].strip() or _COMMENT.match(lines[row + 1])
    if (
        passage.form is Form.CODE
        and alone
        and _COMMENT.match(lines[row - 1])
        and not _COMMENT.match(lines[row])
    ):
        return document.removals([(row - 1, row + 1)])  # with the comment on that command
    return replaced(document, passage, "")


def other_citations(passage: Passage, dead: Sequence[str]) -> list[str]:
    """What else it names in backticks."""
    spans = re.findall(r"`([^`]++)`", passage.text)
    return list(dict.fromkeys(span for span in spans if not any(ref in span for ref in dead)))


def _out_of_list(page: Page, passage: Passage, citation: Citation) -> Edit | None:
    start, end, _, _ = passage.span
    if passage.form is Form.CODE:
        return None
    offset = sum(len(line) + 1 for line in page.lines[start : citation.row]) + citation.column
    rest = without_item("\n".join(page.lines[start:end]), offset, offset + len(citation.text))
    return None if rest is None else Edit(start, end, rest.split("\n"))


def _is_its_subject(page: Page, passage: Passage, citation: Citation) -> bool:
    """Whether an item, a row or a line of code only describes it, with nothing listed below."""
    before, after = page.sentence(citation)
    line, below = page.lines[citation.row], page.lines[passage.span.end : passage.span.end + 1]
    if passage.form not in (Form.ITEM, Form.ROW, Form.CODE) or not (
        _LEAD.fullmatch(before) and _DESCRIBED.match(after)
    ):
        return False
    if line[: passage.span.column].strip(" \t>-*+.0123456789"):
        return False
    if passage.form is Form.CODE and citation.text.endswith("/"):
        return True
    return not any(_depth(other) > _depth(line) for other in below if other.strip())


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" \t│├└─"))
