"""Masking credentials in text that leaves the machine.

It errs towards too much, where the warning in `secrets.py` must not. Code stays readable: a value that is
plainly a variable, a call or a placeholder is left alone.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from memdesk.core.patterns import compile_late
from memdesk.core.secrets import MASK, secret_spans

_Spans = Iterator[tuple[int, int]]
_LONGEST_LINE = 2000

_PASSWORD = r"pass(?:word|wd|phrase|code)|(?<![a-z])(?:pass|pwd?)"
_KEY = r"secret|token|credentials?|(?<![a-z])(?:auth|pat|sig|salt)|(?:api|access|secret|private|account|[_-])key"
_NAME = (
    rf"(?:(?P<password>{_PASSWORD})|{_KEY}|(?:api|access|secret|private|license) key)"
    r"(?:[_-]?(?:\d+|base|prod\w*|dev|test|live|stag\w+|value|hash|b64|base64|old|new)\b)?"
)
_VALUE = (
    r"""(?:[bfru]?(?P<mark>\\?["'`]|\"\"\")(?P<quoted>(?:\\.|[^\n])*?)(?P=mark)(?![\w"'])"""
    r"|(?P<bare>\S++))"
)
_ASSIGNED = (
    r"""(?:\\?["'`*\]]){0,3}+(?:: ?&?[a-z]{3,9}(?= ?=)| string(?= =))?"""  # and a type
    r"[ \t]*+(?:=>|:=|\?=|[:=：](?![:=]))(?:\*\*(?= ))?(?:[ \t]*+[|>]-?(?=\r?\n))?(?:\r?\n(?=[ \t]))?[ \t]*+"
)
_NAMED = [
    compile_late(pattern, re.I)
    for pattern in (
        rf"{_NAME}{_ASSIGNED}{_VALUE}",
        rf"""{_NAME}["'], ?(?=["']){_VALUE}""",  # define("DB_PASSWORD", "…")
        rf"""{_NAME}["']?,?\s++["']?value["']?[:=] ?{_VALUE}""",  # Kubernetes, .NET
        rf"{_NAME}>(?P<quoted>[^<\n]++)(?P<bare>(?!))?</",
        rf"(?:(?<!\S)--|\b(?:ENV|setx?|setenv) (?:-\w+ )?)[\w-]{{0,40}}?{_NAME} (?!-){_VALUE}",
    )
]
# In prose the word after the name may be any word, so it must look like no word.
_IN_PROSE = compile_late(
    rf"{_NAME}[*`]*+(?: (?:for|of|to) [^\n:]{{1,40}}?)?(?::| is:?| was| set to| [-—→]| *\|)? +{_VALUE}", re.I
)
_BY_PLACE = [
    compile_late(pattern, re.I)
    for pattern in (
        r"://(?!(?:localhost|[\w-]+\.[\w.-]+):\d{2,5}/)[^\s/:]{0,100}+:(?P<bare>\S{1,300})@(?=[\w\[$<{])",
        r"(?<![\w:/])\w{1,40}+:(?P<bare>\S{1,200})@(?:tcp|unix)\(",
        r"""\bauthorization["'`*]{0,2}[:=,] ?["'`]?(?:[a-z-]{3,12} )?(?P<bare>[\w.~+/=:-]{8,}+)""",
        r"\b(?:bearer|basic) (?P<bare>(?-i:(?=[\w.~+/-]*?(?:\d|=|[a-z][A-Z]\w*[A-Z])))[\w.~+/=-]{8,}+)",
        r"\bcookie: ?(?P<bare>[\w.-]++=[^\n\"'`]{8,}+)",
        rf"""(?<!\S)(?:-u ?|--(?:proxy-)?user[ =]|--auth[ =])(?=(?P<mark>["'])[^\s:"']{{0,80}}+:(?P<quoted>.*?)(?P=mark))""",
        r"""(?<!\S)(?:-u ?|--(?:proxy-)?user[ =]|--auth[ =])[^\s:"']{0,80}+:(?!\d{1,5}\b(?!\S))(?P<bare>\S++)""",
        rf"\b(?:mysql\w*|mariadb|sshpass|mongo\w*|sqlcmd|(?:docker|podman|az|oc) login)\b[^\n]{{0,200}}? -p ?{_VALUE}",
        rf"\bredis-cli\b[^\n]{{0,200}}? -a {_VALUE}",
        rf"\bidentified by {_VALUE}",
        r"/(?:hooks\.slack\.com/\w+|api/webhooks|webhookb2)/(?P<bare>[\w/@-]{16,}+)",
    )
]
_PASSWORD_COLUMN = compile_late(rf"(?im)^\|.*\b(?:{_PASSWORD}|secret|token|api key)\b.*\n\|[ :|-]++\r?\n(?:\|.*\n?)++")
_COLUMN_NAME = compile_late(rf"(?i)[\W_]*+(?:\w+ )?(?:{_PASSWORD}|secret|token|api key)[\W_]*+")

_WORDS = r"(?:[_$]*+(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}(?![a-z]))(?:\d{1,3}(?![^\W_]))?)++_*"
_CODE = compile_late(
    rf"[&*!]?(?:[a-z]\.)?{_WORDS}(?:(?:\??\.|::|->){_WORDS})*+(?P<call>!?[(\[<](?:[\"'`]|(?:[a-z]\.)?{_WORDS}(?:\W|$)|[)\]]|$).*)?"
)
_PLACEHOLDER = compile_late(
    rf"\$\{{[\w.:?-]*+\}}*|\$\({_WORDS}\)?|\$env:\w+|[$%]{_WORDS}%?|\{{\{{.*|[{{<\[]{_WORDS}(?:[ .-]{_WORDS})*+[}}>\]]?"
    r"|[\W_xX]{0,3}|[*x.…]+"
)
_NO_PASSWORD = compile_late(
    r"(?i)str(?:ing)?|text|bool(?:ean)?|int|any|none|null|nil|undefined|true|false|yes|required|optional|await|new"
    r"|the|not?|use|see|in|is|a|an|[a-z_]*(?:pass(?:word|wd)?|pwd|secret|token)[a-z_]*"
)
_LONG_WORD = compile_late(r"[A-Za-z\d+/_=-]{20,}+")
_WORD_RUN = compile_late(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}")
_HEX = compile_late(r"(?i)(?<![a-z\d])(?:[a-f\d]{32,}+|[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12})")
_SPEAKS_OF_A_KEY = compile_late(r"(?i)key|token|secret|auth|cred|passw|dsn|://\w+@")


def masked(text: str) -> str:
    """Every line keeps its number."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(_spans(text)):
        if start >= done:
            parts += text[done:start], MASK
        parts.append("\n" * text.count("\n", max(start, done), end))
        done = max(done, end)
    return "".join(parts) + text[done:]


def _spans(text: str) -> _Spans:
    yield from secret_spans(text)
    for pattern in _NAMED:
        yield from (_value(found) for found in _each(pattern, text) if _is_credential(found))
    yield from (_value(found) for found in _each(_IN_PROSE, text) if _is_no_word(found))
    for pattern in _BY_PLACE:
        spans = map(_value, pattern.finditer(text))
        yield from ((start, end) for start, end in spans if not _is_placeholder(text[start:end]))
    for table in _PASSWORD_COLUMN.finditer(text):
        yield from _column(table)
    yield from _by_shape(text)


def _each(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """A value that is passed over may hold the next name, as in `auth=login(password=…)`."""
    at = 0
    while found := pattern.search(text, at):
        yield found
        start, end = _value(found)
        at = start if end - start < 300 else end


def _value(found: re.Match[str]) -> tuple[int, int]:
    return found.span("quoted" if found.groupdict().get("quoted") is not None else "bare")


def _is_placeholder(value: str) -> bool:
    return any(_PLACEHOLDER.fullmatch(each) for each in (value, value.rstrip("\"'`,;.)")))


def _is_credential(found: re.Match[str]) -> bool:
    value = found.string[slice(*_value(found))]
    if _is_placeholder(value):
        return False
    if found["quoted"] is not None:
        plain = re.fullmatch(rf"{_WORDS}(?:[ ./:-]{_WORDS})*+", value)
        return not _NO_PASSWORD.fullmatch(value) if found["password"] else len(value) >= 8 and not plain
    value = value.rstrip("\"'`,;.)}*")
    if code := _CODE.fullmatch(value):
        one_word = not code["call"] and value.isalnum()
        return bool(found["password"]) and one_word and not _NO_PASSWORD.fullmatch(value)
    return bool(found["password"]) or (len(value) >= 8 and not _reads_as_words(value))


def _is_no_word(found: re.Match[str]) -> bool:
    value = found.string[slice(*_value(found))].strip("\"'`*(").rstrip("\"'`,;:.)*")
    if not value.isascii() or _is_placeholder(value) or len(value) < (6 if found["password"] else 12):
        return False
    return not (_CODE.fullmatch(value) or _reads_as_words(value))


def _reads_as_words(value: str) -> bool:
    """As a path, a date or a name with hyphens does."""
    return bool(re.fullmatch(rf"[~./-]*+(?:(?:{_WORDS}|\d++|v\d|[a-z])(?:[ ./:,-]++|$))++", value))


def _column(table: re.Match[str]) -> _Spans:
    head, _, *rows = re.finditer(r".+", table[0])
    columns = [number for number, name in enumerate(head[0].split("|")[1:]) if _COLUMN_NAME.fullmatch(name)]
    for row in rows:
        bars = [table.start() + row.start() + bar.start() for bar in re.finditer(r"(?<!\\)\|", row[0])]
        for number, (left, right) in enumerate(pairwise(bars)):
            cell = table.string[left + 1 : right].strip(" `")
            if number in columns and not _is_placeholder(cell) and not cell.startswith("--"):
                yield left + 1, right


def _by_shape(text: str) -> _Spans:
    """Tokens with no name beside them: a shape that the library knows, or letters that make no words."""
    for word in _LONG_WORD.finditer(text):
        if _is_random(word[0]):
            name = re.match(r"[A-Z_]++=(?=[^=])", word[0])
            yield word.start() + (name.end() if name else 0), word.end()
        if any(map(str.isdigit, word[0])):
            start = max(text.rfind("\n", 0, word.start()) + 1, word.start() - 100)
            line = text[start : min(word.end(), start + _LONGEST_LINE) + 100].partition("\n")[0]
            for shape in (*_token_shapes(), *[_HEX] * bool(_SPEAKS_OF_A_KEY.search(line))):
                yield from ((start + found.start(), start + found.end()) for found in shape.finditer(line))


def _is_random(word: str) -> bool:
    """Names are made of words, and random letters change case every other step."""
    letters = sum(map(str.isalnum, word))
    in_words = sum(map(len, _WORD_RUN.findall(word)))
    changes = len(re.findall(r"[a-z](?=[A-Z\d])|[A-Z](?=\d|[A-Z][a-z])|\d(?=[A-Za-z])", word))
    mixed = word not in (word.lower(), word.upper())
    return mixed and changes >= letters / 5 and in_words < letters * 0.75


@cache
def _token_shapes() -> list[re.Pattern[str]]:
    """Those of detect-secrets. It is slow to import, and its checks over the network are never called."""
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    detectors = get_mapping_from_secret_type_to_class()
    elsewhere = "Public IP (ipv4)", "Basic Auth Credentials", "Private Key"
    own = (detector for name, detector in detectors.items() if name not in elsewhere)
    return [shape for detector in own for shape in getattr(detector, "denylist", ())]
