"""Claims that the repository as it is now contradicts, as findings."""

import re
from collections.abc import Callable, Iterable, Iterator

from memdesk.core.drift.citations import Citation
from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.mistake import Mistake
from memdesk.core.drift.page import Page
from memdesk.core.drift.stated import Stated
from memdesk.core.drift.tools import stated_tools
from memdesk.core.drift.unknown_paths import unknown_own_files
from memdesk.core.drift.versions import stated_versions
from memdesk.core.grouping import grouped
from memdesk.core.health.check_code import gone_citations
from memdesk.core.health.code_pages import CheckedText, checked_texts
from memdesk.core.health.findings import Cause, Cited, Level, Place
from memdesk.core.health.mending import CORRECT
from memdesk.core.health.rule import Hit
from memdesk.core.health.survey import CodeSurvey
from memdesk.core.text import clip

Finder = Callable[[Page, Codebase], Iterable[Mistake]]
_LONGEST_QUOTE = 200


def mistakes(against: CodeSurvey, find: Finder, absent: bool = True) -> Iterator[Hit]:
    """`absent` says that they name something that is not there, which may then be taken out."""
    files = (each for each in against.shared(checked_texts) if each.installed == (find is unknown_own_files))
    return _hits(
        against, [(each, mistake) for each in files for mistake in find(each.page, against.code)], absent
    )


def statements(against: CodeSurvey) -> list[tuple[CheckedText, Stated]]:
    """Of versions and package managers, right or wrong."""
    files = (each for each in against.shared(checked_texts) if not each.installed)
    found = (
        (each, stated)
        for each in files
        for find in (stated_versions, stated_tools)
        for stated in find(each.page, against.code)
    )
    return [(each, stated) for each, stated in found if _is_of_now(each, _mistake(stated))]


def wrong_statements(against: CodeSurvey, ending: str) -> Iterator[Hit]:
    """Those whose topic ends so."""
    wrong = (
        each for each in against.shared(statements) if not each[1].holds and each[1].topic.endswith(ending)
    )
    return _hits(against, [(checked, _mistake(stated)) for checked, stated in wrong], False)


def _mistake(stated: Stated) -> Mistake:
    said = re.sub(r"[\s*`|:(]+", " ", stated.said).strip()
    message = f"it says {said}, but {stated.proof.path} has {stated.actual}"
    topic = "Library versions" if stated.of_library else stated.topic
    citation = Citation(stated.said, stated.line - 1, stated.column)
    return Mistake(citation, message, stated.proof, stated.new, topic, doubtful=stated.doubtful)


def _is_of_now(checked: CheckedText, mistake: Mistake) -> bool:
    return checked.counts(mistake.citation) and not checked.is_account(mistake.citation.row)


def _hits(against: CodeSurvey, found: list[tuple[CheckedText, Mistake]], absent: bool) -> Iterator[Hit]:
    """What git's history explains is left to `missing-path` and `missing-name`."""
    code = against.code
    removed = grouped(
        against.shared(gone_citations) if found else (),
        lambda each: (each[0].page.file, each[1].citation.row),
    )
    ignored = code.disowned({path for _, mistake in found for path in mistake.unless_ignored})
    for checked, mistake in {(each.page.file, m.citation[:2]): (each, m) for each, m in found}.values():
        citation, proof = mistake.citation, mistake.proof
        others = (stale.citation for _, stale in removed.get((checked.page.file, citation.row), ()))
        explained = any(old.column < citation.end and citation.column < old.end for old in others)
        if explained or ignored.intersection(mistake.unless_ignored) or not _is_of_now(checked, mistake):
            continue
        dead = checked.cause if absent and not mistake.new else None
        place = proof and Place(code.shown(proof.path), proof.line, clip(proof.quote, _LONGEST_QUOTE))
        # An update of what is installed would undo any fix.
        foreign = checked.installed or checked.is_stock
        is_hint = foreign or mistake.doubtful or (absent and checked.is_doubtful(citation, code.paths))
        yield Hit(
            checked.page.file,
            citation.row + 1,
            mistake.message,
            checked.memory_at(citation.row),
            checked.fixes(citation, *[CORRECT] * bool(mistake.new), gone=absent),
            citation.text,
            mistake.new,
            level=Level.HINT if is_hint else None,
            sort_key=mistake.topic,
            quote=citation.text,
            cited=Cited(citation.text, gone=False),
            proof=place,
            cause=_cause(mistake.topic, place.path) if mistake.topic and place else dead,
        )


def _cause(topic: str, proof: str) -> Cause:
    return Cause(f"stated:{topic} {proof}", f"{topic}: {proof} contradicts {{count}} of its mentions")
