"""Whether a name whose definition a commit took out is gone, and is the one that memory means."""

import re
from collections.abc import Sequence
from itertools import islice

from memdesk.core.drift.citations import PLACEHOLDER_NAME, Citation
from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.definitions import defines, is_code, is_comment, is_test_or_docs
from memdesk.core.drift.line import Line
from memdesk.core.drift.page import Page
from memdesk.core.drift.paths import Removal
from memdesk.core.drift.scripts import has_script
from memdesk.core.patterns import compile_late

_WIDELY = 15
_OF_TOOLS = ("DOCKER_", "NODE_", "NPM_", "PIP_", "PYTHON", "GIT_", "CARGO_", "RUST_", "JAVA_", "LD_")
"""Variables that a tool reads, whether or not the project still sets them."""
_SIDE_SCRIPT = compile_late(
    r"(?:^|/)(?:scripts?|tools?|bin|examples?|benchmarks?|migrations?|experiments?|tmp)/"
)
_COMMON_WORDS = compile_late(
    r"(?:batch|buffer|chunk|page|size|max|min|default|timeout|limit|count|retr(?:y|ies)|delay|total|base|root"
    r"|input|output|data|file|dir|path|name|url|id|key|value|result|config|index|type|status|item|error"
    r"|user|state|props|options|params|request|response|s|_)++",
    re.I,
)


def lives_on(name: str, called: bool, removals: Sequence[Removal], code: Codebase, for_tests: bool) -> bool:
    """Not in a comment, nor as another kind of thing, nor in the tests alone.

    Those count if it was a test's own, or if the text is `for_tests`.
    """
    kind, _, word = name.rpartition(" ")
    if kind in ("npm", "make", "just"):
        return has_script(kind, word, code.manifests) or code.may_have_moved(removals[-1].commit)
    if code.may_have_moved(removals[-1].commit):
        return True
    if not kind and (code.manifests.is_library(word) or word.startswith(_OF_TOOLS)):
        return True
    of_tests = for_tests or all(is_test_or_docs(removal.path) for removal in removals)
    if not kind and any(
        word.isupper() or (is_code(path) and (of_tests or not is_test_or_docs(path)))
        for path in code.paths.named(word)
    ):
        return True
    if removals[-1].path.endswith(".go") and not kind:
        other = word[0].swapcase() + word[1:]  # in Go, that only says whether it is exported
        if any(line.path.endswith(".go") and defines(line.quote, other) for line in code.search(other)):
            return True
    if word.isupper() and len({line.path for line in islice(code.search(word), 100)}) >= _WIDELY:
        return True  # a variable of the tests' own harness
    for spelling, shape in _shapes(kind, word, called):
        for line in code.search(spelling, any_case=bool(kind)):
            counts = of_tests or not is_test_or_docs(line.path) or _is_helper(line, word)
            counts = counts and not (kind and line.path.endswith(".json"))  # data declares no option
            in_usage = line.quote.startswith(("///", "* ")) and f"{word}(" in line.quote
            offered = word.isupper() and line.quote.lstrip("# ").startswith(f"{word}=")  # as in .env.example
            if (
                counts
                and (in_usage or offered or not is_comment(line.quote))
                and re.search(shape, line.quote)
            ):
                return True
    return False


def concerns_the_same(
    page: Page, citation: Citation, name: str, removals: Sequence[Removal], code: Codebase
) -> bool:
    """Many files may each have a BATCH_SIZE, and many programs a --force."""
    if name.startswith(("option ", "subcommand ")):
        program = citation.within
        return bool(code.paths.named(program)) or (not program and _mentions_one(page, citation, removals))
    if " " in name:
        return True
    if name.isupper() and re.search(rf"(?<!\w){name}=[\"']?\$[({{]", page.text):
        return False  # the text's own variable
    line, in_example = page.lines[citation.row], citation.row in page.fenced
    if name.isalpha() and name.isupper() and line.startswith("(", citation.end):
        return False  # SQL's NOW(), and not the constant
    if name.isalpha() and name.islower():  # as likely a library's: React.memo, jwt.sign()
        called = line.startswith("(", citation.end) and not (
            in_example or line.endswith(".", 0, citation.column)
        )
        return called or (not in_example and _mentions_one(page, citation, removals))
    on_the_side = all(_SIDE_SCRIPT.search(removal.path) for removal in removals)
    common = _COMMON_WORDS.fullmatch(name) or PLACEHOLDER_NAME.match(name)
    private = common or (on_the_side and name.isupper() and name.count("_") < 2)
    return not private or _mentions_one(page, citation, removals)


def _shapes(kind: str, word: str, called: bool) -> list[tuple[str, str]]:
    """What to search for, each with what a line must look like to keep the name alive."""
    if kind:
        bare = word.removeprefix("--")
        field, variant = bare.replace("-", "_"), bare.title().replace("-", "")
        declared = word if kind == "option" else rf"[\"']{word}\s[<\[]|(?:^|\| ?){word} ?[|)]"
        declared += rf"|[\"']{bare}[\"']"
        # Typer and clap make options of fields, and subcommands of functions and variants.
        as_name = (
            rf"^(?:pub )?{field}: |def {field}\(|^{variant}\b"
            if kind == "subcommand"
            else rf"^(?:pub )?{field}: "
        )
        return [(bare, declared), (field, as_name), (variant, as_name)]
    if not called:
        return [(word, "")]
    function = (
        rf"{word}\s*+[(<,}}]|{word}\??\s*+[=:]\s*+[A-Za-z_(<]|[a-z.@:] ?{word}\b(?![\"' ]\w|[\"'])|^{word}$"
    )
    return [(word, function)]


def _is_helper(line: Line, name: str) -> bool:
    """A function or class that moved to the tests."""
    return (
        not name.isupper()
        and defines(line.quote, name)
        and not re.search(r"\b(?:const|let|var)\b|mock", line.quote, re.I)
    )


def _mentions_one(page: Page, citation: Citation, removals: Sequence[Removal]) -> bool:
    """Whether its section names a file that defined it, or that file's folder."""
    section = " ".join(
        (*page.headings(citation.row), *(page.lines[row] for row in page.own_section(citation.row)))
    )
    words = set(re.findall(r"[\w-]+", section.lower()))
    places = {part.partition(".")[0].lower() for each in removals for part in each.path.split("/")[-2:]}
    return not words.isdisjoint(places - {"src", "lib", "main", "index", "scripts", "script", "tools", "bin"})
