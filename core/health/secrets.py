"""Text shaped like a credential. Only its line and kind ever leave this module."""

import re
from collections.abc import Iterator

# Each pattern starts with its literal, which is looked for first: this runs on every file.
_TOKENS = [
    (literal, kind, re.compile(f"{re.escape(literal)}(?<![A-Za-z0-9_-]{re.escape(literal)}){rest}"))
    for literal, rest, kind in (
        ("AKIA", r"[0-9A-Z]{16}\b", "an AWS access key"),
        ("ASIA", r"[0-9A-Z]{16}\b", "an AWS access key"),
        ("AIza", r"[\w-]{35}", "a Google API key"),
        ("gh", r"[pousr]_[A-Za-z0-9]{20,}+", "a GitHub token"),
        ("github_pat_", r"\w{22,}+", "a GitHub token"),
        ("glpat-", r"[\w-]{20,}+", "a GitLab token"),
        ("xox", r"[abeprs]-[\w-]{10,}+", "a Slack token"),
        ("npm_", r"[A-Za-z0-9]{36}", "an npm token"),
        ("pypi-AgE", r"[\w-]{30,}+", "a PyPI token"),
        ("sk_live_", r"[A-Za-z0-9]{16,}+", "a Stripe key"),
        ("sk-", r"(?=[\w-]{0,40}?[A-Za-z0-9]{16})[\w-]{20,}+", "an API key"),
        ("eyJ", r"[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,}+", "a JSON web token"),
    )
]
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?![`'\"])")
_URL_PASSWORD = re.compile(r"://[^\s/:@]{0,100}+:([^\s/@]{3,200}+)@")
_BEARER = re.compile(r"Bearer ([\w.~+/=-]{20,}+)")
_ASSIGNED = re.compile(
    r"(?:(password|passwd)|secret|token|(?:api|access|secret|private)[_ -]?key)"
    r"[\"'`*]{0,2}+[ \t]{0,8}+[:=]\*{0,2}+[ \t]{0,8}+[\"'`]?+([^\s\"'`,;]{8,200}+)",
    re.I,
)
_ASSIGNMENT_WORDS = ("passw", "secret", "token", "key")
_PLACEHOLDER = re.compile(
    r"[<>{}()\[\]…]|^[$%/~]|\*\*\*|\.\.\.|://|::|xxxx|example|redacted|change.?me|placeholder|your[_-]|dummy|fake"
    r"|^(?:pass|password|passwd|pwd|secret|token|test|postgres|root|admin|guest)$",
    re.I,
)
_CODE_NAME = re.compile(r"[A-Z][A-Z\d]*+(?:_[A-Z\d]++)++|[A-Za-z_]++(?:[./][\w-]++)++\.?|[\d.:TZ_-]++")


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
            parts += text[done:start], "[redacted]"
        done = max(done, end)
    return "".join(parts) + text[done:]


def _secrets(text: str) -> Iterator[tuple[int, int, str]]:
    for literal, kind, pattern in _TOKENS:
        if literal in text:
            yield from ((*m.span(), kind) for m in pattern.finditer(text) if "xxxx" not in m[0].lower())
    if "PRIVATE KEY" in text:
        yield from ((*m.span(), "a private key") for m in _PRIVATE_KEY.finditer(text))
    if "://" in text:
        passwords = (m for m in _URL_PASSWORD.finditer(text) if not _PLACEHOLDER.search(m[1]))
        yield from ((*m.span(1), "a password in a URL") for m in passwords)
    if "Bearer " in text:
        yield from ((*m.span(1), "a bearer token") for m in _BEARER.finditer(text) if _is_value(m[1]))
    if "=" in text or ":" in text:
        names = "".join(part[-24:] for part in text.replace("=", ":").split(":")[:-1]).lower()
        if any(word in names for word in _ASSIGNMENT_WORDS):
            # People choose short passwords; a token that short is a test fixture.
            values = (m for m in _ASSIGNED.finditer(text) if (m[1] or len(m[2]) >= 12) and _is_value(m[2]))
            yield from ((*m.span(2), "a password or key") for m in values)


def _is_value(word: str) -> bool:
    """As opposed to prose, a placeholder or the name of a variable."""
    mixed = re.search(r"\d", word) and re.search("[A-Za-z]", word)
    return bool(mixed) and not _PLACEHOLDER.search(word) and not _CODE_NAME.fullmatch(word)
