import os
from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule
from memdesk.store.review.parts import ReviewParts


def damaged_or_hidden(store: ReviewParts) -> Iterator[Hit]:
    for problem in store.shared_cache.problems() if os.path.lexists(store.project.shared_path) else ():
        if problem.path:
            message = f"this file {problem.message}" if problem.line else problem.message
            yield Hit(problem.path, 1, message, detail=problem.code)


RULE = Rule(
    code="shared-file",
    level=Level.WARNING,
    harm=Harm.DAMAGE,
    summary="A file in `.memdesk/` is damaged, or is hidden because it repeats what was purged or forgotten.",
    explanation="The timeline leaves that file out, but the repository still holds it. Restore a damaged one "
    "with git. `memdesk share` removes a hidden one.",
    title=("file of .memdesk/ is left out", "files of .memdesk/ are left out"),
    in_project=damaged_or_hidden,
    person_only=True,
)
