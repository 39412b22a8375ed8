"""What a memory says about each file or folder that it cites."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memdesk.core.markdown.passages import Passage, passages
from memdesk.core.markdown.prose import Form
from memdesk.core.masking import masked
from memdesk.core.patterns import compile_late
from memdesk.core.search import SNIPPET_LENGTH, from_word
from memdesk.core.text import clip

_PATH = compile_late(r"\S*[/.]\w\S*|\S*/")
_WORD = compile_late(r"[^\W\d_]{2}")
_RULE = compile_late(r"\b(?:must|never|always|only|do not|don't|avoid|instead|because)\b", re.I)
_LEAST_LETTERS = 8


class Remark(NamedTuple):
    """`row` counts from 0. The higher its `worth`, the more it tells; at 0 it only names the path."""

    target: str
    row: int
    text: str
    worth: int


def remarks(lines: Sequence[str], cited: Sequence[tuple[int, str]]) -> Iterator[Remark]:
    """The most telling passage for each path. `cited` is as `Paths.cited_in` gives it."""
    by_row: dict[int, list[Passage]] = {}
    for each in passages(lines):
        for row in range(each.span.start, each.span.end):
            by_row.setdefault(row, []).append(each)
    best: dict[str, Remark] = {}
    for row, target in cited:
        name = target.rpartition("/")[2]
        if passage := next((each for each in by_row.get(row, ()) if name in each.text), None):
            remark = Remark(target, row, _excerpt(passage.text, name), _worth(passage))
            if target not in best or remark.worth > best[target].worth:
                best[target] = remark
    return iter(best.values())


def _excerpt(text: str, name: str) -> str:
    text = masked(text)
    return clip(from_word(text, name, 80) if text[SNIPPET_LENGTH:] else text, SNIPPET_LENGTH)


def _worth(passage: Passage) -> int:
    if 2 * len(_WORD.findall(_PATH.sub("", passage.text))) < _LEAST_LETTERS:
        return 0
    return 1 if passage.form in (Form.CODE, Form.ROW, Form.HEADING) else 2 + bool(_RULE.search(passage.text))
