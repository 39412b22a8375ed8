"""Where in its file a side of a pair stands."""

from collections.abc import Sequence
from functools import cached_property

from memdesk.core.conflicts.model import Excerpt
from memdesk.core.history.snapshots import WHOLE_FILE
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.passages import Passage, Span, find_quote, passage_around, passages
from memdesk.core.markdown.prose import Form
from memdesk.core.memory import Memory, MemoryFile
from memdesk.core.past import kept_as_history

_AROUND = 2


class Page:
    """A file's lines, with each part parsed at most once."""

    def __init__(self, text: str) -> None:
        self.lines = Document(text).lines
        self._parsed: dict[tuple[int, int | None], list[Passage]] = {}

    @cached_property
    def history(self) -> set[int]:
        """The rows that the person keeps as an account of the past."""
        return kept_as_history(self.lines)

    def quoting(self, quote: str, start: int = 0, end: int | None = None) -> list[Passage]:
        """The passages with these words on lines [start, end). A description comes after the body."""
        spans = (_moved(span, start) for span in find_quote(self.lines[start:end], quote))
        found = filter(None, (passage_around(self.within(start, end), span) for span in spans))
        return sorted(found, key=lambda passage: passage.form is Form.DESCRIPTION)

    def within(self, start: int, end: int | None) -> list[Passage]:
        if (start, end) not in self._parsed:
            found = passages(self.lines[start:end])
            self._parsed[start, end] = [p._replace(span=_moved(p.span, start)) for p in found]
        return self._parsed[start, end]

    def excerpt(self, passage: Passage) -> Excerpt:
        top = max(passage.span.start - _AROUND, 0)
        return Excerpt(passage, top, self.lines[top : passage.span.end + _AROUND])


def _moved(span: Span, lines: int) -> Span:
    return span._replace(start=span.start + lines, end=span.end + lines)


def holder(file: MemoryFile, memories: Sequence[Memory], passage: Passage) -> Memory:
    """The memory of a passage. For an index line, or prose between entries, the file stands in."""
    start, end, *_ = passage.span
    inside = (memory for memory in memories if memory.start <= start < memory.end)
    return next(inside, None) or Memory(WHOLE_FILE, file, "", start, end, passage.text, passage.text)
