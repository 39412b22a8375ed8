from collections.abc import Iterator

from memdesk.core.formats import roles
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import Survey
from memdesk.core.memory import FACT, stem
from memdesk.core.text import counted


def misfiled_thread(survey: Survey) -> Iterator[Hit]:
    unread = {problem.path for problem, _ in survey.problems if problem.code == "unreadable"}
    for file, _ in survey.files(roles.THREAD):
        facts = [memory for memory in survey.by_path.get(file.path, ()) if memory.format == FACT]
        if len(facts) != 1 and file.path not in unread:
            yield Hit(
                file.path, 1, f"it holds {counted(len(facts), 'fact')}; a thread file holds exactly one"
            )
        elif facts and stem(file.path) != f"thread-{facts[0].bare_key}":
            yield about(facts[0], f"the file should be named thread-{facts[0].bare_key}.md")


RULE = Rule(
    code="thread-file",
    level=Level.WARNING,
    harm=Harm.TIDYING,
    summary="A thread file does not hold exactly the fact that it is named after.",
    explanation="agent-memory finds a thread by its file's name.",
    title=("thread is misfiled", "threads are misfiled"),
    in_folder=misfiled_thread,
)
