"""The smallest edit that stops a text from asserting a dead citation."""

import re
from collections.abc import Sequence

from memdesk.core.drift.citations import Citation
from memdesk.core.drift.lists import without_item
from memdesk.core.drift.page import Page
from memdesk.core.markdown.document import Document, Edit
from memdesk.core.markdown.passages import Passage, replaced
from memdesk.core.markdown.prose import Form

MOVED = "moved to"
_LEAD = re.compile(
    r"[\s|│├└─`*\[$./@-]*+(?:(?:npm|pnpm|yarn|bun|make|just|python3?|node|bash|sh) (?:run )?)?"
)
_DESCRIBED = re.compile(r"(?:\([^()]*+\))?(?:`?\]\([^()]*+\))?[`*]*+\s*+(?:$|[:|#—–(←→：-]|//)")
_COMMENT = re.compile(r"\s*+(?:#|//)")
_REST_OF_LINK = re.compile(r"[^\[\]]*+\]\([^()]*+\)(?:\*\*)?")
_REST_OF_NAME = re.compile(r"(?:\(\)|:\d++(?:-\d++)?)?(?:\*\*)?")
_WHOLE = re.compile(r"(?:[\w.:$]*+|\w++ (?:run )?)\0(?:\(.*\)|:[\d-]++|=\S*+)?")
_HASH_COMMENTS = ("python", "py", "ruby", "rb", "yaml", "yml", "toml", "env", "makefile", "dockerfile")


def can_trim(page: Page, citation: Citation) -> bool:
    """A command that goes on in the next line has no room for a remark."""
    return not page.lines[citation.row].rstrip().endswith("\\")


def trimmed(document: Document, page: Page, passage: Passage, citation: Citation, remark: str) -> list[Edit]:
    """It leaves its list, or goes with a line that only describes it. Anywhere else it gets the remark."""
    row, lines, moved = citation.row, page.lines, remark.startswith(MOVED)
    if not moved and (edit := _out_of_list(page, passage, citation)):
        return [edit]
    if moved or not _is_its_subject(page, passage, citation):
        return [Edit(row, row + 1, [_remarked(page, citation, remark)])]
    if passage.form is not Form.CODE:
        return replaced(document, passage, "")
    below = range(row + 1, page.block(row).stop)
    end = next((other for other in below if _depth(lines[other]) <= _depth(lines[row])), below.stop)
    alone = end == below.stop or not lines[end].strip() or _COMMENT.match(lines[end])
    has_comment = alone and _COMMENT.match(lines[row - 1]) and not _COMMENT.match(lines[row])
    return document.removals([(row - bool(has_comment), end)])  # with all that a drawing shows in a folder


def other_citations(passage: Passage, dead: Sequence[str]) -> list[str]:
    """What else it names in backticks."""
    spans = re.findall(r"`([^`]++)`", passage.text)
    return list(dict.fromkeys(span for span in spans if not any(ref in span for ref in dead)))


def _out_of_list(page: Page, passage: Passage, citation: Citation) -> Edit | None:
    start, end, _, _ = passage.span
    if passage.form is Form.CODE or not _fills_its_span(page, citation):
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
    if passage.form is Form.CODE and (citation.text.endswith("/") or page.is_example(citation.row)):
        return not page.is_example(citation.row)
    return not any(_depth(other) > _depth(line) for other in below if other.strip())


def _remarked(page: Page, citation: Citation, remark: str) -> str:
    line, end = page.lines[citation.row], citation.end
    if citation.row in page.fenced:
        hashes = not page.is_example(citation.row) or page.language(citation.row) in _HASH_COMMENTS
        return f"{line.rstrip()}  {'#' if hashes else '//'} {citation.text}: {remark}"
    if page.in_code(citation.row, citation.column):
        end = line.find("`", end) + 1 or len(line)
    elif line.endswith(("](", "](mdc:"), 0, citation.column):
        end = line.find(")", end) + 1 or len(line)
    rest = _REST_OF_LINK.match(line, end) or _REST_OF_NAME.match(line, end)
    end = rest.end() if rest else end
    which = "" if _fills_its_span(page, citation) else f"{citation.text}: "
    return f"{line[:end]} ({which}{remark}){line[end:]}"


def _fills_its_span(page: Page, citation: Citation) -> bool:
    """Unless it is one part of something longer in backticks, such as a command."""
    line = page.lines[citation.row]
    before, after = line[: citation.column].rpartition("`")[2], line[citation.end :].partition("`")[0]
    return not page.in_code(citation.row, citation.column) or bool(_WHOLE.fullmatch(f"{before}\0{after}"))


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" \t│├└─"))
