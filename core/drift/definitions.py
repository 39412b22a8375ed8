"""The names that lines of source code define, in the common languages, told by shape and not parsed."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import filterfalse

from memdesk.core.patterns import compile_late

# Prose, data and what tools generate. A name that is left only there is gone.
_NOT_CODE = compile_late(
    r"\.(?:md[cx]?|markdown|rst|txt|adoc|log|patch|diff|lock|map|svg|csv|jsonl|snap|png|jpe?g|gif|pdf)$"
    r"|(?:^|/)(?:changelog|changes|\.\w+rules)$|(?:^|/)(?:\.memdesk|node_modules|site-packages)/|-lock\.|\.min\.",
    re.I,
)
_TEST_OR_DOCS = compile_late(
    r"(?:^|/)(?:_*tests?_*|specs?|e2e|_*mocks_*|_*fixtures_*|testdata|docs?|\.?archived?|[\w.]+\.?Tests)/"
    r"|(?:^|/)(?:test_[^/]+|conftest\.py|[Tt]est[A-Z][^/]+)$|(?:[._-](?:test|spec)|[a-z]Tests?)\.\w+$"
)
_BORROWED = compile_late(r"(?:^|/)(?:tests?/data|test-?data|_*fixtures_*|vendor|third.party|node_modules)/")
_COMMENT = compile_late(r"\s*+(?://|#(?![a-z\[!])|/\*|\*[ /]|<!--|%|-- |;;)")
_LONGEST_LINE = 300
_NAME = r"([A-Za-z_]\w{2,80}+)"
_KEYWORD = (
    r"def|defp|class|function\*?|func(?: \([^()\n]*+\))?|fn|fun|sub|struct|enum|trait|interface|type"
    r"|typealias|const|let|var|val|object|module|record|protocol|classdef|model|macro_rules!|#define"
)
_MODIFIERS = r"(?:[a-z]++(?:\([a-z]++\))? ){0,4}"
_SHAPES = (
    # def name, export const name, fun List<T>.name, function out = name(
    rf"{_MODIFIERS}(?:{_KEYWORD}) (?:mut |<[^\n>]*+> |[\w<>?]++\."
    r"|(?<=function )(?:\w++|\[[^\]\n]*+\]) = (?=\w++\())?"
    rf"(?!(?:{_KEYWORD}) \w){_NAME}(?! \w++ ?[(=;])",
    # private List<Row> name(, public int Name {
    r"(?:public|private|protected|internal|(?:pub )?static) "
    rf"(?:[\w<>\[\],.?*]++ ){{0,5}}\*?{_NAME} ?[({{=;:]",
    # int *name(void) {, async name(a): Row {, name() {
    r"(?!(?:if|else|for|while|switch|catch|return|match|new)\b)(?:[\w<>:*&]++ ){0,3}[*&]?(?:\w++::)?"
    rf"{_NAME}\([^()\n\"']*+\)(?::[^{{\n]++| const| )? ?\{{$",
    # name = 1, self.name = 1, name: Type = 1
    rf"(?:self\.|this\.|obj\.)?{_NAME}(?:: [\w\[\], .|]+?)? ++= ",
)
_DEFINITION = compile_late(rf"\n[ \t]*+(?:{'|'.join(_SHAPES)})", re.A | re.M)
_CAPITALS = r"([A-Z][A-Z\d]*+(?:_[A-Z\d]++)++)"
# An environment variable, where it is set or read.
_VARIABLE = compile_late(
    rf"\n[ \t#-]*+(?:export |ENV |ARG )?{_CAPITALS} ?[?:=]|(?:[\"'$]|\$\{{|env\.){_CAPITALS}\b", re.A
)
_MAY_HOLD_VARIABLE = compile_late(r"_[A-Z\d]")  # many times quicker to look for
_REMARK = compile_late(r"\s*+(?://|/?\*|#(?! ?(?:export )?\w++=))")  # `# NAME=` offers a setting
# A program's own options and subcommands, as argparse, click, commander, cobra, flag and shells declare them.
_OPTION = compile_late(
    r"(?:add_argument|[oO]ption|Flag)\((?:[\"']-\w[\"'], )?[\"'](?:-\w, )?--([a-z][\w-]++)"
    r"|(?:[fF]lags(?:\(\))?|flag|\bf|fs)\.[A-Z]\w++\((?:&[\w.]++, )?\"([a-z][\w-]++)\", [^)]"
    r"|\n\s*+(?:-\w ?\| ?)?--([a-z][\w-]++)(?:=\*)?\)"
)
_SUBCOMMAND = compile_late(r"(?:\bUse: ++|add_parser\(|\.command\((?:name=)?)[\"']([a-z][\w-]++)")
_MAY_HOLD_COMMAND = compile_late(r"--|Use:|add_parser|\.command|[fF]lag|f\.|fs\.")
_LIBRARY = compile_late(
    r'\n\s*+"?(?!version\b)([@a-z][\w./-]++)(?:": "[\^~]?| = (?:\{ version = )?"[\^~]?|[>~=]=)\d'
)
_RECIPE = re.compile(r"\n@?([A-Za-z_][\w./-]*+)(?: [^:\n]*+)?::?(?!=)")
_TARGETS = (
    ("npm", ("package.json",), re.compile(r'"([\w:./-]++)"\s*+:\s*+"')),
    ("make", ("makefile*", "gnumakefile", "*.mk"), _RECIPE),
    ("just", ("justfile", ".justfile", "*.just"), _RECIPE),
)


@lru_cache(maxsize=100_000)
def is_code(path: str) -> bool:
    return not _NOT_CODE.search(path)


@lru_cache(maxsize=100_000)
def is_test_or_docs(path: str) -> bool:
    return bool(_TEST_OR_DOCS.search(path))


def is_borrowed(path: str) -> bool:
    """A fixture, or a copy of others' code."""
    return bool(_BORROWED.search(path))


