"""Where a citation of what is not there is too often meant otherwise to be more than a hint."""

import re

from memdesk.core.drift import voice
from memdesk.core.drift.citations import COMMON_EXTENSION, Citation
from memdesk.core.drift.page import Page
from memdesk.core.drift.paths import Paths
from memdesk.core.past import is_dated_heading, name_words
from memdesk.core.patterns import compile_late

_ADVICE = compile_late(
    r"\b(?:(?:recommended|suggested)(?! command)|proposed|ideal|option \w|(?:phase|sprint) \d\w*+"
    r"|(?:output|report) format)\b|推[薦荐奨]|권장",
    re.I,
)
_ONE_JOB = compile_late(
    r"\b(?:phase|sprint|task|issue|story|epic) ?\d|\b20\d\d\b|^progress$|\b(?:[a-z]{2,3}\d\d++|p\d)\b"
    r"|\b(?:refactor(?:ing)?|migration|fix(?:es)?|complet\w++|approved|\w+ review|briefing|solutions)$"
    r"|\w updates?$",
    re.I,
)
_LINKED_NOTE = compile_late(r"^[\s>]*+[-*+] \[.*?\]\(([^()/\s]+\.md)\)")
_TASK = compile_late(r"[\s>]*+[-*+] (?:\[[ xX]\]|✅)")
_OPTIONAL = compile_late(
    r"\b(?:if|when|where) (?:applicable|needed|present|any|(?:it )?exists)\b|\(optional\b", re.I
)
_OUTDATED = compile_late(
    r"(?<![\w./-])(?:legacy|deprecated|obsolete|(?:was|were|been) (?:deleted|removed))(?![\w/]|[.-]\w)", re.I
)
_NAMING = compile_late(
    r"\b(?:naming|nommage|nomenclatur[ae]|benennung)\b"
    r"|\b(?:pascal|camel|kebab|snake)[ _-]?case\b|\bnames? (?:should|must)\b|命名|네이밍|명명",
    re.I,
)
_VERDICT = compile_late(r"❌|🚫|\b(?:(?:in)?correct|good|bad|wrong)\b\W*+(?:\w++\W*+){0,2}$", re.I)
_FOLDER = compile_late(r"(?<![\w./-])((?:[\w.-]++/)++)(?![\w.*-])")


def is_doubtful(page: Page, citation: Citation, paths: Paths) -> bool:
    """An example, advice, a task, a note on one job, or a list for a folder that was never here."""
    line, headings = page.lines[citation.row], page.headings(citation.row)
    folders = (folder for heading in headings[-1:] for folder in _FOLDER.findall(heading))
    return bool(
        _is_example(page, citation)
        or _is_of_one_job(page, citation)
        or any(map(_ADVICE.search, headings))
        or _TASK.match(line)
        or any(sign.search("".join(page.sentence(citation))) for sign in (_OPTIONAL, _OUTDATED))
        or voice.sets_apart(page.sentence(citation)[0])
        or any(not paths.was_ever(paths.plain(folder)) for folder in folders if folder.count("/") > 1)
    )


def is_plain_claim(page: Page, citation: Citation) -> bool:
    """Skills, subagents and commands name what they make, and what they look for in any project."""
    made = voice.is_output(*page.sentence(citation), "")
    return page.says_it_exists(citation) and not (made or page.generic)


def is_loosely_named(page: Page, citation: Citation) -> bool:
    """A word within a sentence, a route, or the start of a pattern need not be the file that git had."""
    text, line = citation.text, page.lines[citation.row]
    is_file = COMMON_EXTENSION.search(text) or (citation.quoted and "." in text)
    alone = "/" not in text.rstrip("/") and not (citation.within or citation.linked or is_file)
    leads = not any(map(str.isalpha, page.sentence(citation)[0]))
    route = text.startswith("/") and "." not in text
    return (alone and not leads) or route or line.startswith(("{", "<", "[", "$"), citation.end)


def _is_example(page: Page, citation: Citation) -> bool:
    """Of code, of how to name things, or of what is right and wrong."""
    introduction = page.introduction(citation.row).split("\n")
    near = name_words(page.file), *introduction, page.lines[citation.row]
    return page.is_example(citation.row) or any(
        (*map(_NAMING.search, near), *map(_VERDICT.search, introduction))
    )


def _is_of_one_job(page: Page, citation: Citation) -> bool:
    """By the name of its file, of the note that its index line is for, or by a day in its heading."""
    files = page.file, *_LINKED_NOTE.findall(page.lines[citation.row])
    dated = any(map(is_dated_heading, page.headings(citation.row)))
    return dated or any(_ONE_JOB.search(name_words(file)) for file in files)
