"""When a citation of a renamed path can be rewritten with no judgement."""

import posixpath
import re
from functools import lru_cache
from urllib.parse import unquote

from memdesk.core.drift.accounts import tells_of_work
from memdesk.core.drift.citations import Citation
from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.definitions import is_code
from memdesk.core.drift.judging import files_that_spell
from memdesk.core.drift.page import Page
from memdesk.core.drift.paths import Gone, Paths
from memdesk.core.drift.voice import is_output
from memdesk.core.markdown.prose import Form
from memdesk.core.patterns import compile_late

_SHELVED = compile_late(
    r"(?:^|[/._-])(?:archive[ds]?|deprecated|backups?|old|legacy|attic|trash|unused|obsolete|retired|leave"
    r"|completed?|done|finished|outdated|history|historical|superseded|previous|removed|parked"
    r"|disabled|inactive|ba?k|te?mp|orig|copy|scratch|drafts?|examples?|samples?|fixtures?)(?![^/._-])",
    re.I,
)
_NUMBERED = compile_late(r"(?::|#L)\d")
_FILE_PATH = compile_late(r"(?<![\w./-])(?:[\w.-]*+/)++[\w-]++\.[\w.]++")
_SPAN = compile_late(r"`([^`]*+)`")
_NAME = compile_late(r"`(?:::?|#)?([A-Za-z_]\w++)(?:\(\))?`")
_OF_ANOTHER_TIME = compile_late(
    r"\b(?:compar\w++|for reference|before|previous\w*+|problems?|background|motivation|original\w*+)\b", re.I
)
_START = compile_late(r"\b(?:cd|relative to|from|under|inside|in) (?=(?:the )?[`*]*+(?:\./)?([\w@./-]++))")
_NAMED_BY_FOLDER = compile_late(r"(?:index|mod|__init__|route)\.")
_TOOLS_FOLDER = compile_late(r"(?:^|/)(\.[^/]++)")
_VERSIONED = compile_late(r"(?:^|[/._-])(?:v\d++|alpha|beta|prototype|poc|mvp)(?![^/._-])", re.I)
_RETIRES = compile_late(r"\b(?:legacy|archiv|retir|shelv|freez|frozen|outdated|obsolete|deprecat)", re.I)


def is_sure_rename(page: Page, citation: Citation, gone: Gone, code: Codebase) -> bool:
    if not (gone.respelled and _stands_alone(page, citation) and _is_of_today(page, citation, gone)):
        return False
    if not (_means_that_file(page, citation, gone, code.paths) and _is_in_use(gone, code)):
        return False
    return _fits_its_passage(page, citation, gone, code)


def is_shelved(old: str, new: str) -> bool:
    """Whether its new path says that it was put away."""
    return len(_SHELVED.findall(new)) > len(_SHELVED.findall(old))


def _is_in_use(gone: Gone, code: Codebase) -> bool:
    """The same file does the same work under a new name, and the code no longer speaks of the old one."""
    if not gone.same or is_shelved(gone.target, gone.now):
        return False
    is_file = code.paths.is_file(gone.now)
    (folder, name), (new_folder, new_name) = map(posixpath.split, (gone.target, gone.now))
    renamed = _letters(name) != _letters(new_name)
    if renamed and not (folder == new_folder and is_file and is_code(name)):
        return False  # it may have a new job too
    if is_file and _last(folder) != _last(new_folder) and (not is_code(name) or _NAMED_BY_FOLDER.match(name)):
        return False  # a document is often put away in a folder of any name, and a module is named by its own
    if not (is_file or code.paths.kept_together(gone)):
        return False
    if _TOOLS_FOLDER.findall(gone.target) not in ([], _TOOLS_FOLDER.findall(gone.now)):
        return False  # a tool's own folder: git takes one tool's files for another's, or for their templates
    if _VERSIONED.search(gone.now) and not _VERSIONED.search(gone.target):
        return False  # one of several, and perhaps not the one in use
    if gone.commit and _RETIRES.search(code.describe(gone.commit)):
        return False
    return not any(files_that_spell(gone.target, code))


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.partition(".")[0].lower())


