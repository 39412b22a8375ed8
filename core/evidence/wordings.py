"""Digests of a file's wording, from each sentence up to the whole file.

Wrapping, bullets, stamps, footers and the markup of links to notes leave them alone, and they hold none
of the text. A wording that names notes or files has a second digest without those names.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from memdesk.core.markdown.document import Document
from memdesk.core.markdown.passages import Passage, Span, description_and_paragraphs, passages_of
from memdesk.core.markdown.prose import Form, Paragraph, sentence_spans
from memdesk.core.patterns import compile_late
from memdesk.core.text import digest

_LENGTH = 12
_NOTE_LINK = compile_late(r"\[\[(?:[^\[\]|]*+\|)?([^\[\]]++)\]\]|\[([^\[\]]++)\]\((?![^()]*://)[^()]*+\)")
_PATH = r"(?:[\w.@~-]*+/)*+[\w.@-]++(?::L?\d++(?:-L?\d++)?)?/?"
_REFERENCE = compile_late(rf"\[\[[^\[\]]++\]\]|`(?:mem:)?({_PATH})`|(?<![\w/:.])(?=[\w.@~-]++/)({_PATH})")
_FILE_ENDING = compile_late(r"\.(?!(?:com|org|net|io|dev)\b)[a-z]{1,5}(?::[L\d-]+)?\.?$")


class _Keyed(NamedTuple):
    span: Span
    form: Form
    wording: str
    bare: str
    keys: list[str]


def key_of(found: Sequence[Passage]) -> str:
    return _key(_unlinked(passage.wording) for passage in found)


def bare_key_of(found: Sequence[Passage]) -> str:
    """The same after a repair that only renamed or removed the notes and files that they name."""
    return _key(filter(None, (_bare(passage.wording) for passage in found)))


def sentence_keys(passage: Passage) -> list[str]:
    """A list item is one passage, yet its sentences may have stood in a paragraph before."""
    wording = _unlinked(passage.wording)
    spans = sentence_spans(wording) if passage.form is Form.ITEM else [(0, len(wording))]
    return [digest(wording[start:end].strip(), _LENGTH) for start, end in spans]


def wording_keys(text: str) -> list[str]:
    """A key comes once for each block that holds it."""
    keys, wordings, bare = list[str](), list[str](), list[str]()
    for block in _blocks(Document(text).lines):
        own = [each.wording for each in block]
        wordings += own
        bare += (own_bare := [each.bare for each in block if each.bare])
        if len(block) == 1:
            keys += block[0].keys
        else:
            whole = map(_key, [own] if own == own_bare else [own, own_bare])
            keys += dict.fromkeys([*whole, *(key for each in block for key in each.keys)])
    return keys + [key for key in {_key(wordings), _key(bare)} if key not in keys]


def _key(wordings: Iterable[str]) -> str:
    return digest(" ".join(wordings), _LENGTH)


def _blocks(lines: Sequence[str]) -> Iterator[list[_Keyed]]:
    """Paragraphs, and list items with what is nested in them."""
    description, body = description_and_paragraphs(lines)
    block = list(map(_keyed, description))
    last_end = block[0].span.end if block else 0
    for form, first, words in body:
        for each in _keyed_paragraph(form, tuple(words), tuple(lines[first : first + len(words)])):
            start = first + each.span.start
            if block and start >= last_end and not lines[start][:1].isspace():
                adjoins = start == last_end and form is block[-1].form
                if not (adjoins and (form is Form.PROSE or each.span.column == 0)):
                    yield block
                    block = []
            block.append(each)
            last_end = first + each.span.end
    if block:
        yield block


@lru_cache(maxsize=5000)
def _keyed_paragraph(form: Form, words: tuple[str, ...], lines: tuple[str, ...]) -> list[_Keyed]:
    """With spans from its own first line, since the versions of a file share most of their paragraphs."""
    return list(map(_keyed, passages_of(Paragraph(form, 0, list(words)), lines, ())))


def _keyed(passage: Passage) -> _Keyed:
    written = passage.wording
    wording, bare = _unlinked(written), _bare(written)
    sentences = sentence_keys(passage) if passage.form is Form.ITEM else ()
    keys = [_key([wording]), *sentences, *([_key([bare])] if bare != wording else ())]
    return _Keyed(passage.span, passage.form, wording, bare, list(dict.fromkeys(keys)))


def _unlinked(wording: str) -> str:
    return _NOTE_LINK.sub(r"\1\2", wording) if "[" in wording else wording


def _bare(wording: str) -> str:
    """Empty if it has nothing but references."""

    def blank(found: re.Match[str]) -> str:
        quoted, plain = found.groups()
        is_path = "/" in (quoted or "") or _FILE_ENDING.search(quoted or plain or "")
        return "…" if is_path or not (quoted or plain) or found[0].startswith("`mem:") else found[0]

    if not ("[" in wording or "/" in wording or "`" in wording):
        return wording
    bare = _unlinked(_REFERENCE.sub(blank, wording))
    return bare if any(map(str.isalnum, bare)) else ""
