"""Where a text may cite a path or a name. Most of these are neither; only history can tell."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from memdesk.core.drift.definitions import defines
from memdesk.core.markdown.blocks import fenced_lines
from memdesk.core.patterns import compile_late
from memdesk.core.text import CJK

_CHARACTER = rf"(?:[^\W{CJK}]|[@+.~-])"
# Brackets belong to a path only as web frameworks use them: app/(shop)/[id]/page.tsx.
_PATH = compile_late(
    rf"\w++://\S++|(?:{_CHARACTER}++|[/\\]|(?<=/)\[{{1,2}}[\w.]++\]{{1,2}}|\([\w-]++\)(?=/))++",
)
_CODE_SPAN = compile_late(r"`([^`]++)`")
_ENCLOSED = compile_late(r"`([^`]{1,300}+)`|\]\((?:<|mdc:)?([^()<>#\"]{1,300}+)")
_LINK_OPENS = ("](", "](<", "](mdc:")  # the last is Cursor's, from the top of the project
_BRANCH = compile_late(r"[\s│├└─┣┗┃━|`+*-]*+")
_VARIABLE_FOLDER = compile_late(r"[\[<{]{1,2}[\w. -]++[\]>}]{1,2}/(?!\S)")
_NAMED_FILE = compile_late(r"[A-Z][a-z]+file")
_WORD = compile_late(r"[A-Za-z_]\w*+", re.A)
_CODE_LIKE = compile_late(r"[A-Za-z\d]_[A-Za-z\d]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|^_")
_TARGET = compile_late(
    r"\b(?:(?P<npm>(?:npm|pnpm|yarn|bun) run(?:-script)?)|(?P<bare>npm|pnpm|yarn|make|just))"
    r"(?: ++(?:(?:--filter|-F|--workspace|-C|--dir|--cwd|--prefix|-f) ++\S++|-[\w=-]++))*+"
    r" ++(?P<name>\w[\w:./-]*)(?<![:./])"
)

PLACEHOLDER_NAME = compile_late(r"(?:[Mm]y|[Yy]our|[Ff]oo|Some)[A-Z_]")
COMMON_EXTENSION = compile_late(r"\.(?:[cm]?[jt]sx?|py|rs|go|rb|kt|java|swift|cs|sh|md|json|ya?ml|vue|m)\b")
_OPTION = compile_late(r"(?<![\w-])--[a-z][\w-]++")
_SUBCOMMAND = compile_late(
    r"(?:^[\s$]*+|`)(?:[\w./-]*/)?(?P<program>[a-z][\w.-]++) (?P<name>[a-z][\w-]++)(?![./:=])"
)


class Citation(NamedTuple):
    """`text` stands at `column` of line `row`, both from 0.

    `quoted` is in code or a link, and `linked` is a link's target.
    `within` is the folder that a tree drawing puts it under, or the program of an option or subcommand.
    """

    text: str
    row: int
    column: int
    quoted: bool = False
    within: str = ""
    linked: bool = False

    @property
    def end(self) -> int:
        return self.column + len(self.text)


def cited_paths(lines: Sequence[str]) -> Iterator[Citation]:
    """Within a line, one that holds another comes first."""
    fenced = fenced_lines(lines)
    folders: list[tuple[int, str]] = []
    for row, line in enumerate(lines):
        margin = len(_BRANCH.findall(line)[0]) if folders or "/" in line or "─" in line else 0
        drawn = "─" in line[:margin] or "-- " in line[:margin]
        folders = [folder for folder in folders if folder[0] < margin]
        if not (drawn or "." in line or "/" in line or "file" in line):
            continue
        if variable := _VARIABLE_FOLDER.match(line, margin):
            folders.append((margin, (folders[-1][1] if folders else "") + variable[0]))
        spans = [found.span(found.lastindex or 0) for found in _ENCLOSED.finditer(line)]
        for start, end in spans:
            if not _PATH.fullmatch(line, start, end) and re.search(r"[./]", line[start:end]):
                yield Citation(
                    line[start:end].rstrip(), row, start, True, "", line.endswith(_LINK_OPENS, 0, start)
                )
        for found in _PATH.finditer(line):
            text, start = found[0].rstrip("."), found.start()
            leads = start == margin
            if "." in text or "/" in text or "\\" in text or (leads and drawn) or _NAMED_FILE.fullmatch(text):
                quoted = row in fenced or any(first <= start < last for first, last in spans)
                within = folders[-1][1] if leads and folders else ""
                if leads and (drawn or text.endswith("/")):
                    folders.append((margin, f"{within}{text.rstrip('/')}/"))
                if "://" not in text:
                    yield Citation(text, row, start, quoted, within, line.endswith(_LINK_OPENS, 0, start))


def cited_names(lines: Sequence[str], wanted: Container[str]) -> Iterator[tuple[str, Citation]]:
    """Each with the name that `definitions.undefined` gives it. An everyday word counts only as code."""
    fenced = fenced_lines(lines)
    for row, line in enumerate(lines):
        for found in _TARGET.finditer(line):
            runner = found["bare"] if found["bare"] in ("make", "just") else "npm"
            name = f"{runner} {found['name']}"
            if name in wanted and (found["npm"] or row in fenced or _span_at(line, found.start())):
                yield name, Citation(found["name"], row, found.start("name"))
        for found in _OPTION.finditer(line) if "--" in line else ():
            if (name := f"option {found[0]}") in wanted:
                yield (
                    name,
                    Citation(found[0], row, found.start(), within=_program_before(line, found.start())),
                )
        for found in _SUBCOMMAND.finditer(line) if row in fenced or "`" in line else ():
            if (name := f"subcommand {found['name']}") in wanted and (
                row in fenced or _span_at(line, found.start(1))
            ):
                yield name, Citation(found["name"], row, found.start("name"), within=found["program"])
        for found in _WORD.finditer(line):
            if (name := found[0]) not in wanted:
                continue
            before, after = line[: found.start()][-1:], line[found.end() :][:2]
            if name.endswith("_") and after[:1].isalpha():
                continue  # it goes on in another script
            if row in fenced:  # the rest of an example is its own variables
                cited = after.startswith("=" if name.isupper() else "(")
            else:
                span = _span_at(line, found.start())
                whole = span.rpartition(".")[2].partition("(")[0] == name or (
                    " " in span and defines(span, name) and name.isupper()
                )
                local = "{" in span and name[0].islower() and not after.startswith("(")
                cited = whole or after == "()" or bool(_CODE_LIKE.search(name) and not local)
            is_tag = before == "<" and after.startswith(">") and name.islower()
            if (
                cited
                and not is_tag
                and "/" not in before + after[:1]
                and not COMMON_EXTENSION.match(line, found.end())
            ):
                yield name, Citation(name, row, found.start())


def _program_before(line: str, column: int) -> str:
    """The first word of the command that an option stands in, if there is one."""
    command = re.split(r"[`|;&$]", line[:column])[-1].split()
    return "" if not command or command[0].startswith("-") else command[0].rpartition("/")[2]


def _span_at(line: str, column: int) -> str:
    return next((span[1] for span in _CODE_SPAN.finditer(line) if span.start() < column < span.end()), "")
