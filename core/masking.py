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

# A name is tried only where one of these stands, which is far quicker than searching for it.
_NAME_STARTS = "pass", "pw", "secret", "token", "cred", "auth", "pat", "sig", "salt", "key"
_PASS = r"""pass(?=\W?(?: ?=(?![=>])|: ?(?:['"]|\S*\d)))"""  # alone it is mostly a word of prose
_PASSWORD = rf"pass(?:word|wd|phrase|code)|(?<=[_-])pass|(?<![a-z])(?:pwd?|{_PASS})"
_AFTER_KIND_OF_KEY = "|".join(
    f"(?<={word})|(?<={word} )" for word in ("api", "access", "secret", "private", "account", "license")
)
_KEY = rf"secret|token|credentials?|(?<![a-z])(?:auth|pat|sig|salt)|(?:(?<=[_-])|{_AFTER_KIND_OF_KEY})key"
_NAME = (
    rf"(?:(?P<password>{_PASSWORD})|{_KEY})"
    r"(?:[_-]?(?:\d+|base|prod\w*|dev|test|live|stag\w+|value|hash|b64|base64|old|new)\b)?"
)
_VALUE = (
    r"""(?:[bfru]?(?P<mark>\\?["'`]|\"\"\")(?P<quoted>(?:\\.|[^\n])*?)(?P=mark)(?![\w"'])"""
    r"|(?P<bare>\S++))"
)
_ASSIGNED = (
    r"""(?:\\?["'`*\]]){0,3}+(?:: ?&?[a-z]{3,9}(?= ?=)| string(?= =))?"""  # and a type
    r"[ \t]*+(?:=>|:=|\?=|=(?!=++ )|:(?!:)|：)(?:\*\*(?= ))?"
    r"(?:[ \t]*+[|>]-?(?=\r?\n))?(?:\r?\n(?=[ \t]))?[ \t]*+"
)
_NAMED = [
    compile_late(pattern, re.I)
    for pattern in (
        rf"{_NAME}{_ASSIGNED}{_VALUE}",
        rf"""{_NAME}["'], ?(?=["']){_VALUE}""",  # define("DB_PASSWORD", "…")
        rf"""{_NAME}["']?,?\s++["']?value["']?[:=] ?{_VALUE}""",  # Kubernetes, .NET
        rf"{_NAME}>(?P<quoted>[^<\n]++)(?P<bare>(?!))?</",
    )
]
_FLAG = compile_late(r"(?:(?<!\S)--|\b(?:ENV|setx?|setenv) (?:-\w+ )?)[\w-]*\Z")
# In prose the word after the name may be any word, so it must look like no word.
_IN_PROSE = compile_late(
    rf"{_NAME}[*`]*+(?:(?: (?:for|of|to) [^\n:]{{1,40}}?)?"
    rf"(?P<verb>:| is:?| was| set to| [-—→])| *\|)? +{_VALUE}",
    re.I,
)
_USER = r"(?<!\S)(?:-u ?|--(?:proxy-)?user[ =]|--auth[ =])"
_TAKES_P = r"\b(?:mysql\w*|mariadb|sshpass|mongo\w*|sqlcmd|(?:docker|podman|az|oc) login)\b"
_AUTHORIZATION = r"""authorization["'`*]{0,2}[:=,] ?["'`]?"""
_MIXED = r"(?-i:(?=[\w.~+/-]{0,40}?(?:\d|=|[a-z][A-Z]\w{0,40}[A-Z])))"
_BY_PLACE = [
    (signs, compile_late(pattern, re.I))
    for signs, pattern in (
        (["://"], r"://(?!(?:localhost|[\w-]+\.[\w.-]+):\d{2,5}/)[^\s/:]{0,100}+:(?P<bare>\S{1,300})@(?=\S)"),
        (["@tcp(", "@unix("], r"(?<![\w:/])\w{1,40}+:(?P<bare>\S{1,200})@(?:tcp|unix)\("),
        (["authorization"], rf"{_AUTHORIZATION}(?:[a-z-]{{3,12}} )?(?P<bare>[\w.~+/=:-]{{8,}}+)"),
        (["bearer ", "basic "], rf"\b(?:bearer|basic) (?P<bare>{_MIXED}[\w.~+/=-]{{8,}}+)"),
        (["cookie:"], r"cookie: ?(?P<bare>[\w.-]++=[^\n\"'`]{8,}+)"),
        ([" -u", "-user", "--auth"], rf"""{_USER}(?P<mark>["'])[^\s:"']{{0,80}}+:(?P<quoted>.*?)(?P=mark)"""),
        ([" -u", "-user", "--auth"], rf"""{_USER}[^\s:"']{{0,80}}+:(?!\d{{1,5}}(?!\S))(?P<bare>\S++)"""),
        ([" -p"], rf"{_TAKES_P}[^\n]{{0,200}}? -p ?{_VALUE}"),
        (["redis-cli"], rf"redis-cli\b[^\n]{{0,200}}? -a {_VALUE}"),
        (["identified by"], rf"identified by {_VALUE}"),
        (["hook"], r"/(?:hooks\.slack\.com/\w+|api/webhooks|webhookb2)/(?P<bare>[\w/@-]{16,}+)"),
    )
]
_TABLE = compile_late(r"(?m)^\|.*+\n\|[ :|-]++\r?\n(?:\|.*\n?)++")
_COLUMN_NAME = compile_late(r"(?i)[\W_]*+(?:\w+ )?(?:pass(?:word|phrase)|secret|api key)[\W_]*+")

