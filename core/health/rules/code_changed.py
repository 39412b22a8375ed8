from collections.abc import Iterator

from memdesk.core.drift.citations import Citation
from memdesk.core.health.common_fixes import CONFIRM
from memdesk.core.health.findings import Cited, Harm, Level
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import CodeSurvey
from memdesk.core.memory import Memory
from memdesk.core.past import is_log
from memdesk.core.text import counted


def changed_since_worded(against: CodeSurvey) -> Iterator[Hit]:
    from memdesk.core.drift.churn import changed_much

    citing = list(_citing(against))
    first_citations = {memory.place: files for memory, files in citing}
    for memory, changed in changed_much(citing, against.code):
        most = ", ".join(f"{path} ({lines:,})" for path, lines in changed.most_common(3))
        message = (
            f"{counted(changed.total(), 'line')} of the files it cites changed after it was worded: {most}"
        )
        hit = about(memory, message + ", …" * (len(changed) > 3), CONFIRM)
        ref, row, *_ = first_citations[memory.place][changed.most_common(1)[0][0]]
        rank = f"{10**9 - changed.total():09}"
        yield hit._replace(line=row + 1, cited=Cited(ref, gone=False), sort_key=rank)


def _citing(against: CodeSurvey) -> Iterator[tuple[Memory, dict[str, Citation]]]:
    """Each memory whose wording has a date, with the files that it cites and where it first does."""
    from memdesk.core.health.code_pages import checked_texts, is_of_today

    for checked in (each for each in against.shared(checked_texts) if not each.installed):
        page, found = checked.page, dict[int, tuple[Memory, dict[str, Citation]]]()
        for citation in page.paths:
            memory, path = checked.memory_at(citation.row), against.code.paths.file(citation, page.bases)
            if memory and path and citation.row not in page.history:
                found.setdefault(memory.start, (memory, {}))[1].setdefault(path, citation)
        for memory, files in found.values():
            if memory.known and is_of_today(memory) and not is_log(memory.path, memory.headings):
                yield memory, files


RULE = Rule(
    code="code-changed",
    level=Level.HINT,
    harm=Harm.UNSURE,
    summary="The files that a memory cites have changed much since it was worded.",
    explanation="It may still be true. Read it beside the code, and confirm it if it holds.",
    title=("memory cites code that has changed", "memories cite code that has changed"),
    fixes=(CONFIRM,),
    against_code=changed_since_worded,
)