def _fits_its_passage(page: Page, citation: Citation, gone: Gone, code: Codebase) -> bool:
    """The words around it name no folder that it has left or entered, and nothing that the file now lacks."""
    around = page.around(citation).replace(citation.text, "")
    words = _words(_FILE_PATH.sub("", f"{page.introduction(citation.row)}\n{around}"))
    if words & (_words(posixpath.dirname(gone.target)) - _words(gone.now)):
        return False
    entered = set(posixpath.dirname(gone.now).split("/")) - {"", *gone.target.split("/")}
    if entered & {_last(span.rstrip("/")) for span in _SPAN.findall(around)}:
        return False  # it tells where the file is to go, in whatever language
    names = set(_NAME.findall(around)) if code.paths.is_file(gone.now) else ()
    text = (code.text(gone.now) or "") if names else ""
    return all(re.search(rf"\b{name}\b", text) for name in names)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]{2,}", text.lower()))


def _last(folder: str) -> str:
    return folder.rpartition("/")[2]


def _means_that_file(page: Page, citation: Citation, gone: Gone, paths: Paths) -> bool:
    """It can be read in no other way."""
    if set(paths.ending(paths.plain(citation.text))) - {gone.now}:
        return False
    if citation.linked and not _leads_there(page, citation, gone):
        return False
    if _may_start_there(page, citation, gone):
        return False
    if gone.respelled.startswith("../") and not citation.text.startswith("../"):
        return False  # it has left the folder that the text is about
    if citation.text.startswith("@") and not _keeps_its_base(citation, gone, paths):
        return False  # an alias stands for one folder
    whole = citation.linked or citation.text.removeprefix("./").rstrip("/") == gone.target
    if "/" not in citation.text.rstrip("/") and not (citation.linked or (whole and is_code(gone.target))):
        return False  # a name alone may be a convention, such as AGENTS.md or page.js
    if page.generic:  # its description and short paths may be for any project
        return (
            whole and (passage := page.passage(citation)) is not None and passage.form is not Form.DESCRIPTION
        )
    return True


def _may_start_there(page: Page, citation: Citation, gone: Gone) -> bool:
    """The rewrite only puts a folder in front, and the text may say that its paths start from that."""
    front = gone.now.removesuffix("/" + citation.text.removeprefix("./").strip("/"))
    return front != gone.now and not citation.linked and front.lower() in _starts_named(page)


@lru_cache(maxsize=1)
def _starts_named(page: Page) -> set[str]:
    return {folder.rstrip("/.") for folder in _START.findall(page.lower_text)}


def _keeps_its_base(citation: Citation, gone: Gone, paths: Paths) -> bool:
    return gone.target.removesuffix(paths.plain(citation.text)) + paths.plain(gone.respelled) == gone.now


def _stands_alone(page: Page, citation: Citation) -> bool:
    """A command, a drawing, a line number or a mapping may need more than the new path."""
    line = page.lines[citation.row]
    span = line[: citation.column].rpartition("`")[2] + line[citation.end :].partition("`")[0]
    in_command = page.in_code(citation.row, citation.column) and " " in span
    numbered = any(map(_NUMBERED.match, line.split(citation.text)[1:]))
    return not (citation.row in page.fenced or in_command or numbered or "→" in line)


def _leads_there(page: Page, citation: Citation, gone: Gone) -> bool:
    """Whether the new link works from its own file."""
    from_top = citation.text.startswith("/") or page.lines[citation.row].endswith("mdc:", 0, citation.column)
    target = posixpath.join("" if from_top else page.bases[0], unquote(gone.respelled).lstrip("/"))
    return posixpath.normpath(target) == gone.now


def _is_of_today(page: Page, citation: Citation, gone: Gone) -> bool:
    """It is no plan, example or account, no tool writes it, and its section is not about the move."""
    rows = page.own_section(citation.row)
    if not page.asserts(citation) or citation.row in page.generated or _is_an_account(page, rows):
        return False
    if any(map(_OF_ANOTHER_TIME.search, page.headings(citation.row)[-2:])):
        return False
    if is_output(*page.sentence(citation), ""):
        return False  # git follows a copy of the output, while the program may write elsewhere
    new = re.compile(rf"(?<![\w/.-]){re.escape(gone.respelled.strip('/'))}(?![\w-])")
    return not any(new.search(page.lines[row]) for row in rows)


@lru_cache(maxsize=1)
def _is_an_account(page: Page, rows: range) -> bool:
    """Kept, since one section may hold thousands of citations."""
    return tells_of_work([passage for passage in page.passages if passage.span.start in rows])
