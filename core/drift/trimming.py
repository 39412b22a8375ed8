"""The smallest edit that stops a text from asserting a dead citation."""

import re
from collections.abc import Mapping, Sequence

from memdesk.core.drift import voice
from memdesk.core.drift.citations import Citation
from memdesk.core.drift.lists import without_item
from memdesk.core.drift.page import GONE_MARK, MOVED_MARK, Page
from memdesk.core.markdown.document import Document, Edit
from memdesk.core.markdown.passages import Passage, replaced
from memdesk.core.markdown.prose import Form
from memdesk.core.markdown.words import BULLET
from memdesk.core.patterns import compile_late

_LEAD = compile_late(
    r"[\s|│├└─`*\[$./@-]*+(?:(?:npm|pnpm|yarn|bun|make|just|python3?|node|bash|sh) (?:run )?)?"
)
_DESCRIBED = compile_late(r"(?:\([^()]*+\))?(?:`?\]\([^()]*+\))?[`*]*+\s*+(?:$|[:|#—–(←→：-]|//)")
_COMMENT = compile_late(r"\s*+(?:#|//)")
_WHOLE = compile_late(r"(?:[\w.:$]*+|\w++ (?:run )?)\0(?:\(.*\)|:[\d-]++|=\S*+)?")
_REMARKED = compile_late(rf"\({GONE_MARK}[^()]*+\)$")
_HASH_COMMENTS = ("python", "py", "ruby", "rb", "yaml", "yml", "toml", "env", "makefile", "dockerfile")


def can_trim(page: Page, citation: Citation) -> bool:
    """A command that goes on in the next line has no room for a remark."""
    return not page.lines[citation.row].rstrip().endswith("\\")


def taken_out(document: Document, page: Page, passage: Passage, citation: Citation) -> list[Edit]:
    """It leaves its list, or goes with a line that only describes it. Anywhere else it must stay."""
    row, lines = citation.row, page.lines
    if edit := _out_of_list(page, passage, citation):
        return [edit]
    if not _is_its_subject(page, passage, citation):
        return []
    if passage.form is not Form.CODE:
        return replaced(document, passage, "")
    below = range(row + 1, page.block(row).stop)
    end = next((other for other in below if _depth(lines[other]) <= _depth(lines[row])), below.stop)
    alone = end == below.stop or not lines[end].strip() or _COMMENT.match(lines[end])
    # A comment of several lines says more than what the command does.
    commented = [bool(_COMMENT.match(line)) for line in lines[max(row - 2, 0) : row + 1]]
    has_comment = alone and commented == [False, True, False]
    return document.removals([(row - bool(has_comment), end)])  # with all that a drawing shows in a folder


def marked(document: Document, page: Page, passage: Passage, dead: Mapping[str, str]) -> list[Edit]:
    """One remark at the passage's end names what is gone, each with where it went, if that is known."""
    names = ", ".join(f"{ref}{MOVED_MARK}{now}" if now else ref for ref, now in dead.items())
    if passage.form is Form.DESCRIPTION:
        return replaced(document, passage, f"{passage.text} ({GONE_MARK}{names})")
    row, end = passage.span.end - 1, passage.span.end_column
    line = page.lines[row]
    if passage.form is Form.CODE:
        sign = "#" if not page.is_example(row) or page.language(row) in _HASH_COMMENTS else "//"
        only_moved = len(dead) == 1 and all(dead.values())
        remark = f"{MOVED_MARK.lstrip()}{''.join(dead.values())}" if only_moved else GONE_MARK + names
        return [Edit(row, row + 1, [f"{line.rstrip()}  {sign} {remark}"])]
    end = len(line[:end].rstrip(" |" if passage.form is Form.ROW else ".:。 "))
    lead = f"{line[: end - 1]}, " if _REMARKED.search(line[:end]) else f"{line[:end]} ({GONE_MARK}"
    return [Edit(row, row + 1, [f"{lead}{names}){line[end:]}"])]


def other_citations(passage: Passage, dead: Sequence[str]) -> list[str]:
    """What else it names in backticks."""
    spans = re.findall(r"`([^`]++)`", passage.text)
    return list(dict.fromkeys(span for span in spans if not any(ref in span for ref in dead)))


def _out_of_list(page: Page, passage: Passage, citation: Citation) -> Edit | None:
    start, end, _, _ = passage.span
    if passage.form is Form.CODE or not _fills_its_span(page, citation):
        return None
    if voice.denies(page.sentence(citation)[0]):
        return None
    offset = sum(len(line) + 1 for line in page.lines[start : citation.row]) + citation.column
    rest = without_item("\n".join(page.lines[start:end]), offset, offset + len(citation.text))
    return None if rest is None else Edit(start, end, rest.split("\n"))


def _is_its_subject(page: Page, passage: Passage, citation: Citation) -> bool:
    """Whether an item, a row or a line of a block only describes it, and names nothing else."""
    before, after = page.sentence(citation)
    line, below = page.lines[citation.row], page.lines[passage.span.end : passage.span.end + 1]
    if not (_LEAD.fullmatch(before) and _DESCRIBED.match(after)) or other_citations(passage, [citation.text]):
        return False
    if line[: passage.span.column].strip(" \t>-*+") or passage.form not in (Form.ITEM, Form.ROW, Form.CODE):
        return False  # a numbered step, or a sentence among others
    if passage.form is Form.ITEM and _is_all_under_a_lead_in(page, passage):
        return False
    if passage.form is Form.CODE and (citation.text.endswith("/") or page.is_example(citation.row)):
        return not page.is_example(citation.row)
    return not any(_depth(other) > _depth(line) for other in below if other.strip())


def _is_all_under_a_lead_in(page: Page, passage: Passage) -> bool:
    """Without it, the lead-in would lead to whatever comes next."""
    start, end, _, _ = passage.span
    above = next(filter(str.strip, reversed(page.lines[max(start - 3, 0) : start])), "")
    below = next(filter(str.strip, page.lines[end : end + 3]), "")
    return above.rstrip("*_ ").endswith((":", "：")) and not (BULLET.match(above) or BULLET.match(below))


def _fills_its_span(page: Page, citation: Citation) -> bool:
    """Unless it is one part of something longer in backticks, such as a command."""
    line = page.lines[citation.row]
    before, after = line[: citation.column].rpartition("`")[2], line[citation.end :].partition("`")[0]
    return not page.in_code(citation.row, citation.column) or bool(_WHOLE.fullmatch(f"{before}\0{after}"))


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" \t│├└─"))
