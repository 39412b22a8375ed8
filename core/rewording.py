"""Changing some words of a memory file, and no other byte of it."""

from collections.abc import Sequence
from itertools import islice

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats.registry import check_writable, read_file
from memdesk.core.markdown.document import Document, Edit, split_lines
from memdesk.core.markdown.passages import (
    Span,
    find_quote,
    passage_around,
    passages,
    replaced,
    span_replaced,
    text_at,
)
from memdesk.core.markdown.prose import Form
from memdesk.core.memory import Memory, MemoryFile
from memdesk.core.text import squeeze


def places_of(document: Document, quote: str) -> list[Span]:
    """Enough of them to tell none from one and one from several."""
    return list(islice(find_quote(document.lines, quote), 2))


def quote_replaced(document: Document, span: Span, new: str) -> list[Edit]:
    """With no `new` the words go, and so do lines left without any."""
    lines, new = document.lines, new.strip()
    passage = passage_around(passages(lines), span)
    described = passage and passage.form is Form.DESCRIPTION and span.start >= passage.span.start
    if passage and described and (inner := next(find_quote([passage.text], text_at(lines, span)), None)):
        words = passage.text[: inner.column] + new + passage.text[inner.end_column :]
        return replaced(document, passage, squeeze(words))
    if not new and passage:
        form = Form.ITEM if passage.form is Form.ITEM else Form.PROSE
        return replaced(document, passage._replace(span=span, form=form), "")
    if "\n" in new and not lines[span.start][: span.column].strip():  # whole lines bring their own margin
        after = lines[span.end - 1][span.end_column :]
        return [Edit(span.start, span.end, split_lines(lines[span.start][: span.column] + new + after))]
    return [span_replaced(lines, span, new)]


def reword(draft: Draft, file: MemoryFile, edits: Sequence[Edit]) -> list[Memory]:
    """Returns the memories that the edits lie in, as they then stand. Refused if any other would change."""
    check_writable(file)
    before, text = draft.reading(file).memories, draft.document(file.path).edited(edits)
    old = [m for m in before if not m.key or any(m.start < e.end and e.start < m.end for e in edits)]
    gained = len(read_file(file, text, draft.zone).memories) - len(before)
    if len(old) + gained < 0:
        raise Refused(f"{file.path}: this change would garble the memories around it")
    new = draft.write(file, text, old, len(old) + gained)
    if not gained:
        for was, now in zip(old, new, strict=True):
            draft.moved(was, now)
    return new
