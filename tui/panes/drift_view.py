"""A citation of something that is gone: the line that makes it, and those around that."""

from collections.abc import Iterator

from memdesk.core.health.findings import Finding
from memdesk.core.markdown.document import Document
from memdesk.store.workspace import Workspace
from memdesk.tui.lines import Line, Section, labelled, plain

_AROUND, _LINES_AROUND = 90, 6


def cited_line(ws: Workspace, finding: Finding) -> Section:
    """A long line is cut to what stands near the citation, so that it shows without scrolling."""
    line = "".join(_lines(ws, finding)[finding.line - 1 : finding.line]).strip()
    at = line.find(finding.cited.ref)
    start, end = max(at - _AROUND, 0), at + len(finding.cited.ref) + _AROUND
    text = plain("…" * (start > 0) + line[start:end] + "…" * (end < len(line)))
    text.highlight_words([finding.cited.ref], "mark")
    return Section(finding.place, [text])


def context(ws: Workspace, finding: Finding) -> Section:
    def lines() -> Iterator[Line]:
        first = max(finding.line - 1 - _LINES_AROUND, 0)
        for number, line in enumerate(_lines(ws, finding)[first : finding.line + _LINES_AROUND], first + 1):
            yield labelled(str(number), plain(line[:2000], "strong" if number == finding.line else ""), 5)

    return Section("Around it", lines())


def _lines(ws: Workspace, finding: Finding) -> list[str]:
    return Document(ws.disk.readable_text(finding.path) or "").lines
