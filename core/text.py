"""Small operations on users' text."""

import hashlib
import re
import unicodedata

from memdesk.core.patterns import compile_late

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uac00-\ud7af"
_UNPRINTABLE = compile_late("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LINK = compile_late(r"\[([^\[\]\n]*+)\]\([^()\n]*+\)")
_SENTENCE_END = compile_late(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?](?=\s)|[。！？]")


def digest(text: str, length: int = 40) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:length]


def squeeze(text: str) -> str:
    return " ".join(text.split())


def canonical(text: str) -> str:
    """The same whatever the wrapping, and however accents are composed."""
    return unicodedata.normalize("NFC", squeeze(text))


def has_words(text: str, query: str) -> bool:
    folded = text.casefold()
    return all(word in folded for word in query.casefold().split())


def clip(text: str, limit: int) -> str:
    """At most `limit` characters, cut at a space if one is near."""
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit // 2, limit)
    return text[: space if space > 0 else limit - 1].rstrip(" ,;:—-") + "…"


def clip_bytes(text: str, limit: int) -> str:
    """At most `limit` UTF-8 bytes, cut between characters."""
    return text[:limit].encode()[:limit].decode(errors="ignore")


def headline(text: str, limit: int = 100) -> str:
    """The first sentence, on one line, without bold marks or link targets."""
    flat = _LINK.sub(r"\1", squeeze(text[: limit * 6])).replace("**", "").lstrip("# ")
    end = _SENTENCE_END.search(flat, 12)
    return clip(flat[: end.end()] if end else flat, limit)


def slug(text: str, words: int = 6, ascii_only: bool = False) -> str:
    plain = unicodedata.normalize("NFKC", text[:300]).lower()
    found = re.findall(r"[a-z0-9]+" if ascii_only else r"[^\W_]+", plain)
    return "-".join(found[:words])[:60].rstrip("-") or digest(text, 8)


def printable(text: str) -> str:
    """Control characters as visible stand-ins, so that they cannot drive a terminal."""
    return _UNPRINTABLE.sub(lambda m: chr(0x2400 + ord(m[0])) if m[0] < " " else "\ufffd", text)


def is_utf8(text: str) -> bool:
    """False for a name or argument whose bytes Python could only keep as surrogates."""
    return text.isascii() or not any("\ud800" <= char <= "\udfff" for char in text)


def has_control(text: str) -> bool:
    return any(unicodedata.category(char) in ("Cc", "Cs") for char in text)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def words_of(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
