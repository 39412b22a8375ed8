"""A person's own edit of a whole file."""

from rapidfuzz.distance import Levenshtein

from memdesk.core.draft import Draft
from memdesk.core.markdown.document import Edit, split_lines


def edit_lines(draft: Draft, path: str, text: str) -> None:
    """Lines that were left alone keep their bytes, whatever line ends the editor saved."""
    document, lines = draft.document(path), split_lines(text)
    steps = (step for step in Levenshtein.opcodes(document.lines, lines) if step.tag != "equal")
    edits = [Edit(step.src_start, step.src_end, lines[step.dest_start : step.dest_end]) for step in steps]
    draft.put_back(path, document.edited(edits))
