"""The hint `index-behind`: a note was rewritten after its index line was."""

from memdesk.core.conflicts.index_summaries import hook_of
from memdesk.core.evidence.file_times import FileTimes
from memdesk.core.known import TimeBounds, known_order
from memdesk.core.markdown.passages import Passage
from memdesk.core.markdown.prose import Form
from memdesk.core.moment import Order


def rewritten_since(line: Passage, written: TimeBounds, note: FileTimes) -> Passage | None:
    """The passage that shows it: a new description, or the new opening of a text that is mostly new.

    A note that only grew, or had a detail corrected, is still what its line says.
    """
    if not (hook := hook_of(line.text)):
        return None
    newer = {p for p in note.passages if known_order(written, note.of([p])) is Order.BEFORE}
    for passage in note.passages[:1]:
        if passage.form is Form.DESCRIPTION and passage in newer and passage.text not in line.text:
            return passage
    body = [p for p in note.passages if p.form not in (Form.HEADING, Form.DESCRIPTION)]
    new = sum(len(p.text) for p in body if p in newer)
    mostly_new = 2 * new > sum(len(p.text) for p in body)
    return body[0] if mostly_new and body[0] in newer and hook not in body[0].text else None
