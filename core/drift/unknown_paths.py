"""Paths that the repository never had. Most are examples or lie elsewhere, so each needs a further sign."""

import posixpath
import re
from collections.abc import Iterator

from memdesk.core.drift import voice
from memdesk.core.drift.citations import Citation
from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.definitions import is_borrowed
from memdesk.core.drift.judging import is_route
from memdesk.core.drift.line import first_line
from memdesk.core.drift.mistake import Mistake
from memdesk.core.drift.page import Page
from memdesk.core.drift.paths import readings
from memdesk.core.grouping import grouped
from memdesk.core.memory import is_outside
from memdesk.core.patterns import compile_late

_FILE = compile_late(r"[\w@.()\[\]/+ -]*[\w\])]\.(?:[a-z][a-z\d]{0,5}|svelte|graphql|properties)")
_PLACEHOLDER = compile_late(
    r"(?<![a-z])(?:foo|bar|baz|x{3,}|xyz|my|your|new|some|examples?|sample|name|path/to|feature|nn+|yyyy|abc|file\d?)"
    r"(?![a-z])|(?<![A-Za-z])(?:My|Your|New|Foo|Bar|Some|Example|Feature|X{2,}|N{2,}|YYYY|Xxx)(?![a-z])|Name\b|\.\.\."
    r"|(?:^|/)\w\.\w+$|^\[|^project/|\[[\w-]+\]\.(?!tsx?|jsx?|vue|astro)|\]/.*\.md$"
)
_NOT_SOURCE = compile_late(
    r"(?:^|/)(?:dist|build|out|target|tmp|temp|logs?|coverage|node_modules|\.git|\.?venv|generated|\.next)/"
    r"|^(?:[~$]|/(?:etc|usr|var|opt|home|Users|root|mnt|app)/|[\w.-]+\.(?:com|org|io|dev|net|ai|in)/)|\.local\."
    r"|\.wiki/"
)
_EVERYWHERE = compile_late(
    r"(?:index|main|mod|lib|__init__|page|route|layout|readme|skill|claude|agents|package|config)\.", re.I
)
_TWINS = {
    ".js": (".ts", ".tsx", ".jsx", ".mjs", ".cjs"),
    ".jsx": (".tsx",),
    ".ts": (".tsx", ".mts", ".js"),
    ".tsx": (".ts", ".jsx"),
    ".yml": (".yaml",),
    ".yaml": (".yml",),
}
_CUT_BEFORE = compile_late(r"(?:[{}>\]$:%]|(?<!\*)\*)$")
_MADE_LATER = compile_late(r"\b(?:optional|cache[d;,)]|generated|after (?:running )?`)")
_FEW = 3


def unknown_paths(page: Page, code: Codebase) -> Iterator[Mistake]:
    cited = {each: code.paths.plain(each.text) for each in page.paths if _may_be_a_file(page, each, code)}
    absent = {each for each, path in cited.items() if _never_was(path, each, page, code)}
    lists = grouped(cited if absent else (), lambda each: page.block(each.row).start)
    for citation in sorted(absent, key=lambda each: each[1:3]):
        path, listed = cited[citation], lists[page.block(citation.row).start]
        meant = _meant(citation.within + path, page, code)
        if _is_imported_so(path, meant, code):
            continue
        if meant:
            message = f"it cites {citation.text}, which never existed; did it mean {meant}?"
        elif citation.linked:
            message = f"it links to {citation.text}, which never existed"
        elif _mostly_absent(citation, listed, absent, page, code):
            message = (
                f"it lists {citation.within}{citation.text}, which never existed, like most of that list"
            )
        else:
            continue
        if _is_claimed(page, citation):
            proof = first_line(meant, code.text(meant)) if meant else None
            places = tuple(
                place for _, place in readings(citation.within + path, page.bases) if place[:2] != ".."
            )
            new = _respelled(meant, citation, page, code)
            made = _MADE_LATER.search(page.lines[citation.row], citation.end)
            doubtful = bool(made or page.generic) or _is_short_for(meant, citation)
            yield Mistake(citation, message, proof, new, "", places, doubtful)


def _is_imported_so(path: str, meant: str, code: Codebase) -> bool:
    """TypeScript's modules import one another by the name of the compiled file."""
    compiled = path.endswith(".js") and meant.endswith((".ts", ".tsx"))
    return compiled and any(code.search("/".join(path.split("/")[-2:])))


def _is_short_for(meant: str, citation: Citation) -> bool:
    """Prose may leave out src/, as `parser/lib.rs` for parser/src/lib.rs."""
    return not citation.linked and f"/{meant}".replace("/src/", "/").endswith(f"/{citation.text}")


def _is_claimed(page: Page, citation: Citation) -> bool:
    """A link is meant to be followed, whatever its words."""
    before, after = page.sentence(citation)
    if citation.linked:
        return not (page.is_bygone(citation) or page.is_aside(citation, True) or "not exist" in after[:30])
    return page.says_it_exists(citation) and not voice.is_output(
        before, after, page.introduction(citation.row)
    )


def unknown_own_files(page: Page, code: Codebase) -> Iterator[Mistake]:
    """A skill from elsewhere speaks of other projects, so only what it says of its own folder is checked."""
    folder = page.bases[0]
    for citation in page.paths:
        path = posixpath.normpath(f"{folder}/{code.paths.plain(citation.text)}")
        own = citation.linked or (
            posixpath.dirname(path) != folder and code.paths.has(posixpath.dirname(path))
        )
        if not (own and path.startswith(f"{folder}/")) or citation.within or code.paths.has(path):
            continue
        nowhere = citation.linked or not code.paths.was_ever(code.paths.plain(citation.text))
        if nowhere and _may_be_a_file(page, citation, code) and page.says_it_exists(citation):
            message = f"it cites {citation.text}, which is not in the skill's folder"
            yield Mistake(citation, message, unless_ignored=(path,))


