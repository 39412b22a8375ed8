"""Which passages of an instruction file are standing rules, and when a change reverses one."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from memdesk.core.markdown.document import Document
from memdesk.core.markdown.passages import description_and_paragraphs, passages_of
from memdesk.core.markdown.prose import Form, Paragraph
from memdesk.core.patterns import compile_late
from memdesk.core.text import CJK, squeeze

_WORD = compile_late(rf"[{CJK}]|[^\W_{CJK}]+")
_NEGATION = compile_late(
    r"\b(?:never|not|no|avoid|cannot|forbidden|prohibited|\w+n['’]t|nunca|jamais|nie|niemals|nicht|não)\b"
    r"|禁止|不要|不得|不能|しない|ないで|금지",
    re.I,
)
# "It never blocks" describes, while "Never block" and "It must not block" give an order.
_ORDER = compile_late(
    r"(?:^|[.:;,(—–-] ?|\bwe )\W*(?:never|always|do not|don['’]t|prefer|avoid)\b"
    r"|\b(?:must|should|forbidden|prohibited|we use|nunca|siempre|sempre|debe|deve|jamais|toujours|doit"
    r"|niemals|immer|muss)\b|必须|必須|禁止|不要|不得|必ず|こと。?$|ください|반드시|금지",
    re.I,
)
_VERBS = (
    "add|ask|base|branch|build|bump|call|check|commit|create|declare|define|delete|deploy|document|edit|ensure"
    "|fix|follow|format|give|handle|import|include|indent|install|keep|leave|limit|lint|log|make|mark|merge|mock"
    "|name|no|only|open|pass|pin|place|push|put|read|rebase|release|remove|require|return|review|run|set|sign"
    "|sort|squash|start|stop|store|tag|target|test|throw|treat|update|use|validate|verify|wait|wrap|write"
)
# After a label or a condition, as in "Tests: run them first" and "If it fails, ask".
_LEAD_IN = r"(?:[^:`]{1,40}: |(?:if|when|before|after|for)\b[^,]{1,80}, )?"
_IMPERATIVE = compile_late(rf"{_LEAD_IN}(?:{_VERBS}) (?!(?:is|are|of)\b|[-–—:(])", re.I)
_OF_RULES = compile_late(
    r"rule|convention|guideline|principle|polic|constraint|style|preference|standard", re.I
)
_FILLER = compile_late(r"an?|the|always|must|should|please|is|are|be|to|of|for|in|on|and|that|all|any|do|s")
_FEWEST_WORDS, _SHORT, _LONGEST = 2, 100, 1000
_MOST_SWAPPED, _TYPO = 3, 0.8
_FEWEST_SHARED, _MOSTLY = 3, 0.6


def words_of(text: str) -> str:
    """The same whatever the markup, the wrapping and the letter case."""
    return " ".join(_WORD.findall(text.casefold()))


def statements(text: str) -> dict[str, tuple[str, bool]]:
    """Each sentence, item and table row by its words, with its text and whether it is a rule."""
    lines, heading, found = Document(text).lines, "", dict[str, tuple[str, bool]]()
    for form, start, words in description_and_paragraphs(lines)[1]:
        if form is Form.HEADING:
            heading = words[0]
        elif form is not Form.CODE:
            own = tuple(lines[start : start + len(words)])
            found.update(_statements(form, tuple(words), own, bool(_OF_RULES.search(heading))))
    return found


@lru_cache(maxsize=5000)  # a file's versions share most of their paragraphs
def _statements(
    form: Form, words: tuple[str, ...], lines: tuple[str, ...], among_rules: bool
) -> list[tuple[str, tuple[str, bool]]]:
    found = []
    for passage in passages_of(Paragraph(form, 0, list(words)), lines, ()):
        text = squeeze(passage.text.replace("**", ""))[:_LONGEST]
        if (key := words_of(text)).count(" ") + 1 >= _FEWEST_WORDS:
            found.append((key, (text, _is_rule(text, form, among_rules))))
    return found


def _is_rule(text: str, form: Form, among_rules: bool) -> bool:
    if form is Form.ROW or text.endswith((":", "?")):
        return False
    # A short listed sentence is taken for a rule, and a listed name with its description is not.
    sentence = text.endswith((".", "。", "!")) and len(text) <= _SHORT and not re.search(r": | [-–—] ", text)
    listed = form is Form.ITEM and (among_rules or (sentence and text[0].isalpha() and not text[0].islower()))
    return listed or is_order(text) or bool(_IMPERATIVE.match(text))


def is_order(text: str) -> bool:
    return bool(_ORDER.search(text))


def reverses(old: str, new: str) -> bool:
    """Whether it now says the opposite, or names another tool or value. Other changes only reword it."""
    before, after = (_telling_words(text) for text in (old, new))
    swaps = [
        (" ".join(before[i1:i2]), " ".join(after[j1:j2]), max(i2 - i1, j2 - j1))
        for tag, i1, i2, j1, j2 in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        if tag != "equal"
    ]
    if sum(size for *_, size in swaps) > _MOST_SWAPPED + min(len(before), len(after)) // 8:
        return False
    if bool(_NEGATION.search(old)) != bool(_NEGATION.search(new)):
        return True
    return any(was and now and not _is_typo(was, now) for was, now, _ in swaps)


def restates(old: str, new: str) -> bool:
    """Whether it says much the same, at greater length or less."""
    before, after = set(_telling_words(old)), set(_telling_words(new))
    shared = len(before & after)
    same_sense = bool(_NEGATION.search(new)) or not _NEGATION.search(old)
    return shared >= _FEWEST_SHARED and shared >= _MOSTLY * min(len(before), len(after)) and same_sense


@lru_cache(maxsize=5000)
def _telling_words(text: str) -> list[str]:
    """Without negations, which are compared apart, and paths, which move without any decision."""
    words = words_of(re.sub(r"[\w.@~-]*/[\w./@*-]+", " ", _NEGATION.sub(" ", text))).split()
    return [word for word in words if not _FILLER.fullmatch(word)]


def _is_typo(was: str, now: str) -> bool:
    """`npm` and `pnpm` are as alike as a typo, but short."""
    spelt = min(len(was), len(now)) > 4 and not any(map(str.isdigit, was + now))
    return spelt and SequenceMatcher(None, was, now).ratio() >= _TYPO
