"""Where markdown-it finds links in a line.

Its tokens carry no columns, so its rules are wrapped to note them. It is also slow, so it sees only a line's
shape, with one stand-in character for each run of plain text. Most lines have the same few shapes. As a space
is plain text, `[a](my note.md)` is a link too, as it is to an agent.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from memdesk.core.patterns import compile_late

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

MAX_MARKS = 2000
"""Of a line with more brackets and quotes, the rest is not searched."""
_MARK = compile_late(r"""([][()<>`\\!"']| (?=["']))""")
_MARKS = frozenset("[]()<>`\\!\"' ")
_FIRST_STAND_IN = 0xE000  # Unicode's private use area


class Found(NamedTuple):
    """Offsets. A reference link has a `label`, and an empty target at its end."""

    start: int
    title_end: int
    target_start: int
    target_end: int
    end: int
    label: str = ""


def find_in_line(line: str, labels: Mapping[str, object]) -> Iterator[Found]:
    """`labels` are those that the text defines, as `label_key` spells them."""
    pieces = list(filter(None, _MARK.split(line, MAX_MARKS)))
    if labels:
        shape = "".join(p if p in _MARKS else chr(_FIRST_STAND_IN + n) for n, p in enumerate(pieces))
        found = _parse(shape, {"references": _References(pieces, labels)})
    else:
        found = _parse_once("".join([piece if piece in _MARKS else "x" for piece in pieces]))
    at = [0, *accumulate(map(len, pieces))] if found else []
    for start, title_end, target_start, target_end, end, label in found:
        yield Found(at[start], at[title_end], at[target_start], at[target_end], at[end], label)


def label_key(label: str) -> str:
    return " ".join(label.split()).casefold()


class _References(NamedTuple):
    """Answers markdown-it's question for a label, which it has read in stand-ins."""

    pieces: list[str]
    labels: Mapping[str, object]

    def key(self, shape: str) -> str:
        return label_key("".join(c if c in _MARKS else self.pieces[ord(c) - _FIRST_STAND_IN] for c in shape))

    def get(self, shape: str, _default: None) -> dict[str, str] | None:
        return {"href": "", "title": ""} if self.key(shape) in self.labels else None


def read_definition(source: str) -> str | None:
    """The label, if this opens with the definition of a reference link."""
    env: dict[str, Any] = {}
    _parser().block.parse(source, _parser(), env, [])
    return label_key(source.strip()[1:].partition("]:")[0]) if env.get("references") else None


@lru_cache(maxsize=2048)
def _parse_once(shape: str) -> list[Found]:
    return _parse(shape, {})


def _parse(shape: str, env: dict[str, Any]) -> list[Found]:
    found: list[Found] = []
    _parser().inline.parse(shape, _parser(), env | {"shape": shape, "found": found}, [])
    return sorted(found)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import image, link

    parser = MarkdownIt("zero").enable(["escape", "backticks", "link", "image", "reference"])
    parser.inline.ruler.at("link", _noting(link))
    parser.inline.ruler.at("image", _noting(image))
    return parser


def _noting(rule: Callable[["StateInline", bool], bool]) -> Callable[["StateInline", bool], bool]:
    def noted(state: "StateInline", silent: bool) -> bool:
        start = state.pos
        matched = rule(state, silent)
        if matched and not silent and state.src is state.env["shape"]:  # an image's text is parsed apart
            state.env["found"].append(_parts(state, start + (state.src[start] == "!")))
        return matched

    return noted


def _parts(state: "StateInline", start: int) -> Found:
    shape, end, helpers = state.src, state.pos, state.md.helpers
    title_end = helpers.parseLinkLabel(state, start)
    if shape[end - 1] == "]":
        label = shape[title_end + 2 : end - 1] or shape[start + 1 : title_end]
        return Found(start, title_end, end, end, end, state.env["references"].key(label))
    first = end - len(shape[title_end + 2 : end].lstrip())
    last = max(helpers.parseLinkDestination(shape, first, end).pos, first)
    angled = shape[first] == "<"
    return Found(start, title_end, first + angled, last - angled, end)
