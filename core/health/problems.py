"""What a reader noticed in a file, as hits."""

from collections.abc import Collection, Iterator

from memdesk.core.health.rule import Hit
from memdesk.core.health.survey import Survey


def noticed(survey: Survey, code: str, but_in_roles: Collection[str] = ()) -> Iterator[Hit]:
    for (path, line, message, found), role in survey.problems:
        if found == code and role not in but_in_roles:
            yield Hit(path, line, message, survey.memory_at(path, line), detail=message)
