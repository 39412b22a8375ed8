"""Where a citation of what is not there is too often meant otherwise to be more than a hint."""

import re

from memdesk.core.drift.citations import Citation
from memdesk.core.drift.page import Page
from memdesk.core.drift.paths import Paths
from memdesk.core.drift.voice import name_words
from memdesk.core.patterns import compile_late

_ADVICE = compile_late(
    r"\b(?:(?:recommended|suggested)(?! command)|proposed|ideal|option \w|(?:phase|sprint) \d\w*+"
    r"|(?:output|report) format)\b|推[薦荐奨]|권장",
    re.I,
)
_ONE_JOB = compile_late(
    r"\b(?:phase|sprint|task|issue|story) ?\d|\b20\d\d\b|^progress$"
    r"|\b(?:refactor(?:ing)?|migration|fix(?:es)?|complet\w++)$",
    re.I,
)
_TICKED = compile_late(r"[\s>]*+[-*+] \[[xX]\]")
_OPTIONAL = compile_late(r"\b(?:if|when|where) (?:applicable|needed|present|any)\b|\(optional\b", re.I)
_FOLDER = compile_late(r"(?<![\w./-])((?:[\w.-]++/)++)(?![\w.*-])")


def is_doubtful(page: Page, citation: Citation, paths: Paths) -> bool:
    """An example of code, advice, a note on one job, or a list for a folder that was never here."""
    line, headings = page.lines[citation.row], page.headings(citation.row)
    folders = (folder for heading in headings[-1:] for folder in _FOLDER.findall(heading))
    return bool(
        page.is_example(citation.row)
        or _ONE_JOB.search(name_words(page.file))
        or any(map(_ADVICE.search, headings))
        or _TICKED.match(line)
        or _OPTIONAL.search(line, citation.end)
        or any(not paths.was_ever(paths.plain(folder)) for folder in folders if folder.count("/") > 1)
    )
