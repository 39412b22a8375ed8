from collections.abc import Iterator

from memdesk.core.drift.citations import Citation, cited_paths
from memdesk.core.health.common_fixes import CONFIRM
from memdesk.core.health.findings import Cited, Harm, Level
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import CodeSurvey
from memdesk.core.markdown.document import Document
from memdesk.core.past import is_log
from memdesk.core.text import counted


def changed_since_worded(against: CodeSurvey) -> Iterator[Hit]:
    from memdesk.core.drift.churn import changed_much
    from memdesk.core.health.code_pages import checked_texts, is_of_today

    survey, code = against.folder, against.code
    files = (each for each in against.shared(checked_texts) if not each.installed)
    memories = (
        m
        for each in files
        for m in survey.by_path.get(each.page.file, ())
        if m.start not in each.page.history
    )
    dated = [m for m in memories if m.known and is_of_today(m) and not is_log(m.path, m.headings)]
    for memory, changed in changed_much(dated, code):
        most = ", ".join(f"{path} ({lines:,})" for path, lines in changed.most_common(3))
        message = (
            f"{counted(changed.total(), 'line')} of the files it cites changed after it was worded: {most}"
        )
        hit = about(memory, message + ", …" * (len(changed) > 3), CONFIRM)
        lines = Document(survey.surroundings.text(memory.path) or "").lines[memory.start : memory.end]
        bases, path = code.bases(memory.path), changed.most_common(1)[0][0]
        cited = (each for each in cited_paths(lines) if code.paths.file(each, bases) == path)
        ref, row, *_ = next(cited, Citation(path, 0, 0))
        rank = f"{10**9 - changed.total():09}"
        yield hit._replace(line=memory.line + row, cited=Cited(ref, gone=False), sort_key=rank)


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