def is_comment(line: str) -> bool:
    return bool(_COMMENT.match(line))


def defines(line: str, name: str) -> bool:
    found = _DEFINITION.match("\n" + line) if len(line) <= _LONGEST_LINE else None
    return bool(found and name in found.groups())


def undefined(path: str, old: str, new: str) -> set[str]:
    """The functions, classes, constants, variables, targets and options that only `old` defines so."""
    lines = ["\n" + line.rstrip() for line in _lines(old) - _lines(new) if len(line) <= _LONGEST_LINE]
    found = _DEFINITION.findall("".join(lines))
    found += _VARIABLE.findall("".join(filterfalse(_REMARK.match, filter(_MAY_HOLD_VARIABLE.search, lines))))
    names = {"".join(groups) for groups in found} | targets(path, old) - targets(path, new)
    if path.endswith(("package.json", "Cargo.toml", "pyproject.toml")):
        names.update(f"library {name}" for name in _LIBRARY.findall("".join(lines)))
    if commands := "".join(filter(_MAY_HOLD_COMMAND.search, lines)):
        names.update(f"option --{''.join(groups)}" for groups in _OPTION.findall(commands))
        names.update(f"subcommand {name}" for name in _SUBCOMMAND.findall(commands))
    return names


@lru_cache(maxsize=2)
def _lines(source: str) -> frozenset[str]:
    """Kept, since one change to a file starts from what the last one left."""
    return frozenset(source.split("\n"))


def targets(path: str, source: str) -> set[str]:
    """As "npm lint" or "make test", since such a word may well go on standing in other code."""
    for runner, pattern in _runners(path):
        return {f"{runner} {target}" for target in pattern.findall("\n" + source)}
    return set()


@lru_cache(maxsize=100_000)
def _runners(path: str) -> list[tuple[str, re.Pattern[str]]]:
    name = path.rpartition("/")[2].lower()
    return [(runner, shape) for runner, files, shape in _TARGETS if any(fnmatchcase(name, f) for f in files)]
