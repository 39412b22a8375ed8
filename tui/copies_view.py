"""How two copies of an instruction file differ."""

from memdesk.core.errors import Refused
from memdesk.core.health.findings import Finding
from memdesk.store.workspace import Workspace
from memdesk.tui.diffs import text_diff
from memdesk.tui.lines import Section, plain


def copies_diff(ws: Workspace, finding: Finding) -> Section:
    """It leaves out what is meant to differ, such as lines that name an agent."""
    from memdesk.core.slimming.copies import copy_edits

    title, draft = f"- only in {finding.target}   + only in {finding.path}", ws.project.draft()
    here, there = ws.index.file(finding.path), ws.index.file(finding.target)
    try:
        edits = copy_edits(draft, here, there) if here and there else []
        old, new = draft.text(finding.target), draft.document(finding.target).edited(edits)
    except Refused as reason:
        return Section(title, [plain(str(reason), "warn")])
    return Section(title, text_diff(old, new, places=True))
