"""Reads numbers and dates in the light of the tokens around them."""

from collections.abc import Sequence
from dataclasses import replace

from memdesk.core.conflicts.vocabulary import QUANTITY, SCHEDULE, TOOL, Token, Value, Vocabulary, as_key, near

_MONTH_NAMES = "January February March April May June July August September October November December"
_MONTHS = {spelling: name[:3] for name in _MONTH_NAMES.split() for spelling in (name, name[:3])}
_QUARTERS = ("Q1", "Q2", "Q3", "Q4")
_FREQUENCIES = {3600: "hourly", 86400: "daily", 604800: "weekly", 1209600: "fortnightly", 2592000: "monthly"}
_YEARS = range(1980, 2100)
_ORDINALS = ("st", "nd", "rd", "th")
_MULTIPLIERS = {"k": 1e3, "thousand": 1e3, "million": 1e6}
_MOST_DIGITS = 15


def with_quantities(tokens: list[Token], words: Vocabulary) -> list[Token]:
    """Each number, with its unit, becomes one token that holds a value or a scope."""
    result: list[Token] = []
    at = 0
    while at < len(tokens):
        token, used = tokens[at], 1
        if token.role in ("number", "date") or token.text in _MONTHS or token.text in _QUARTERS:
            token, used = _date(tokens, at, words) or _number(tokens, at, words)
        elif not token.values and (number := _spelled(tokens, at, words)):
            token, used = _number(tokens, at, words, number)
        elif token.values and token.values[0].family == "day":
            token = _weekday(tokens, at)
        result.append(token)
        at += used
    return result


def _weekday(tokens: Sequence[Token], at: int) -> Token:
    """A day that recurs is also a frequency, unless the sentence gives another."""
    token, before = tokens[at], near(tokens, at - 1).text.lower()
    recurs = before in ("every", "each") or (before == "on" and token.text.endswith("s"))
    if not recurs or any(value.family == "frequency" for other in tokens for value in other.values):
        return token
    return replace(token, values=(*token.values, Value(SCHEDULE, "frequency", "weekly")))


def _spelled(tokens: Sequence[Token], at: int, words: Vocabulary) -> str:
    low = tokens[at].text.lower()
    if low == "once":
        return "1" if _rate(tokens, at, "1", words) else ""
    if (
        low == "single"
        and near(tokens, at - 1).text == "a"
        and near(tokens, at - 2).text in ("to", "only", "just")
    ):
        return "1"
    if low not in words.numbers and low not in ("a", "an"):
        return ""
    before, after = near(tokens, at - 1), near(tokens, at + 1)
    if low == "a":  # "kept for a week", but "500 a minute"
        spans = before.text in ("for", "after", "within", "last", "lasts", "to", "is")
        return "1" if spans and after.text in words.units else ""
    if low in ("one", "an"):  # also articles
        counts = (
            low == "one"
            and after.term
            and before.text not in (",", "but", "the", "any", "each", "this", "that")
        )
        return "1" if after.text in words.units or counts else ""
    return str(words.numbers[low])


def _date(tokens: Sequence[Token], at: int, words: Vocabulary) -> tuple[Token, int] | None:
    end = at
    while end < at + 4 and (
        (token := near(tokens, end)).role in ("number", "date")
        or token.text in (*_MONTHS, *_QUARTERS, *_ORDINALS)
    ):
        end += 1
    parts = tokens[at:end]
    if not any(part.role == "date" or part.text in _MONTHS or part.text in _QUARTERS for part in parts):
        return None
    text = " ".join(part.text for part in parts)
    if not any(
        token.stem and words.term(token.text.lower()) in words.deadlines for token in tokens[:at][-8:]
    ):
        return Token(text, role="date"), len(parts)
    # Only dates that are spelled alike are compared, so the unit is the spelling.
    key = sorted(_MONTHS.get(part.text, part.text) for part in parts if part.text not in _ORDINALS)
    unit = " ".join("month" if part in _MONTHS else str(len(part) > 2) for part in key)
    return _valued(text, SCHEDULE, "date", " ".join(key), unit), len(parts)


