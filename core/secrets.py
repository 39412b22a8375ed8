"""Text shaped like a credential. Only its line and kind ever leave this module."""

import re
from collections.abc import Iterator

from memdesk.core.patterns import compile_late

MASK = "[redacted]"
# Each pattern starts with its literal, which is looked for first: this runs on every file.
_TOKENS = [
    (literal, kind, compile_late(f"{re.escape(literal)}(?<![A-Za-z0-9_-]{re.escape(literal)}){rest}"))
    for literal, rest, kind in (
        ("AKIA", r"[0-9A-Z]{16}\b", "an AWS access key"),
        ("ASIA", r"[0-9A-Z]{16}\b", "an AWS access key"),
        ("AIza", r"[\w-]{35}", "a Google API key"),
        ("gh", r"[pousr]_[A-Za-z0-9]{20,}+", "a GitHub token"),
        ("github_pat_", r"\w{22,}+", "a GitHub token"),
        ("glpat-", r"[\w-]{20,}+", "a GitLab token"),
        ("xox", r"[abeprs]-[\w-]{10,}+", "a Slack token"),
        ("hooks.slack.com/services/", r"T\w++/B\w++/(?![A-Z]++\b)\w{20,}+", "a Slack webhook"),
        ("hf_", r"[A-Za-z0-9]{30,}+", "a Hugging Face token"),
        ("npm_", r"[A-Za-z0-9]{36}", "an npm token"),
        ("pypi-AgE", r"[\w-]{30,}+", "a PyPI token"),
        ("sk_live_", r"[A-Za-z0-9]{16,}+", "a Stripe key"),
        ("sk-", r"(?=[\w-]{0,40}?[A-Za-z0-9]{16})[\w-]{20,}+", "an API key"),
        ("eyJ", r"[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,}+", "a JSON web token"),
    )
]
# Each of those is one long word. "?" stands for any character outside ASCII.
_LONG_WORD, _WORDS_AS_W = b"w" * 15, re.sub(rb"[\w.?-]", b"w", bytes(range(256)))
_PRIVATE_KEY = compile_late(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?![`'\"])"
    r"(?:(?s:(?!-----).)*+-----END [A-Z ]{0,40}-----|(?:(?:[\s>]|\\n)*+[A-Za-z\d+/=]{20,}+)*+)"
)
_URL_PASSWORD = compile_late(r"://[^\s/:@]{0,100}+:([^\s/]{3,200})@")
_BEARER = compile_late(r"Bearer ([\w.~+/=-]{20,}+)")
_BASIC = compile_late(r"Authorization[\"']?: [\"']?Basic ([A-Za-z\d+/]{16,}+={0,2})")
_IS = r"[\"'`*]{0,2}+[ \t]{0,8}+(?:=>|[:=：])\*{0,2}+"
_OPENING = r"[ \t]{0,8}+[\"'`*]{0,2}+"
_VALUE = _OPENING + r"([^\s\"'`,;]{%d,200}+)"
_WORD = _OPENING + r"([A-Za-z\d!@#$%^&*?+]{6,200}+)(?![\w/=(-]|\.\w)"  # prose asks for a narrower shape
_PASSWORD = "pass(?:word|wd|phrase|code)"
_AFTER_KIND_OF_KEY = "|".join(
    f"(?<={word})|(?<={word}[_ -])" for word in ("api", "access", "secret", "private")
)
# Each is tried where its word stands. People choose short passwords; a token that short is a test fixture.
_NAMED = [
    (word, compile_late(pattern, re.I))
    for word, pattern in (
        *((word, f"{word}{_IS}{_VALUE % 12}") for word in ("secret", "token")),
        ("key", f"(?:{_AFTER_KIND_OF_KEY})key{_IS}{_VALUE % 12}"),
        ("pass", rf"(?:{_PASSWORD}{_IS}|(?<![a-z])pass ?=){_VALUE % 6}"),
        (
            "pass",
            rf"{_PASSWORD}(?:(?: for [^\n:]{{1,40}}?)?(?::| is:?| was| set to| [-—→])|\** +\|)? {_WORD}",
        ),
        ("pw", rf"(?<![a-z])pwd?(?:{_IS}| is ){_WORD}"),
        ("pass", rf"(?<![a-z])pass{_IS}{_WORD}"),
        *((word, rf"{word}[a-z]*+{_IS} ?[\w.@`-]++ / {_WORD}") for word in ("pass", "login", "cred")),
    )
]
_OTHER_PASSWORDS = [
    (sign, compile_late(pattern))
    for sign, pattern in (
        *(
            (word, rf"{word}(?:{_IS}|是|为|は| —){_WORD}")
            for word in ("密码", "パスワード", "비밀번호", "ароль")
        ),
        ("curl", r"curl [^\n]{0,200}?(?<= )(?:-u|--user) [\"']?[\w.@-]{1,80}+:([^\s\"'`]{6,200}+)"),
        ("mysql", rf"mysql[^\n]{{0,100}}? -p{_WORD.removeprefix(_OPENING)}"),
    )
]
_NAMED_BY = {word: [pattern for own, pattern in _NAMED if own == word] for word, _ in _NAMED}
_PLACEHOLDER = compile_late(
    r"[<>{}()\[\]…]|^[$%/~]|\*\*\*|\.\.\.|://|::|xxxx|example|redacted|change.?me|placeholder|your[_-]|dummy|fake"
    r"|^(?:pass|password|passwd|pwd|secret|token|test|postgres|root|admin|guest)$"
    r"|^(?:base64|sha\d+|argon2\w*|pbkdf2|aes\d+|oauth2|1password|\d{1,3}[a-z]+$)\b",
    re.I,
)
_REST_OF_VALUE = compile_late(r"[,;][^\s\"'`=]++(?!=)")  # but not the next setting of a connection string
_CODE_NAME = compile_late(r"[A-Z][A-Z\d]*+(?:_[A-Z\d]++)++|[A-Za-z_]++(?:[./][\w-]++)++\.?|[\d.:TZ_-]++")


def secret_lines(text: str) -> list[tuple[int, str]]:
    """Each line, from 1, that seems to hold a credential, with what kind."""
    found: dict[int, str] = {}
    line, counted_to = 1, 0
    for start, _, kind in sorted(_secrets(text)):
        line += text.count("\n", counted_to, start)
        counted_to = start
        found.setdefault(line, kind)
    return list(found.items())


def redacted(text: str) -> str:
    """For messages that quote a memory."""
    parts: list[str] = []
    done = 0
    for start, end, _ in sorted(_secrets(text)):
        if start >= done:
            parts += text[done:start], MASK
        done = max(done, end)
    return "".join(parts) + text[done:]


def secret_spans(text: str) -> Iterator[tuple[int, int]]:
    return ((start, end) for start, end, _ in _secrets(text))


def _secrets(text: str) -> Iterator[tuple[int, int, str]]:
    ascii = text.encode("ascii", "replace")  # of the same length
    for literal, kind, pattern in _TOKENS if _LONG_WORD in ascii.translate(_WORDS_AS_W) else ():
        if literal in text:
            yield from ((*m.span(), kind) for m in pattern.finditer(text) if "xxxx" not in m[0].lower())
    if "PRIVATE KEY" in text:
        yield from ((*m.span(), "a private key") for m in _PRIVATE_KEY.finditer(text))
    if "://" in text:
        passwords = (m for m in _URL_PASSWORD.finditer(text) if not _PLACEHOLDER.search(m[1]))
        yield from ((*m.span(1), "a password in a URL") for m in passwords)
    if "Bearer " in text:
        yield from ((*m.span(1), "a bearer token") for m in _BEARER.finditer(text) if _is_value(m[1]))
    if "Basic " in text:
        credentials = (m for m in _BASIC.finditer(text) if _is_random(m[1]))
        yield from ((*m.span(1), "a user name and password") for m in credentials)
    for sign, pattern in _OTHER_PASSWORDS:
        if sign in text:
            yield from ((*m.span(1), "a password or key") for m in pattern.finditer(text) if _is_value(m[1]))
    lower = ascii.lower().decode()
    for word, patterns in _NAMED_BY.items():
        at = -1
        while (at := lower.find(word, at + 1)) >= 0:
            for pattern in patterns:
                if (named := pattern.match(text, at)) and _is_value(named[1]):
                    rest = _REST_OF_VALUE.match(text, named.end(1))
                    yield named.start(1), rest.end() if rest else named.end(1), "a password or key"


def _is_value(word: str) -> bool:
    """As opposed to prose, a placeholder or the name of a variable."""
    mixed = re.search(r"\d|\w[!@#$%^&]\w", word) and re.search("[A-Za-z]", word)
    if _is_random(word) and not re.search(r"(?i)example|xxxx|://|\$[{(]|[<{]", word):
        return True
    return bool(mixed) and not _PLACEHOLDER.search(word) and not _CODE_NAME.fullmatch(word)


def _is_random(word: str) -> bool:
    """Case and digits change far more often than in a name, a call or a path."""
    changes = len(re.findall(r"[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])", word))
    mixed = word not in (word.lower(), word.upper()) and re.search(r"\d", word)
    return bool(mixed) and len(word) >= 10 and changes >= len(word) / 4.5
