"""Citations of what git has removed, as findings, gathered into few decisions."""

import re
from collections.abc import Iterator, Mapping, Sequence

from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.doubt import is_loosely_named, is_plain_claim
from memdesk.core.drift.judging import Stale, may_be_made_at_run_time, stale_citations
from memdesk.core.drift.renamed_names import renamed_names
from memdesk.core.drift.sure_renames import is_sure_rename
from memdesk.core.drift.voice import is_plan
from memdesk.core.formats import roles
from memdesk.core.grouping import grouped
from memdesk.core.health.code_pages import CheckedText, checked_texts
from memdesk.core.health.findings import Cause, Cited, Level, Place, quoted
from memdesk.core.health.fix import Fix
from memdesk.core.health.keep_history import ARCHIVE_NOTE, IS_HISTORY, KEEP_AS_HISTORY, WHOLE_NOTE
from memdesk.core.health.mending import REWRITE
from memdesk.core.health.rule import Hit
from memdesk.core.health.survey import CodeSurvey
from memdesk.core.text import counted, digest

_SEVERAL, _MANY = 2, 5
_RENAMES = Cause(
    "renames", "{count citation} of {targets renamed file}", "Git shows where each of these files went."
)


def gone_citations(against: CodeSurvey) -> list[tuple[CheckedText, Stale]]:
    code = against.code
    files = [each for each in against.shared(checked_texts) if not each.installed]
    removed = code.removed_names([each.page.file for each in files]) if files else {}
    found = [(each, stale) for each in files for stale in stale_citations(each.page, code, removed)]
    # Git may ignore only what a folder held, as with generated/client/.
    targets = {stale.gone.target for _, stale in found if stale.is_path}
    last = {target: code.paths.removals_of(target)[-1] for target in targets}
    ignored = code.disowned(targets | {removal.path for removal in last.values() if not removal.new})
    disowned = {target for target in targets if target in ignored or last[target].path in ignored}
    found = [
        (each, stale)
        for each, stale in found
        if each.counts(stale.citation, stale.gone.target)
        and not (stale.is_path and stale.gone.target in disowned)
    ]
    names = {stale.gone.target for _, stale in found if not stale.is_path}
    renamed = renamed_names({name: removed[name][-1] for name in names}, code)
    return [(each, _with_new_name(stale, renamed)) for each, stale in found]


def _with_new_name(stale: Stale, renamed: Mapping[str, str]) -> Stale:
    if stale.is_path:
        return stale
    return stale._replace(gone=stale.gone._replace(respelled=renamed.get(stale.gone.target, "")))


def gone_hits(against: CodeSurvey, paths: bool) -> Iterator[Hit]:
    found = against.shared(gone_citations)
    proven = {stale.gone.target for _, stale in found if stale.proven}
    parts = grouped(found, lambda each: (each[0].page.file, each[0].part(each[1].citation.row)))
    for together in parts.values():
        checked, stales = together[0][0], [stale for _, stale in together]
        account = checked.is_account(stales[0].citation.row)
        if len(stales) < _SEVERAL if account else is_plan(checked.page.file):
            continue  # too little to ask about, or no claim about the code as it is
        for hit, stale in zip(_hits(checked, stales, against.code), stales, strict=True):
            if stale.is_path == paths:
                yield hit._replace(sort_key=f"{stale.gone.target not in proven:d} {stale.gone.target}")


def _hits(checked: CheckedText, stales: Sequence[Stale], code: Codebase) -> Iterator[Hit]:
    """Those of one note or section. They are one decision in an account, and in a note full of them."""
    hits = _sure_together(checked, [_hit(checked, stale, code) for stale in stales])
    archive = [ARCHIVE_NOTE] * bool(checked.note and checked.note.file.role == roles.INDEXED_NOTE)
    if checked.is_account(stales[0].citation.row):
        yield from _as_account(checked, hits, archive)
    elif checked.note and sum(not (hit.sure or hit.level) for hit in hits) >= _MANY:
        why = "Keep the note as history, archive it, or have it rewritten."
        cause = Cause(WHOLE_NOTE + checked.page.file, f"{_name(checked)}: {{count dead citation}}", why)
        yield from (
            hit if hit.sure else hit._replace(cause=cause, fixes=hit.fixes and (*hit.fixes, *archive))
            for hit in hits
        )
    else:
        yield from hits


