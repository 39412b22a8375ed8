"""When a citation of a renamed path can be rewritten with no judgement."""

import posixpath
import re
from itertools import islice

from memdesk.core.drift.citations import Citation
from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.definitions import is_code, is_comment, is_test_or_docs
from memdesk.core.drift.page import Page
from memdesk.core.drift.paths import Gone
from memdesk.core.markdown.prose import Form
from memdesk.core.patterns import compile_late

_SHELVED = compile_late(
    r"(?:^|[/._-])(?:archived?|deprecated|backups?|old|legacy|attic|trash|unused|obsolete|retired|leave)(?:/|$)"
    r"|\.(?:bak|old|disabled)\b",
    re.I,
)
_VERSIONED = compile_late(r"[/._-]v\d++(?![^/._-])", re.I)
_RETIRES = compile_late(r"\b(?:legacy|archiv|retir|shelv|freez|frozen)", re.I)


def is_sure_rename(page: Page, citation: Citation, gone: Gone, code: Codebase) -> bool:
    return bool(gone.respelled) and _means_that_file(page, citation, gone) and _is_in_use(gone, code)


def _is_in_use(gone: Gone, code: Codebase) -> bool:
    """The same file does the same work under a new name, and the code no longer speaks of the old one."""
    if not gone.same or _SHELVED.search(gone.now):
        return False
    (folder, name), (new_folder, new_name) = map(posixpath.split, (gone.target, gone.now))
    if folder != new_folder and name.partition(".")[0].lower() != new_name.partition(".")[0].lower():
        return False  # with both a new place and a new name, it may have a new job
    if gone.target.startswith(".") and gone.target.partition("/")[0] != gone.now.partition("/")[0]:
        return False  # a tool's own folder: git takes one tool's files for another's, or for their templates
    if _VERSIONED.search(gone.now) and not _VERSIONED.search(gone.target):
        return False  # one of several, and perhaps not the one in use
    if gone.commit and _RETIRES.search(code.describe(gone.commit)):
        return False
    old = re.compile(rf"[\"'`](?:\./)?{re.escape(gone.target)}[/\"'`]")
    lines = (line for line in islice(code.search(gone.target), 200) if not is_test_or_docs(line.path))
    return not any(old.search(line.quote) and not is_comment(line.quote) for line in lines)


def _means_that_file(page: Page, citation: Citation, gone: Gone) -> bool:
    """As it is today, and the passage is not about the change of name."""
    if "/" not in citation.text.rstrip("/") and not (
        citation.linked or (citation.text == gone.target and is_code(gone.target))
    ):
        return False  # a name alone may be a convention, such as AGENTS.md or page.js
    # A command may be run in the new folder, and a drawing list what stayed.
    drawn = citation.text.endswith("/") and not page.sentence(citation)[0].strip(" │├└─")
    if citation.row in page.fenced and (gone.doubtful or drawn):
        return False
    if page.generic and (passage := page.passage(citation)) and passage.form is Form.DESCRIPTION:
        return False
    new = re.compile(rf"(?<![\w/.-]){re.escape(gone.respelled.strip('/'))}(?![\w-])")
    return not any(new.search(page.lines[row]) for row in page.own_section(citation.row))