def _number(tokens: Sequence[Token], at: int, words: Vocabulary, spelled: str = "") -> tuple[Token, int]:
    text, digits = tokens[at].text, spelled or tokens[at].text.replace(",", "")
    before, after = near(tokens, at - 1), near(tokens, at + 1)
    unit, both = after.text.lower(), f"{text} {after.text}"
    if ":" in digits or unit in ("am", "pm", "o"):
        return _clock(text, digits, after)
    if rate := _rate(tokens, at, digits, words):
        return rate
    if digits.isdecimal() and len(text) == 4 and int(digits) in _YEARS and not _counts(before, after, words):
        return Token(text, role="date"), 1
    if before.text.lower() in words.series and not (spelled or before.values) and unit not in words.units:
        return Token(text, role="label", scopes=((before.term, digits),)), 1
    opens = at == 1 and not before.values and "." not in digits  # its capital says nothing: "Widget 7"
    if _is_version(digits, before, unit in words.units or opens, words.measures):
        return _valued(text, QUANTITY, "version", digits.lstrip("v").removesuffix(".x"), before.term), 1
    if unit in _ORDINALS:
        return _valued(both, SCHEDULE, "position", digits), 2
    if len(digits) > _MOST_DIGITS:
        return Token(text, role="reference"), 1
    number = float(digits)
    if [token.text for token in tokens[at + 1 : at + 4]] == ["and", "a", "half"]:
        rest = [replace(tokens[at], text=str(number + 0.5)), *tokens[at + 4 : at + 7]]
        token, used = _number(rest, 0, words)
        return token, used + 3
    if before.role == "sign" and before.text != "%":
        return _valued(text, QUANTITY, "amount", f"{number * _MULTIPLIERS.get(unit, 1):.15g}"), 1
    if unit in words.units:
        family, size = words.units[unit]
        if family == "duration" and before.text.lower() in ("every", "каждые"):
            return _every(f"{before.text} {both}", number * size), 2
        if family == "duration" and any(
            t.text.startswith("interval") for t in tokens[max(0, at - 6) : at + 3]
        ):
            return _every(both, number * size), 2
        return _valued(both, QUANTITY, family, f"{number * size:.15g}"), 2
    if any(near(tokens, at - back).stem in ("port", "порт", "端口") for back in (1, 2, 3, 4)):
        return _valued(text, QUANTITY, "port", digits), 1
    if unit in _MULTIPLIERS:
        return _valued(both, QUANTITY, "number", f"{number * _MULTIPLIERS[unit]:.15g}"), 2
    if before.term and before.term not in words.measures and not after.term and before.text[-1] != "s":
        return Token(text, role="label", scopes=((before.term, digits),)), 1
    last = after if not near(tokens, at + 2).term or after.text.endswith("s") else tokens[at + 2]
    counted = "" if last.role or last.term in words.weak else last.term
    return _valued(text, QUANTITY, "number", f"{number:.15g}", counted), 1


def _counts(before: Token, after: Token, words: Vocabulary) -> bool:
    """Whether a number that could be a year is an amount, a port or a version."""
    plural = bool(after.term) and after.text.endswith("s") and before.role != "preposition"
    given = before.role in ("light", "sign", "colon") or before.text in ("to", "at") or before.values
    return plural or bool(given) or after.text.lower() in words.units or before.term in words.measures


def _rate(tokens: Sequence[Token], at: int, digits: str, words: Vocabulary) -> tuple[Token, int] | None:
    """As in "twice a year" and "three times a day"."""
    one_word = tokens[at].text.lower() in ("once", "twice")
    if not one_word and near(tokens, at + 1).text != "times":
        return None
    length = 3 if one_word else 4
    parts = [token.text for token in tokens[at : at + length]]
    if len(parts) < 3 or parts[-2] not in ("a", "an", "per") or not digits[:4].isdecimal() or digits[4:]:
        return None
    family, size = words.units.get(parts[-1], ("", 0))
    return (_every(" ".join(parts), size / max(1, int(digits))), length) if family == "duration" else None


def _every(text: str, seconds: float) -> Token:
    return _valued(text, SCHEDULE, "frequency", _FREQUENCIES.get(int(seconds), f"{seconds:g}"))


def _is_version(digits: str, before: Token, has_unit: bool, measures: frozenset[str]) -> bool:
    if digits[0] == "v" or digits.count(".") > 1 or digits[-1] == "x":
        return True
    product = bool(
        before.term and (before.values or before.text != before.text.lower()) and before.text[-1] != "s"
    )
    return not has_unit and (
        before.stem == "version" or (product and before.term not in measures) or _names_tool(before)
    )


def _names_tool(token: Token) -> bool:
    return any(value.kind == TOOL for value in token.values)


def _clock(text: str, digits: str, after: Token) -> tuple[Token, int]:
    hour, _, minute = digits.partition(":")
    half = after.text.lower() if after.text.lower() in ("am", "pm") else ""
    if not hour.isdecimal() or len(hour) > 2 or len(minute) == 1:
        return _valued(text, QUANTITY, "number", as_key(digits)), 1
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    shown = f"{text} {after.text}" if half else text
    return _valued(shown, SCHEDULE, "time", f"{hours}:{minute[:2] or '00'}"), 2 if half else 1


def _valued(text: str, kind: str, family: str, key: str, unit: str = "") -> Token:
    return Token(text, role="value", values=(Value(kind, family, key, unit=unit),))
