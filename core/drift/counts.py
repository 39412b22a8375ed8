"""Counts of what a folder holds, such as "six crates in `crates/`"."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from memdesk.core.drift.citations import Citation
from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.definitions import is_code, is_test_or_docs
from memdesk.core.drift.mistake import Mistake
from memdesk.core.drift.page import Page
from memdesk.core.patterns import compile_late

_NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_UNITS = "crates|packages|libraries|libs|apps|modules|services|plugins|skills|agents|workflows|migrations"
_COUNT = (
    rf"(?<![\w.,~+<>#/-])(?P<count>[1-9]\d{{0,2}}|{'|'.join(_NUMBERS)}) (?P<kind>[a-z]++"
    rf" )?(?P<unit>{_UNITS})\b"
)
_FOLDER = r"`(?P<folder>[\w./-]+)`"
_COUNTED = [
    compile_late(rf"{_COUNT}\** (?:in |under |\((?:in |under )?){_FOLDER}", re.I),
    compile_late(rf"{_FOLDER}\** (?:has|holds|contains|[—–-]|\() ?{_COUNT}", re.I),
    compile_late(
        rf"\b(?:work ?space|monorepo)\**(?::\**| of| with| has| contains| \() ?{_COUNT}(?P<folder>)", re.I
    ),
]
_ALL_OF_THEM = ("", "independent ", "separate ", "total ", "workspace ", "member ", "sql ")
_ROUGH = compile_late(
    r"(?:about|around|roughly|over|least|most|than|to|of|first|last|other|these|the|only|and)\W*+$", re.I
)


def wrong_counts(page: Page, code: Codebase) -> Iterator[Mistake]:
    """A count holds if any fair way to count gives it."""
    for row, found in (each for pattern in _COUNTED for each in page.matches(pattern, *_UNITS.split("|"))):
        said, unit = found["count"].lower(), found["unit"].lower()
        folder = code.paths.resolve(Citation(found["folder"] or unit, row, 0, quoted=True), page.bases)
        if not folder or code.paths.is_file(folder) or (found["kind"] or "").lower() not in _ALL_OF_THEM:
            continue
        # "Three services in `src/`" may be any three things among much else.
        if unit[:3] != posixpath.basename(folder)[:3] or _ROUGH.search(found.string[: found.start("count")]):
            continue
        counts = _counts([file.removeprefix(f"{folder}/") for file in code.paths.below(folder)])
        citation = Citation(found.string[found.start("count") : found.end("unit")], row, found.start("count"))
        count = int(said) if said.isdecimal() else _NUMBERS.index(said) + 2
        if counts and not found["folder"]:  # a work space may have one more member outside that folder
            counts.append(counts[0] + 1)
        if counts and count not in counts and page.asserts(citation):
            yield Mistake(citation, f"it counts {count} {unit}, but {folder}/ holds {counts[0]}")


def _counts(files: list[str]) -> list[int]:
    """The likeliest first."""
    folders = {file.partition("/")[0] for file in files if "/" in file and not file.startswith((".", "_"))}
    direct = [file for file in files if "/" not in file and not file.startswith(".")]
    plain = [
        file
        for file in direct
        if not (is_test_or_docs(file) or re.match(r"(?i)index\.|__init__|mod\.|readme", file))
    ]
    by_ending = Counter(posixpath.splitext(file)[1] for file in files)
    likeliest = max(len(folders), len(plain))
    others = (
        len(folders),
        len(plain),
        len(direct),
        len(folders) + len(plain),
        len(files),
        sum(map(is_code, plain)),
    )
    return [likeliest, *others, max(by_ending.values())] if likeliest else []
