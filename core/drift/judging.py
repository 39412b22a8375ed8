"""Which citations of a text name what git has removed, and were true when they were written."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from memdesk.core.drift import voice
from memdesk.core.drift.citations import Citation, cited_names
from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.definitions import is_code, is_comment, is_test_or_docs
from memdesk.core.drift.gone_names import concerns_the_same, lives_on
from memdesk.core.drift.page import Page
from memdesk.core.drift.paths import Gone, Removal
from memdesk.core.formats.base import within
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.passages import Passage, passages
from memdesk.core.patterns import compile_late

_SAME_PASSAGE = 75
_NEAR = 25
_LONGEST_COMMAND = 30
_METHOD = compile_late(r"\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)[\s`*|]++$")
_DATA = compile_late(r"\.(?:json|ya?ml|toml|ini|cfg|conf|txt|csv|db|log|md|env)$|^\.")
_MADE = compile_late(r"\.(?:json|html|xml|db(?:-\w++)?|sqlite3?|xlsx?|parquet|zip|gitkeep|webp|pkl|bin)$")
_FILLED_AT_RUN_TIME = compile_late(
    r"^\.?(?:data|logs?|te?mp|outputs?|uploads|cache|backups?|dist(?:-\w++)?)/$|agent-memory/"
)
_PLACEHOLDER_ENDS = compile_late(r"(?:\}|<(?!/?(?:code|br|li|td|p|b)>)[\w -]++>)$")
_REST_OF_LINK = compile_late(r"[^\[\]]{0,200}+\]\((?:<|mdc:)?([^<>#\s)]++)")
_MOVED_TO = compile_late(r"[`*]*+ ?(?:(?:in)?to|with|by|→|[-=]>) ?[`*]*+([\w./-]++)")
_SCOPED_PACKAGE = compile_late(r"@[\w.-]++/[\w-]++(?!\.\w)")
_CLEARS = compile_late(r"\b(?:rm|mkdir|touch|git add) [^;&|`]*+$")
_ROUTE_WORDS = compile_late(
    r"\b(?:routes?|endpoints?|urls?|pages?|prefix|redirects?|mount(?:s|ed)?|serv(?:e[ds]?|ing)|api)\b", re.I
)


class Stale(NamedTuple):
    """`proven` says that the passage stood there before the removal."""

    citation: Citation
    gone: Gone
    is_path: bool
    proven: bool = False


def stale_citations(page: Page, code: Codebase, removed: Mapping[str, Sequence[Removal]]) -> Iterator[Stale]:
    """One for each line and spelling."""
    if not (suspects := list(_suspects(page, code, removed))):
        return
    texts = code.texts_before(page.file, {suspect.gone.commit for suspect in suspects})
    parsed = {text: passages(Document(text).lines) for text, _ in set(texts.values())}
    for suspect in suspects:
        citation, commit = suspect.citation, suspect.gone.commit
        if not (passage := page.passage(citation)):
            continue
        if commit not in texts:
            if not (commit and suspect.gone.doubtful):
                yield suspect._replace(proven=not commit)
        elif _stood_among(passage, citation, parsed[texts[commit].text]):
            yield suspect._replace(proven=texts[commit].proven)


def is_route(page: Page, citation: Citation) -> bool:
    """Such as GET /tasks/ or /tasks/{id}."""
    line = page.lines[citation.row]
    if _METHOD.search(line, 0, citation.column):
        return True
    if not citation.text.startswith("/") or "." in citation.text:
        return False
    return line.startswith(("{", ":", "<", "[", "?", "$"), citation.end) or bool(_ROUTE_WORDS.search(line))


def _suspects(page: Page, code: Codebase, removed: Mapping[str, Sequence[Removal]]) -> Iterator[Stale]:
    taken: dict[int, list[Citation]] = {}
    for suspect in (*_gone_paths(page, code), *_gone_names(page, code, removed)):
        new, others = suspect.citation, taken.setdefault(suspect.citation.row, [])
        overlaps = any(old.text == new.text or old.column <= new.column < old.end for old in others)
        if not (overlaps or page.is_bygone(new) or page.is_aside(new, far=not suspect.gone.now)):
            yield suspect
        others.append(new)


def _gone_paths(page: Page, code: Codebase) -> Iterator[Stale]:
    for citation in page.paths:
        if not (gone := code.paths.gone(citation, page.bases)) or is_route(page, citation):
            continue
        if not (gone.doubtful and lies_in_context(page, citation, code)) and _is_meant(
            page, citation, gone, code
        ):
            yield Stale(citation, gone, True)


def _is_meant(page: Page, citation: Citation, gone: Gone, code: Codebase) -> bool:
    """Not a file that is yet to be made or to be cleared away, nor a word for a kind of file."""
    line, bare = page.lines[citation.row], "/" not in citation.text.rstrip("/") and not citation.linked
    if _is_a_sample(page, citation, bare) or _labels_a_live_link(page, citation, code):
        return False
    if gone.now and _tells_of_the_move(page, citation, gone):
        return False
    if (package := _SCOPED_PACKAGE.match(citation.text)) and any(code.search(package[0])):
        return False  # its name stays when its folder moves
    if bare and not citation.within:
        if _is_used_at_run_time(citation.text, code) or voice.forbids(page.sentence(citation)[0]):
            return False
    elif gone.now:
        return True
    filled_later = page.generic and line.startswith(
        ("{", "<", "[", "$"), citation.end
    )  # git has no empty folders
    if filled_later or _FILLED_AT_RUN_TIME.search(citation.text) or _CLEARS.search(_command(page, citation)):
        return False
    return not voice.is_output(*page.sentence(citation), page.introduction(citation.row) if bare else "")


def _tells_of_the_move(page: Page, citation: Citation, gone: Gone) -> bool:
    """As in "migrate a.ts to b.ts", which a rewrite would turn into nonsense."""
    target = _MOVED_TO.match(page.sentence(citation)[1])
    return bool(target and f"/{gone.now}".endswith("/" + target[1].removeprefix("./").rstrip("./")))


def _labels_a_live_link(page: Page, citation: Citation, code: Codebase) -> bool:
    line = page.lines[citation.row]
    link = _REST_OF_LINK.match(line, citation.end)
    if not link or line.rfind("[", 0, citation.column) < 0:
        return False
    target = Citation(link[1], citation.row, link.start(1), quoted=True, linked=True)
    return "://" in link[1] or bool(code.paths.resolve(target, page.bases))


def _command(page: Page, citation: Citation) -> str:
    """What stands before it, with the lines that this one continues."""
    above = (page.lines[row] for row in range(citation.row - 1, -1, -1))
    continued = list(takewhile(lambda line: line.rstrip().endswith("\\"), islice(above, _LONGEST_COMMAND)))
    return " ".join((*reversed(continued), page.lines[citation.row][: citation.column]))


def _is_a_sample(page: Page, citation: Citation, bare: bool) -> bool:
    """Part of a pattern, a container's volume, a number, a value in an example, or a skill's own example."""
    line, text = page.lines[citation.row], citation.text
    before = line[: citation.column]
    if _PLACEHOLDER_ENDS.search(before) or (before.endswith("*") and text.startswith("/")):
        return True
    if line.startswith(":/", citation.end) or not any(map(str.isalpha, text)):
        return True
    is_value = before.endswith("=") or before.count('"') % 2 == 1
    if (
        citation.row in page.fenced
        and is_value
        and (bare or "." not in text.strip("./") or " " in before.rpartition('"')[2])
    ):
        return True
    if page.is_example(citation.row):
        return page.generic or ("." not in text.strip("./") and not text.endswith("/"))
    return page.generic and (
        line.lstrip().startswith("> |") or (bare and bool(citation.within or not is_code(text)))
    )


def _is_used_at_run_time(name: str, code: Codebase) -> bool:
    """Whether the program still reads or writes a file of data of that name, of which git once had a copy."""
    lines = code.search(name) if _DATA.search(name) else ()
    return any(
        not is_test_or_docs(line.path) and f'{name}"' in line.quote.replace("'", '"') for line in lines
    )


def may_be_made_at_run_time(page: Page, citation: Citation, gone: Gone, code: Codebase) -> bool:
    """The program still has its whole path; or its name, and it was no source or only a namesake."""
    if gone.now:
        return False
    if "/" in gone.target and any(map(is_code, files_that_spell(gone.target, code))):
        return True  # as with a tool that works on other projects
    former = [each.path for each in code.paths.removals_of(gone.target)]
    namesake = "/" not in citation.text and not within(gone.target, page.bases[0])
    if not namesake and any(is_code(path) and not _MADE.search(path) for path in former):
        return False
    name = gone.target.rpartition("/")[2]
    in_a_path = re.compile(rf"[\"'`/]{re.escape(name)}(?![\w.-])|{re.escape(name)}[\"'`/]")
    lines = islice(code.search(name), 200)
    return any(not is_test_or_docs(line.path) and in_a_path.search(line.quote) for line in lines)


def files_that_spell(path: str, code: Codebase) -> Iterator[str]:
    """Those that have the whole path in quotes, outside tests, docs and comments."""
    whole = re.compile(rf"[\"'`](?:\./)?{re.escape(path)}[/\"'`]")
    lines = (line for line in islice(code.search(path), 200) if not is_test_or_docs(line.path))
    return (line.path for line in lines if whole.search(line.quote) and not is_comment(line.quote))


def lies_in_context(page: Page, citation: Citation, code: Codebase) -> bool:
    """Whether it is there below a folder that its heading, bullet or command names."""
    cited = code.paths.plain(citation.text).lstrip("/")
    there = (path for path in code.paths.named(cited.rpartition("/")[2]) if path.endswith(f"/{cited}"))
    folders = {folder.lower() for path in there for folder in path.removesuffix(f"/{cited}").split("/")}
    rows = range(
        page.block(citation.row).start if citation.row in page.fenced else citation.row, citation.row + 1
    )
    commands = (folder for row in rows for folder in re.findall(r"\bcd (\S+)", page.lines[row]))
    around = " ".join(
        (page.surroundings(citation.row), page.lines[citation.row][: citation.column], *commands)
    )
    return not folders.isdisjoint(re.findall(r"[\w.-]*\w", around.lower()))


def _gone_names(page: Page, code: Codebase, removed: Mapping[str, Sequence[Removal]]) -> Iterator[Stale]:
    for_tests = is_test_or_docs(posixpath.join(page.bases[0], "any.py"))
    for name, citation in cited_names(page.lines, removed):
        removals, called = removed[name], page.lines[citation.row].startswith("(", citation.end)
        if lives_on(name, called, removals, code, for_tests) or (
            page.generic and page.is_example(citation.row)
        ):
            continue
        if not voice.forbids(page.sentence(citation)[0]) and concerns_the_same(
            page, citation, name, removals, code
        ):
            yield Stale(citation, Gone(name, removals[-1].commit), False)


def _stood_among(passage: Passage, citation: Citation, earlier: Sequence[Passage]) -> bool:
    """A passage that was touched up since, or had another path mended, is still the one written then."""
    from rapidfuzz import fuzz

    def around(text: str) -> str:
        start = text.find(citation.text)
        return text[max(start - _NEAR, 0) : start + len(citation.text)]

    citing = [old.text for old in earlier if citation.text in old.text]
    led_alike = (old for old in citing if len(around(old)) >= _NEAR and around(old) == around(passage.text))
    return any(fuzz.ratio(old, passage.text) >= _SAME_PASSAGE for old in citing) or any(led_alike)
