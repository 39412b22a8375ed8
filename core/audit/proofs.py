"""Confirming a model's proof in the code, and finding it again later with no model."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from memdesk.core.answers import MAX_WORDS, as_written, echoed, text_field
from memdesk.core.audit.claim_marks import ABSENT, COUNT, QUOTE, Proof
from memdesk.core.audit.code import (
    Code,
    Line,
    folder_field,
    grep_pattern,
    is_within,
    lines_with,
    source_first,
    tidy_path,
    whole_word,
)
from memdesk.core.errors import Refused
from memdesk.core.markdown.passages import find_quote
from memdesk.core.masking import masked
from memdesk.core.patterns import compile_late
from memdesk.core.secrets import MASK
from memdesk.core.text import clip, counted, squeeze

_COMMENT = compile_late(r"\s*(?://|#(?![\w\[!])|/\*|\* |-- |%|<!--|;)")
_PATH = compile_late(r"[\w.@/-]*(?:/[\w.@\[\]()/-]+|\.[A-Za-z]\w*)")


class Shown(NamedTuple):
    """What the code shows, or showed. For a search `quote` puts it in words, and `line` may be 0."""

    path: str
    line: int
    quote: str


class Sought(NamedTuple):
    """If the proof no longer `stands`, `now` is what has taken its place, where that is known."""

    stands: bool
    shown: Shown
    now: Shown | None = None


def confirmed(given: Any, code: Code) -> Proof:
    """Raises Refused, with the reason to drop its claim."""
    if absent := squeeze(text_field(given, "absent")):
        return _confirmed_absent(absent, _searched_folder(given, code), code)
    if isinstance(given, dict) and "count" in given:
        return _confirmed_count(
            given["count"], text_field(given, "grep"), _searched_folder(given, code), code
        )
    path, quote = tidy_path(text_field(given, "path")), text_field(given, "quote").strip()
    if not (path and re.search(r"\w", quote)):
        raise Refused('it has no "proof": a path with a quote, an "absent" or a "count"')
    if len(quote) > MAX_WORDS:
        raise Refused(f"its proof is over the limit of {MAX_WORDS:,} characters")
    if reason := code.refusal(path):
        raise Refused(f"its proof is not from the code: {reason}")
    text = code.masked(path)  # so that no credential is ever stored as a proof
    quote = quote if MASK in quote else as_written(quote, text.split("\n"))
    if not (places := _places(path, text, quote)):
        raise Refused(f"its proof “{echoed(quote)}” does not stand in {path}")
    return Proof(QUOTE, quote, path, _outside_comments(places))


def _searched_folder(given: Any, code: Code) -> str:
    folder = folder_field(given)
    if not any(is_within(path, folder) for path in code.files):
        raise Refused(f"its proof searches {echoed(folder) or 'the project'}, which holds no tracked code")
    return folder


def _confirmed_absent(words: str, folder: str, code: Code) -> Proof:
    proof = Proof(ABSENT, tidy_path(words), folder)
    if len(proof.words) < 2 or masked(words) != words or len(words) > MAX_WORDS:
        raise Refused("its proof calls absent what cannot be searched for")
    if words.startswith(("../", "~")) or "/../" in words:
        raise Refused(f"its proof calls {echoed(words)} absent, which lies outside the project")
    if found := Search(code, [proof]).present(proof):
        raise Refused(f"its proof calls “{echoed(words)}” absent, but {found.quote}")
    if _PATH.fullmatch(proof.words) and code.is_private(f"{folder}/{proof.words}".lstrip("/")):
        raise Refused(f"its proof calls {echoed(words)} absent, but that is ignored or untracked")
    return proof


def _confirmed_count(count: Any, words: str, folder: str, code: Code) -> Proof:
    if type(count) is not int or not words.strip() or masked(words) != words or "\n" in words:
        raise Refused('its proof needs a whole number as "count", and a text as "grep"')
    proof = Proof(COUNT, words, folder)
    lines = [line.text for line in Search(code, [proof]).matching(proof)]
    exact = [line.count(words) for line in lines if words in line]
    if count not in (len(lines), len(exact), sum(exact)):
        raise Refused(f"its proof counts {count:,} of “{echoed(words)}”, but there are {len(lines):,}")
    return proof._replace(times=len(lines))


def _places(path: str, text: str, quote: str) -> list[Line]:
    """The lines on which it begins. Only those near its longest word are compared, since files are large."""
    word = max(re.findall(r"\w+", quote), key=len, default="")
    lines, reach = text.split("\n"), len(quote.split()) + quote.count("\n") + 5
    rows = [row for row, line in enumerate(lines) if word in line]
    near = sorted({each for row in rows for each in range(max(row - reach, 0), min(row + reach, len(lines)))})
    # In code a name after `client.` or `Type::` is a word of its own.
    starts = (near[span.start] for span in find_quote([_apart(lines[row], quote) for row in near], quote))
    return [Line(path, row + 1, lines[row]) for row in starts]


def _apart(line: str, quote: str) -> str:
    first = re.match(r"[^\W\d]\w*", quote)
    return re.sub(rf"(?<=[.:@])(?={first[0]})", " ", line) if first and first[0] in line else line


def _outside_comments(places: Collection[Line]) -> int:
    return sum(not _COMMENT.match(line.text) for line in places)


class Search:
    """Looks for these proofs. All that need the whole repository share one pass over it."""

    def __init__(self, code: Code, proofs: Collection[Proof]) -> None:
        self._code, self._proofs = code, proofs

    def seek(self, proof: Proof) -> Sought:
        where = f" in {proof.path}" * bool(proof.path)
        if proof.how == ABSENT:
            found = self.present(proof)
            return Sought(not found, Shown(proof.path, 0, f"no `{proof.words}`{where}"), found)
        if proof.how == COUNT:
            count = sum(1 for _ in self.matching(proof))
            then, now = (f"`{proof.words}` on {counted(n, 'line')}{where}" for n in (proof.times, count))
            same = count == proof.times
            return Sought(same, Shown(proof.path, 0, then), None if same else Shown(proof.path, 0, now))
        return self._seek_quote(proof)

    def present(self, proof: Proof) -> Shown | None:
        """Docs and tests may still mention a missing path. A missing word stands nowhere."""
        words, code = proof.words, self._code
        if code.has_path(f"{proof.path}/{words}".lstrip("/")):
            return Shown(proof.path, 0, f"git tracks `{words}`")
        is_path = _PATH.fullmatch(words) and not words.startswith(("/", "@"))
        for path in sorted(self._holders(words, proof.path), key=source_first):
            if is_path and source_first(path)[0]:
                continue
            if not (text := code.text(path)):
                return Shown(path, 0, f"`{words}` stands in {path}")
            for line in lines_with(whole_word(words), path, text):
                return Shown(path, line.number, f"`{words}` stands in {path}:{line.number}")
        return None

    def matching(self, proof: Proof) -> Iterator[Line]:
        for path in self._holders(proof.words, proof.path):
            yield from lines_with(grep_pattern(proof.words), path, self._code.text(path))

    def _seek_quote(self, proof: Proof) -> Sought:
        code, shown = self._code, Shown(proof.path, 0, clip(squeeze(proof.words), 300))
        paths = [proof.path]
        if code.refusal(proof.path):
            if code.has_path(proof.path):  # excluded here, or not checked out: nothing can be said
                return Sought(True, shown)
            longest = max(proof.words.replace(MASK, " ").split(), key=len, default=" ")
            paths = sorted(code.holding([longest])[longest], key=source_first)  # the file may have moved
        for path in paths:
            places = _places(path, code.masked(path) if MASK in proof.words else code.text(path), proof.words)
            if places and _outside_comments(places) >= proof.times:
                first = min(places, key=lambda line: bool(_COMMENT.match(line.text)))
                return Sought(True, shown._replace(path=path, line=first.number))
        return Sought(False, shown, _nearest(proof, code.masked(proof.path)))

    def _holders(self, words: str, folder: str) -> list[str]:
        return [path for path in self._holding[words] if is_within(path, folder)]

    @cached_property
    def _holding(self) -> dict[str, list[str]]:
        wanted = {proof.words for proof in self._proofs if proof.how != QUOTE}
        return dict(self._code.holding(wanted, excluded_too=True))


def _nearest(proof: Proof, text: str) -> Shown | None:
    """The line that the quote has most likely become."""
    from rapidfuzz import fuzz, process

    lines = [line.strip() for line in text.split("\n")]
    long_enough = [line if len(line) >= len(proof.words) / 2 else "" for line in lines]
    found = process.extractOne(squeeze(proof.words), long_enough, scorer=fuzz.partial_ratio, score_cutoff=65)
    return Shown(proof.path, found[2] + 1, clip(found[0], 300)) if found else None
