"""What must stay in a file that loads in every session."""

import re
from collections.abc import Iterator, Sequence

from memdesk.core.drift.citations import cited_paths
from memdesk.core.markdown.blocks import mask_code_spans
from memdesk.core.markdown.prose import Form, paragraphs, sentence_spans
from memdesk.core.markdown.words import BULLET
from memdesk.core.patterns import compile_late

SHORT = 300
"""In a passage up to this long, any "never" or "always" is taken for a rule."""
LONG = 800
_FRAGMENT = 60
_LEANS = compile_late(
    r"\W*+(?:\w++ )?(?:its?|th(?:is|at|ese|ose|ey|em|en)|so|neither|both)\b"
    r"|.*?\b(?:otherwise|instead(?! of)|likewise|the same way)\b",
    re.I,
)
_ABSOLUTE = re.compile(r"(?<![\w-])(?:never|always)(?![\w-])", re.I)
# An order, as against an account such as "the cache never expires".
_ORDER = re.compile(
    r"\b(?:NEVER|ALWAYS|Never|Always)\b(?!-)|\b(?i:must|should|shall|may|you|we|please) (?:never|always)\b"
    r"|(?:^|[,;:(—–])[\s*_]*+(?:never|always) (?!\w++(?<=ed)|\w++(?<=[^s]s))"
)
_INSISTENT = compile_late(
    r"\b(?:must|do not|don't|mandatory|required|forbidden|critical|important|never|always)\b", re.I
)
_PATH = compile_late(r"\w/$|/[\w.*-]*\.\w{1,5}$")
_CELL_END = compile_late(r"(?<!\\)\|")
_NAMED_MARK = compile_late(r"<!--\s*+(?P<closes>/)?\s*+(?P<name>\w++(?:[.:-]\w++)*+)")
_OPENS = compile_late(r"\s*+<!--.*(?<![a-z])(?:begin|start)(?![a-z])", re.I)
_CLOSES = compile_late(r"\s*+<!--\s*+(?:/|.*(?<![a-z])end(?![a-z]))", re.I)


def rules_that_stay(lines: Sequence[str], heading: str, scoped: bool) -> list[str] | None:
    """For a passage that is to leave: the rules in it that say never or always, which must stay behind.

    None if the whole passage must: only a long one is worth quoting from. When it is `scoped` to paths, a
    rule that cites one may go.
    """
    chars = sum(map(len, lines))
    if (
        _ABSOLUTE.search(heading) and chars <= SHORT and BULLET.match(lines[0])
    ):  # under "Never do this", each bullet is a rule
        return None
    rules = list(_rules(lines, scoped)) if any(map(_ABSOLUTE.search, lines)) else []
    leads_in = any(rule.rstrip("*_").endswith(":") for rule in rules)
    return None if rules and (chars < LONG or leads_in or sum(map(len, rules)) > chars / 2) else rules


def _rules(lines: Sequence[str], scoped: bool) -> Iterator[str]:
    """Each with as much of the text before it as it needs to be understood."""
    for form, _, words in paragraphs(lines):
        subject, text = _row(words[0]) if form is Form.ROW else ("", " ".join(words))
        short = len(text) <= SHORT
        wanted = _ABSOLUTE if short and form is not Form.ROW else _ORDER
        spans = [] if form is Form.CODE else [(0, len(text))] if short else list(_sentences(text))
        chosen: list[tuple[int, int]] = []
        for position, (start, end) in enumerate(spans):
            sentence = text[start:end]
            if wanted.search(mask_code_spans(sentence)) and not (scoped and _cites_a_path(sentence)):
                if position and (len(sentence) < _FRAGMENT or _LEANS.match(sentence)):
                    start = spans[position - 1][0]
                chosen.append((chosen.pop()[0] if chosen and start <= chosen[-1][1] else start, end))
        yield from (subject + text[start:end].strip() for start, end in chosen)


def _row(line: str) -> tuple[str, str]:
    """A table's first cell says what the others are about, unless it is the rule itself."""
    cells = [cell for each in _CELL_END.split(line) if (cell := each.strip())]
    if cells[1:] and not _ORDER.search(mask_code_spans(cells[0])):
        return f"{cells[0]}: ", "; ".join(cells[1:])
    return "", "; ".join(cells)


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    """None ends within bold text or brackets, unless they never close."""
    start = 0
    for _, end in sentence_spans(text):
        own = mask_code_spans(text[start:end]) if end - start < LONG else ""
        if end == len(text) or not (own.count("**") % 2 or own.count("(") > own.count(")")):
            yield start, end
            start = end


def _cites_a_path(sentence: str) -> bool:
    return any(_PATH.search(cited.text) for cited in cited_paths([sentence]))


def gives_an_order(text: str) -> bool:
    return bool(_ORDER.search(text))


def insistence(text: str) -> float:
    """How often the text insists, to 1,000 characters."""
    return 1000 * len(_INSISTENT.findall(text)) / max(len(text), 1)


def marked_blocks(lines: Sequence[str]) -> Iterator[range]:
    """Lines between a `<!-- start -->` and an `<!-- end -->`, which a tool may look for or write anew.

    So are those between `<!-- name -->` and `<!-- /name -->`.
    """
    start, opened = None, {}
    for number, line in enumerate(lines):
        for mark in _NAMED_MARK.finditer(line):
            if not mark["closes"]:
                opened[mark["name"]] = number
            elif mark["name"] in opened:
                yield range(opened.pop(mark["name"]), number + 1)
        if start is not None and _CLOSES.match(line):
            yield range(start, number + 1)
            start = None
        elif start is None and _OPENS.match(line):
            start = number
