"""Versions of languages and libraries that memory states, held against those that the repository declares."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from string import digits

from memdesk.core.drift.citations import Citation
from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.libraries import ALIASES, is_well_known
from memdesk.core.drift.manifests import Manifests, plain_name
from memdesk.core.drift.page import Page
from memdesk.core.drift.runtimes import RUNTIMES, Declared, Version, declared, declared_versions, version_of
from memdesk.core.drift.stated import Stated
from memdesk.core.patterns import compile_late

_VERSION = compile_late(
    r"(?<![\w.,/#-])(?P<sign>>=|≥|\^|~|==?|@)? ?(?P<v>[vV])?(?P<number>\d{1,4}(?:\.\d{1,3}){0,2})(?:\.[xX*])?"
    r"(?P<more>\+| \(?(?:or|and) (?:later|newer|higher|above|greater|up)\b| ?以上)?(?![\w%/]|[.,:-]\d|-\w)"
    r"|(?<=[a-z])(?P<joined>>=|==|@\^?)(?P<tight>\d{1,4}(?:\.\d{1,3}){0,2})(?![\w-]|\.\d)",
    re.A,
)
# What may stand between a name and its version: "**Node.js**: version ", "| React | ".
_BETWEEN = compile_late(r"(?:[\s*`\"(:：|]|\[\w++\]|\b(?:version|is|minimum|pinned (?:to|at))\b)*+$", re.I)
_NAME = compile_late(r"(?:[A-Za-z][\w.]*+ )?[@.]?[A-Za-z][\w./-]*+$")
_MINIMUM = compile_late(r"\b(?:msrv|minimum|at least|min)\b", re.I)
# The version of something else, or one in which something began, ended or went wrong.
_ASIDE = compile_late(
    r"\b(?:ci|docker\w*|images?|matrix|lambda|runners?|workflows?|actions?|since|until|before|after|from|than|added"
    r"|introduced|available|tested|bug|fixed|breaks?|broken?|fails?|(?:operating|the) system|host|latest"
    r"|target|released|locally|machine|older|earlier|newer versions?)\b|→|->",
    re.I,
)
# A server or a standard, whose client library has its name but not its version.
_NOT_THE_LIBRARY = compile_late(
    r"SDK|CLI|uuid|UUID|OAuth|HTTP|API|YAML|TOML|JSON|SSH|OpenAPI|GraphQL|Redis|Postgres\w*|PG|MySQL|MariaDB|MongoDB|SQLite3?"
    r"|Elasticsearch|Neo4j|Docker|Kubernetes|MinIO|Stripe|OpenAI|Anthropic|MCP|pgvector|Chrome|Unicode|WebGL"
)
_OTHER_CLUES = {
    "nodejs",
    "golang",
    "rustc",
    "msrv",
    "jdk",
    "js",
    "css",
    "ui",
    "toolkit",
    "design",
    "kit",
    "query",
}
_ONE_OF_SEVERAL = compile_late(r"[`*]*+ ?(?:[,/&–—-]|or|and|to|through) ?[v^~]?\d")
_NAMES_A_KIND = compile_late(r"[`*]*+[ -](?:projects|apps|applications|codebases|sites|setups|users)\b", re.I)
_NAMES_A_DOCUMENT = compile_late(r"[^\[\]]++\]\([^()\s]+\.mdc?[#)]")
_LISTED_LAST = compile_late(r"\w[^|]*[+,/&][\s*`]*+$")
_WORD_FOLLOWS = compile_late(
    r"(?:['’]s)?[`*]*+ ++(?!(?:with|and|for|is|required|installed|as|via|in|on|lts)\b)[a-z`]"
)


def stated_versions(page: Page, code: Codebase) -> Iterator[Stated]:
    clues = _clues(code.manifests)
    for row, found in page.matches(_VERSION, *digits):
        line = page.lines[row]
        if clues.isdisjoint(_words(line[max(found.start() - 45, 0) : found.start()])[-3:]):
            continue
        end = next(_BETWEEN.finditer(line, max(found.start() - 30, 0), found.start())).start()
        named = _NAME.search(line, max(end - 60, 0), end)
        for name in dict.fromkeys((named[0], named[0].rpartition(" ")[2])) if named else ():
            title, known, is_runtime = _declared(name, code.manifests)
            if known:
                citation = Citation(line[end - len(name) : found.end()], row, end - len(name))
                sources = [each for each in known if each]
                # What one small package deep in the tree runs on says nothing of the project.
                near = not is_runtime or any(_is_near(each.line.path, page.bases) for each in sources)
                if near and len(sources) == len(known) and _is_claim(page, citation, name, found, is_runtime):
                    yield from _judged(page, citation, found, title, sources, is_runtime)
                break


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z][a-z\d]*", text.lower())


@lru_cache(maxsize=2)
def _clues(manifests: Manifests) -> set[str]:
    """The words with which a name can end. Most numbers follow none of them."""
    written = [name for each in manifests.ranges.values() for name, *_ in each]
    names = (*written, *ALIASES, *(runtime.title for runtime in RUNTIMES))
    return {word for name in names for word in _words(name)} | _OTHER_CLUES


@lru_cache(maxsize=1000)
def _declared(name: str, manifests: Manifests) -> tuple[str, list[Declared | None], bool]:
    for runtime in RUNTIMES:
        if re.fullmatch(runtime.words, name, re.I):
            return runtime.title, declared_versions(runtime, manifests), True
    for spelling in () if _NOT_THE_LIBRARY.fullmatch(name) else (name, *ALIASES.get(plain_name(name), ())):
        if dependencies := manifests.dependencies(spelling):
            return dependencies[0].name, [declared(each.range, each.line) for each in dependencies], False
    return name, [], False


def _is_claim(page: Page, citation: Citation, name: str, found: re.Match[str], is_runtime: bool) -> bool:
    number, rest = found["number"] or found["tight"], found.string[found.end() :]
    if "." not in number and not (found["v"] or found["sign"] or found["joined"]):
        # A bare number may count something, as in "the next 3 steps".
        proper = not name.islower() or name in ("pnpm", "node", "edition")
        if not (proper and (is_runtime or is_well_known(name))) or name in ("Go", "Express"):
            return False
        if re.search(r"\(\d++$", citation.text) and _WORD_FOLLOWS.match(rest):
            return False
    if "." not in number and not (is_runtime or is_well_known(name)) and _WORD_FOLLOWS.match(rest):
        return False  # "the API Gateway v2 scanner" is a name
    if number == "0" or page.is_example(citation.row):
        return False
    if _NAMES_A_KIND.match(rest) or _NAMES_A_DOCUMENT.match(rest):
        return False
    if _ONE_OF_SEVERAL.match(rest) or (found["more"] and _WORD_FOLLOWS.match(rest)):
        return False  # "Go 1.22+ routing" says when a feature came
    if found["more"] and found.string.endswith("(", 0, citation.column) and rest.startswith(")"):
        return False  # so does "task groups (Python 3.11+)"
    if "|" in citation.text and _LISTED_LAST.search(found.string[: citation.column][-60:]):
        return False  # the next cell's version may be that of any in the list
    before, after = page.sentence(citation)
    around = f"{before[-60:]} {after[:40]}"
    if found["more"] and re.search(r"(?i)\b(?:framework|library|toolkit) (?:for|that|to)\b", before):
        return False  # what that library needs
    one_of_many = not found["more"] and re.search("(?i)support|compatib|兼容|互換|호환", around)
    return not (one_of_many or _ASIDE.search(around)) and page.asserts(citation)


def _judged(
    page: Page,
    citation: Citation,
    found: re.Match[str],
    title: str,
    sources: list[Declared],
    is_runtime: bool,
) -> Iterator[Stated]:
    group, sign = "number" if found["number"] else "tight", found["sign"] or found["joined"]
    # A library's patch number moves every week, and matters only where it is said to be pinned.
    value = version_of(found[group])[: 3 if is_runtime or sign in ("=", "==") else 2]
    or_later = bool(found["more"]) or sign in (">=", "≥")
    is_minimum = or_later or bool(
        _MINIMUM.search(page.lines[citation.row], max(citation.column - 15, 0), citation.end + 10)
    )
    deciding, fitting = _held_against(
        value, is_minimum, _in_scope(sources, page.bases), is_runtime or bool(sign)
    )
    if said := sign in ("^", "~", "@^") and declared(sign[-1] + found[group], sources[0].line):
        fitting += [each for each in deciding if _allows(said, each.lowest)]
    source, new = (fitting or deciding)[0], ""
    if not fitting and not _comparable(title, value, source.lowest):
        return
    right = ".".join(map(str, source.lowest[: len(value)]))
    told = citation.text.replace(found[group], right).split()
    if not fitting and re.search(r"\s++".join(map(re.escape, told)) + r"(?!\d)", page.around(citation)):
        return  # the passage tells the two apart
    if not fitting and or_later and is_runtime and value > source.lowest and not source.fixed:
        return  # a project may ask more of its people than its package does of its users
    if not fitting and all(_same(source.lowest[: len(value)], each.lowest) for each in deciding):
        numbers = len(source.lowest) if is_runtime and source.fixed else found[group].count(".") + 1
        new = _restated(
            citation, found.span(group), source.lowest[: max(numbers, 1 + (not source.lowest[0]))]
        )
    where = page.file, citation.row + 1, citation.column, citation.text
    # Since 1.21, Go fetches a newer toolchain by itself.
    doubtful = title == "Go" and or_later and value >= (1, 21)
    topic = f"{title} version"
    yield Stated(
        *where, bool(fitting), topic, found[group], source.text, source.line, new, not is_runtime, doubtful
    )


def _held_against(
    value: Version, is_minimum: bool, sources: list[Declared], strictly: bool
) -> tuple[list[Declared], list[Declared]]:
    """Those that decide, and those that fit. "React 18+" is true of 19, but "Go 1.21+" not of go 1.24."""
    minimums, pins = [each for each in sources if not each.fixed], [each for each in sources if each.fixed]
    if is_minimum and minimums and strictly:
        return minimums, [each for each in sources if _same(value, each.lowest)]
    if is_minimum:
        return sources, [each for each in sources if value <= each.lowest or _allows(each, value)]
    allowed = [each for each in pins or minimums if _allows(each, value)]
    return pins or minimums, [each for each in sources if _same(value, each.lowest)] or allowed


def _restated(citation: Citation, span: tuple[int, int], right: Version) -> str:
    before, after = citation.text[: span[0] - citation.column], citation.text[span[1] - citation.column :]
    return before + ".".join(map(str, right)) + (after.removeprefix(".x") if len(right) > 2 else after)


def _in_scope(sources: list[Declared], bases: Sequence[str]) -> list[Declared]:
    """Memory in a work space's folder speaks of that work space."""
    for base in filter(None, bases):
        if own := [each for each in sources if each.line.path.startswith(f"{base}/")]:
            return own
    return sources


def _is_near(path: str, bases: Sequence[str]) -> bool:
    return any(path.removeprefix(f"{base}/").count("/") < 2 for base in bases) or path.startswith(
        ("apps/", "src/")
    )


def _same(one: Version, other: Version) -> bool:
    return one[: len(other)] == other[: len(one)]


def _allows(source: Declared, value: Version) -> bool:
    return value >= source.lowest and value[: source.fixed] == source.lowest[: source.fixed]


def _comparable(title: str, value: Version, actual: Version) -> bool:
    """Not "Rust 2021" with 1.85, nor a number that is too far off to be a version of it."""
    if title in ("Python", "Go", "Rust"):
        return value[0] == actual[0] and len(value) > 1
    return abs(value[0] - actual[0]) <= 12
