"""How each agent finds imports in a text, and what a person would take for one."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from memdesk.core.markdown.blocks import mask_code_spans, without_fences
from memdesk.core.markdown.document import BOM, split_lines
from memdesk.core.patterns import compile_late

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Found = tuple[tuple[int, str], ...]
"""Paths as written, each after its line."""

_CLAUDES = compile_late(r"(?<!\S)@((?:[A-Za-z0-9._/-]|~/)(?:[^\s\\]|\\ )*+)")
_AFTER_MD = compile_late(
    r"(?<=\.md)[.,;:!?)\]}]+$", re.I
)  # after any other ending, punctuation is part of the name
_GEMINIS = compile_late(r"(`+)[\s\S]*?\1|(?<![^ \t\r\n])@([A-Za-z./][^ \t\r\n]*+)")
_KIROS = compile_late(r"#\[\[file:\s*+([^\]\n#:]++)[^\]\n]*+\]\]")
_MEANT = compile_late(
    r"""(?<![\w/@\\.])@["']?((?![\s@])[^@\n]{1,160}?\.(?:md[cx]?|txt|json|ya?ml|toml))(?![\w/-]|\.\w)""", re.I
)
_COMMENT = compile_late(r"<!--(?:(?!<!--).)*?-->", re.S)
MOST_IMPORTS = 500
"""Of one file. Each costs a look at the disk."""
_TEXT_ENDINGS = """
    md txt text json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx mjs cjs mts cts py pyi
    pyw rb erb rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash zsh fish ps1 bat cmd env
    ini cfg conf config properties sql graphql gql proto vue svelte astro ejs hbs pug jade php pl pm lua r
    dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle sbt rst
    adoc asciidoc org tex latex lock log diff patch
"""


class Syntax(NamedTuple):
    find: Callable[[str], Found]
    hops: int
    from_top: bool = False
    """Paths start at the project's folder, and not at the importing file's."""
    endings: frozenset[str] = frozenset()
    """If any, the only ones that it imports, besides files without one."""
    inline: bool = False
    """It pastes a file in wherever it is named, however often, and only from within the project."""


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table")


@lru_cache(maxsize=256)
def _for_claude(text: str) -> Found:
    """In Markdown's plain text. A list item is also searched as written, with its code spans."""
    if not re.search(r"(?<![A-Za-z0-9`])@[\w./~-]|`@[\w./~-]+\.md(?!`)", text):
        return ()
    lines = split_lines(text.removeprefix(BOM))
    found: dict[tuple[int, str], None] = {}
    in_list = 0
    for token in _parser().parse("\n".join(lines)):
        in_list += {"list_item_open": 1, "list_item_close": -1}.get(token.type, 0)
        pieces = [child.content for child in token.children or () if child.type == "text"]
        if token.type == "inline" and in_list:
            pieces.append(token.content)
        elif token.type == "html_block" and token.content.lstrip().startswith("<!--"):
            pieces = [_COMMENT.sub("", token.content)] if "-->" in token.content else []
        start, end = token.map or (0, len(lines))
        named = (each for piece in pieces for each in _CLAUDES.findall(piece))
        for written in islice(named, max(MOST_IMPORTS - len(found), 0)):
            line = next((n for n in range(start, end) if f"@{written}" in lines[n]), start)
            found[line + 1, _AFTER_MD.sub("", written.partition("#")[0].replace("\\ ", " "))] = None
    return tuple(found)


def _for_gemini(text: str) -> Found:
    """Between white space, anywhere but within backticks."""
    found = (each for each in _GEMINIS.finditer(text) if each[2]) if "@" in text else ()
    return tuple((text.count("\n", 0, each.start()) + 1, each[2]) for each in islice(found, MOST_IMPORTS))


def _for_kiro(text: str) -> Found:
    return _in_prose(_KIROS, text) if "#[[" in text else ()


@lru_cache(maxsize=256)
def meant_imports(text: str) -> Found:
    """Each `@` before the name of a text file, however it is spelt. Code and comments are not meant."""
    return _in_prose(_MEANT, text) if "@" in text and _MEANT.search(text) else ()


def _in_prose(pattern: re.Pattern[str], text: str) -> Found:
    prose = mask_code_spans(without_fences("\n".join(split_lines(text))))
    prose = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), prose)
    lines = (
        (n, line) for n, line in enumerate(prose.split("\n"), 1) if not re.match(r"(?: {4}|\t)\s*@", line)
    )
    found = ((n, each.replace("\\ ", " ").strip()) for n, line in lines for each in pattern.findall(line))
    return tuple(islice(found, MOST_IMPORTS))


CLAUDE_IMPORTS = Syntax(_for_claude, 4, endings=frozenset(_TEXT_ENDINGS.split()))
GEMINI_IMPORTS = Syntax(_for_gemini, 5, inline=True)
KIRO_IMPORTS = Syntax(_for_kiro, 1, from_top=True)
