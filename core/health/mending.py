"""The fixes for a passage that the code contradicts: new words for a citation, or taking it out."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from memdesk.core.draft import Draft
from memdesk.core.drift.citations import Citation, cited_paths
from memdesk.core.drift.page import Page
from memdesk.core.drift.trimming import marked, other_citations, taken_out
from memdesk.core.errors import Refused, Stale
from memdesk.core.grouping import grouped
from memdesk.core.health.code_entries import TIMELINE, current_entry, entry_page, reword_entry
from memdesk.core.health.findings import Finding, quoted
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.markdown.document import Edit
from memdesk.core.markdown.passages import Passage, replaced
from memdesk.core.markdown.prose import Form
from memdesk.core.memory import MemoryFile
from memdesk.core.rewording import reword
from memdesk.core.text import squeeze


def _page(draft: Draft, path: str) -> Page:
    return Page(path, draft.document(path).lines, ())


def _places(line: str, finding: Finding) -> list[int]:
    """The columns at which the cited words stand whole."""
    ref = finding.cited.ref
    as_path = [each.column for each in cited_paths([line]) if each.text == ref]
    # A name may follow a dot or lead one, but "Python 3" is not in "Python 3.11", nor "lint" in "lint:fix".
    whole = re.compile(rf"(?<!\w){re.escape(ref)}(?!\w|\.\d|:[a-z]|-[a-z])", re.A)
    anywhere = re.compile(rf"(?<!\w){re.escape(ref)}(?!\w|\.\d)", re.A)
    return as_path or [found.start() for found in (whole if whole.search(line) else anywhere).finditer(line)]


def _citations(page: Page, finding: Finding) -> list[Citation]:
    row, ref = finding.line - 1, finding.cited.ref
    if not (columns := _places("".join(page.lines[row : row + 1]), finding)):
        raise Stale(f"{finding.id if finding.home == TIMELINE else finding.place} no longer cites {ref}")
    return [Citation(ref, row, column) for column in columns]


def _passage(page: Page, finding: Finding) -> Passage:
    if not (passage := page.passage(_citations(page, finding)[0])):
        raise Stale(f"{finding.place} no longer cites {finding.cited.ref}")
    return passage


def _replace(repair: Repair[object]) -> None:
    in_entries = [finding for finding in repair.findings if finding.home == TIMELINE]
    for id, own in grouped(in_entries, lambda finding: finding.id).items():
        page = entry_page((head := current_entry(repair, id)).entry)
        citing = (
            f._replace(line=row + 1) for f in own for row, line in enumerate(page.lines) if _places(line, f)
        )
        reword_entry(repair, head, _replaced(page, list(citing) or own))
    for path, own in grouped((f for f in repair.findings if f.home != TIMELINE), lambda f: f.path).items():
        lines = _replaced(_page(repair.draft, path), own)
        edits = [Edit(row, row + 1, [lines[row]]) for row in {finding.line - 1 for finding in own}]
        reword(repair.draft, repair.file(path), edits)


def _replaced(page: Page, findings: Sequence[Finding]) -> list[str]:
    lines = list(page.lines)
    new = {(each.row, each.column, each.end): f.suggestion for f in findings for each in _citations(page, f)}
    for (row, column, end), words in sorted(new.items(), reverse=True):
        lines[row] = lines[row][:column] + words + lines[row][end:]
    return lines


def _edit(repair: Repair[object]) -> None:
    if not repair.argument:
        raise Refused("give the passage's new wording", remedy="it goes after --to")
    for file, own in repair.by_file():
        passage = _passage(_page(repair.draft, file.path), own[0])
        reword(repair.draft, file, replaced(repair.draft.document(file.path), passage, repair.argument))


def _as_written(draft: Draft, finding: Finding) -> str:
    """A line of code or of a table keeps its spacing."""
    page = _page(draft, finding.path)
    passage = _passage(page, finding)
    start, _, column, end_column = passage.span
    return page.lines[start][column:end_column] if passage.form in (Form.CODE, Form.ROW) else passage.text


def _by_passage(page: Page, findings: Sequence[Finding]) -> list[tuple[Passage, list[Finding]]]:
    """From the bottom up, so that those still to be changed stay where they are."""
    own = grouped(findings, lambda finding: _passage(page, finding))
    return sorted(own.items(), key=lambda each: (each[0].span.start, each[0].span.column), reverse=True)


def _remove(repair: Repair[object]) -> None:
    draft = repair.draft
    for file, findings in repair.by_file():
        page = _page(draft, file.path)
        for passage, own in _by_passage(page, findings):
            draft.notes += _what_else_goes(passage, own)
            reword(draft, file, replaced(draft.document(file.path), passage, ""))


def _what_else_goes(passage: Passage, own: Sequence[Finding]) -> Iterable[str]:
    dead = [finding.cited.ref for finding in own]
    rest = re.sub("|".join(map(re.escape, dead)), "", passage.text)
    words = quoted(passage.text, 200)
    if others := other_citations(passage, dead):
        yield f"{own[0].place}: this also removes what it says of {', '.join(others[:10])}: {words}"
    elif len(re.findall(r"\w+", rest)) > 2:
        yield f"{own[0].place}: this removes the whole passage: {words}"


def _trim(repair: Repair[object]) -> None:
    for file, findings in repair.by_file():
        page = _page(repair.draft, file.path)
        cited = (
            (citation, f)
            for f in findings
            for citation in _citations(page, f)
            if not page.is_bygone(citation)
        )
        in_order = sorted(cited, key=lambda each: (each[0].row, each[0].column), reverse=True)
        for _, own in groupby([(page.passage(each[0]), each) for each in in_order], key=lambda each: each[0]):
            _trim_passage(repair.draft, file, [each for _, each in own])


def _trim_passage(draft: Draft, file: MemoryFile, cited: Sequence[tuple[Citation, Finding]]) -> None:
    """From its end backwards, so that the places of the others stay. What cannot go is marked."""
    staying: list[tuple[Citation, Finding]] = []
    for citation, finding in cited:
        page, row = _page(draft, file.path), citation.row
        line = "".join(page.lines[row : row + 1])
        if not (line.startswith(citation.text, citation.column) and (passage := page.passage(citation))):
            continue
        if finding.suggestion:
            edits = [
                Edit(row, row + 1, [line[: citation.column] + finding.suggestion + line[citation.end :]])
            ]
        else:
            edits = [] if finding.cited.now else taken_out(draft.document(file.path), page, passage, citation)
        if not edits:
            staying.insert(0, (citation, finding))
            continue
        reword(draft, file, edits)
        if not any(edit.lines for edit in edits):  # the whole passage went
            return
    if staying:
        page = _page(draft, file.path)
        if passage := page.passage(cited[-1][0]._replace(text="-")):
            dead = {citation.text: finding.cited.now for citation, finding in staying}
            # One may have gone with another, as a name in brackets goes with its file.
            if dead := {text: now for text, now in dead.items() if squeeze(text) in squeeze(passage.text)}:
                reword(draft, file, marked(draft.document(file.path), page, passage, dead))


REWRITE = Fix(
    "rewrite", "rewrite every citation of it to its new path or name", "rewrite {}", "citation", _replace
)
CORRECT = Fix("correct", "put in what the repository has", "correct {}", "claim", _replace)
TRIM = Fix(
    "trim",
    "take out what is gone, or mark it so",
    "take out or mark {}",
    "dead citation",
    _trim,
    Stage.LINES,
    on_request=True,
)
EDIT_PASSAGE = Fix(
    "edit-passage",
    "edit the passage",
    "reword the text with {}",
    "dead citation",
    _edit,
    Stage.LINES,
    asks="New wording",
    proposed=_as_written,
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
