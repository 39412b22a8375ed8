"""Commands that run a script or target which no manifest has."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from memdesk.core.drift.citations import Citation
from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.manifests import Manifests, nearest, plain_name
from memdesk.core.drift.mistake import Mistake
from memdesk.core.drift.page import Page
from memdesk.core.patterns import compile_late

_COMMAND = compile_late(
    r"(?<![\w./-])(?P<program>npm|pnpm|yarn|bun|make|just|composer|deno)(?P<run> (?:run|run-script|task))?"
    r" ++(?P<name>[A-Za-z][\w:-]*+)(?<![:-])(?=$|[\s`\"');,|]|\.(?!\w))"
)
_STARTS_COMMAND = compile_late(r"(?:^|[`$;&|(]|\brun:|\w=\S*+ |\bsudo)\s*+$")
# `pnpm x` may also run a subcommand or a library's program, so without `run` only these count.
_USUAL = compile_late(r"\w[\w-]*+:[\w:-]++|dev|build|lint|test|start|format|type-?check|preview|e2e|coverage")
_PLACEHOLDER = compile_late(
    r"(?:script|task|target|command|cmd|name|recipe|foo|bar|x+|my-?\w+)(?:[-_]?name)?", re.I
)
_ELSEWHERE = compile_late(r"\s(?:-C|-f|--prefix|--cwd|--dir|--directory|--file|--justfile|--if-present)\b")
_CHANGES_FOLDER = compile_late(r"\bcd ++([^\s;&`]++)")
_MAKE_RULE = compile_late(r"^(?!\t|\.PHONY)([^:#=\n]++)::?(?!=)", re.M)
_JUST_RECIPE = compile_late(r"^(?:alias |mod\?? )?@?([A-Za-z_][\w-]*+)", re.M)


class _Scripts(NamedTuple):
    """`patterns` are make's, such as test-%. It is `complete` if there are manifests, and all can be read."""

    manifests: list[str]
    names: set[str]
    complete: bool
    patterns: Sequence[str] = ()

    def has(self, name: str) -> bool:
        return name in self.names or any(re.fullmatch(pattern, name) for pattern in self.patterns)


def has_script(program: str, name: str, manifests: Manifests) -> bool:
    """Or may have, in a manifest that cannot be read, or runs a library's program of that name."""
    scripts = _scripts(program, manifests)
    by_library = program == "npm" and _is_a_librarys(name, manifests)
    return by_library or scripts.has(name) or bool(scripts.manifests and not scripts.complete)


def unknown_scripts(page: Page, code: Codebase) -> Iterator[Mistake]:
    """A script of any work space counts, since a command seldom says where it is run."""
    for row, found in page.matches(_COMMAND, "npm ", "yarn ", "bun ", "make ", "just ", "composer ", "deno "):
        program, name = found["program"], found["name"]
        if not _is_script(page, row, found):
            continue
        scripts = _scripts(program, code.manifests)
        if not scripts.complete or scripts.has(name) or code.has_empty_submodules:
            continue
        citation = Citation(found[0], row, found.start())
        if _runs_without_script(program, name, code) or _runs_elsewhere(page, row, code):
            continue
        if page.asserts(citation):
            manifest = nearest(scripts.manifests, page.bases)
            new = _meant(name, scripts.names)
            place = next(
                (path for path in scripts.manifests if new and new in code.manifests.text(path)), manifest
            )
            listed = program not in ("make", "just")
            proof = code.manifests.line(place, new or "scripts")
            message = f"it runs `{found[0]}`, but {manifest} has no {'script' if listed else 'target'} {name}"
            command = found[0].removesuffix(name) + new if new else ""
            yield Mistake(citation, message + f"; did it mean {new}?" * bool(new), proof, command)


