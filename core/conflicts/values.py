"""The values that a clause gives: versions, figures and choices of a tool."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memdesk.core.conflicts.vocabulary import Token, Vocabulary
from memdesk.core.patterns import compile_late

VERSION, FIGURE, CHOICE = "version", "figure", "choice"
_BOUNDS = ("min", "max", "about")
_YEARS = range(1980, 2100)
_MOST_ROUNDING = 0.1
_TIME = compile_late(r"[0-2]?[0-9]:[0-5][0-9]")
_NONE = Token()


class Value(NamedTuple):
    """Values of one `family` exclude each other. It is spelt by the tokens `at` these places.

    `bound` is min, max, about or empty. `step` is what the last digit of a figure is worth.
    A version is that of a `product`.
    """

    kind: str
    family: str
    key: str
    text: str
    at: range
    bound: str = ""
    step: float = 0
    product: str = ""


def values_in(tokens: Sequence[Token], words: Vocabulary) -> Iterator[Value]:
    for at, token in enumerate(tokens):
        if token.role == "number" and (value := _version(tokens, at, words) or _figure(tokens, at, words)):
            yield value
        for family in token.families:
            yield Value(CHOICE, family, token.term, token.text, range(at, at + 1))


def agree(x: Value, y: Value) -> bool:
    """Whether two values of one family can both hold."""
    if x.kind == VERSION:
        ours, theirs = ([int(part) for part in _without_zeros(value).split(".")] for value in (x, y))
        ours, theirs = ours[: len(theirs)], theirs[: len(ours)]
        if x.bound == y.bound:
            return ours == theirs
        return ours <= theirs if x.bound == "min" or y.bound == "max" else ours >= theirs
    if x.kind == CHOICE:
        return x.key == y.key
    if x.bound != y.bound or x.bound == "about":  # a limit is no rival of a measurement
        return True
    apart = abs(float(x.key) - float(y.key))
    rounded = x.step != y.step and apart < max(x.step, y.step) and apart <= _MOST_ROUNDING * float(x.key)
    return not apart or (rounded and apart <= _MOST_ROUNDING * float(y.key))


def _without_zeros(version: Value) -> str:
    """People write 2.0 for any 2.x."""
    return (
        version.key.removesuffix(".0") if version.key.count(".") == 1 and not version.bound else version.key
    )


def near(tokens: Sequence[Token], at: int) -> Token:
    """An empty token beyond either end."""
    return tokens[at] if 0 <= at < len(tokens) else _NONE


def _version(tokens: Sequence[Token], at: int, words: Vocabulary) -> Value | None:
    """As in "Node 20", "Python >= 3.9" and "the Go version is 1.22"."""
    text, after, start = tokens[at].text, near(tokens, at + 1), at - 1
    while at - start < 4 and _leads_to_version(near(tokens, start)):
        start -= 1
    product, key = near(tokens, start), text.lstrip("v").rstrip("+").removesuffix(".x")
    if not (product.product and key.replace(".", "").isdecimal()) or after.text.lower() in words.units:
        return None
    if near(tokens, start - 1).text in ("in", "since", "before", "until") and text.endswith("+"):
        return None  # it says where something holds
    between = tokens[start + 1 : at]
    if "." not in key and (int(key) > 99 or (_counts(tokens, at) and between)):
        return None
    bound = "min" if text.endswith("+") else _bound([*tokens[max(0, start - 2) : at], after])
    spelling, bound = range(start, at + 1), "" if bound == "about" else bound
    return Value(VERSION, f"{product.term} version", key, text, spelling, bound, product=product.text)


def _leads_to_version(token: Token) -> bool:
    return token.text.lower() in ("version", "is", ":", "=", "^", "~", ">=", "≥", ">", "<")


def _figure(tokens: Sequence[Token], at: int, words: Vocabulary) -> Value | None:
    """None for a label, as in "Phase 2"."""
    token, before, after = tokens[at], near(tokens, at - 1), near(tokens, at + 1)
    digits = token.term if token.text.isalpha() else token.text.replace(",", "").rstrip("+")
    if _TIME.fullmatch(digits):
        return Value(FIGURE, "time", digits.replace(":", "").lstrip("0") or "0", digits, range(at, at + 1))
    if not digits.replace(".", "", 1).isdecimal():
        return None
    bound = "about" if token.text.endswith("+") else _bound(tokens[max(0, at - 4) : at])
    family, size, end = "number", 1.0, at + 1
    if after.text.lower() in words.units:
        (family, size), end = words.units[after.text.lower()], at + 2
    elif any(earlier.term == "port" for earlier in tokens[max(0, at - 2) : at]):
        family = "port"
    elif any(earlier.term == "version" for earlier in tokens[:at]):
        return None  # of no product, so mostly the document's own
    elif before.term and before.term not in words.measures:
        if (before.text[0].isupper() and at > 1) or not _counts(tokens, at):
            return None
    elif not (_counts(tokens, at) or (at > 1 and float(digits) not in _YEARS)):
        return None
    text, step = " ".join(part.text for part in tokens[at:end]), size / 10 ** len(digits.partition(".")[2])
    return Value(FIGURE, family, f"{float(digits) * size:.15g}", text, range(at, end), bound, step)


def _counts(tokens: Sequence[Token], at: int) -> bool:
    """As in "12 passing tests"."""
    first, second = near(tokens, at + 1), near(tokens, at + 2)
    whole = "." not in tokens[at].text
    return (
        whole and bool(first.term) and any(noun.term and noun.text.endswith("s") for noun in (first, second))
    )


def _bound(tokens: Sequence[Token]) -> str:
    return next((token.role for token in reversed(tokens) if token.role in _BOUNDS), "")
