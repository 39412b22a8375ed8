"""Names that memory places in a file which is there, and does not have them."""

import posixpath
import re
from collections.abc import Iterator
from itertools import islice

from memdesk.core.drift.citations import PLACEHOLDER_NAME, Citation
from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.definitions import defines, is_code, is_comment, is_test_or_docs
from memdesk.core.drift.line import Line, first_line
from memdesk.core.drift.mistake import Mistake
from memdesk.core.drift.page import Page
from memdesk.core.patterns import compile_late

_JS_IMPORT = compile_late(
    r"\bimport (?:type )?(?:\w++, )?\{(?P<names>[\w\s,]{1,600}+)\} from [\"'](?P<module>(?:[@~#]/|\$"
    r"|src/)[\w./-]++)[\"']"
)
_PYTHON_IMPORT = compile_late(
    r"\bfrom (?P<module>[a-z_]\w*+(?:\.\w++)++) import (?P<names>\([\w\s,]{1,600}+\)|\w++(?:, \w++)*+)"
)
_IMPORTED = compile_late(r"(?:^\(?|,)\s*+(?:type )?(\w++)")
_NAME = r"`(?P<name>[A-Za-z_]\w{3,}+)(?P<call>\([^`]*+)?`"
_PATH = r"`(?P<path>[\w@./-]+\.\w{1,6})(?::[\d-]++)?`"
_KIND = r"(?: (?:function|class|hook|component|method|helper|constant|type|interface|struct|enum))?"
_PLACED = [
    compile_late(
        rf"{_NAME}{_KIND}(?: \(| )(?:(?:is |are )?(?:defined|declared|located|exported|lives?) )?(?:in"
        rf"|from) {_PATH}"
    ),
    compile_late(rf"{_PATH} (?:exports|defines|declares|provides|contains|has) (?:the |an? )?{_NAME}"),
    compile_late(r"`(?P<path>[\w./-]+\.\w{1,6})(?:::?|#)(?P<name>[A-Za-z_]\w{3,}+)(?P<call>\(\))?`"),
]
_PASSES_ON = compile_late(
    r"export \* from|import \*\s*$|__getattr__|pub use .*\*|module\.exports = require|\.\.\.require", re.M
)
_LABEL = compile_late(r"^\s*+(?://|#) ?([\w.-]++(?:/[\w.-]++)++)\s*+$")
_DECLARES = compile_late(r"(?:export|pub|func|def|class|function|async|fn|type|interface) ")
_CODE_LIKE = compile_late(r"[a-z\d]_[a-z]|[A-Z\d]_[A-Z]|[a-z][A-Z]")
_JS_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".mts")


def unknown_names(page: Page, code: Codebase) -> Iterator[Mistake]:
    for citation, path, place in (*_imported(page, code), *_placed(page, code), *_shown_in(page, code)):
        name, text = citation.text, code.text(path)
        if not text or PLACEHOLDER_NAME.match(name) or _PASSES_ON.search(text) or _stands_in(text, name):
            continue
        if name == posixpath.basename(path).partition(".")[0] or not page.says_it_exists(citation):
            continue
        home = _only_definition(name, code)
        if home and place and "/" in place.text:
            new = code.paths.styled(home.path, place.text.lstrip("@"))
            yield Mistake(place, f"it places {name} in {path}, but {home.path} defines it", home, new)
        elif home:
            yield Mistake(citation, f"it places {name} in {path}, but {home.path} defines it", home)
        else:
            yield Mistake(
                citation,
                f"it places {name} in {path}, which has no such name",
                first_line(path, text),
                doubtful=page.generic,
            )


def _stands_in(text: str, name: str) -> bool:
    whole = re.compile(rf"(?<![\w$]){name}(?![\w$])")
    return any(name in line and whole.search(line) and not is_comment(line) for line in text.split("\n"))


def _imported(page: Page, code: Codebase) -> Iterator[tuple[Citation, str, None]]:
    for pattern, resolve in ((_JS_IMPORT, _js_module), (_PYTHON_IMPORT, _python_module)):
        for found in pattern.finditer(page.text) if "import " in page.text else ():
            if not (path := resolve(found["module"], code)):
                continue
            for name in _IMPORTED.finditer(found["names"]):
                offset = found.start("names") + name.start(1)
                row, column = page.text.count("\n", 0, offset), offset - page.text.rfind("\n", 0, offset) - 1
                submodule = path.endswith("__init__.py") and code.paths.was_ever(
                    f"{posixpath.dirname(path)}/{name[1]}"
                )
                if not submodule and name[1] != "default":
                    yield Citation(name[1], row, column), path, None


def _js_module(module: str, code: Codebase) -> str:
    tail = re.sub(r"^(?:[@~#]/|\$)|\.[jt]sx?$", "", module)
    return _one_file([f"{tail}{index}{ending}" for index in ("", "/index") for ending in _JS_ENDINGS], code)


def _python_module(module: str, code: Codebase) -> str:
    """Only from the top of a package, or `django.db` could be taken for app/django/db.py."""
    tail = module.replace(".", "/")
    path = _one_file([f"{tail}.py", f"{tail}/__init__.py"], code)
    above = path[: path.rfind(tail)]
    return "" if code.paths.has(f"{above}__init__.py") and above else path


def _one_file(tails: list[str], code: Codebase) -> str:
    named = (
        path
        for tail in tails
        for path in code.paths.named(tail.rpartition("/")[2])
        if f"/{path}".endswith(f"/{tail}")
    )
    found = [path for path in named if not is_test_or_docs(path) or is_test_or_docs(tails[0])]
    return found[0] if len(found) == 1 else ""


def _placed(page: Page, code: Codebase) -> Iterator[tuple[Citation, str, Citation]]:
    for row, found in (each for pattern in _PLACED for each in page.matches(pattern, "`")):
        place = Citation(found["path"], row, found.start("path"), quoted=True)
        path = code.paths.file(place, page.bases) if found["call"] or _CODE_LIKE.search(found["name"]) else ""
        if (
            is_code(path)
            and path
            and not path.endswith((".json", ".yml", ".yaml", ".toml", ".example", ".env"))
        ):
            yield Citation(found["name"], row, found.start("name")), path, place


def _shown_in(page: Page, code: Codebase) -> Iterator[tuple[Citation, str, None]]:
    """The first thing that a block of code defines, if its opening comment names a file."""
    for row, found in page.matches(_LABEL, "//", "# "):
        if row in page.fenced and page.block(row).start == row and not page.generic:
            path = code.paths.file(Citation(found[1], row, found.start(1), quoted=True), page.bases)
            following = page.lines[row + 1]
            names = (word for word in re.finditer(r"\w++", following) if _CODE_LIKE.search(word[0]))
            name = next((word for word in names if defines(following, word[0])), None)
            if path and name and _DECLARES.match(following):
                yield Citation(name[0], row + 1, name.start()), path, None


def _only_definition(name: str, code: Codebase) -> Line | None:
    lines = (line for line in islice(code.search(name), 200) if not is_test_or_docs(line.path))
    homes = {line.path: line for line in lines if defines(line.quote, name)}
    return homes.popitem()[1] if len(homes) == 1 else None