def _may_be_a_file(page: Page, citation: Citation, code: Codebase) -> bool:
    line, path = page.lines[citation.row], code.paths.plain(citation.text)
    if not _FILE.fullmatch(path) or not ("/" in path or citation.linked or citation.within):
        return False
    if re.match(r"@\w", citation.text):  # a package, an alias or an import
        return False
    if citation.linked:  # but not one that is shown as an example, or that lies beside memory kept elsewhere
        if page.in_code(citation.row, citation.column) or (is_outside(page.file) and path.endswith(".md")):
            return False
    elif (
        " " in path
        or re.search(r"\.\w{1,4}/", path[1:])
        or (not citation.within and page.is_example(citation.row))
    ):  # a command, or "a.ts/b.ts"
        return False
    # Part of a pattern, as in src/{name}/index.ts, or a link's text.
    cut = _CUT_BEFORE.search(line, 0, citation.column) or line.startswith(
        ("](", "`](", "{", "<"), citation.end
    )
    whole = citation.within + path
    cut = cut or bool(re.search(r"[\]>}]/", citation.within))  # a drawing's folder that stands for any
    return not (cut or _PLACEHOLDER.search(whole) or _NOT_SOURCE.search(whole) or is_route(page, citation))


def _never_was(path: str, citation: Citation, page: Page, code: Codebase) -> bool:
    """A path in a tree drawing counts only if no file has its name."""
    places = [place for _, place in readings(path, page.bases)]
    if all(place.startswith("..") for place in places) or (path.startswith("../") and not citation.linked):
        return False
    tails = {*places, re.sub(r"^(?:\.\./|/)+", "", path)}
    if path.startswith("/") and not code.paths.has(path.split("/")[1]):
        return False
    return not any(map(code.paths.was_ever, tails))


def _meant(path: str, page: Page, code: Codebase) -> str:
    """The one file with its name in other folders, or in its place with a twin extension."""
    *folders, name = path.lstrip("./").split("/") if path.startswith(("./", "../", "/")) else path.split("/")
    stem, extension = posixpath.splitext(name)
    tail = "/".join((*folders, stem))
    twins = [
        f
        for f in code.paths.named(stem)
        for twin in _TWINS.get(extension, ())
        if f"/{f}".endswith(f"/{tail}{twin}")
    ]
    if twins and folders:
        return twins[0] if len(twins) == 1 else ""
    own_folder, alike = "/".join(("", *folders)), code.paths.worded_like(name) if folders else ()
    reordered = [file for file in alike if f"/{posixpath.dirname(file)}".endswith(own_folder)]
    if len(reordered) == 1:
        return reordered[0]
    namesakes = [
        each for each in code.paths.named(name) if code.paths.is_file(each) and not is_borrowed(each)
    ]
    around = [each for each in namesakes if folders and _is_within(folders, each.split("/")[:-1])]
    if len(around) == 1:
        return around[0]
    if len(namesakes) != 1 or _EVERYWHERE.match(name) or not folders:
        return ""
    # Unless it starts in this repository, it may be another project's file of the same name.
    return (
        namesakes[0] if any(code.paths.has(posixpath.join(base, folders[0])) for base in page.bases) else ""
    )


def _is_within(some: list[str], more: list[str]) -> bool:
    rest = iter(more)
    return all(folder in rest for folder in some)


def _mostly_absent(
    citation: Citation, listed: list[Citation], absent: set[Citation], page: Page, code: Codebase
) -> bool:
    """In a list that starts in this repository, with a file to a line."""
    rows, absent_rows = {each.row for each in listed}, {each.row for each in listed if each in absent}
    if (
        page.generic
        or "strategy" in page.file
        or len(absent_rows) < _FEW
        or 2 * len(absent_rows) <= len(rows)
    ):
        return False
    if page.lines[citation.row].startswith("|") and not citation.quoted:
        return False
    if citation.row in page.fenced and not any(code.paths.file(each, page.bases) for each in listed):
        return False  # a drawing with no file of this project is a pattern to follow
    folders = (citation.within + code.paths.plain(citation.text)).lstrip("/").split("/")[:-1]
    starts = folders[: 2 if citation.within else 1]  # a drawing may open with the project's own name
    return any(code.paths.has(posixpath.join(base, start)) for base in page.bases for start in starts)


def _respelled(meant: str, citation: Citation, page: Page, code: Codebase) -> str:
    if not meant:
        return ""
    if citation.within:  # a drawing can take a new name, but no new folder
        name = posixpath.basename(meant)
        return name if f"/{meant}".endswith(f"/{citation.within}{name}") else ""
    from_top = citation.text.startswith("/") or page.lines[citation.row].endswith("mdc:", 0, citation.column)
    if citation.linked and not (from_top or is_outside(page.file)):
        return code.paths.styled(posixpath.relpath(f"/{meant}", f"/{page.bases[0]}"), citation.text)
    if citation.text.startswith("@/"):  # an alias, for a folder that the citation leaves out
        first = code.paths.plain(citation.text).partition("/")[0]
        return f"@/{first}/{meant.partition(f'{first}/')[2]}" if f"/{first}/" in f"/{meant}" else ""
    bases = [base for base in page.bases if meant.startswith(f"{base}/") or not base]
    first = code.paths.plain(citation.text).partition("/")[0]
    base = next((base for base in bases if code.paths.has(posixpath.join(base, first))), bases[0])
    return code.paths.styled(
        meant.removeprefix(f"{base}/") if citation.text[0] != "/" else meant, citation.text
    )