def _is_script(page: Page, row: int, found: re.Match[str]) -> bool:
    program, name, line = found["program"], found["name"], page.lines[row]
    if _PLACEHOLDER.fullmatch(name) or _ELSEWHERE.search(line, found.end()):
        return False
    if found["run"]:
        is_prose = name in ("the", "a", "an", "and", "or", "to", "in", "it", "scripts", "commands")
        return program not in ("make", "just") and not is_prose
    if not (page.in_code(row, found.start()) and _STARTS_COMMAND.search(line, 0, found.start())):
        return False
    if program in ("make", "just"):  # a block may hold prose, such as "make sure that"
        return name != "sure" and not re.match(r"(?: [a-z]++){2}", line[found.end() :])
    if program == "npm":
        return name in ("test", "start")
    return (
        program in ("pnpm", "yarn", "bun")
        and bool(_USUAL.fullmatch(name))
        and found[0] not in ("bun test", "bun build")
    )


@lru_cache(maxsize=8)
def _scripts(program: str, manifests: Manifests) -> _Scripts:
    if program == "make":
        paths = manifests.named("Makefile*", "makefile", "GNUmakefile", "*.mk")
        rules = (rule for path in paths for rule in _MAKE_RULE.findall(manifests.text(path)))
        names = {name for rule in rules for name in rule.split()}
        patterns = [_make_pattern(name) for name in names if "%" in name or "$" in name]
        return _Scripts(
            paths, names, bool(paths) and _all_here(paths, manifests), list(filter(None, patterns))
        )
    if program == "just":
        paths = manifests.named("justfile", "Justfile", ".justfile", "*.just")
        names = {name for path in paths for name in _JUST_RECIPE.findall(manifests.text(path))}
        return _Scripts(paths, names, bool(paths))
    file, key = {"composer": ("composer.json", "scripts"), "deno": ("deno.json", "tasks")}.get(
        program, ("package.json", "scripts")
    )
    paths = manifests.named(file, *["package.json"] * (program == "deno"))
    names = {name for path in paths for table in (key, "scripts") for name in manifests.table(path, table)}
    return _Scripts(paths, names, bool(paths) and all(map(manifests.is_readable, paths)))


def _make_pattern(target: str) -> str:
    """A target that is only a variable is nearly always a file that is built, and so stands for nothing."""
    parts = re.split(r"%|\$[({][^)}]*+[)}]?", target)
    return ".+".join(map(re.escape, parts)) if any(parts) or target == "%" else ""


def _all_here(makefiles: list[str], manifests: Manifests) -> bool:
    """Whether each makefile can be read, with all that it includes."""
    texts = [manifests.text(path) for path in makefiles]
    included = (
        name
        for text in texts
        for names in re.findall(r"^-?include (.+)", text, re.M)
        for name in names.split()
    )
    here = {path.rpartition("/")[2] for path in makefiles}
    return None not in map(manifests.read, makefiles) and all(
        "env" in name or name.rpartition("/")[2] in {*here, "*.mk"} for name in included
    )


def _runs_without_script(program: str, name: str, code: Codebase) -> bool:
    if program == "npm":
        return name == "env" or (name == "start" and bool(code.manifests.named("server.js")))
    # The others also run a library's program, and bun a file.
    return program in ("pnpm", "yarn", "bun") and (
        _is_a_librarys(name, code.manifests) or bool(code.manifests.named(f"{name}.*s") and program == "bun")
    )


def _is_a_librarys(name: str, manifests: Manifests) -> bool:
    libraries = (written.rpartition("/")[2] for each in manifests.ranges.values() for written, *_ in each)
    return name in ("tsc", "biome", "playwright") or name in libraries


def _runs_elsewhere(page: Page, row: int, code: Codebase) -> bool:
    """After a `cd` to a folder that this repository does not have."""
    rows = range(page.block(row).start if row in page.fenced else row, row + 1)
    folders = [folder for other in rows for folder in _CHANGES_FOLDER.findall(page.lines[other])]
    last = folders[-1].rstrip("/").rpartition("/")[2] if folders else ".."
    return last != ".." and not code.paths.named(last)


def _meant(name: str, names: set[str]) -> str:
    """The one script that differs only in its punctuation or the order of its words."""

    def spellings(script: str) -> set[str]:
        return {plain_name(script.replace(":", "")), " ".join(sorted(re.split("[:_-]", script)))}

    alike = [other for other in names if spellings(other) & spellings(name)]
    return alike[0] if len(alike) == 1 else ""
