"""The package manager that memory names, held against the repository's lock files."""

import re
from collections.abc import Iterator

from memdesk.core.drift.citations import Citation
from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.line import Line
from memdesk.core.drift.manifests import JS, PYTHON, Manifests, nearest
from memdesk.core.drift.page import Page
from memdesk.core.drift.stated import Stated
from memdesk.core.patterns import compile_late

LOCK_FILES: dict[str, dict[str, tuple[str, ...]]] = {
    JS: {
        "npm": ("package-lock.json", "npm-shrinkwrap.json"),
        "pnpm": ("pnpm-lock.yaml",),
        "yarn": ("yarn.lock",),
        "bun": ("bun.lock", "bun.lockb"),
    },
    PYTHON: {
        "poetry": ("poetry.lock",),
        "uv": ("uv.lock",),
        "pipenv": ("Pipfile.lock",),
        "pdm": ("pdm.lock",),
    },
}
_LANGUAGES = {tool: language for language, tools in LOCK_FILES.items() for tool in tools}
_TOOL = compile_late(rf"(?<![\w./@-])({'|'.join(_LANGUAGES)})(?![\w/-]|\.\w)", re.I)
_CHOSEN_BEFORE = compile_late(
    r"(?:\b(?:uses?|using|(?:managed|install|installed) (?:with|by|via)|(?:dependencies|packages"
    r"|deps) (?:with|via))"
    r"|(?:package|dependency) manage(?:r|ment)\W*+(?:is)?)[\s*`]*+$",
    re.I,
)
_CHOSEN_AFTER = compile_late(
    r"[\s*`]*+(?:$|[.,;(|—]|(?:\d|for|as|to (?:manage|install)|only|exclusively|everywhere|and|not"
    r"|workspaces)\b)"
)
_ROLE_AFTER = compile_late(r"[\s*`(:—-]*+(?:for|as|is)? ?(?:the |our )?(?:package|dependency) manage", re.I)
_INSTALLS = compile_late(r" (?:install|ci|sync|i)(?=\s*+(?:$|[`#&;|]))")
_ADDS = compile_late(r" (?:add|install|i)(?= [\w@<])")
_AMONG_OTHERS = compile_late(r"(?:, \w++)*?, etc\b")
_RUNS = compile_late(r" run(?= )")


def stated_tools(page: Page, code: Codebase) -> Iterator[Stated]:
    for row, found in page.matches(_TOOL, *_LANGUAGES):
        tool = found[0].lower()
        language = _LANGUAGES[tool]
        if not (said := _statement(page, row, found)) or not (
            used := _in_use(language, code.manifests, page)
        ):
            continue
        citation = Citation(said, row, found.start())
        if _AMONG_OTHERS.match(found.string, found.end()):
            continue
        right = tool if tool in used else next(iter(used))
        if tool not in used and (
            _offers_choice(page, row, right) or code.disowned(LOCK_FILES[language][tool])
        ):
            continue
        if page.asserts(citation):
            new = (
                _translated(said, right, found.string[citation.end :])
                if tool not in used and len(used) == 1
                else ""
            )
            where = page.file, row + 1, found.start(), said
            topic = f"{language} package manager"
            # How to add some package is mostly copied from its own manual.
            doubtful = page.generic or bool(_ADDS.match(found.string, found.end()))
            yield Stated(*where, tool in used, topic, tool, right, used[right], new, doubtful=doubtful)


def _in_use(language: str, manifests: Manifests, page: Page) -> dict[str, Line]:
    used = {}
    for path in manifests.named("package.json") if language == JS else ():
        if (tool := str(manifests.data(path).get("packageManager")).partition("@")[0]) in _LANGUAGES:
            used[tool] = manifests.line(path, "packageManager")
    for tool, names in LOCK_FILES[language].items():
        if tool not in used and (paths := manifests.named(*names)):
            used[tool] = manifests.line_at(nearest(paths, page.bases), 0)
    return used


def _statement(page: Page, row: int, found: re.Match[str]) -> str:
    """Its words. `npm run` works whichever tool installed the packages, and so says nothing."""
    line, end = page.lines[row], found.end()
    if (
        page.in_code(row, found.start())
        and found[0].islower()
        and not re.search(r" -g\b|global|\bcd \S*[<{$]", line)
    ):
        is_python = _LANGUAGES[found[0]] == PYTHON
        verb = _INSTALLS.match(line, end) or _ADDS.match(line, end) or (is_python and _RUNS.match(line, end))
        if verb and not (found[0] == "uv" and verb[0] == " run"):  # it runs any project
            return found[0] + verb[0]
    chosen = _CHOSEN_BEFORE.search(line, max(found.start() - 40, 0), found.start()) and _CHOSEN_AFTER.match(
        line, end
    )
    if found[0].lower() == "bun" and not re.search(r"(?i)install|package|dependenc", line):
        chosen = None  # it is a runtime too
    return found[0] if row not in page.fenced and (chosen or _ROLE_AFTER.match(line, end)) else ""


def _offers_choice(page: Page, row: int, right: str) -> bool:
    """As in "npm or pnpm", or a block that gives one command for each."""
    rows = page.block(row) if row in page.fenced else [row]
    before = re.search(
        rf"\b(?:not|never|no|don.t)\b.{{0,12}}\b{right}\b|(?:instead of|rather than) \W*{right}",
        page.lines[row],
        re.I,
    )
    return not before and any(
        right == tool.lower() for other in rows for tool in _TOOL.findall(page.lines[other])
    )


def _translated(said: str, right: str, rest: str) -> str:
    verb = said.partition(" ")[2]
    if re.match(r"[\s*`(]*+v?\d", rest) or (not verb and re.search(rf"\b{right}\b", rest, re.I)):
        return ""  # the other tool's version, or "not pnpm", would be left standing
    if not verb:
        return right
    if verb == "run":
        return f"{right} run"
    if _ADDS.match(f" {verb}{rest}"):
        return f"{right} {'install' if right in ('npm', 'pipenv') else 'add'}"
    return f"{right} {'sync' if right == 'uv' else 'install'}"
