"""Statements that a file or function does not exist, where it now does."""

import re
from collections.abc import Iterator
from itertools import islice

from memdesk.core.drift.citations import Citation
from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.definitions import defines, is_test_or_docs
from memdesk.core.drift.line import Line, first_line
from memdesk.core.drift.mistake import Mistake
from memdesk.core.drift.page import Page
from memdesk.core.drift.paths import readings
from memdesk.core.patterns import compile_late

_THING = r"`?(?P<thing>[\w./-]*[\w/](?P<call>\(\))?)`?(?: (?:file|folder|directory|method|function))?"
_ENDS = (
    r"(?P<yet> yet)?(?: in (?:this|the) (?:repo\w*+|project|codebase))?(?=[*_]*+\s*+(?:$|[.,;:()—–|]|- |-- ))"
)
_DENIALS = [
    compile_late(rf"\bno {_THING} (?:exists|is present|(?=yet))(?:yet)?{_ENDS}", re.I),
    compile_late(rf"\b(?:there is|there's|we have|(?:repo\w*+|project) has) no {_THING}{_ENDS}", re.I),
    compile_late(rf"(?<![\w./`-]){_THING} (?:does not|doesn't) (?:yet )?exist{_ENDS}", re.I),
]
_CLUES = "exist", " yet", "is present", "s no ", "have no "
_CONDITION = compile_late(
    r"\b(?:if|when|whenever|unless|where|while|until|whether|that|because|assum\w+|case)\b", re.I
)


def false_absences(page: Page, code: Codebase) -> Iterator[Mistake]:
    for row, found in (each for pattern in _DENIALS for each in page.matches(pattern, *_CLUES)):
        thing = found["thing"]
        citation = Citation(thing, row, found.start("thing"))
        if row in page.fenced or page.generic or not (proof := _there(thing, page, code)):
            continue
        if not (page.is_bygone(citation) or _CONDITION.search(page.sentence(citation)[0])):
            there = "defines it" if found["call"] else "is there"
            yield Mistake(citation, f"it says that there is no {thing}, but {proof.path} {there}", proof)


def _there(thing: str, page: Page, code: Codebase) -> Line | None:
    """A function counts only if one file defines it, since many classes may have a method of one name."""
    if thing.endswith("()"):
        name = thing.removesuffix("()")
        lines = islice(code.search(name), 200) if re.fullmatch(r"[A-Za-z]+(?:_[a-z]|[A-Z])\w*", name) else ()
        homes = [line for line in lines if defines(line.quote, name) and not is_test_or_docs(line.path)]
        return homes[0] if len(homes) == 1 else None
    if not re.search(r"\w\.\w|/|^\.\w|[a-z]file$", thing):
        return None
    _, path = list(readings(code.paths.plain(thing), page.bases))[-1 if page.bases[0].startswith(".") else 0]
    file = path if code.paths.is_file(path) else min(code.paths.below(path), default="")
    return first_line(file, code.text(file)) if code.is_tracked(file) else None
