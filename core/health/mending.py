"""Rewriting a citation, or taking out the passage that makes it."""

from collections.abc import Sequence

from memdesk.core.draft import Draft
from memdesk.core.drift.citations import cited_paths
from memdesk.core.errors import Refused, Stale
from memdesk.core.health.findings import Finding
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.markdown.document import Document, Edit
from memdesk.core.markdown.passages import Passage, Span, passage_around, passages, replaced
from memdesk.core.markdown.prose import Form
from memdesk.core.memory import MemoryFile
from memdesk.core.rewording import reword


def rewrite_paths(draft: Draft, file: MemoryFile, findings: Sequence[Finding]) -> None:
    lines = list(draft.document(file.path).lines)
    wanted = {(finding.line - 1, finding.cited.ref): finding for finding in findings}
    citations = {(c.row, c.column, c.text) for c in cited_paths(lines) if (c.row, c.text) in wanted}
    for missed in wanted.keys() - {(row, text) for row, _, text in citations}:
        raise _moved_on(wanted[missed])
    for row, column, text in sorted(citations, reverse=True):
        lines[row] = lines[row][:column] + wanted[row, text].suggestion + lines[row][column + len(text) :]
    reword(draft, file, [Edit(row, row + 1, [lines[row]]) for row in {row for row, _ in wanted}])


def remove_passages(draft: Draft, file: MemoryFile, findings: Sequence[Finding]) -> None:
    """From the bottom up, so that those still to go stay where they are."""
    document = draft.document(file.path)
    doomed = {citing_passage(document, finding) for finding in findings}
    for passage in sorted(doomed, key=lambda each: (each.span.start, each.span.column), reverse=True):
        reword(draft, file, replaced(draft.document(file.path), passage, ""))


def edit_passage(draft: Draft, file: MemoryFile, findings: Sequence[Finding], text: str) -> None:
    document = draft.document(file.path)
    if not text:
        raise Refused("give the passage's new wording", remedy="it goes after --to")
    reword(draft, file, replaced(document, citing_passage(document, findings[0]), text))


def passage_as_written(document: Document, finding: Finding) -> str:
    """A line of code or of a table keeps its spacing."""
    passage = citing_passage(document, finding)
    start, _, column, end_column = passage.span
    return document.lines[start][column:end_column] if passage.form in (Form.CODE, Form.ROW) else passage.text


def citing_passage(document: Document, finding: Finding) -> Passage:
    row, ref = finding.line - 1, finding.cited.ref
    column = document.lines[row].find(ref) if row < len(document.lines) else -1
    passage = passage_around(passages(document.lines), Span(row, row + 1, column, column + len(ref)))
    if column < 0 or passage is None:
        raise _moved_on(finding)
    return passage


def _moved_on(finding: Finding) -> Stale:
    return Stale(f"{finding.place} no longer cites {finding.cited.ref}")


def _rewrite(repair: Repair[object]) -> None:
    for file, own in repair.by_file():
        rewrite_paths(repair.draft, file, own)


def _edit(repair: Repair[object]) -> None:
    for file, own in repair.by_file():
        edit_passage(repair.draft, file, own, repair.argument)


def _remove(repair: Repair[object]) -> None:
    for file, own in repair.by_file():
        remove_passages(repair.draft, file, own)


REWRITE = Fix("rewrite", "rewrite every citation of it to the new path", "rewrite {}", "citation", _rewrite)
EDIT_PASSAGE = Fix(
    "edit-passage",
    "edit the passage",
    "reword the text with {}",
    "dead citation",
    _edit,
    Stage.LINES,
    asks="New wording",
    proposed=lambda draft, finding: passage_as_written(draft.document(finding.path), finding),
    one_place=True,
    on_request=True,
)
REMOVE_PASSAGE = Fix(
    "remove-passage",
    "remove the passage",
    "remove the text with {}",
    "dead citation",
    _remove,
    Stage.LINES,
    on_request=True,
)