def _sure_together(checked: CheckedText, hits: Sequence[Hit]) -> list[Hit]:
    """No rewrite is sure on a line with what was removed, or in a list or paragraph that doubts its file."""
    with_removed = {hit.line for hit in hits if not hit.cited.now}
    places = [(checked.page.block(hit.line - 1), hit.target) for hit in hits]
    doubted = {place for hit, place in zip(hits, places, strict=True) if not hit.sure}
    return [
        hit._replace(sure=False, cause=None)
        if hit.sure and (hit.line in with_removed or place in doubted)
        else hit
        for hit, place in zip(hits, places, strict=True)
    ]


def _as_account(checked: CheckedText, hits: Sequence[Hit], archive: Sequence[Fix]) -> Iterator[Hit]:
    """Each citation was true in its time, so one warning speaks for all, and the others are hints."""
    first, path, dead = hits[0], checked.page.file, counted(len(hits), "dead citation")
    headings = checked.page.headings(first.line - 1)
    key = WHOLE_NOTE + path if checked.note else f"section:{path} {digest(' '.join(headings), 8)}"
    name = _name(checked) + ("" if checked.note else f", {quoted(headings[-1], 40)},")
    why = "It tells of finished work. Kept as history, it says so to its agent, and is no longer checked."
    cause = Cause(key, f"{name} reads as history: {dead}", why)
    yield first._replace(
        message=f"it reads as an account of finished work, with {dead}: {first.message}",
        level=None,
        fixes=first.fixes and (IS_HISTORY, *archive),
        sure=False,
        others=tuple(Place(path, hit.line, hit.quote) for hit in hits[1:]),
        cause=cause,
    )
    for hit in hits[1:]:
        own = (fix for fix in hit.fixes if fix is not KEEP_AS_HISTORY)
        yield hit._replace(level=Level.HINT, fixes=hit.fixes and (IS_HISTORY, *own), sure=False, cause=cause)


def _name(checked: CheckedText) -> str:
    return checked.page.file.rpartition("/")[2]


def _hit(checked: CheckedText, stale: Stale, code: Codebase) -> Hit:
    citation, gone = stale.citation, stale.gone
    plain = _is_plainly_cited(checked, stale, code)
    sure = plain and stale.is_path and is_sure_rename(checked.page, citation, gone, code)
    kind, _, name = ("", "", "") if stale.is_path else gone.target.partition(" ")
    what = f"the {kind}{' target' * (kind in ('npm', 'make', 'just'))} {name}" if name else citation.text
    now = gone.now or gone.respelled
    done = "renamed" if now else "removed"
    how = f"by commit {code.describe(gone.commit)}" if gone.commit else "but not yet committed"
    return Hit(
        checked.page.file,
        citation.row + 1,
        f"it cites {what}, {done} {how}" + f"; it is now {now}" * bool(now),
        checked.memory_at(citation.row),
        checked.fixes(citation, *[REWRITE] * bool(gone.respelled)),
        gone.target,
        gone.respelled,
        level=None if plain else Level.HINT,
        sure=sure,
        quote=citation.text,
        fact=f"cites {quoted(citation.text)}, which is {f'now {quoted(now)}' if now else 'gone'}",
        cited=Cited(citation.text, gone.commit, gone.now),
        cause=_RENAMES if sure else None if gone.respelled else checked.cause,
    )


def _is_plainly_cited(checked: CheckedText, stale: Stale, code: Codebase) -> bool:
    """A call makes up names for its arguments, and a program makes files."""
    citation, line = stale.citation, checked.page.lines[stale.citation.row]
    is_word = not stale.is_path and citation.text[0].islower()
    is_variable = is_word and not line.startswith(("(", "`"), citation.end)
    is_argument = (
        is_variable and " " not in stale.gone.target and re.search(r"\w\([^()]*+$", line[: citation.column])
    )
    if is_argument or checked.is_doubtful(citation, code.paths):
        return False
    if stale.is_path and may_be_made_at_run_time(checked.page, citation, stale.gone, code):
        return False
    loose = stale.is_path and is_loosely_named(checked.page, citation)
    return bool(stale.gone.now) or (is_plain_claim(checked.page, citation) and not loose)