_WORDS = r"(?:[_$]*+(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}(?![a-z]))(?:\d{1,3}(?![^\W_]))?)++_*"
_DOTTED = rf"(?:[a-z]\.)?{_WORDS}(?:(?:\??\.|::|->){_WORDS})*+"
_ARGUMENTS = rf"""!?[(\[<](?:&?{_DOTTED}=?|[()\[\]>.,?]|\d\d?\b)*+(?:["'`{{].*)?"""
_UNSPOKEN = r"(?i:\w*?[b-df-hj-np-tv-xz]{7})"
_CODE = compile_late(rf"(?!{_UNSPOKEN})[&*!]?{_DOTTED}(?P<call>{_ARGUMENTS})?")
_PLACEHOLDER = compile_late(
    rf"\$\{{[\w.:?-]*+\}}*|\$\({_WORDS}\)?|\$env:\w+|[$%]{_WORDS}%?|\{{\{{.*"
    rf"|[{{<\[]{_WORDS}(?:[ .-]{_WORDS})*+[}}>\]]?"
    r"|[\W_xX]{0,3}|[*x.…]+"
)
_NO_PASSWORD = compile_late(
    r"(?i)str(?:ing)?|text|bool(?:ean)?|int|any|none|null|nil|undefined|true|false|yes|required|optional|await|async|new"
    r"|the|not?|use|see|in|is|a|an|pass(?:word|wd)?|pwd|[a-z_]+_(?:pass(?:word|wd)?|pwd|secret)"
)
_LONG_WORD = compile_late(r"[A-Za-z\d+/_=-]{20,}+")
_RUN = compile_late(r"[A-Z]?[a-z]++|[A-Z]+(?![a-z])|\d++")
_SPOKEN = compile_late(
    r"(?i)(?=.*[aeiou])(?!.*[^aeiouy]{5})[a-z]{3,}|by|to|or|is|in|of|on|at|if|as|be|id|no|up|db"
)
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
    lower = text.encode("ascii", "replace").lower().decode()  # of the same length
    yield from secret_spans(text)
    for word in _NAME_STARTS:
        for name in re.finditer(word, lower):
            yield from _by_name(text, name.start())
    for signs, pattern in _BY_PLACE:
        spans = map(_value, pattern.finditer(text) if any(sign in lower for sign in signs) else ())
        yield from ((start, end) for start, end in spans if not _is_placeholder(text[start:end]))
    for table in _TABLE.finditer(text) if "|" in text else ():
        yield from _column(table)
    yield from _by_shape(text)


def _by_name(text: str, at: int) -> _Spans:
    for pattern in _NAMED:
        if (found := pattern.match(text, at, at + _LONGEST_LINE)) and _is_credential(found):
            yield _value(found)
    if found := _IN_PROSE.match(text, at, at + _LONGEST_LINE):
        follows_flag = _FLAG.search(text, max(at - 50, 0), at) and not found["verb"]
        if _is_no_word(found) or (follows_flag and not found[0].count(" --") and _is_credential(found)):
            yield _value(found)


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
    value = value.rstrip("\"'`,;:.)}*")
    if code := _CODE.fullmatch(value):
        one_word = not code["call"] and value.isalnum()
        return bool(found["password"]) and one_word and not _NO_PASSWORD.fullmatch(value)
    return bool(found["password"]) or (len(value) >= 8 and not _reads_as_words(value))


def _is_no_word(found: re.Match[str]) -> bool:
    if found["password"] and found["quoted"] and found["verb"] in (" is", " is:", " was", " set to"):
        return _is_credential(found)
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
    """Names are made of words with vowels, and random letters change case every other step."""
    runs = _RUN.findall(word)
    letters = sum(map(len, runs))
    in_words = sum(len(run) for run in runs if _SPOKEN.fullmatch(run))
    mixed = word not in (word.lower(), word.upper())
    changes = len(runs) - len(re.findall(r"[A-Za-z\d]+", word))
    return mixed and changes >= letters / 6 and in_words < letters * 0.8


@cache
def _token_shapes() -> list[re.Pattern[str]]:
    """Those of detect-secrets. It is slow to import, and its checks over the network are never called."""
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    detectors = get_mapping_from_secret_type_to_class()
    elsewhere = "Public IP (ipv4)", "Basic Auth Credentials", "Private Key"
    own = (detector for name, detector in detectors.items() if name not in elsewhere)
    return [shape for detector in own for shape in getattr(detector, "denylist", ())]
